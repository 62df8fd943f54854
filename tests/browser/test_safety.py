"""The X-card, lines and veils, erasing, and motion."""

from playwright.sync_api import expect


def test_the_safety_tools_are_at_hand_and_name_nobody(people):
    gm = people.start_campaign()
    ana = people.join(gm, "Ana")
    gm.message.fill("Half a sentence")
    ana.tab("Table")
    ana.press("Add a line or veil")
    ana.press("X-card", ana.dialog)
    for screen in (gm.page.get_by_role("banner"), ana.dialog):
        expect(screen.get_by_role("alert")).to_contain_text("The X-card is up.")
    expect(gm.message).to_be_focused()
    gm.press("Resume play")
    expect(ana.page.get_by_text("The X-card is up.")).to_have_count(0)

    ana.fill({"What to leave out": "Spiders", "How far": "A veil"})
    ana.submit()
    expect(gm.feed).to_contain_text("Someone adds a veil: Spiders")
    expect(ana.card("Lines and veils")).to_contain_text("Spiders")

    ana.say("My address is 4 Mill Lane")
    expect(gm.feed).to_contain_text("Mill Lane")
    ana.feed.get_by_role("button", name="Erase").click()
    ana.press("Erase it")
    for person in (gm, ana):
        expect(person.feed).to_contain_text("This message was erased.")
        expect(person.page.get_by_text("Mill Lane")).to_have_count(0)

    gm.say("/roll d6")
    die = gm.feed.locator(".die")
    expect(die).to_have_css("animation-name", "none")
    gm.page.emulate_media(reduced_motion="no-preference")
    expect(die).to_have_css("animation-name", "tumble")
