"""The board's tools that take several taps, and what others are shown of them."""

import re
import time

from playwright.sync_api import expect

from tests.browser.test_boards import (
    at,
    drag,
    ground,
    keys,
    place_of,
    put,
    stage,
    swipe,
    token,
    told,
    yard,
)
from tests.support.browser import PHONE


def test_a_room_is_built_revealed_and_peopled(people):
    gm = people.start_campaign()
    board = yard(gm, covered=True, walls=[{"points": [100, 100, 400, 100, 400, 400]}])
    gm.tab("Board")

    def walls():
        return [wall["points"] for wall in gm.view()["boards"][board]["walls"].values()]

    # A corner is one change, however many walls meet there.
    gm.press("Walls")
    gm.press("Edit walls")
    drag(gm, (400, 100), (500, 200))
    told(gm, "The walls of Yard change")
    assert walls() == [[100, 100, 500, 200], [500, 200, 400, 400]]
    keys(gm, "Control+z")
    expect(stage(gm).locator(".walls .wall")).to_have_attribute("d", re.compile("400 100"))
    assert walls() == [[100, 100, 400, 100], [400, 100, 400, 400]]
    drag(gm, (250, 100))
    gm.press("Make it a door")
    gm.press("Let go")
    expect(stage(gm).locator(".walls .door")).to_be_attached()

    gm.press("Fog")
    gm.press("Polygon")
    for corner in ((600, 300), (900, 300), (800, 700), (600, 300)):
        drag(gm, corner)
    gm.press("Brush")
    drag(gm, (100, 700), (400, 700))
    gm.press("Draw")
    gm.press("Label")
    drag(gm, (750, 400))
    gm.dialog.get_by_label("Text").fill("Altar")
    gm.submit()
    expect(stage(gm).get_by_text("Altar")).to_be_visible()
    polygon, brush = gm.recorded("reveal_area")
    assert (polygon["points"], brush["radius"] > 0) == ([600, 300, 900, 300, 800, 700], True)

    # Under fog the GM says where a token goes, and can then move it straight away.
    gm.press("Add a token")
    drag(gm, (150, 550))
    gm.fill({"Name": "Ghoul"})
    gm.submit()
    place_of(gm, "Ghoul", 2, 6)
    drag(gm, (150, 550), (350, 550))
    place_of(gm, "Ghoul", 4, 6)


def test_the_table_follows_a_fight(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    board = yard(gm)
    put(gm, board, "Ghoul", 650, 250, bar=20)
    put(gm, board, "Ghoul", 850, 250, bar=20)
    expect(ana.page.locator(".tab-board")).to_have_class(re.compile("unread"))
    for person in (gm, ana):
        person.tab("Board")
        place_of(person, "Ghoul 2", 9, 3)

    ana.press("Ruler")
    swipe(ana, (50, 50), (250, 50), (450, 50))
    expect(stage(gm).locator(".distance")).to_have_text("Ana: 20 ft")

    drag(gm, (850, 250))
    gm.press("Change")
    gm.press("Choose the icon")
    gm.press("shambling zombie")
    expect(token(ana, "Ghoul").locator("img[src*=zombie]")).to_have_count(2)
    gm.press("Close")
    gm.press("Damage or heal")
    keys(gm, "1 2 Enter")
    expect(token(gm, "Ghoul 2, 8 of 20")).to_be_visible()

    gm.press("Select several")
    drag(gm, (550, 150), (950, 350))
    gm.page.mouse.move(*at(gm, 650, 250))
    gm.page.mouse.down()
    gm.page.mouse.move(*at(gm, 650, 550), steps=2)
    place_of(ana, "Ghoul 2", 9, 6)
    gm.page.mouse.up()

    gm.take("Start a turn order")
    order = ana.page.get_by_role("region", name="Turn order")
    expect(order.locator("img[src*=zombie]")).to_have_count(2)


def test_a_tap_straight_after_a_flick_is_not_spent_on_stopping_it(people):
    gm = people.start_campaign(size=PHONE)
    yard(gm)
    gm.tab("Board")
    box = gm.page.get_by_role("button", name="Zoom in").bounding_box()
    x, y = at(gm, 500, 100)
    gm.pause_between_taps()
    session, began = gm.page.context.new_cdp_session(gm.page), time.time()
    # The times are given, so that the flick is as fast on a busy machine.
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
        points = [] if kind == "touchEnd" else [{"x": x, "y": y + 40 * step}]
        event = {"type": kind, "touchPoints": points, "timestamp": began + step * 0.016}
        session.send("Input.dispatchTouchEvent", event)
    width = ground(gm)["width"]
    gm.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    gm.page.wait_for_function(
        "was => document.querySelector('.ground').getBoundingClientRect().width > was", arg=width
    )
