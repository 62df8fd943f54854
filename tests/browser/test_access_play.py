"""Playing by touch, by keyboard alone and on paper, over a thin or broken connection."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.access import faults_on
from tests.support.browser import DESKTOP, PHONE

READY_MADE = {"rebels": "Hask the Barbarian", "weaver": "Play Brannoch"}
ROLLED = {"rebels": "Hask rolls Smash", "weaver": "Brannoch rolls Finesse"}
either_game = pytest.mark.parametrize("ruleset", READY_MADE)


def invited(people, gm, size):
    player = people.device(size).visit(gm.request("invite")["invite_url"])
    expect(player.page.get_by_label("Your name")).to_be_visible()
    return player


class Finger:
    def __init__(self):
        self.taps = 0

    def tap(self, scope, name):
        scope.get_by_role("button", name=re.compile(f"^{name}")).first.tap()
        self.taps += 1


def roll_by_touch(finger, ana, gm, ruleset):
    finger.tap(ana.main, "Roll Smash" if ruleset == "rebels" else "Finesse")
    if ruleset == "rebels":
        finger.tap(ana.dialog, "Ask the GM")
        gm.press("Risky", gm.prompts)
        expect(ana.prompts).to_be_in_viewport()
    finger.tap(ana.prompts if ruleset == "rebels" else ana.dialog, "Roll")


@pytest.mark.parametrize(("ruleset", "first", "ordinary"), [("rebels", 6, 3), ("weaver", 5, 2)])
def test_the_taps_from_an_invite_to_a_roll_whose_dice_are_in_sight(
    people, ruleset, first, ordinary
):
    gm = people.start_campaign(ruleset)
    ana, finger = invited(people, gm, PHONE), Finger()
    ana.page.get_by_label("Your name").tap()
    finger.taps += 1
    ana.page.keyboard.type("Ana")
    finger.tap(ana.page, "Join the table")
    finger.tap(ana.main, READY_MADE[ruleset])
    seated = finger.taps
    roll_by_touch(finger, ana, gm, ruleset)
    shown = ana.page.locator(".glimpse").filter(has_text=ROLLED[ruleset])
    for part in (".die", ".outcome"):
        expect(shown.locator(part).last).to_be_in_viewport(ratio=1)
    assert (finger.taps, finger.taps - seated) == (first, ordinary)


def key_to(person, label):
    """Tab to a button, as far as a page goes round, and press Enter on it."""
    button = person.page.get_by_role("button", name=re.compile(f"^{label}")).last
    target = button.element_handle()
    for _ in range(80):
        if target.evaluate("button => button.matches(':focus-visible')"):
            person.pause_between_taps()
            return person.page.keyboard.press("Enter")
        person.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {label}")


@either_game
def test_a_whole_roll_is_made_by_keyboard_and_announced(people, ruleset):
    gm = people.start_campaign(ruleset)
    ana = invited(people, gm, DESKTOP)
    announced = ana.page.get_by_role("log", name="Announcements")
    expect(ana.page.get_by_label("Your name")).to_be_focused()
    ana.page.keyboard.type("Ana\n")
    key_to(ana, READY_MADE[ruleset])
    if ruleset == "rebels":
        key_to(ana, "Roll Smash")
        expect(ana.dialog.get_by_role("textbox")).to_be_focused()
        ana.page.keyboard.type("Break the gate\n")
        key_to(gm, "Risky")
        expect(announced).to_contain_text("Waiting for you: Hask's roll")
        assert faults_on(ana.page) == []
    else:
        key_to(ana, "Finesse")
        expect(ana.dialog).to_contain_text("Success")
    key_to(ana, "Roll$")
    expect(announced).to_contain_text(ROLLED[ruleset])
    [drawn] = gm.recorded("dice_drawn")
    faces = ", ".join(str(die["face"]) for die in drawn["dice"])
    outcome = "([Ff]ailure|mixed|[Ss]uccess|critical)"
    expect(announced).to_contain_text(re.compile(rf"{ROLLED[ruleset]}.*{outcome}.*Dice: {faces}\."))


@either_game
def test_the_first_load_of_a_table_is_under_150_kb(people, ruleset):
    ana = people.device(PHONE, fresh=True)
    sizes = []
    network = ana.page.context.new_cdp_session(ana.page)
    network.on("Network.loadingFinished", lambda done: sizes.append(done["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived",
        lambda frame: sizes.append(len(frame["response"]["payloadData"].encode())),
    )
    network.send("Network.enable")
    ana.join(people.invite(ruleset), "Ana")
    expect(ana.main.get_by_role("button", name=READY_MADE[ruleset])).to_be_visible()
    expect(ana.feed).to_contain_text("Ana joins")
    print(f"{ruleset}: {sum(sizes):,} bytes")
    assert 50_000 < sum(sizes) < 150_000


def test_a_phone_whose_socket_died_in_its_sleep_catches_up_as_it_wakes(people):
    gm, ana = people.start_campaign(), people.device(PHONE, fresh=True)
    sockets, dead = [], []

    def relay(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda frame: socket in dead or socket.send(frame))

    ana.page.clock.install()
    ana.page.route_web_socket(re.compile("/live$"), relay)
    ana.join(gm.request("invite")["invite_url"], "Ana")
    ana.press("Hask the Barbarian")
    expect(ana.card("Hask")).to_be_visible()

    # Asleep, no timer runs, and the socket still looks open.
    now = ana.page.evaluate("Date.now() / 1000")
    ana.page.clock.pause_at(now + 5)
    dead += sockets
    gm.say("Wake up")
    gm.tab("Screen")
    gm.take("Inflict a consequence", {"It falls on": ["Hask"], "Kind": "Wound"})
    expect(ana.prompts).to_have_count(0)
    ana.page.clock.set_system_time(now + 3600)
    ana.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(ana.prompts).to_contain_text("Hask faces a medium wound")
    expect(ana.feed.get_by_text("Wake up")).to_have_count(1)
    assert len(sockets) == 2


@pytest.mark.parametrize(("ruleset", "parts"), [("rebels", "Abilities"), ("weaver", "Experience")])
def test_a_printed_sheet_is_the_sheet_alone_in_dark_ink(people, ruleset, parts):
    ana = people.device(PHONE).join(people.invite(ruleset), "Ana")
    ana.press(READY_MADE[ruleset])
    ana.tab("Sheet")
    ana.page.evaluate("addEventListener('beforeprint', () => { document.title = 'Printing' })")
    ana.press("Print this sheet")
    expect(ana.page).to_have_title("Printing")

    ana.page.emulate_media(media="print", color_scheme="dark")
    expect(ana.page.locator("html")).to_have_attribute("data-theme", "dark")
    for title in (parts, "Gear"):
        expect(ana.card(title)).to_have_css("color", "rgb(42, 33, 27)")
        expect(ana.card(title)).to_have_css("background-color", "rgb(255, 255, 255)")
    assert ana.page.locator("body").inner_text() == ana.main.inner_text()
    expect(ana.page.locator(".button:visible")).to_have_count(0)
    # Nothing is cut off inside a box that scrolls.
    assert ana.page.locator("main").evaluate("main => main.scrollHeight <= main.clientHeight + 1")
