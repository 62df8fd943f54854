"""Every feature's prompts and menus, gathered into what each seat is offered and asked."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, count
from operator import is_not
from typing import Any

from msgspec import Struct

from rollbook_domain.core.maps import drop, put
from rollbook_domain.core.offers import ANYONE, THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.projections import Projection, projection
from rollbook_domain.core.state import CastMember, Role, Seat
from rollbook_domain.views.patches import Op, diff_at

Offers = dict[str, tuple[Offer, ...]]
Takers = dict[str, tuple[str, ...]]
# The value of a feature's projection. That of a `for_each` is a dict.
Source = Iterable[Prompt | Menu] | dict[str, Iterable[Prompt | Menu]]
_Items = dict[str, dict[int, list[Any]]]  # by subject, and then by the source that gave them

_PROMPTS = ""  # a subject like those of menus, none of which is empty


@projection("table.seats", "table.cast")
def takers(seats: dict[str, Seat], cast: dict[str, CastMember]) -> Takers:
    """For each value of a menu's `by`, the seats that may take its offers."""
    acting = [key for key, seat in seats.items() if not seat.removed]
    acting = [key for key in acting if seats[key].role is not Role.SPECTATOR]
    gms = tuple([key for key in acting if seats[key].role is Role.GM])
    found: Takers = dict.fromkeys(seats, ())
    found |= {key: (key,) for key in acting}
    for key, member in cast.items():
        found[key] = tuple(dict.fromkeys(gms + found.get(member.seat or "", ())))
    return {**found, THE_GM: gms, ANYONE: tuple(acting)}


def by_seat(menus: Iterable[Menu], takers: Takers) -> Offers:
    """The offers of some menus about one thing, for each seat that has any."""
    found: Offers = {}
    for menu in menus:
        for seat in takers.get(menu.by, takers[THE_GM]) if menu.offers else ():
            found[seat] = found.get(seat, ()) + menu.offers
    return found


class OfferIndex:
    """Menus by subject. It is made from the earlier index, by going over only the new sources."""

    __slots__ = ("_changed", "_id", "_items", "_since", "_sources", "_takers", "prompts")

    def __init__(self, earlier: "OfferIndex | None", takers: Takers, *sources: Source) -> None:
        self._takers: Takers = takers
        self._sources: Sequence[Source] = sources
        self._items: _Items = earlier._items.copy() if earlier else {}
        self.prompts: tuple[Prompt, ...] = earlier.prompts if earlier else ()
        # The subjects that differ from the earlier index's. Holding that would keep them all alive.
        self._changed: dict[str, None] = {}
        self._id: object = object()
        self._since: object = earlier._id if earlier else None
        was = earlier._sources if earlier else [()] * len(sources)
        for index in compress(count(), map(is_not, was, sources)):
            old, new = _by_subject(was[index]), _by_subject(sources[index])
            for about in new | old:
                if old.get(about) != new.get(about):
                    self._changed[about] = None
                    self._replace(about, index, new.get(about))
        if _PROMPTS in self._changed:
            self.prompts = tuple(chain(*self._items.get(_PROMPTS, {}).values()))

    def of(self, seat: str) -> Offers:
        takers, found = self._takers, Offers()
        for about, given in self._items.items():
            for menu in chain(*given.values()) if about != _PROMPTS else ():
                if menu.offers and seat in takers.get(menu.by, takers[THE_GM]):
                    found[about] = found.get(about, ()) + menu.offers
        return found

    def patches_from(self, earlier: "OfferIndex") -> dict[str, list[Op]]:
        """What changes in `you.offers`, for each seat that anything changes for."""
        patches: dict[str, list[Op]] = {}
        if earlier is self:
            return patches
        follows = self._since is earlier._id and self._takers is earlier._takers
        for about in self._changed if follows else earlier._items | self._items:
            if about != _PROMPTS:
                old, new = earlier._about(about), self._about(about)
                for seat in old | new:
                    if ops := diff_at("/you/offers", about, old.get(seat), new.get(seat)):
                        patches.setdefault(seat, []).extend(ops)
        return patches

    def _about(self, about: str) -> Offers:
        given = self._items.get(about)
        return by_seat(chain(*given.values()), self._takers) if given else {}

    def _replace(self, about: str, source: int, items: list[Any] | None) -> None:
        given = self._items.get(about, {})
        if given := put(given, source, items) if items else drop(given, source):
            self._items[about] = dict(sorted(given.items())) if len(given) > 1 else given
        else:
            del self._items[about]


def _by_subject(source: Source) -> dict[str, list[Prompt | Menu]]:
    found: dict[str, list[Prompt | Menu]] = {}
    for item in chain(*source.values()) if isinstance(source, dict) else source:
        found.setdefault(item.about if isinstance(item, Menu) else _PROMPTS, []).append(item)
    return found


def indexed(sources: Iterable[Projection[Any]]) -> Projection[OfferIndex]:
    return Projection(OfferIndex, (takers, *sources), incremental=True)


class Questions(Struct, frozen=True, gc=False):
    """The two fields of a view that say what the table waits for."""

    prompts: tuple[Prompt, ...]
    waiting: dict[str, tuple[str, ...]]


def questions(
    prompts: tuple[Prompt, ...], seats: Mapping[str, Seat], cast: Mapping[str, CastMember]
) -> tuple[Questions, Questions]:
    """A player's and a GM's, which are one object unless a prompt is secret."""
    of_gm = Questions(prompts, waiting_for(prompts, seats, cast))
    public = tuple([prompt for prompt in prompts if not prompt.secret])
    if len(public) == len(prompts):
        return of_gm, of_gm
    return Questions(public, waiting_for(public, seats, cast)), of_gm


def waiting_for(
    prompts: tuple[Prompt, ...], seats: Mapping[str, Seat], cast: Mapping[str, CastMember]
) -> dict[str, tuple[str, ...]]:
    """A prompt for someone who has left the table waits for the GM."""
    waiting: dict[str, tuple[str, ...]] = {}
    for prompt in prompts:
        who = (cast[prompt.who].seat or THE_GM) if prompt.who in cast else prompt.who
        if who in seats and not seats[who].removed:
            awaited = [who]
        else:
            players = (s for s in seats.values() if s.role is Role.PLAYER and not s.removed)
            role = Role.PLAYER if who == ANYONE and any(players) else Role.GM
            awaited = [key for key, seat in seats.items() if seat.role is role and not seat.removed]
        for seat in awaited:
            waiting[seat] = (*waiting.get(seat, ()), prompt.id)
    return waiting
