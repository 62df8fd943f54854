from hypothesis.stateful import run_state_machine_as_test

from tests.support.machine import CampaignMachine, seeded


class AnyTable(CampaignMachine):
    ruleset = "rebels"


def test_random_play_keeps_every_promise():
    run_state_machine_as_test(AnyTable, settings=seeded(10, 30))
