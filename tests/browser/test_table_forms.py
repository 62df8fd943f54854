"""The prompts and forms that any game gets without writing a page."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program = [sys.executable, str(Path(__file__).with_name("sampler.py"))]
    with Server(tmp_path_factory.mktemp("sampler"), program=program) as running:
        yield running


def test_every_kind_of_question_is_answered_and_a_grave_choice_is_confirmed(people):
    gm = people.start_campaign("sampler", size=PHONE)
    gm.tab("Play")
    gm.press("Enlist")
    gm.dialog.get_by_role("searchbox").fill("  WARD 27")
    expect(gm.dialog.get_by_role("radio", name="Ward")).to_have_count(1)
    gm.fill(
        {
            "Name": "Arno",
            "Trade": "Smith",
            "Gear": ["Tongs", "Lamp"],
            "Home": "Ward 27",
            "Age": 41,
            "Skills": {"Climb": 3, "Lie": 0},
            "Oaths": ["Pay debts", "Keep watch"],
            "Values": ["Fame", "Gold", "Kin"],
            "For life": True,
        }
    )
    expect(gm.dialog.get_by_role("checkbox", name="Hammer")).to_be_disabled()
    gm.press("Never run")
    gm.press("Enlist", gm.dialog)
    expect(gm.dialog).to_contain_text("There is no leaving.")
    gm.press("Cancel")
    gm.submit(confirm=True)

    assert gm.recorded("enlist") == [
        {
            "type": "enlist",
            "name": "Arno",
            "trade": "smith",
            "gear": ["tongs", "lamp"],
            "home": "ward 27",
            "age": 41,
            "skills": {"climb": 3, "lie": 0},
            "oaths": ["Pay debts", "Keep watch", "Never run"],
            "values": ["fame", "gold", "kin"],
            "for_life": True,
            "confirmed": True,
        }
    ]


def test_a_roll_takes_one_tap_only_when_its_stakes_are_already_in_sight(people):
    ana = people.join(people.start_campaign("sampler"), "Ana")
    expect(ana.prompts.get_by_role("listitem")).to_have_text(
        ["Legs +2d", "Mud −1d", "Fall 50%", "Land 50%"]
    )
    ana.press("Jump")
    expect(ana.page.locator(".glimpse")).to_contain_text("Someone leaps.")

    ana.press("Take a run-up")
    expect(ana.dialog.get_by_role("listitem")).to_have_text(
        ["Legs +3d", "Mud −1d", "Fall 25%", "Land 75%"]
    )
    ana.submit()
    assert [(drawn["terms"], drawn["nonce_by"]) for drawn in ana.recorded("dice_drawn")] == [
        ({"pool": 1}, "device"),
        ({"pool": 2}, "device"),
    ]
