"""A whole cycle of `rebels`, played through the page. The dice are real, so it looks first."""

import re

import pytest
from playwright.sync_api import expect

READY_MADE = ("Wren the Crafter", "Moth the Shadow", "Hask the Barbarian")
INVADED = re.compile(": invaders")
IN_THE_SANCTUM = re.compile(": invaders, Sanctum")


class Table:
    def __init__(self, people):
        self.gm = people.start_campaign("rebels")
        self.players = [people.join(self.gm, name) for name in ("Ana", "Ben", "Cat")]
        self.ana, self.ben, self.cat = self.players
        for player, rebel in zip(self.players, READY_MADE, strict=True):
            player.press(rebel)
            expect(self.gm.feed).to_contain_text(f"{rebel.split()[0]}, the")
        self.wren, self.moth, self.hask = self.game["rebels"]

    @property
    def game(self):
        return self.gm.view()["game"]

    @property
    def prompts(self):
        return {prompt["id"]: prompt for prompt in self.gm.view()["prompts"]}

    def press(self, person, label, within=None):
        """Press a button that acts at once, and wait until the server has taken it."""
        before = self.gm.request("view")["seq"]
        person.press(label, within)
        while self.gm.request("view")["seq"] == before:
            if person.dialog.locator("form").is_visible():
                person.submit()
            assert person.page.get_by_role("alert").all_inner_texts() == []

    def next_step(self, label):
        self.press(self.gm, label, guide(self.gm))
        step = label.removeprefix("Next: ").removeprefix("Skip to ").capitalize()
        expect(guide(self.ana)).to_contain_text(step)

    def waive_consequences(self):
        for prompt in self.prompts.values():
            if "has earned" in prompt["title"]:
                self.press(self.gm, "Let it go", asked(self.gm, prompt["title"]).first)

    def roll_loot(self):
        for player, rebel in zip(self.players, self.game["rebels"], strict=True):
            purse = self.game["rebels"][rebel]["gold"]
            player.take("Roll for loot", within=player.prompts)
            assert 1 <= self.game["rebels"][rebel]["gold"] - purse <= 4
        for prompt in self.prompts.values():
            if prompt["title"].endswith("find?"):
                self.gm.take("Choose the item", within=asked(self.gm, prompt["title"]))


def guide(person):
    return person.page.get_by_role("region", name="Phase guide")


def asked(person, title):
    return person.prompts.get_by_role("article", name=title)


def square(person, name):
    return person.page.locator(f"[data-square={name}]")


def swipe(person, start, end):
    square(person, start).scroll_into_view_if_needed()
    boxes = [square(person, name).bounding_box() for name in (start, end)]
    first, last = ([{"x": box["x"] + 10, "y": box["y"] + 10}] for box in boxes)
    screen = person.page.context.new_cdp_session(person.page)
    for kind, points in (("touchStart", first), ("touchMove", last), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def recover_and_revel(t):
    hurt = {"wounds": {"light": 1}, "stress": {"light": 2}}
    for rebel in (t.wren, t.moth):
        t.gm.send({"type": "correct_rebel", "rebel": rebel, "reason": "Set-up", "gold": 3, **hurt})
    guide(t.gm).get_by_role("button", expanded=False).click()
    t.press(t.gm, "Straight to lurking")
    guide(t.gm).get_by_role("button", expanded=True).click()
    expect(t.ana.feed).to_contain_text("Wren recovers.")
    assert t.game["rebels"][t.wren]["wounds"]["light"] == 0

    t.next_step("Next: revelry")
    expect(guide(t.cat)).to_contain_text("Waiting for Wren and Moth")
    t.ana.take("Revel", {"Gold to spend": 2})
    expect(guide(t.gm)).to_contain_text("Waiting for Moth")
    t.press(t.ben, "Keep the gold")
    t.waive_consequences()
    assert t.game["rebels"][t.wren]["hearts"] >= 1


def take_downtime(t):
    t.gm.tab("Work")
    t.gm.take("Add helpers", {"Name": "Panners", "Their nature": "lazy"})
    t.next_step("Next: downtime")
    design = {"What it makes": "Trap", "Name": "Salt block", "Tier": 3}
    t.ana.take("New project", design, t.ana.prompts)
    t.ben.take("New project", {"Activity": "Brew"}, t.ben.prompts)
    # Ana's form is still open, and keeps her answers, while Ben rolls.
    t.ana.press("Work on a project", asked(t.ana, "Downtime for Wren"))
    t.ana.fill({"Project": "Salt block", "Action": "Tinker"})
    t.ben.take("Work on a project", within=asked(t.ben, "Downtime for Moth"))
    t.ana.submit()
    t.cat.take("Work on a project", {"Project": "Salt block"}, asked(t.cat, "Downtime for Panners"))
    expect(t.gm.page.get_by_role("img", name="Wren's activities: 1 of 2")).to_be_visible()
    for player in t.players:
        t.press(player, "Done", player.prompts)

    t.gm.press("More for Salt block")
    t.gm.take("Correct", {"It should be": 8, "Reason": "They worked through the night"})
    expect(t.ana.feed).to_contain_text("The base gains Salt block (tier 3 trap).")


def draw_the_map(t):
    t.ana.tab("Base")
    t.ana.press("Place Salt block")
    square(t.ana, "A1").tap()
    t.ana.press("Put it here")
    expect(t.ana.page.get_by_role("alert")).to_contain_text("A1 is solid rock.")
    square(t.ana, "B5").tap()
    t.ana.press("Put it here")
    t.gm.tab("Base")
    expect(square(t.gm, "B5")).to_have_accessible_name("B5: Salt block (trap)")


def face_trouble(t, kind):
    t.gm.take(f"Roll {kind}", {"Who sees it": "Only me"})
    for prompt in t.prompts.values():
        t.gm.take(
            "Hold it", {"What do you have in mind?": "A traitor"}, asked(t.gm, prompt["title"])
        )
    expect(t.ana.feed).to_contain_text(f"The GM rolls for {kind}.")
    assert "traitor" not in t.ana.page.content()


def raid(t):
    t.gm.tab("World")
    t.gm.take("New faction", {"Name": "The Levy"})
    t.gm.take("New clock", {"What are they working towards?": "Garrison"}, t.gm.card("The Levy"))
    t.ben.tab("World")
    plan = {"Target": "the mill", "Whose is it?": "The Levy", "Plan": "Stealth", "Detail": "Weir"}
    t.ben.take("Plan a raid", plan)
    t.ben.take("Bring Panners")
    expect(t.gm.card("Raid")).to_contain_text("Wren, Moth, Hask and Panners")
    t.gm.take("Roll engagement", within=t.gm.prompts)
    expect(t.ben.card("Raid")).to_contain_text("Under way")
    t.ben.take("Roll for Panners")
    t.waive_consequences()
    t.gm.take("Extra loot", {"What did they secure?": "the miller's ring"})
    t.press(t.gm, "The raid succeeds")
    t.roll_loot()
    t.press(t.gm, "Raise the base's tier")
    expect(t.ben.card("The Levy")).to_contain_text("Tier 0")


def hold_off_invaders(t):
    t.gm.take("Start an invasion", {"Invaders": ["Captain", "Archer"], "Their tier": 1})
    t.cat.press("The map")
    t.gm.tab("Base")
    while (invasion := t.game["invasion"]) and invasion["stage"] == "advancing":
        expect(square(t.cat, invasion["at"]["square"])).to_have_attribute("title", INVADED)
        [(key, prompt)] = t.prompts.items()
        person = t.gm if prompt["who"] == "gm" else t.cat
        label = person.view()["you"]["offers"][key][0]["label"]
        t.press(person, label, asked(person, prompt["title"]))
    if invasion:
        expect(square(t.cat, invasion["at"]["square"])).to_have_attribute("title", IN_THE_SANCTUM)
        fight(t, next(iter(invasion["invaders"])))
    expect(t.cat.feed).to_contain_text("The base holds against a band of mercenaries.")
    t.roll_loot()


def fight(t, invader):
    t.gm.take("Roll engagement", within=t.gm.prompts)
    t.gm.send({"type": "set_scene", "standing": True, "effect": "strong", "target": invader})
    t.cat.tab("Sheet")
    t.cat.page.get_by_role("button", name="Smash").first.click()
    t.cat.submit()
    t.waive_consequences()
    if t.game["invasion"]:
        t.gm.press("More for the invasion")
        t.press(t.gm, "They are driven off")


@pytest.mark.timeout(400)  # four browsers, on a machine that may be busy
def test_a_gm_and_three_players_play_a_cycle_from_recovery_to_an_invasion(people):
    t = Table(people)
    recover_and_revel(t)
    take_downtime(t)
    draw_the_map(t)
    t.waive_consequences()
    t.next_step("Next: calamity")
    face_trouble(t, "calamity")
    t.next_step("Next: free play")
    raid(t)
    t.next_step("Next: blowback")
    face_trouble(t, "blowback")
    t.next_step("Next: faction turns")
    t.press(t.gm, "Roll for “Garrison”")
    hold_off_invaders(t)

    assert t.prompts == {}
    t.next_step("Next: recovery")
    assert t.game["cycle"]["number"] == 3


def test_tunnels_are_drawn_by_touch_or_mouse_and_erased_with_the_keyboard(people):
    gm = people.start_campaign("rebels")
    ana = people.join(gm, "Ana")
    for person in (gm, ana):
        person.tab("Base")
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
