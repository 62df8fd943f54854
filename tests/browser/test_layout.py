"""Every page of both games fits a phone, upright and on its side, whatever people are called."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, People
from tests.support.layout import misfits_on, room_on
from tests.support.servers import with_demos

UPRIGHT, ON_ITS_SIDE = PHONE["viewport"], {"width": 740, "height": 360}
LONGEST_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2 + "TheElderly"
READY_MADE = {"rebels": "Hask the Barbarian", "weaver": "Play Brannoch"}
ROLL = {"rebels": "Roll Smash", "weaver": "Finesse"}
NAMED = {
    "rebels": [{"type": "add_faction", "tier": 1}, {"type": "rename_base"}],
    "weaver": [{"type": "bring_in_foe"}],
}


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    with with_demos(tmp_path_factory) as server:
        yield server


def measure(person, screen):
    faults = []
    expect(person.page.locator("[aria-busy=true]")).to_have_count(0)
    for way, size in (("on its side", ON_ITS_SIDE), ("upright", UPRIGHT)):
        person.page.set_viewport_size(size)
        faults += [f"{screen}, {way}: {fault}" for fault in misfits_on(person.page)]
        if size is ON_ITS_SIDE and (room := room_on(person.page)) < 0.45:
            faults.append(f"{screen}, {way}: only {room:.0%} of the height is left")
    return faults


def measure_pages(person, who):
    faults = []
    for tab in person.page.locator("nav button:not(.tab-more)").all():
        tab.dispatch_event("click", {"detail": 1})
        expect(tab).to_have_attribute("aria-current", "page")
        expect(person.page.locator("main .page > :not(.page-foot)").first).to_be_attached()
        faults += measure(person, f"{who}'s {tab.text_content()}")
    return faults


@pytest.mark.parametrize("ruleset", READY_MADE)
def test_no_text_is_under_12_px_and_no_name_breaks_its_card(browser, demos, ruleset):
    with People(browser, demos) as people:
        link = re.search(rf"\S+/demo-{ruleset}/seat/\S+", demos.output)[0]
        gm = people.device(PHONE).visit(link).wait_until_live()
        ana = people.join(gm, LONGEST_NAME)
        faults = measure(ana, "Choosing a character")
        ana.press(READY_MADE[ruleset])
        expect(ana.main.get_by_role("button", name=ROLL[ruleset]).first).to_be_visible()
        view = ana.view()
        [hero] = [key for key, one in view["cast"].items() if one["seat"] == view["you"]["seat"]]
        ana.send({"type": "rename_character", "member": hero, "name": LONGEST_NAME})
        ana.send({"type": "say", "text": LONGEST_NAME})
        shared = [
            {"type": "create_clock", "size": 4},
            {"type": "create_board"},
            {"type": "add_npc"},
        ]
        for command in shared + NAMED[ruleset]:
            gm.send({**command, "name": LONGEST_NAME})
        gm.send({"type": "add_note", "title": LONGEST_NAME, "text": LONGEST_NAME})
        expect(ana.feed).to_contain_text("adds a note")

        ana.main.get_by_role("button", name=ROLL[ruleset]).first.click()
        expect(ana.dialog.locator(".field").first).to_be_visible()
        faults += measure(ana, "The roll's dialog")
        ana.page.set_viewport_size(ON_ITS_SIDE)
        expect(ana.dialog.locator("[type=submit]")).to_be_in_viewport(ratio=1)
        expect(ana.dialog.locator(".field").first).to_be_in_viewport()
        ana.press("Close", ana.dialog)
        faults += measure_pages(ana, "A player") + measure_pages(gm, "The GM")
        assert not faults, "\n".join(faults)


def test_both_menus_of_the_message_box_show_their_whole_choice_on_a_phone(people):
    ana = people.join(people.start_campaign(), "Ana")
    ana.send({"type": "take_ready_made", "calling": "fighter"})
    ana.tab("Story")
    lacking = """menu => {
        const alone = document.createElement("select");
        alone.append(menu.selectedOptions[0].cloneNode(true));
        Object.assign(alone.style, {position: "fixed", width: "max-content"});
        menu.after(alone);
        const wanted = alone.offsetWidth;
        alone.remove();
        return wanted - menu.offsetWidth;
    }"""
    for label in ("Who hears", "Who speaks"):
        assert ana.page.get_by_label(label).evaluate(lacking) <= 1, label
