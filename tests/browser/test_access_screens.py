"""Every screen passes axe-core and fits its width. The demos give the screens their content."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.access import faults_on
from tests.support.browser import DESKTOP, PHONE, People
from tests.support.servers import HOST_KEY, with_demos


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    with with_demos(tmp_path_factory) as server:
        yield server


class Tour:
    """One person's walk round the screens. Use it in a `with`, which fails on what it found."""

    def __init__(self, person):
        self.person, self.page = person, person.page
        self.faults = []

    def __enter__(self):
        return self

    def __exit__(self, *exc):
        assert not self.faults, "\n".join(self.faults)

    def look(self, screen):
        self.faults += [f"{screen}: {fault}" for fault in faults_on(self.page)]

    def pages(self, *titles):
        for title in titles:
            self.person.tab(title)
            expect(self.page.locator("main .page > :not(.page-foot)").first).to_be_attached()
            self.look(title)

    def dialog(self, opener, showing):
        """Open it with a button, by its label or locator, and look once `showing` is there."""
        if isinstance(opener, str):
            opener = self.page.get_by_role("button", name=opener)
        opener.last.click()
        expect(self.person.dialog).to_contain_text(showing)
        self.look(self.person.dialog.get_by_role("heading").first.inner_text())
        self.person.press("Close", self.person.dialog)


def demo_gm(people, ruleset, size, theme):
    link = re.search(rf"\S+/demo-{ruleset}/seat/\S+", people.server.output)[0]
    gm = people.device(size)
    gm.page.emulate_media(color_scheme=theme)
    return gm.visit(link).wait_until_live()


def newcomer(people, gm, theme):
    player = people.join(gm, "Wilhelmina Featherstonehaugh")
    player.page.emulate_media(color_scheme=theme)
    return player


def lay_a_board(gm):
    gm.send({"type": "create_board", "name": "The mill", "audience": "table"})


def test_the_screens_of_rebels(browser, demos):
    with People(browser, demos) as people:
        gm = demo_gm(people, "rebels", DESKTOP, "light")
        lay_a_board(gm)
        with Tour(gm) as tour:
            tour.pages("Screen", "Base", "World", "Board", "Table")
            gm.tab("Screen")
            tour.dialog("Inflict a consequence", "It falls on")
        ana = newcomer(people, gm, "dark")
        with Tour(ana) as tour:
            tour.look("Choosing a rebel")
            tour.dialog("Make a rebel", "Calling")
            ana.press("Hask the Barbarian")
            tour.dialog("Roll Smash", "What do you do")
            tour.dialog(ana.page.locator(".tab-more"), "World")
            tour.pages("Sheet", "Party", "Base", "Work", "World", "Board", "Journal", "Story")


def test_the_screens_of_weaver(browser, demos):
    with People(browser, demos) as people:
        gm = demo_gm(people, "weaver", DESKTOP, "dark")
        with Tour(gm) as tour:
            tour.pages("Scene", "Sheet", "Rules", "Journal")
            gm.press("Places")
            gm.press("The drowned chapel", gm.main)
            expect(gm.card("Page")).to_contain_text("The sixth walker")
            tour.dialog("Edit The drowned chapel", "Picture or PDF")
            tour.dialog(gm.main.get_by_role("button", name="History", exact=True), "Erase this")
            tour.look("A page of the journal")
            tour.dialog(gm.feed.locator(".badge"), "Dispute")
            gm.look_back(40)
            tour.look("Looking back")
        ana = newcomer(people, gm, "light")
        with Tour(ana) as tour:
            tour.look("Choosing a character")
            tour.dialog("Make my own", "Skills")
            ana.press("Play Brannoch")
            tour.dialog("Finesse", "Success")
            tour.pages("Moves", "Sheet", "Scene", "Table")


def test_the_screens_of_replay_and_audit(browser, demos):
    with People(browser, demos) as people, Tour(demo_gm(people, "rebels", PHONE, "light")) as tour:
        gm = tour.person
        gm.say("/roll 2d6")
        expect(gm.feed).to_contain_text("rolls 2d6")
        tour.dialog(gm.feed.locator(".badge"), "Dispute")
        tour.dialog(gm.feed.get_by_role("button", name="Undo #"), "What will change")
        tour.dialog("Search everything", "Search")
        gm.tab("Table")
        tour.dialog(gm.card("The record").get_by_role("button", name="Luck"), "d6")
        tour.dialog(gm.card("The record").get_by_role("button", name="Checks"), "eceipt")
        tour.dialog(gm.card("The record").get_by_role("button", name="Export"), "Export")
        tour.dialog(gm.card("Sessions").get_by_role("button", name="Recap"), "Session")
        gm.tab("Sheet")
        tour.dialog(gm.main.locator(".value:not(button *) > .marks").first, "#")
        gm.look_back(40)
        tour.look("Looking back")


def test_the_screens_of_the_lobby(browser, demos):
    with People(browser, demos) as people, Tour(people.device(PHONE)) as tour:
        host = tour.person.visit(demos.url)
        expect(host.page.get_by_label("Host key")).to_be_attached()
        tour.look("The front page")
        host.visit(f"{demos.url}#/host/{HOST_KEY}")
        expect(host.page.get_by_role("button", name="Start the campaign")).to_be_visible()
        tour.look("The host's lobby")
        host.page.get_by_role("link", name="The host's page").click()
        expect(host.page.get_by_text("The Drowned Bell").first).to_be_visible()
        tour.look("The host's page")
        host.page.emulate_media(color_scheme="dark")
        host.visit(people.invite())
        expect(host.page.get_by_role("button", name="Join the table")).to_be_visible()
        tour.look("The invite")
