"""Making a campaign from another on the page: export and import, and forks."""

from playwright.sync_api import expect

from tests.browser.test_table_play import clock, start_clock
from tests.support.servers import HOST_KEY


def test_an_export_from_the_page_is_imported_whole_or_not_at_all(people, tmp_path):
    gm = people.start_campaign("weaver")
    start_clock(gm)
    gm.press("Export")
    export = gm.download("Save the export", tmp_path)
    altered = tmp_path / "altered.jsonl"
    altered.write_text(export.read_text().replace("Alarm", "Alert"))

    host = people.device().visit(f"{people.server.url}#/host/{HOST_KEY}")
    for file in (altered, export):
        with host.page.expect_file_chooser() as chooser:
            host.press("Import a campaign")
        chooser.value.set_files(file)
        if file is altered:
            expect(host.page.get_by_role("alert")).to_contain_text("fails at entry 2")
    expect(clock(host, "Alarm: 0 of 4")).to_be_visible()
    expect(host.feed).to_contain_text("imported from a file")
    expect(host.page.get_by_role("alert")).to_have_count(0)


def test_an_import_goes_on_while_the_host_is_elsewhere_and_leaves_them_there(people, tmp_path):
    gm = people.start_campaign("weaver")
    table = gm.page.url
    gm.press("Export")
    export = gm.download("Save the export", tmp_path)
    held = []
    gm.page.route("**/imports?*", lambda route: held.append(route))
    gm.visit(f"{people.server.url}#/host/{HOST_KEY}")
    with gm.page.expect_file_chooser() as chooser:
        gm.press("Import a campaign")
    chooser.value.set_files(export)
    gm.visit(table).wait_until_live()
    gm.page.get_by_role("link", name="Your campaigns").click()
    expect(gm.page.get_by_role("progressbar", name="Sending the file…")).to_be_visible()

    gm.visit(table).wait_until_live()
    original = gm.held["campaign"]
    held[0].continue_()
    gm.page.wait_for_function("() => JSON.parse(localStorage['rollbook:seats']).length == 2")
    assert original in gm.page.url


def test_a_fork_asks_for_the_host_key_and_starts_from_its_moment(people):
    gm = people.start_campaign()
    gm.send({"type": "tick_clock", "clock": start_clock(gm), "ticks": 3})
    original = gm.page.url
    gm.look_back(2)
    gm.press("More for this moment")
    gm.press("Fork from here")
    gm.dialog.get_by_label("The fork's name").fill("What if")
    gm.dialog.get_by_label("Host key").fill("a guess")
    gm.press("Fork and open it")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("host key")
    gm.dialog.get_by_label("Host key").fill(f" {people.server.url}#/host/{HOST_KEY} ")
    gm.press("Fork and open it")
    expect(gm.page.get_by_role("heading", level=1)).to_have_text("What if")
    expect(clock(gm, "Alarm: 0 of 4")).to_be_visible()

    gm.visit(original)
    expect(clock(gm, "Alarm: 3 of 4")).to_be_visible()
