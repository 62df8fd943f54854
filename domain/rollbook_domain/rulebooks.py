"""The games that Rollbook plays. Nothing else names a ruleset."""

import msgspec

from rollbook_domain import rebels, table, weaver
from rollbook_domain.ledger import disputes, erasure, keys, proofs, reveals, undo
from rollbook_domain.ledger.entries import FORMAT, Entry
from rollbook_domain.ledger.rulebook import Rulebook, Unreadable
from rollbook_domain.table.campaign import CampaignStarted

SHARED = [
    *table.FEATURES,
    *(module.FEATURE for module in (keys, proofs, undo, disputes, reveals, erasure)),
]

RULEBOOKS = {
    ruleset.name: Rulebook(ruleset, SHARED) for ruleset in (rebels.RULESET, weaver.RULESET)
}


def rulebook_for(first: Entry) -> Rulebook:
    """The rulebook that a log's first entry asks for."""
    try:
        started = msgspec.json.decode(first.parts[2].body or b"", type=CampaignStarted)
    except (msgspec.DecodeError, IndexError):
        raise Unreadable("entry 1 doesn't start a campaign") from None
    if started.format > FORMAT:
        raise Unreadable(f"entry 1 needs a Rollbook that reads format {started.format}")
    if started.ruleset not in RULEBOOKS:
        raise Unreadable(f"entry 1 needs a Rollbook that plays “{started.ruleset}”")
    return RULEBOOKS[started.ruleset]
