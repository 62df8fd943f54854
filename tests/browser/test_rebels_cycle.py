"""A whole cycle of `rebels` on default settings, pressing only what the page puts forward."""

import re
import time

import pytest
from playwright.sync_api import expect

PRIMARY = re.compile(r"\bprimary\b")


class Table:
    """The dice are real, so it looks at what the table is asked before each press."""

    def __init__(self, people):
        self.gm = people.start_campaign("rebels")
        self.players = self.ana, self.ben = [people.join(self.gm, name) for name in ("Ana", "Ben")]
        self.ana.press("Hask the Barbarian")
        self.ben.press("Moth the Shadow")
        for name in ("Hask", "Moth"):
            expect(self.gm.feed).to_contain_text(f"{name}, the")
        self.seats = {person.held["seat"]: person for person in (*self.players, self.gm)}

    @property
    def game(self):
        return self.gm.view()["game"]

    def press(self, person, label, within, answers=None):
        """Press a button, fill in only what its form requires, and wait for the server."""
        before = self.gm.request("view")["seq"]
        person.press(label, within)
        while not self.gm.request(f"entries?after={before}")["entries"]:
            if person.dialog.locator("form[aria-busy=false]").is_visible():
                person.fill(answers or {})
                while (empty := person.dialog.locator("input:required:invalid")).count():
                    empty.first.fill("The old mill")
                person.submit()
            alerts = person.page.get_by_role("alert").all_inner_texts()
            assert alerts in ([], ["Waiting for the GM to answer."])
            time.sleep(0.02)
        expect(person.dialog).to_have_count(0)

    def follow_the_guide(self, label, person=None):
        person = person or self.gm
        expect(guide(person).get_by_role("button", name=label)).to_have_class(PRIMARY)
        self.press(person, label, guide(person))

    def answer(self, answers=None):
        """Someone presses the main button of a prompt that waits for them. False if none does."""
        waiting = self.gm.view()["waiting"]
        asked = [(seat, key) for seat in self.seats for key in waiting.get(seat, ())]
        # The fight's own prompts stand all through it, so they come last.
        asked.sort(key=lambda each: each[1].startswith("fight"))
        if not asked:
            return False
        person, key = self.seats[asked[0][0]], asked[0][1]
        view = person.view()
        title = next(prompt["title"] for prompt in view["prompts"] if prompt["id"] == key)
        offers = view["you"]["offers"][key]
        main = next((offer for offer in offers if offer.get("primary")), offers[0])
        card = person.prompts.get_by_role("article", name=title).first
        self.press(person, main["label"], card, answers)
        return True

    def answer_all(self):
        while self.answer():
            pass

    def go_on(self, *steps):
        for step in steps:
            self.follow_the_guide(f"Next: {step}")
            expect(guide(self.ana)).to_contain_text(step.capitalize())
            self.answer_all()


def guide(person):
    return person.page.get_by_role("region", name="Phase guide")


def square(person, name):
    return person.page.locator(f"[data-square={name}]")


def swipe(person, start, end):
    square(person, start).scroll_into_view_if_needed()
    boxes = [square(person, name).bounding_box() for name in (start, end)]
    first, last = ([{"x": box["x"] + 10, "y": box["y"] + 10}] for box in boxes)
    screen = person.page.context.new_cdp_session(person.page)
    for kind, points in (("touchStart", first), ("touchMove", last), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def raid(t):
    t.gm.send({"type": "add_faction", "name": "The Levy", "tier": 1})
    t.follow_the_guide("Next: raid")
    t.answer({"Whose is it?": "The Levy"})
    t.answer_all()
    t.press(t.ana, "Roll Smash powerfully, 2 of 4 dots", t.ana.main)
    t.answer_all()
    expect(t.ben.feed).to_contain_text("Hask rolls Smash")
    t.follow_the_guide("The raid succeeds")
    t.answer_all()
    t.follow_the_guide("Raise the base's tier")


def fight_in_the_sanctum(t):
    for key, fixture in t.game["base"]["fixtures"].items():
        if fixture["kind"] in ("lock", "trick", "trap"):
            t.gm.send({"type": "remove_fixture", "fixture": key})
    t.gm.press("Other tools")
    t.gm.take("Start an invasion", {"Invaders": ["Captain"], "Their tier": 0}, t.gm.dialog)
    while t.game["invasion"]["stage"] == "advancing":
        t.gm.send({"type": "advance_invaders"})
    t.ben.press("The map")
    at = t.game["invasion"]["at"]["square"]
    expect(square(t.ben, at)).to_have_attribute("title", re.compile(": invaders, Sanctum"))
    t.answer_all()
    expect(t.ben.feed).to_contain_text("The base holds against a band of mercenaries.")


@pytest.mark.timeout(400)  # three browsers, on a machine that may be busy
def test_a_gm_and_two_phones_play_a_whole_cycle_by_what_the_page_puts_forward(people):
    t = Table(people)
    t.gm.tab("Screen")
    t.follow_the_guide("Start a session")
    raid(t)
    t.go_on("blowback", "faction turns", "recovery", "revelry", "downtime", "calamity", "free play")
    game = t.game
    assert (game["cycle"]["number"], game["base"]["tier"]) == (2, 1)
    assert all(sheet["hearts"] for sheet in game["rebels"].values())
    fight_in_the_sanctum(t)


def test_the_map_is_drawn_by_touch_or_mouse_and_erased_with_the_keyboard(people):
    gm = people.start_campaign("rebels")
    ana = people.join(gm, "Ana")
    for person in (gm, ana):
        person.tab("Base")
    gm.send({"type": "add_fixture", "kind": "trap", "name": "Salt block"})
    ana.press("Place Salt block")
    square(ana, "A1").tap()
    ana.press("Put it here")
    expect(ana.page.get_by_role("alert")).to_contain_text("A1 is solid rock.")
    square(ana, "D5").tap()
    ana.press("Put it here")
    expect(square(gm, "D5")).to_have_accessible_name("D5: Salt block (trap)")

    ana.press("Draw tunnels")
    swipe(ana, "B6", "B8")
    ana.press("Save")
    gm.press("Draw tunnels")
    square(gm, "B9").drag_to(square(gm, "C10"))
    gm.press("Save")
    for name in ("B6", "B7", "B8", "B9", "C9", "C10"):
        expect(square(gm, name)).to_have_accessible_name(f"{name}: tunnel")

    gm.press("Erase")
    square(gm, "B4").focus()
    for key in ("ArrowDown", "Space", "ArrowDown", "Shift+ArrowDown", "Tab", "Tab", "Enter"):
        gm.page.keyboard.press(key)
    for name, now in (("B5", "rock"), ("B6", "rock"), ("B7", "rock"), ("B8", "tunnel")):
        expect(square(ana, name)).to_have_accessible_name(f"{name}: {now}")
    expect(ana.card("Map")).to_contain_text("No way leads from an entrance to Common room")
