"""The page loads notes, NPCs and boards only as they are shown."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE


def add_notes(gm, count):
    for number in range(1, count + 1):
        gm.send({"type": "add_note", "title": f"Clue {number}", "text": f"Body of {number}."})


def record_traffic(person):
    """The socket's messages and the addresses asked for, as text."""
    traffic = []
    person.page.on("request", lambda request: traffic.append(request.url))
    person.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda m: traffic.append(str(m)))
    )
    return traffic


def test_a_long_list_is_loaded_when_its_page_opens_and_a_body_when_it_is_tapped(people):
    gm = people.start_campaign()
    add_notes(gm, 14)
    gm.send({"type": "add_npc", "name": "Oda", "description": "A miller"})
    gm.send({"type": "create_board", "name": "The mill"})
    ana = people.device(PHONE)
    traffic = record_traffic(ana)
    ana.join(gm.request("invite")["invite_url"], "Ana")
    expect(ana.feed).to_contain_text("Ana joins")
    assert not [text for text in traffic if re.search("Clue|Oda|The mill|/journal", text)]

    ana.tab("Journal")
    ana.press("Clue 2")
    expect(ana.card("Page")).to_contain_text("Body of 2.")
    assert len([text for text in traffic if "/journal/pages/" in text]) == 1

    ana.page.go_back()
    ana.page.get_by_label("Find by name").fill("clue 14")
    expect(ana.card("Contents").get_by_role("listitem")).to_have_count(1)
    ana.press("Clue 14")
    ana.press("Edit Clue 14")
    ana.dialog.get_by_role("textbox", name="Text").fill("Rewritten.")
    ana.submit()
    expect(ana.card("Page")).to_contain_text("Rewritten.")
    gm.send({"type": "undo", "seq": gm.request("view")["seq"]})
    expect(ana.card("Page")).to_contain_text("Body of 14.")


def test_notes_and_boards_open_as_they_were_while_looking_back(people):
    gm = people.start_campaign()
    add_notes(gm, 1)
    gm.send({"type": "add_npc", "name": "Oda", "description": "A miller", "gm_notes": "A spy"})
    gm.send({"type": "create_board", "name": "The mill"})
    ana = people.join(gm, "Ana")
    then, view = gm.request("view").values()
    (note,), (board,) = view["notes"], view["boards"]
    gm.send({"type": "remove_note", "note": note})
    gm.send({"type": "remove_board", "board": board})

    gm.look_back(then)
    gm.tab("Board")
    expect(gm.page.get_by_role("application", name="The mill")).to_be_visible()
    gm.tab("Journal")
    gm.press("Clue 1")
    expect(gm.card("Page")).to_contain_text("Body of 1.")
    gm.press("Oda")
    expect(gm.card("Page")).to_contain_text("A spy")
    gm.page.get_by_label("Watch as").select_option(ana.held["seat"])
    expect(gm.card("Page")).not_to_contain_text("A spy")
    expect(gm.card("Page")).to_contain_text("A miller")
    gm.press("Look back")
    expect(gm.card("Contents")).not_to_contain_text("Clue 1")
    expect(gm.card("Page")).to_contain_text("A spy")


def test_a_note_and_a_whisper_reach_only_the_chosen_players(people):
    gm = people.start_campaign()
    ana, ben, cy = (people.join(gm, name) for name in ("Ana", "Ben", "Cy"))
    for person in (gm, ana, ben, cy):
        person.tab("Journal")
    gm.press("New page")
    gm.dialog.get_by_role("textbox", name="Title").fill("The map")
    gm.dialog.get_by_role("textbox", name="Text").fill("Dig by the oak.")
    gm.fill({"Who sees it": "Some players", "Which players": ["Ana"]})
    gm.submit()
    expect(gm.card("Page")).to_contain_text("For Ana and the GM")
    ana.press("The map")
    expect(ana.card("Page")).to_contain_text("For you and the GM")
    expect(ana.card("Page")).to_contain_text("Dig by the oak.")

    # The form is about a note, whose offers a reloaded page doesn't have until it asks.
    gm.press("More for The map")
    gm.press("Show to some players")
    gm.dialog.get_by_role("checkbox", name="Ben").check()
    gm.page.reload()
    expect(gm.dialog.get_by_role("checkbox", name="Ben")).to_be_checked()
    gm.submit()
    ben.press("The map")
    expect(ben.card("Page")).to_contain_text("Dig by the oak.")

    ana.tab("Story")
    ana.page.get_by_label("Who hears").select_option(label="To several…")
    ana.fill({"Which players": ["Ben", "Cy"]})
    ana.submit()
    ana.say("At dawn")
    expect(cy.feed.locator(".private")).to_have_text("Whisper to Ben and youAnaAt dawn")
    expect(gm.feed.locator(".speech.private")).to_have_text("Whisper to Ben and CyAnaAt dawn")
    expect(cy.main).not_to_contain_text("The map")


def test_a_large_frame_shows_its_progress_and_a_resume_keeps_what_is_open(people):
    gm = people.start_campaign()
    sockets, held = [], []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(
            lambda m: held.append(m) if held or isinstance(m, bytes) else socket.send(m)
        )

    gm.page.route_web_socket(re.compile("/live$"), relay)
    gm.page.reload()
    gm.wait_until_live().tab("Journal")
    expect(gm.main).to_contain_text("Clues, debts and plans")
    sockets[0].close()
    add_notes(gm, 1)
    expect(gm.card("Contents")).to_contain_text("Clue 1")
    assert len(sockets) == 2

    gm.send({"type": "add_note", "title": "Saga", "text": "Żółw 夜明け. " * 900})
    bar = gm.page.get_by_role("progressbar", name="Loading")
    expect(bar).to_have_attribute("max", re.compile(r"\d{5}"))
    while held:
        sockets[1].send(held.pop(0))
    gm.press("Saga")
    expect(gm.card("Page")).to_contain_text("Żółw 夜明け. Żółw")
    expect(bar).to_have_count(0)


def test_what_was_opened_offline_comes_with_its_styles_when_the_link_is_back(people):
    ana = people.device(PHONE, fresh=True).join(people.invite(), "Ana")
    expect(ana.feed).to_contain_text("Ana joins")
    ana.page.context.set_offline(True)
    expect(ana.page.locator(".connection")).to_have_attribute("data-status", "lost", timeout=5000)
    ana.press("Search everything")
    expect(ana.dialog).to_contain_text("Still trying")
    ana.page.go_back()
    ana.tab("Journal")
    expect(ana.main).to_contain_text("Still trying")

    ana.page.context.set_offline(False)
    expect(ana.card("Contents")).to_contain_text("New page")
    # A phone shows the contents or a page, and it is the styles that hide the other.
    expect(ana.main.get_by_text("Choose a page to read it.")).to_be_hidden()
    expect(ana.dialog).to_have_count(0)


def test_the_parser_of_markdown_is_fetched_only_for_a_message_that_has_some(people):
    ana = people.device(PHONE, fresh=True)
    traffic = record_traffic(ana)
    ana.join(people.invite(), "Ana").say("Who's there?")
    expect(ana.feed).to_contain_text("Who's there?")
    assert not [text for text in traffic if "assets/Markdown" in text]
    ana.say("**Run**")
    expect(ana.feed.locator("strong")).to_have_text("Run")
    assert [text for text in traffic if "assets/Markdown" in text]
