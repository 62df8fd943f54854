"""Every feature's prompts and menus for one state, and each seat's share of them."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import zip_longest
from typing import Any

from rollbook_domain.core.offers import ANYONE, THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.ruleset import Look
from rollbook_domain.core.state import Role, Table
from rollbook_domain.ledger.derived import Derived, StandIn
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook

Offers = dict[str, tuple[Offer, ...]]
_Offerer = Callable[[Look[Any]], Iterable[Prompt | Menu]]
_Sorted = tuple[list[Prompt], list[Menu]]

_PROMPTS = ""  # a subject like those of menus, none of which is empty


def _sorted(offers: _Offerer, look: Look[Any]) -> _Sorted:
    prompts: list[Prompt] = []
    menus: list[Menu] = []
    for item in offers(look):
        if isinstance(item, Prompt):
            prompts.append(item)
        elif item.offers:
            menus.append(item)
    return prompts, menus


def _subjects(found: _Sorted) -> set[str]:
    prompts, menus = found
    return {menu.about for menu in menus} | ({_PROMPTS} if prompts else set())


def _differences(old: _Sorted, new: _Sorted) -> list[str]:
    """What the menus that differ are about."""
    subjects = [_PROMPTS] * (old[0] != new[0])
    for was, now in zip_longest(old[1], new[1]):
        if was != now:
            subjects += [menu.about for menu in (was, now) if menu is not None]
    return subjects


class Offering:
    """Given the one for an earlier state, it redoes only what the `changed` fields touch."""

    def __init__(
        self, rulebook: Rulebook, state: State, earlier: "Offering | None", changed: set[str]
    ) -> None:
        self._table: Table = state.table
        self._seats: dict[str, Offers] = {}
        self._earlier_seats: dict[str, Offers] = {}
        self._redone: set[str] = set()  # what the menus that changed are about
        self._redone_menus: list[Menu] = []
        self._stand_in: StandIn = StandIn(
            state, rulebook.ruleset.sheets, earlier._stand_in if earlier else None
        )
        self._features: list[Derived[_Sorted]]
        self._sources: dict[str, tuple[int, ...]]  # the features with something on each subject
        self.prompts: tuple[Prompt, ...]
        if earlier is None:
            self._features = [self._derive(offers, None) for offers in rulebook.offerers]
            self._sources = self._indexed()
            self.prompts = self._prompts()
            return
        self._features = list(earlier._features)
        # It is taken over and not copied. A state seldom has a second successor.
        self._sources, earlier._sources = earlier._sources or earlier._indexed(), {}
        self._redo(rulebook, changed)
        self.prompts = self._prompts() if _PROMPTS in self._redone else earlier.prompts
        self._redone.discard(_PROMPTS)
        if changed.isdisjoint(("seats", "cast")):
            self._earlier_seats = earlier._seats
            self._redone_menus = [
                menu
                for about in self._redone
                for index in self._sources.get(about, ())
                for menu in self._features[index].value[1]
                if menu.about == about
            ]

    def _derive(self, offers: _Offerer, earlier: Derived[_Sorted] | None) -> Derived[_Sorted]:
        return Derived(partial(_sorted, offers), self._stand_in, earlier)

    def _indexed(self) -> dict[str, tuple[int, ...]]:
        sources: dict[str, tuple[int, ...]] = {}
        for index, feature in enumerate(self._features):
            for subject in _subjects(feature.value):
                sources[subject] = (*sources.get(subject, ()), index)
        return sources

    def _prompts(self) -> tuple[Prompt, ...]:
        asking = self._sources.get(_PROMPTS, ())
        return tuple([prompt for index in asking for prompt in self._features[index].value[0]])

    def _redo(self, rulebook: Rulebook, changed: set[str]) -> None:
        for index, was in enumerate(self._features):
            if changed.isdisjoint(was.reads):
                continue
            now = self._features[index] = self._derive(rulebook.offerers[index], was)
            if was.value == now.value:
                continue
            subjects = _subjects(now.value)
            for subject in set(_differences(was.value, now.value)):
                self._redone.add(subject)
                sources = [other for other in self._sources.pop(subject, ()) if other != index]
                if subject in subjects:
                    sources.append(index)
                if sources:
                    self._sources[subject] = tuple(sorted(sources))

    def to(self, seat: str) -> Offers:
        earlier = self._earlier_seats.get(seat)
        if earlier is None:
            offers = self._gather(seat, [m for f in self._features for m in f.value[1]])
        else:
            offers, redone = earlier, self._gather(seat, self._redone_menus)
            for about in self._redone:
                if redone.get(about) != earlier.get(about):
                    offers = dict(earlier) if offers is earlier else offers
                    if about in redone:
                        offers[about] = redone[about]
                    else:
                        del offers[about]
        self._seats[seat] = offers
        return offers

    def _gather(self, seat: str, menus: list[Menu]) -> Offers:
        seats, cast = self._table.seats, self._table.cast
        offers: Offers = {}
        sitter = seats.get(seat)
        if sitter is None or sitter.removed or sitter.role is Role.SPECTATOR:
            return offers
        is_gm = sitter.role is Role.GM
        for menu in menus:
            by = menu.by
            if (
                by in (seat, ANYONE)
                or (is_gm and by not in seats)
                or (by in cast and cast[by].seat == seat)
            ):
                offers[menu.about] = offers.get(menu.about, ()) + menu.offers
        return offers


def waiting_for(table: Table, prompts: tuple[Prompt, ...]) -> dict[str, tuple[str, ...]]:
    waiting: dict[str, tuple[str, ...]] = {}
    for prompt in prompts:
        for seat in _awaited(table, prompt.who):
            waiting[seat] = (*waiting.get(seat, ()), prompt.id)
    return waiting


def _awaited(table: Table, who: str) -> list[str]:
    if who in table.cast:
        who = table.player_of(who) or THE_GM
    if who in table.seats and not table.seats[who].removed:
        return [who]
    role = Role.PLAYER if who == ANYONE else Role.GM
    return [key for key, seat in table.seats.items() if seat.role is role and not seat.removed]
