"""Who may read a part of an entry. These strings are stored. A GM reads everything."""

from typing import Final, Literal

TABLE: Final = "table"
GM: Final = "gm"  # the sender and the GM
GM_ONLY: Final = "gm_only"  # not even the sender

Audience = str
Openness = Literal["table", "gm"]


def whisper_to(seat: str) -> Audience:
    """The sender, one other seat, and the GM."""
    return f"seat:{seat}"


def may_read(audience: Audience, sender: str | None, seat: str | None, is_gm: bool) -> bool:
    """The one filter for secrets. With no seat it answers for the public."""
    if audience == TABLE or is_gm:
        return True
    if seat is None or audience == GM_ONLY:
        return False
    return seat == sender or audience == whisper_to(seat)


def of_command(of_events: set[Audience]) -> Audience:
    """A command is no more widely known than any of its events, but its sender always knows it."""
    hidden = of_events - {TABLE}
    if not hidden:
        return TABLE
    return hidden.pop() if len(hidden) == 1 and GM_ONLY not in hidden else GM
