"""The GM's corrections. They are legal, so an audit passes them, and lists them for the table."""

from typing import Any

from msgspec import Struct

from rollbook_domain.core.ruleset import Ruleset
from rollbook_domain.core.state import Table

# A command that sets a value by hand has a tag that begins so, and gives a reason.
PREFIX = "correct_"


class GmCorrection(Struct, frozen=True):
    seq: int
    by: str  # the GM's name
    told: str  # what changed, and why


def is_correction(command: dict[str, Any] | None) -> bool:
    return command is not None and str(command.get("type")).startswith(PREFIX)


def may_correct(ruleset: Ruleset[Any], command: dict[str, Any] | None) -> bool:
    """It needs no state, so a search for corrections asks this first."""
    return command is not None and (
        is_correction(command) or command.get("type") in ruleset.hand_edits
    )


def corrects(
    ruleset: Ruleset[Any], before: Table, sender: str | None, command: dict[str, Any] | None
) -> bool:
    """A GM's edit of a player's sheet, or of a shared one, is a correction too."""
    if is_correction(command):
        return True
    if command is None or not may_correct(ruleset, command):
        return False
    member = before.cast.get(str(command.get("sheet")))
    return before.is_gm(sender) and (member is None or member.seat not in (None, sender))
