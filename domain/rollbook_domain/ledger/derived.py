"""Things worked out from the state, and kept until a field that they read has changed.

An entry changes two or three fields, and a game has dozens of features with offers. Noting what
each one reads spares the rest, and spares rulesets from having to say.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from msgspec import Struct, defstruct
from msgspec.structs import astuple

from rollbook_domain.core.memo import Memo
from rollbook_domain.core.ruleset import Look
from rollbook_domain.ledger.records import State

R = TypeVar("R")


def changes_between(old: State, new: State) -> set[str]:
    """The names of the fields that differ, in the table or in the game."""
    changed: set[str] = set()
    for before, after in ((old.table, new.table), (old.game, new.game)):
        if before is not after:
            fields = zip(after.__struct_fields__, astuple(before), astuple(after), strict=True)
            changed.update([name for name, was, now in fields if was is not now])
    return changed


@cache
def _noting(kind: Any) -> Callable[..., Any]:
    """A subclass whose instances note each field that is read, in a set that they are given."""
    fields = frozenset(kind.__struct_fields__)
    get = object.__getattribute__

    def read(self: Struct, name: str) -> Any:
        if name in fields:
            get(self, "noted").add(name)
        return get(self, name)

    noted = [("noted", Any, None)]
    return defstruct(kind.__name__, noted, bases=(kind,), namespace={"__getattribute__": read})


def _noted(part: Any, reads: set[str]) -> Any:
    return _noting(part.__class__)(*astuple(part), reads)


class Derived(Generic[R]):
    __slots__ = ("_memo", "reads", "value")

    def __init__(
        self, build: Callable[[Look[Any]], R], state: State, earlier: "Derived[R] | None"
    ) -> None:
        self.reads: set[str] = set()
        self._memo: Memo = Memo(earlier._memo if earlier else None)
        table, game = _noted(state.table, self.reads), _noted(state.game, self.reads)
        self.value: R = build(Look(table, game, self._memo))
        if self.value is game:
            self.value = state.game
            self.reads.update(state.game.__struct_fields__)
