"""A session of `weaver` on three devices. Where it needs a result, the dice are entered by hand."""

from playwright.sync_api import expect


def roll(person, button, faces, within=None):
    person.take(button, {"Your own dice": faces}, within or person.prompts)


def marks(person, who, label):
    return person.main.get_by_role("listitem", name=who).get_by_role("img", name=label)


def start_round(gm, ana, ben, number):
    for player, name in ((ana, "Brannoch"), (ben, "Cy")):
        expect(player.prompts).to_contain_text(f"Round {number}")
        player.take("Declare intent", {f"What does {name} mean to do?": "Fight"}, player.prompts)
    gm.press("Keep this order", gm.prompts)


def test_a_session_from_challenges_through_a_retconned_fight_to_an_improvement(people):
    gm = people.start_campaign("weaver")
    ana, ben = people.join(gm, "Ana"), people.join(gm, "Ben")
    gm.send({"type": "set_dice_settings", "witnessing": "gm", "hand_dice": True})
    gm.send({"type": "start_session"})
    ana.press("Play Brannoch")
    ben.take(
        "Make my own", {"Name": "Cy", "2 Skills": ["Bows", "Locks"], "2 Quirks": ["Lucky", "Loud"]}
    )
    ana.take("Set a challenge", {"The challenge": "Hold the bridge"})
    ben.press("Not this time")
    ben.tab("Sheet")
    ben.press("Build an item")
    ben.fill(
        {"Name": "Bow", "What it is": "Ranged weapon", "Its Skill": "Bows", "TAGs": ["reload[1]"]}
    )
    ben.submit()
    expect(ben.card("Gear")).to_contain_text("Reload [1]")

    # An ordinary roll is two taps, on the server's dice. Which result comes doesn't matter.
    ben.tab("Moves")
    ben.take("Finesse")
    expect(gm.feed).to_contain_text("Cy rolls Finesse")
    ben.take("Award a Point")
    gm.tab("Rules")
    gm.take("xp for an improvement 5", {"xp for an improvement": 3})
    gm.tab("Scene")
    gm.take("Add a foe", {"Name": "Troll", "Toughness": "Mighty", "Damage": "Extreme"})
    gm.take("Begin Hazard Time", {"What the characters can see": "The bridge stands up."})

    start_round(gm, ana, ben, 1)
    roll(ana, "Melee", "1 1")
    expect(marks(gm, "Brannoch", "Risk: 4 of 9")).to_be_visible()
    ana.take("Spend your Contingency Point", {"The backup plan": "A rope across the planks"})
    expect(marks(gm, "Brannoch", "Risk: 0 of 9")).to_be_visible()
    ana.press("Defensive", ana.prompts)
    expect(gm.card("Latest hits")).to_contain_text("4 damage× ½ Defensive = 2Risk takes 2no Wounds")
    expect(gm.card("Latest hits")).to_contain_text("Retconned")
    expect(gm.feed).to_contain_text("Brannoch rolls Melee against Troll: 4, Failure")
    expect(gm.feed).to_contain_text("(dice 1 and 1) becomes 12: Major Success")
    roll(ben, "Ranged", "3 4")
    gm.take("Attack", {"Whom": "Cy"}, gm.prompts)
    ben.press("Take the hit")
    gm.press("Next round", gm.prompts)

    start_round(gm, ana, ben, 2)
    roll(ana, "Melee", "1 2")
    roll(ben, "Reload", "4 4")
    roll(ben, "Ranged", "4 4")
    gm.press("Pass", gm.prompts)
    gm.press("Next round", gm.prompts)

    start_round(gm, ana, ben, 3)
    roll(ana, "Melee", "3 3")
    expect(gm.feed).to_contain_text("4 damage, Risk takes 3, armor blocks 1, no Wounds")
    expect(marks(gm, "Troll", "Wounds: 10 of 10")).to_be_visible()
    ana.tab("Scene")
    gm.press("End Hazard Time", gm.card("Hazard Time"))
    gm.take("New scene")
    expect(marks(ana, "Brannoch", "Risk: 0 of 9")).to_be_visible()

    ana.tab("Sheet")
    ana.press("Accomplished")
    expect(ana.main.get_by_role("img", name="xp: 2 of 3")).to_be_visible()
    gm.press("More for Brannoch")
    gm.take("Correct a number", {"What": "xp", "xp should be": 3, "Why": "Last week's Quandary"})
    ana.take("Improve", {"Skill": "Bridges"}, ana.prompts)
    expect(ana.card("Skills and Quirks")).to_contain_text("Bridges")
    expect(ana.main.get_by_role("img", name="xp: 0 of 3")).to_be_visible()


def test_a_player_sees_the_house_rules_and_no_glimpse_hides_a_choice(people):
    gm = people.start_campaign("weaver")
    ana = people.join(gm, "Ana")
    gm.send({"type": "set_dice_settings", "witnessing": "gm", "hand_dice": True})
    gm.send({"type": "change_setting", "setting": "down_at", "value": 6})
    ana.press("Play Brannoch")
    ana.tab("Scene")
    expect(ana.card("House rules").get_by_role("listitem")).to_have_text(["Wounds until down 6"])

    ana.tab("Moves")
    roll(ana, "Assess", "5 6", ana.main)
    expect(ana.prompts.get_by_role("button")).to_have_count(6)
    expect(ana.page.locator(".glimpse")).to_have_count(0)
    gm.say("Choose well. " * 15)
    expect(ana.feed).to_contain_text("Choose well.")
    assert ana.page.locator(".glimpse").count() == 0
