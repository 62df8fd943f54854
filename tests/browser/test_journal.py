"""The journal: pages, NPCs, links, secret passages, handouts and pins."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.support.images import picture

MARKED_UP = (
    "**Run** <img src=x onerror=alert(1)> [bad](javascript:alert(1)) ![map](http://localhost/m.png)"
)
KEEP = "---\nruler: Holt\n---\n# Gate\n\nHigh walls. #place\n\n%%A postern.%%\n\nRoll 2d6+1. See "


def write(person, **fields):
    for label, text in fields.items():
        person.dialog.get_by_role("textbox", name=label).fill(text)


def note(title, text="", **more):
    return {"type": "add_note", "title": title, "text": text, **more}


def test_a_page_is_linked_shared_edited_by_two_revealed_restored_and_erased(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    gm.send(note("Old Mill", f"# Cellar\n\n{MARKED_UP}"))
    gm.tab("Journal")
    gm.press("New page")
    write(gm, Title="Keep", Folder="Places", Text=KEEP)
    text = gm.dialog.get_by_role("textbox", name="Text")
    text.press_sequentially("[[old")
    expect(gm.dialog.get_by_role("option")).to_have_text(["Old Mill"])
    text.press("Enter")
    expect(text).to_have_value(f"{KEEP}[[Old Mill]]")
    gm.submit()
    expect(gm.card("Page")).to_contain_text("GM only")

    ana.tab("Journal")
    ana.press("Old Mill")
    page = ana.card("Page")
    expect(page.locator("strong")).to_have_text("Run")
    expect(page.get_by_role("link")).to_have_text(["map"])
    expect(page.locator("img")).to_have_count(0)
    assert "Keep" not in ana.main.inner_text()
    gm.press("More for Places")
    gm.press("Share 1 page")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_role("heading")).to_have_text(["Keep", "Gate"])
    assert "postern" not in ana.page.content()
    ana.press("2d6+1")
    expect(page.get_by_role("status")).to_be_visible()
    expect(gm.feed).to_contain_text("Ana rolls 2d6")

    for person, old, new in ((ana, "High", "Low"), (gm, "Roll", "Throw")):
        person.press("Edit Keep")
        box = person.dialog.get_by_role("textbox", name="Text")
        box.fill(box.input_value().replace(old, new))
    gm.submit()
    ana.page.reload()
    ana.press("Edit Keep")
    ana.submit()
    expect(gm.card("Page")).to_contain_text("Low walls")
    gm.press("Reveal")
    expect(page.locator(".page-text p")).to_contain_text(["Low walls", "A postern.", "Throw"])

    for person, words in ((ana, "No walls."), (gm, "Thin walls.")):
        person.press("Edit Keep")
        write(person, Text=words)
    gm.submit()
    ana.press("Save")
    expect(ana.dialog.get_by_role("region", name="Their version")).to_contain_text("Thin walls.")
    ana.press("Save mine over it")
    expect(gm.card("Page")).to_contain_text("No walls.")
    gm.press("History")
    expect(gm.dialog.locator(".page-changes ins")).to_have_text("No")
    gm.press("Erase this revision")
    gm.press("Erase it")
    expect(page).to_contain_text("Thin walls.")
    expect(gm.dialog.locator(".page-changes ins").first).to_contain_text("Thin")
    gm.dialog.get_by_role("listitem").nth(1).get_by_role("button").click()
    gm.press("Restore")
    expect(page).to_contain_text("A postern.")
    expect(ana.page.get_by_role("alert")).to_have_count(0)


def test_handouts_pins_and_talk_open_pages_and_pictures_on_a_players_screen(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    gm.send({"type": "create_board", "name": "Marsh"})
    gm.send({"type": "add_npc", "name": "Oda", "description": "A miller", "gm_notes": "A spy"})
    letter = io.BytesIO()
    leaf = Image.new("RGB", (200, 100), "teal")
    leaf.save(letter, "PDF", save_all=True, append_images=[leaf.resize((100, 200))] * 11)
    gm.tab("Journal")
    with gm.page.expect_file_chooser() as chooser:
        gm.press("Hand out a file")
    pdf = {"name": "Letter.pdf", "mimeType": "application/pdf", "buffer": letter.getvalue()}
    chooser.value.set_files(pdf)
    gm.dialog.get_by_role("checkbox", name="Ana").check()
    gm.submit()
    expect(ana.dialog.get_by_role("img", name="Page 1 of Letter.pdf")).to_be_visible()
    arrow = ana.dialog.get_by_role("button", name="Next page")
    place = arrow.bounding_box()
    ana.press("Zoom in")
    sheet = ana.dialog.locator(".pdf-sheet")
    assert sheet.evaluate("sheet => { sheet.scrollLeft = 100; return sheet.scrollLeft }") == 100
    ana.press("Next page")
    expect(ana.dialog.get_by_role("img", name="Page 2 of Letter.pdf")).to_be_visible()
    assert sheet.evaluate("sheet => sheet.scrollLeft") == 0
    assert arrow.bounding_box() == place
    sheet.evaluate("sheet => sheet.scrollIntoView(false)")
    expect(arrow).to_be_in_viewport(ratio=1)
    ana.dialog.get_by_label("Go to page").select_option(label="12 of 12")
    expect(arrow).to_be_disabled()
    expect(ana.dialog.get_by_text("Letter.pdf", exact=True)).to_be_in_viewport()
    ana.press("Close")
    ana.page.reload()
    ana.tab("Journal")
    ana.main.get_by_text("Handouts", exact=True).click()
    ana.press("Letter")
    expect(ana.card("Page").get_by_role("img", name="Page 12 of Letter.pdf")).to_be_visible()
    gm.press("More for Letter")
    gm.press("Show as a handout")
    gm.submit()
    ana.dialog.get_by_label("Go to page").select_option(label="5 of 12")
    ana.press("Close")
    expect(ana.card("Page").get_by_role("img", name="Page 5 of Letter.pdf")).to_be_visible()

    gm.send(note("Lore", "Preface\n\n# Ford\n\nShallow. %%Eels.%% ^ford\n\n# Fell"))
    gm.send(note("Plot", "Treason", audience="gm"))
    guide = gm.send(note("Guide", "![[Lore#Ford]]\n\n![[Plot]]\n\n![[Guide#None]]"))
    ana.tab("Journal")
    ana.press("Guide")
    expect(ana.card("Page").locator(".page-embed").first).to_have_text("Lore › FordFordShallow.")
    assert not re.search("Eels|Treason", ana.page.content())
    for seq in range(guide - 2, guide + 1):
        gm.send({"type": "remove_note", "note": f"note{seq}"})

    gm.press("Oda")
    expect(gm.card("Page")).to_contain_text("A spy")
    gm.page.get_by_label("See as").select_option(label="See as Ana")
    expect(gm.card("Page")).to_contain_text("A miller")
    expect(gm.card("Page")).not_to_contain_text("A spy")
    gm.page.get_by_label("See as").select_option(label="See as the GM")
    gm.press("Edit Oda")
    write(gm, **{"What the table knows": "A poisoner", "The GM's notes": "A royal spy"})
    gm.submit()
    gm.press("History")
    expect(gm.dialog.locator(".page-changes ins")).to_have_text(["poisoner", "royal "])
    gm.dialog.get_by_role("listitem").nth(1).get_by_role("button").click()
    gm.press("Restore")
    expect(gm.card("Page")).to_contain_text("A miller")
    gm.press("History")
    gm.dialog.get_by_role("listitem").nth(1).get_by_role("button").click()
    gm.press("Erase this revision")
    gm.press("Erase it")
    expect(gm.dialog.get_by_role("listitem")).to_have_count(2)
    expect(gm.dialog).not_to_contain_text("poisoner")
    gm.press("Close")

    ana.tab("Story")
    with ana.page.expect_file_chooser() as chooser:
        ana.press("Add a picture")
    chooser.value.set_files({"name": "clue.png", "mimeType": "image/png", "buffer": picture()})
    expect(ana.page.get_by_text("clue.png goes with your message.")).to_be_visible()
    ana.say("Ask [[Oda|the miller]].")
    expect(gm.feed.get_by_role("img", name="clue")).to_be_visible()
    gm.press("the miller", gm.feed)
    expect(gm.dialog).to_contain_text("A spy")
    gm.press("Close")

    ana.tab("Board")
    view = gm.view()
    (board,), (key,) = view["boards"], view["notes"]
    gm.send({"type": "pin_note", "note": key, "board": board, "x": 800, "y": 600})
    ana.press("Letter", ana.page.locator("main"))
    expect(ana.dialog.get_by_role("heading", name="Letter")).to_be_visible()


def test_a_draft_is_never_lost_nor_saved_for_other_readers_unawares(people):
    gm = people.start_campaign()
    gm.tab("Screen")
    gm.card("Secret notes").or_(gm.main.locator(".page-foot")).last.scroll_into_view_if_needed()
    gm.press("New page")
    write(gm, Title="The traitor")
    gm.dialog.get_by_role("radio", name="Everyone").check()
    gm.press("Close")
    gm.press("New page")
    gm.press("Save")
    expect(gm.dialog).to_contain_text("GM only")
    (key,) = gm.view()["notes"]

    gm.press("Edit The traitor")
    write(gm, Text="It is the miller.")
    gm.send({"type": "reveal_note", "note": key})
    expect(gm.page.locator(".page-head")).not_to_contain_text("GM only")
    gm.press("Save")
    expect(gm.dialog).to_contain_text("When you began writing: GM only. Now: For everyone.")
    gm.page.keyboard.press("Escape")
    gm.send({"type": "remove_note", "note": key})
    gm.press("Save as new")
    expect(gm.dialog.locator(".journal-page")).to_contain_text("GM onlyIt is the miller.")
