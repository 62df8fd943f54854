"""The short fault run, and the proof that its checker can fail."""

from copy import deepcopy

import pytest

from tests.faults import checker
from tests.faults.running import Plan, run


def rules_broken(evidence, doctor):
    doctored = deepcopy(evidence)
    doctor(doctored)
    return {rule for rule, _ in checker.check_campaign(doctored)}


def last_stored(evidence):
    """A roll, since only talk is sent twice."""
    rolls = [told for told in evidence.answers if told.command["type"] == "roll_dice"]
    return [told for told in rolls if told.seq][-1]


def refuse_what_was_stored(evidence):
    told = last_stored(evidence)
    told.seq, told.refusal = None, "refused"


def store_another_command(evidence):
    last_stored(evidence).command = {"type": "roll_dice", "expression": "d100"}


def show_what_was_never_stored(evidence):
    evidence.screens[1].positions.add((4, "ab" * 32))


def miss_a_patch(evidence):
    evidence.screens[1].view["name"] = "Stale"


def tear_out_an_entry(evidence):
    lines = evidence.export.read_bytes().split(b"\n")
    evidence.export = evidence.export.with_suffix(".torn")
    evidence.export.write_bytes(b"\n".join(lines[:4] + lines[5:]))


@pytest.mark.timeout(600)  # a busy machine takes several times as long as an idle one
async def test_nothing_is_lost_through_one_fault_of_every_kind(tmp_path):
    plan = Plan(tables=2, commands=300, faults=9, longest=2, latest=60, patience=60, repeats=0.5)
    outcome = await run(plan, tmp_path)
    assert outcome.findings == []
    assert (outcome.figures["faults"], outcome.figures["clients cut off for not reading"]) == (9, 1)

    played = max(outcome.evidence[1:], key=lambda evidence: len(evidence.answers))
    for doctor, rule in {
        refuse_what_was_stored: checker.NO_OTHERS,
        store_another_command: checker.ONCE,
        show_what_was_never_stored: checker.COMMITTED,
        miss_a_patch: checker.VIEW,
        tear_out_an_entry: checker.CHAIN,
    }.items():
        assert rules_broken(played, doctor) == {rule}


async def test_the_checker_catches_a_server_that_is_broken_on_purpose(tmp_path):
    sabotage = "forgets-ids", "tells-secrets"
    plan = Plan(tables=2, commands=150, faults=0, repeats=1, sabotage=sabotage)
    outcome = await run(plan, tmp_path)
    assert outcome.broken == {checker.ONCE, checker.SECRETS}
