"""Boards, by mouse, by touch and by keyboard, and the display."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.access import faults_on
from tests.support.images import picture

SQUARES = {"size": 100 * 100}  # ten across, on these boards


def stage(person):
    return person.page.get_by_role("application")


def token(person, name):
    return stage(person).locator(f"[data-token][aria-label^='{name}']")


def place_of(person, name, column, row):
    where = re.compile(f"column {column}, row {row}$")
    expect(token(person, name)).to_have_attribute("aria-label", where)


def ground(person):
    return stage(person).locator(".ground").bounding_box()


def at(person, x, y):
    """Where a place is on the screen, on a board 1,000 pixels across."""
    box = ground(person)
    return box["x"] + x * box["width"] / 1000, box["y"] + y * box["width"] / 1000


def drag(person, *places):
    mouse = person.page.mouse
    person.pause_between_taps()
    mouse.move(*at(person, *places[0]))
    mouse.down()
    for place in places[1:]:
        mouse.move(*at(person, *place), steps=2)
    mouse.up()


def touch(person, *moments):
    """Each moment is where the fingers are. They lift after the last."""
    person.pause_between_taps()
    session = person.page.context.new_cdp_session(person.page)
    for index, fingers in enumerate(moments):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        kind = "touchMove" if index else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def swipe(person, *places):
    touch(person, *[[at(person, *place)] for place in places])


def keys(person, typed):
    for key in typed.split():
        person.page.keyboard.press(key)


def told(person, text):
    expect(person.main.get_by_role("status").filter(has_text=text)).to_be_attached()


def yard(gm, **more):
    command = {"type": "add_board", "name": "Yard", "width": 1000, "height": 800, "grid": SQUARES}
    return f"board{gm.send(command | more)}"


def put(person, board, name, x, y, **more):
    person.send({"type": "place_token", "board": board, "name": name, "x": x, "y": y, **more})


def is_black(person, x, y):
    """Whether the tile that this device was sent has nothing there."""
    script = """(tile, [x, y]) => {
        const paint = new OffscreenCanvas(1000, 800).getContext("2d");
        paint.drawImage(tile, 0, 0, 1000, 800);
        return paint.getImageData(x, y, 1, 1).data[1] < 40;
    }"""
    tiles = stage(person).locator(".map-tiles[data-complete=true] img[style*='width: 1000px']")
    expect(tiles.last).to_have_js_property("complete", True)
    return tiles.last.evaluate(script, [x, y])


def test_a_map_is_prepared_in_secret_and_explored_from_a_phone(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    gm.tab("Board")
    gm.press("New board")
    file = {"name": "old-mill.png", "mimeType": "image/png", "buffer": picture(size=(1000, 800))}
    gm.dialog.locator("[type=file]").set_input_files(file)
    gm.dialog.locator("[type=submit]", has_text="Add").click()
    gm.press("Open", gm.dialog)
    expect(gm.main).to_contain_text("Hidden from players")

    # One square gives the grid roughly, and a far corner exactly.
    gm.press("Add a grid")
    drag(gm, (100, 100), (197, 197))
    drag(gm, (800, 700))
    gm.press("Save the grid")
    told(gm, "a grid of squares, 10 across")
    ((board, laid),) = gm.view()["boards"].items()
    assert laid["grid"]["size"] == pytest.approx(SQUARES["size"], rel=0.005)
    gm.send({"type": "set_grid", "board": board, "grid": SQUARES})

    gm.press("Walls")
    for corner in ((0, 400), (400, 400), (400, 0), (0, 0), (0, 400)):
        drag(gm, corner)
    expect(stage(gm).locator(".walls .wall")).to_be_attached()
    gm.press("Door")
    drag(gm, (400, 300), (400, 200))
    gm.press("Fog")
    gm.press("Cover it all")
    gm.press("Room")
    drag(gm, (200, 200))
    put(gm, board, "Ogre", 650, 250)
    gm.press("Move")
    gm.press("Show to the table")
    gm.press("Fog")

    ana.tab("Board")
    ana.press("Show it all")
    assert (is_black(ana, 200, 200), is_black(ana, 650, 250)) == (False, True)
    expect(token(ana, "Ogre")).to_have_count(0)
    put(ana, board, "Scout", 350, 50)
    gm.press("Fog and sight")
    gm.take("Sight")
    place_of(ana, "Scout", 4, 1)
    swipe(ana, (350, 50), (450, 50), (550, 50))
    expect(ana.page.get_by_role("alert")).to_be_visible()
    ana.press("Dismiss")
    place_of(ana, "Scout", 4, 1)
    swipe(ana, (350, 50), (350, 150), (350, 250))
    stage(ana).get_by_role("button", name="Open the door").tap()
    place_of(ana, "Ogre", 7, 3)
    assert not is_black(ana, 650, 250)
    opened = gm.request("view")["seq"]
    # A drag that goes by the door gets round the wall.
    swipe(ana, (350, 250), (350, 200), (350, 150))
    place_of(gm, "Scout", 4, 2)
    told(ana, "Scout moves")
    swipe(ana, (350, 150), (350, 250), (550, 250), (560, 190))
    expect(stage(ana).locator(".lifted")).to_have_count(0)
    place_of(ana, "Scout", 6, 2)

    put(gm, board, "Lurker", 50, 750)
    place_of(gm, "Lurker", 1, 8)
    gm.press("Look as the players do")
    expect(token(gm, "Lurker")).to_have_count(0)
    assert is_black(gm, 50, 750)
    assert faults_on(ana.page) == []
    ana.look_back(opened - 1)
    expect(token(ana, "Ogre")).to_have_count(0)
    assert is_black(ana, 650, 250)


def test_a_fight_is_run_by_mouse_and_by_touch(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    board = yard(gm)
    put(ana, board, "Cart", 150, 750)
    put(gm, board, "Ghoul", 650, 250, count=2, bar=10)
    for person in (gm, ana):
        person.tab("Board")
        place_of(person, "Ghoul 1", 7, 3)

    # The drag shows at once, with its distance, and only the drop is recorded.
    gm.page.mouse.move(*at(gm, 150, 750))
    gm.page.mouse.down()
    gm.page.mouse.move(*at(gm, 450, 750), steps=3)
    place_of(ana, "Cart", 5, 8)
    expect(stage(gm).locator(".distance")).to_have_text("15 ft")
    assert gm.recorded("token_moved") == []
    gm.page.mouse.up()
    told(ana, "Cart moves")
    gm.press("Undo", gm.main)
    place_of(ana, "Cart", 2, 8)
    swipe(ana, (150, 750))
    tray, whole = ana.card("Selected tokens").bounding_box(), ground(ana)
    assert tray["y"] >= whole["y"] + whole["height"]

    gm.press("Select several")
    drag(gm, (420, 20), (980, 480))
    drag(gm, (650, 250), (650, 450))
    place_of(ana, "Ghoul 1", 7, 5)
    gm.press("Damage or heal")
    gm.dialog.get_by_role("spinbutton").fill("4")
    gm.submit()
    expect(token(gm, "Ghoul 2, 6 of 10")).to_be_visible()
    expect(token(ana, "Ghoul 2, column")).to_be_visible()
    gm.press("Change")
    gm.press("Prone")
    gm.dialog.get_by_role("checkbox", name="Players see the bar").click()
    expect(token(ana, "Ghoul 2, 6 of 10, Prone")).to_be_visible()
    assert faults_on(gm.page) == []
    gm.press("Close")
    gm.press("Hide")
    expect(token(ana, "Ghoul")).to_have_count(0)
    assert len(gm.recorded("move_tokens")) == 1

    # A ping fades, so watch for it instead of looking afterwards.
    ana.page.evaluate(
        """() => new MutationObserver(() => {
            for (const ping of document.querySelectorAll(".ping"))
                (window.pinged ??= new Set()).add(ping.style.transform.split(",")[1]);
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    gm.press("Move")
    gm.pause_between_taps()
    for place in ((650, 450), (150, 150)):
        gm.page.mouse.dblclick(*at(gm, *place))
    ana.page.wait_for_function("() => window.pinged")
    (pinged,) = ana.page.evaluate("[...window.pinged]")
    assert int(pinged.split("px")[0]) == pytest.approx(150, abs=3)

    ana.press("Ruler")
    swipe(ana, (50, 50), (250, 150), (450, 350))
    expect(stage(ana).locator(".distance")).to_have_text("20 ft")
    gm.send({"type": "set_measure", "per_square": "1.5", "unit": "m", "diagonals": "alternating"})
    expect(stage(ana).locator(".distance")).to_have_text("7.5 m")
    ana.press("Draw")
    swipe(ana, (50, 50), (250, 50), (450, 50))
    ana.press("Cone")
    swipe(ana, (300, 200), (400, 200), (590, 200))
    expect(stage(gm).locator(".strokes path")).to_have_count(2)
    assert ana.recorded("draw_shape")[0]["points"] == [300, 200, 600, 200]
    ana.press("Erase")
    swipe(ana, (400, 200), (400, 20))
    expect(stage(gm).locator(".strokes path")).to_have_count(0)

    # Two fingers zoom, whatever the tool.
    x, y = at(ana, 550, 150)
    touch(ana, *[[(x - apart, y), (x + apart, y)] for apart in (30, 45, 60)])
    assert ground(ana)["width"] == pytest.approx(2 * whole["width"], rel=0.05)
    ana.press("Show it all")
    assert ground(ana) == pytest.approx(whole, abs=1)


def test_every_kind_of_tool_works_by_keyboard(people):
    gm = people.start_campaign()
    board = yard(gm, covered=True)
    put(gm, board, "Ogre", 150, 150)
    gm.tab("Board")
    token(gm, "Ogre").focus()
    keys(gm, "ArrowRight ArrowDown")
    told(gm, "Ogre moves")
    place_of(gm, "Ogre", 3, 3)
    keys(gm, "Enter")
    expect(gm.page.get_by_role("button", name="Damage or heal")).to_be_focused()
    keys(gm, "Escape")
    expect(token(gm, "Ogre")).to_be_focused()

    stage(gm).focus()
    keys(gm, "d Enter ArrowUp Escape Enter ArrowRight ArrowDown Enter")
    keys(gm, "f Enter ArrowRight ArrowDown Enter")
    keys(gm, "w Enter ArrowLeft ArrowLeft Enter Enter")
    expect(stage(gm).locator(".walls .wall")).to_be_attached()
    sent = [one["points"] for kind in ("draw_stroke", "reveal_area") for one in gm.recorded(kind)]
    assert sent == [[500, 350, 550, 350, 550, 400], [550, 400, 600, 400, 600, 450, 550, 450]]
    assert gm.recorded("draw_walls")[0]["walls"][0]["points"] == [600, 450, 500, 450]
    before = ground(gm)
    keys(gm, "Escape + ArrowLeft")
    assert ground(gm)["width"] == pytest.approx(1.4 * before["width"], rel=0.01)
    # A new token goes where the GM is looking.
    keys(gm, "+ + " + "ArrowLeft " * 15)
    gm.press("Add a token")
    gm.pause_between_taps()
    keys(gm, "Enter")
    gm.fill({"Name": "Wolf"})
    gm.submit()
    expect(token(gm, "Wolf")).to_have_attribute("aria-label", re.compile("column 1,"))
    assert faults_on(gm.page) == []


def test_the_display_follows_the_gm_and_shows_only_what_is_public(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    board = yard(gm)
    put(gm, board, "Ogre", 150, 150)
    put(gm, board, "Lurker", 750, 150, audience="gm")
    for name, audience in (("Alarm", "table"), ("Doom", "gm")):
        gm.send({"type": "create_clock", "name": name, "size": 4, "audience": audience})
    gm.tab("Table")
    gm.press("Display and stream")
    links = [
        gm.dialog.get_by_label(f"{form} link").input_value() for form in ("Display", "Overlay")
    ]
    gm.press("Close")
    screen, overlay = (people.device().visit(link) for link in links)
    place_of(screen, "Ogre", 2, 2)
    expect(token(screen, "Lurker")).to_have_count(0)
    assert stage(screen).bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 800}
    for shown in (screen, overlay):
        expect(shown.page.get_by_role("list", name="Clocks")).to_have_text("Alarm")
    gm.say("/gr 1d4")
    gm.say("/r 2d6")
    for shown in (screen, overlay):
        expect(shown.page.get_by_role("log").locator(".die")).to_have_count(2)
    expect(overlay.page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert faults_on(screen.page) == []

    def is_wider(person, than):
        wide = "least => document.querySelector('.ground')?.getBoundingClientRect().width > least"
        person.page.wait_for_function(wide, arg=than)

    gm.tab("Board")
    stage(gm).focus()
    keys(gm, "+ + +")
    is_wider(screen, 2000)
    gm.press("More for Yard")
    gm.press("Bring everyone here")
    is_wider(ana, 700)

    screen.press("This screen")
    screen.dialog.get_by_role("checkbox").check()
    screen.dialog.get_by_role("spinbutton").fill("15.1")  # 100 pixels to the inch
    assert ground(screen)["width"] == pytest.approx(1000, abs=2)

    gm.press("More for Yard")
    gm.press("Display and stream")
    gm.press("Renew the links")
    gm.press("Renew them")
    # As a list, so that it also waits for the earlier headings to go.
    expect(screen.page.get_by_role("heading")).to_have_text(["This link doesn't open the display"])
    expect(gm.dialog.get_by_label("Display link")).not_to_have_value(links[0])
