"""Who may read a part of an entry. These strings are stored. A GM reads everything."""

from collections.abc import Iterable
from typing import Final, Literal, NamedTuple

TABLE: Final = "table"
GM: Final = "gm"  # the sender and the GM
GM_ONLY: Final = "gm_only"  # not even the sender
# Everyone, for a page's part of an entry with several events. An erasure may later withhold it.
ERASABLE: Final = "table_erasable"
EVERYONE: Final = frozenset([TABLE, ERASABLE])

# The seat that starts a campaign. What it sends to `GM` is a GM's secret, which closes to it if it
# becomes a player. It then addresses its own secrets to itself: see `Turn.emit`.
FOUNDER: Final = "s1"

Audience = str
Openness = Literal["table", "gm"]


def unmarked(audience: Audience) -> Audience:
    """The same readers, without saying whether the part may be erased."""
    return TABLE if audience == ERASABLE else audience


def whisper_to(seat: str) -> Audience:
    """The sender, one other seat, and the GM."""
    return f"seat:{seat}"


def only_seats(seats: Iterable[str]) -> Audience:
    """These seats and the GM. The sender reads it only if they are among them."""
    return "seats:" + ",".join(sorted(set(seats)))


def seats_in(audience: Audience) -> list[str]:
    """Those that `only_seats` named, if it made this audience."""
    kind, _, seats = audience.partition(":")
    return seats.split(",") if kind == "seats" else []


class Viewer(NamedTuple):
    """What a seat may see of the state. Seats that know the same things have equal viewers."""

    is_gm: bool
    audiences: frozenset[Audience] = frozenset()  # those in the state that name the seat

    def sees(self, audience: Audience) -> bool:
        return audience == TABLE or self.is_gm or audience in self.audiences


PUBLIC: Final = Viewer(False)
GM_VIEWER: Final = Viewer(True)


def may_read(audience: Audience, sender: str | None, seat: str | None, is_gm: bool) -> bool:
    """Whether a seat may read a part of an entry. With no seat it answers for the public."""
    if audience in EVERYONE or is_gm:
        return True
    if seat is None or audience == GM_ONLY or (audience == GM and seat == FOUNDER):
        return False
    if named := seats_in(audience):
        return seat in named
    return seat == sender or audience == whisper_to(seat)


def with_the_gm(seat: str, is_gm: bool) -> Audience:
    """The audience that a sender shares with the GM alone."""
    return whisper_to(seat) if seat == FOUNDER and not is_gm else GM


def of_command(of_events: set[Audience], sender: str = "", is_gm: bool = True) -> Audience:
    """A command's audience: no wider than any of its events', but always including its sender."""
    hidden = of_events - EVERYONE
    if not hidden:
        return ERASABLE if ERASABLE in of_events else TABLE
    audience = hidden.pop()
    known = not hidden and may_read(audience, sender, sender, False)
    return audience if known else with_the_gm(sender, is_gm)
