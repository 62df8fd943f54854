"""Boards, by mouse, by touch and by keyboard."""

import re

from playwright.sync_api import expect

from tests.support.images import picture


def stage(person):
    return person.page.get_by_role("application")


def token(person, name):
    return stage(person).locator(f"[data-token][aria-label^='{name}']")


def place_of(person, name, column, row):
    where = re.compile(f"column {column}, row {row}$")
    expect(token(person, name)).to_have_attribute("aria-label", where)


def square(person, column, row):
    """Where the middle of a square is on the screen, on a board ten across."""
    box = stage(person).locator(".ground").bounding_box()
    side = box["width"] / 10
    return box["x"] + (column - 0.5) * side, box["y"] + (row - 0.5) * side


def touch(person, *moments):
    """Each moment is where the fingers are. They lift after the last."""
    session = person.page.context.new_cdp_session(person.page)
    for index, fingers in enumerate(moments):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        kind = "touchMove" if index else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_map_is_uploaded_prepared_in_secret_and_played_on(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    asked = []
    ana.page.on("request", lambda request: asked.append(request.url))
    gm.tab("Board")
    gm.press("New board")
    chooser = gm.dialog.locator("[type=file]")
    chooser.set_input_files({"name": "old-mill.png", "mimeType": "image/png", "buffer": b"<svg/>"})
    gm.dialog.get_by_role("radio", name="Only the GM").check()
    gm.press("Make the board")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("isn't a PNG, JPEG, WebP or GIF")
    image = picture(size=(1000, 800))
    chooser.set_input_files({"name": "b.png", "mimeType": "image/png", "buffer": image})
    gm.press("Make the board")
    expect(gm.main).to_contain_text("Hidden from players")
    (board,) = gm.view()["boards"]
    gm.send({"type": "change_board", "board": board, "columns": 10})
    gm.take("Add a token", {"Name": "Ogre", "Who sees it": "Only the GM"})
    expect(ana.feed.get_by_text("Gus does something in secret.")).to_have_count(1)
    gm.press("Show to the table")

    ana.tab("Board")
    expect(stage(ana).locator("image")).to_have_attribute("href", re.compile("^blob:"))
    assert [url for url in asked if "/images/" in url] != []
    assert [url for url in asked if ana.held["token"] in url] == []
    expect(stage(ana).locator("[data-token]")).to_have_count(0)
    token(gm, "Ogre").click()
    gm.press("Reveal")
    place_of(ana, "Ogre", 6, 5)

    # The drag shows at once, and only the drop is recorded.
    gm.page.mouse.move(*square(gm, 6, 5))
    gm.page.mouse.down()
    gm.page.mouse.move(*square(gm, 2, 2), steps=3)
    place_of(ana, "Ogre", 2, 2)
    assert gm.recorded("token_moved") == []
    gm.page.mouse.up()
    expect(ana.page.get_by_role("status").filter(has_text="Ogre moves")).to_be_attached()
    assert [(moved["x"], moved["y"]) for moved in ana.recorded("token_moved")] == [(150, 150)]
    expect(ana.feed).not_to_contain_text("Ogre")
    moved = ana.request("view")["seq"]
    gm.press("Undo", gm.main)
    place_of(ana, "Ogre", 6, 5)
    gm.look_back(moved)
    place_of(gm, "Ogre", 2, 2)


def test_a_player_moves_zooms_draws_and_pings_by_touch_and_a_gm_by_keyboard(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    made = gm.send({"type": "create_board", "name": "Yard", "width": 1000, "height": 800})
    board = f"board{made}"
    gm.send({"type": "change_board", "board": board, "columns": 10})
    ana.send({"type": "place_token", "board": board, "name": "Cart", "x": 150, "y": 150})
    for person in (gm, ana):
        person.tab("Board")
        place_of(person, "Cart", 2, 2)

    touch(ana, [square(ana, 2, 2)], [square(ana, 3, 3)], [square(ana, 4, 3)])
    expect(gm.page.get_by_role("status").filter(has_text="Cart moves")).to_be_attached()
    place_of(gm, "Cart", 4, 3)
    token(gm, "Cart").press("ArrowRight")
    token(gm, "Cart").press("ArrowDown")
    place_of(ana, "Cart", 5, 4)

    ana.press("Draw")
    touch(ana, [square(ana, 1, 1)], [square(ana, 3, 1)], [square(ana, 5, 1)])
    expect(stage(gm).locator(".strokes path")).to_have_count(1)
    ana.press("Erase")
    touch(ana, [square(ana, 4, 3)], [square(ana, 4, 1)])
    expect(stage(gm).locator(".strokes path")).to_have_count(0)

    # A ping fades, so watch for it instead of looking afterwards.
    gm.page.evaluate(
        """() => new MutationObserver(() => {
            window.pinged ??= document.querySelector(".ping")?.textContent;
        }).observe(document.body, { childList: true, subtree: true })"""
    )
    ana.press("Ping")
    touch(ana, [square(ana, 7, 2)])
    gm.page.wait_for_function("() => window.pinged === 'Ana'")

    ana.press("Move")
    scene = stage(ana).locator(".scene")
    whole = scene.get_attribute("transform")
    x, y = square(ana, 6, 2)
    touch(ana, [(x - 30, y), (x + 30, y)], [(x - 60, y), (x + 60, y)])
    expect(scene).not_to_have_attribute("transform", re.compile(re.escape(whole.split()[-1])))
    ana.press("Show it all")
    expect(scene).to_have_attribute("transform", whole)

    scene = stage(gm).locator(".scene")
    for key in ("+", "ArrowLeft"):
        before = scene.get_attribute("transform")
        stage(gm).press(key)
        expect(scene).not_to_have_attribute("transform", before)


def test_a_line_is_drawn_and_erased_by_keyboard(people):
    gm = people.start_campaign()
    made = gm.send({"type": "create_board", "name": "Yard", "width": 1000, "height": 800})
    gm.send({"type": "change_board", "board": f"board{made}", "columns": 10})
    gm.tab("Board")
    gm.press("Draw")
    for key in ("Enter", "ArrowUp", "Escape", "Enter", "ArrowRight", "ArrowDown", "Enter"):
        stage(gm).press(key)
    expect(stage(gm).locator(".strokes path:not(.wet)")).to_have_count(1)
    assert [drawn["points"] for drawn in gm.recorded("draw_stroke")] == [
        [500, 350, 550, 350, 550, 400]
    ]
    gm.press("Erase")
    for key in ("ArrowRight", "Enter"):
        stage(gm).press(key)
    expect(stage(gm).locator(".strokes path")).to_have_count(0)
