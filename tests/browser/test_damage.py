"""What the page says when the server's data is in trouble."""

from playwright.sync_api import expect

from tests.support.browser import PHONE, People
from tests.support.damage import overwrite
from tests.support.servers import HOST_KEY, Server


def alert(person, text):
    return person.page.get_by_role("alert").filter(has_text=text)


def test_failing_backups_and_a_damaged_entry_are_told_until_they_are_put_right(browser, tmp_path):
    def restart_after(change, *args):
        server.stop()
        change(*args)
        server.start()

    with Server(tmp_path) as server, People(browser, server) as people:
        file, gm = server.data / "rollbook.db", people.start_campaign(size=PHONE)
        invite = gm.request("invite")["invite_url"]
        gm.send({"type": "say", "text": "I have 100 gold"})
        expect(gm.page.get_by_text("100 gold").first).to_be_attached()
        restart_after((server.data / "backups").touch)  # a file, where their folder should be
        expect(alert(gm, "automatic backups are failing")).to_be_visible()

        restart_after(overwrite, file, b"100 gold", b"900 gold")
        expect(alert(gm, "entry 2 is damaged")).to_be_visible()
        ana = people.device(PHONE).visit(invite)
        expect(ana.page.get_by_role("heading", name="The table is out of reach")).to_be_visible()
        host = people.device(PHONE).visit(f"{server.url}#/host/{HOST_KEY}")
        expect(alert(host, "automatic backups are failing")).to_be_visible()
        expect(host.page.get_by_text("1 stopped by damage")).to_be_visible()
        host.page.get_by_role("link", name="The host's page").click()
        expect(host.page.get_by_text("stopped: entry 2 is damaged")).to_be_visible()
        gm.page.evaluate("key => localStorage['rollbook:hostKey'] = JSON.stringify(key)", HOST_KEY)
        gm.page.reload()
        expect(gm.page.get_by_role("link", name="Restore a backup")).to_be_visible()

        restart_after(overwrite, file, b"900 gold", b"100 gold")
        gm.wait_until_live()
        expect(ana.page.get_by_label("Your name")).to_be_visible()
        people.errors[:] = [error for error in people.errors if "status of 503" not in error]
