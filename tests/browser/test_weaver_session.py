"""`weaver` on the page: a whole fight as it comes, and what needs chosen dice."""

from playwright.sync_api import expect

# What is typed, where a form that is put forward needs words.
WORDS = {"Add a foe": "Troll", "Set a challenge": "Hold the bridge", "Declare intent": "Fight"}


def put_forward(person):
    """The main offer of the guide or of a prompt, or the first of a result's equal choices."""
    you = person.view()["you"]
    for about in ("guide", *you["asked"]):
        offers = you["offers"].get(about, [])
        main = [offer for offer in offers if offer.get("primary")]
        if found := main or offers * about.startswith("pick-"):
            return person, found[0]
    return None


def press(person, offer):
    label, seq = offer["label"], person.request("view")["seq"]
    forward = person.page.locator(".wv-guide, .prompt")
    if offer.get("primary"):
        expect(forward.locator(".primary", has_text=label).first).to_be_visible()
    person.press(label, forward)
    if not offer.get("instant"):
        if label in WORDS:
            person.dialog.get_by_role("textbox").first.fill(WORDS[label])
        person.fill({})
        person.submit()
    for _ in range(400):
        if person.request("view")["seq"] > seq:
            return label
        person.page.wait_for_timeout(25)
    raise AssertionError(f"“{label}” did nothing.")


def test_a_whole_fight_is_played_by_pressing_only_what_the_page_puts_forward(people):
    gm = people.start_campaign("weaver")
    ana, ben = people.join(gm, "Ana"), people.join(gm, "Ben")
    ana.press("Play Brannoch")
    ben.take("Make my own", {"Name": "Cy", "2 Skills": ["Blades", "Locks"], "2 Quirks": ["A", "B"]})
    expect(ben.card("Weapons")).to_contain_text("Sword")

    pressed = []
    while "End Hazard Time" not in pressed:
        # Players go first, but for the GM's ending a fight that is over.
        ready = list(filter(None, map(put_forward, (ana, ben, gm))))
        ending = [pair for pair in ready if pair[1]["label"] == "End Hazard Time"]
        assert ready, pressed
        pressed.append(press(*(ending or ready)[0]))
    assert pressed[:5] == [
        "Start a session",
        *["Set a challenge"] * 2,
        "Add a foe",
        "Begin Hazard Time",
    ]
    assert {"Declare intent", "Keep this order", "Melee"} <= set(pressed)
    assert "Pass" not in pressed

    guide = gm.page.get_by_role("region", name="Guide")
    expect(guide).to_contain_text("Only a new scene clears Risk")
    gm.take("New scene", within=guide)
    expect(ana.main.get_by_role("img", name="Risk: 0 of 9")).to_be_visible()
    expect(gm.feed).to_contain_text("Hazard Time ends")


def test_words_explain_themselves_a_roll_is_retconned_and_the_weaver_is_asked(people):
    gm = people.start_campaign("weaver")
    ana, ben = people.join(gm, "Ana"), people.join(gm, "Ben")
    gm.send({"type": "set_dice_settings", "witnessing": "gm", "hand_dice": True})
    gm.send({"type": "change_setting", "setting": "down_at", "value": 6})
    gm.send({"type": "start_session"})
    ana.press("Play Brannoch")
    ana.press("Not this time")
    ben.send({"type": "award_point", "to": ana.held["seat"]})
    ana.tab("Scene")
    expect(ana.card("House rules").get_by_role("listitem")).to_have_text(["Wounds until down 6"])
    ana.main.get_by_role("button", name="Wounds", exact=True).press("Enter")
    expect(ana.page.get_by_role("note")).to_contain_text("down at 6")
    ana.page.keyboard.press("Escape")
    expect(ana.page.get_by_role("note")).to_have_count(0)

    ana.tab("Moves")
    ana.main.get_by_text("Closed moves, and why").click()
    expect(ana.card("Moves")).to_contain_text("Melee needs a foe")
    ana.take("Assess +0", {"Your own dice": "1 2"}, ana.main)
    ana.take("Spend your Contingency Point", {"The backup plan": "I read the map last night"})
    expect(gm.feed).to_contain_text("Brannoch rolls Assess: 3, retconned to 12, Major Success.")
    expect(gm.feed).not_to_contain_text("gains 1 xp")
    expect(gm.feed).not_to_contain_text("sets no challenge")
    # No glimpse of the feed hides a choice.
    expect(ana.prompts.get_by_role("button")).to_have_count(6)
    expect(ana.page.locator(".glimpse")).to_have_count(0)
    gm.say("Choose well. " * 15)
    expect(ana.feed).to_contain_text("Choose well.")
    assert ana.page.locator(".glimpse").count() == 0

    ana.tab("Sheet")
    ana.press("More for Polearms")
    ana.take("Edit", {"Its modifier, if the Weaver agrees": "An automatic Major Success"})
    expect(gm.prompts).to_contain_text("May Brannoch have the Skill “Polearms”?")
    # The form has closed and the sheet is as it was, so the phone says why.
    expect(ana.page.locator(".glimpse", has_text="Ana asks the GM")).to_be_visible()
    gm.press("Yes", gm.prompts)
    expect(ana.page.locator(".glimpse", has_text="The GM says yes")).to_be_visible()
    expect(ana.card("Skills and Quirks")).to_contain_text("an automatic Major Success")


def test_back_keeps_what_was_typed_in_a_form(people):
    ana = people.join(people.start_campaign("weaver"), "Ana")
    ana.press("Make my own")
    ana.fill({"Name": "Cy"})
    ana.page.go_back()
    expect(ana.dialog).to_have_count(0)
    ana.press("Make my own")
    expect(ana.dialog.get_by_label("Name", exact=True)).to_have_value("Cy")
