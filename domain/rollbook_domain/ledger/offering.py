"""Every feature's prompts and menus for one state, and each seat's share of them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rollbook_domain.core.offers import ANYONE, THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.ruleset import Look
from rollbook_domain.core.state import Role, Table
from rollbook_domain.ledger.derived import Derived
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook

Offers = dict[str, tuple[Offer, ...]]
_Sorted = tuple[list[Prompt], list[Menu]]


def _sorted(offers: Callable[[Look[Any]], Iterable[Prompt | Menu]], look: Look[Any]) -> _Sorted:
    prompts: list[Prompt] = []
    menus: list[Menu] = []
    for item in offers(look):
        if isinstance(item, Prompt):
            prompts.append(item)
        elif item.offers:
            menus.append(item)
    return prompts, menus


class Offering:
    """Given the one for an earlier state, it redoes only what the `changed` fields touch."""

    def __init__(
        self, rulebook: Rulebook, state: State, earlier: "Offering | None", changed: set[str]
    ) -> None:
        self._table: Table = state.table
        self._features: list[Derived[_Sorted]] = list(earlier._features) if earlier else []
        self._seats: dict[str, Offers] = {}
        self._earlier_seats: dict[str, Offers] = {}
        self._redone: set[str] = set()  # what the menus that changed are about
        self._redone_menus: list[Menu] = []
        self.prompts: tuple[Prompt, ...] = earlier.prompts if earlier else ()
        if earlier is None:
            self._features = [Derived(partial(_sorted, o), state, None) for o in rulebook.offerers]
        if earlier is None or self._redo(rulebook, state, changed):
            self.prompts = tuple([p for feature in self._features for p in feature.value[0]])
        if earlier is not None and changed.isdisjoint(("seats", "cast")):
            self._earlier_seats = earlier._seats
            if redone := self._redone:
                features = self._features
                self._redone_menus = [m for f in features for m in f.value[1] if m.about in redone]

    def _redo(self, rulebook: Rulebook, state: State, changed: set[str]) -> bool:
        """Says whether any prompt changed."""
        prompted = False
        unaffected = changed.isdisjoint
        for index in [
            i for i, feature in enumerate(self._features) if not unaffected(feature.reads)
        ]:
            was = self._features[index]
            now = self._features[index] = Derived(
                partial(_sorted, rulebook.offerers[index]), state, was
            )
            (old_prompts, old), (new_prompts, new) = was.value, now.value
            prompted = prompted or old_prompts != new_prompts
            if old != new:
                pairs = zip(old, new, strict=True) if len(old) == len(new) else None
                menus = [m for a, b in pairs if a != b for m in (a, b)] if pairs else old + new
                self._redone.update([menu.about for menu in menus])
        return prompted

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
