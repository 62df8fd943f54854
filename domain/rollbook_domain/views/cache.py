"""The one cache of projections: a value is built again only when one of its inputs differs."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import compress
from operator import attrgetter, is_not, itemgetter
from types import GeneratorType
from typing import Any, TypeVar

from msgspec import UNSET
from msgspec.structs import astuple

from rollbook_domain.core.audiences import PUBLIC, Viewer
from rollbook_domain.core.maps import replaced_in
from rollbook_domain.core.projections import VIEWER, Input, Projection, fields_of
from rollbook_domain.ledger.records import State

R = TypeVar("R")
# A projection's last value and, for a `for_each`, the things whose parts of it still hold.
_Last = tuple[Any, dict[str, Any]]
# A place in the list of values, what goes there, its inputs' places, how to pick those out, and
# the places that have it as an input.
_Step = tuple[int, Any, list[int], Callable[[list[Any]], tuple[Any, ...]] | None, set[int]]

_NOTHING: dict[str, Any] = {}
_getter = cache(attrgetter)


class ProjectionCache:
    """The projections of one state. Nothing is built until it is asked for."""

    def __init__(self, state: State, earlier: "ProjectionCache | None" = None) -> None:
        self.state = state
        self.changed = _changed_fields(earlier.state, state) if earlier else frozenset[str]()
        self._earlier: State | None = earlier.state if earlier else None
        self._asked: dict[object, Any] = {}
        # What was last worked out for each projection, in whichever of a run of states.
        self._last: dict[object, tuple[Any, Any]] = earlier._last if earlier else {}

    def get(self, projection: Projection[R], viewer: Viewer = PUBLIC) -> R:
        slot = (projection, viewer) if projection.per_viewer else projection
        value: R = self._asked.get(slot, UNSET)
        if value is UNSET:
            value = self._asked[slot] = self._bring_up_to_date(slot, projection, viewer)
        return value

    def read(self, source: Input, viewer: Viewer) -> Any:
        if isinstance(source, Projection):
            return self.get(source, viewer)
        return viewer if source == VIEWER else _getter(source)(self.state)

    def one(self, projection: Projection[dict[str, R]], key: str, viewer: Viewer) -> R | None:
        """One thing of a `for_each`, without building the others. None if there is none."""
        things, *others = [self.read(source, viewer) for source in projection.inputs]
        if key not in things:
            return None
        slot = (projection, viewer if projection.per_viewer else None, key)
        inputs = ({key: things[key]}, *others)
        had, was = self._last.get(slot, ((), {}))
        last = was, had[0] if had[1:] == inputs[1:] and had else {}
        built: dict[str, R] = _evaluate(projection, inputs, last)
        self._last[slot] = inputs, built
        return built[key]

    def _bring_up_to_date(self, slot: object, root: Projection[Any], viewer: Viewer) -> Any:
        # Taken out meanwhile, so that another thread starts afresh and never sees it half done.
        then, values = self._last.pop(slot, (None, None))
        if then is None:
            steps = _steps(root)
            values = [UNSET] * len(steps)
        else:
            changed = self.changed if then is self._earlier else _changed_fields(then, self.state)
            steps = _steps_after(root, changed)
        replaced: dict[int, Any] = {}  # by place, the values that were there
        stale: set[int] = set()  # the places with an input among those
        asked = self._asked
        for place, source, needs, inputs_in, feeds in steps:
            if inputs_in is None:
                was = values[place]
                value = values[place] = self.read(source, viewer)
            elif place not in stale:
                continue
            elif source in asked:  # another projection rests on it too, and has had it built
                was, value = values[place], asked[source]
            else:
                was, had = values[place], _NOTHING
                if source.keyed and was is not UNSET:
                    if not (was or values[needs[0]]):
                        continue
                    if replaced.keys().isdisjoint(needs[1:]):
                        had = replaced[needs[0]]
                value = _evaluate(source, inputs_in(values), (was, had))
                if not source.per_viewer:
                    asked[source] = value
            # An equal value stays the same object, which the patches pass over at no cost.
            if value is not was and value != was:
                replaced[place], values[place] = was, value
                stale |= feeds
        self._last[slot] = self.state, values
        return values[-1]


@cache
def _steps(root: Projection[Any]) -> list[_Step]:
    """All that a projection rests on, each after its own inputs, and then the projection."""
    steps: dict[Input, _Step] = {}

    def place_of(source: Input) -> int:
        if source not in steps:
            needs = []
            # What is the same for all viewers is read from the cache, and so built once for them.
            if isinstance(source, Projection) and source.per_viewer == root.per_viewer:
                needs = [place_of(each) for each in source.inputs]
                for each in source.inputs:
                    steps[each][4].add(len(steps))
            steps[source] = len(steps), source, needs, _picker(needs) if needs else None, set()
        return steps[source][0]

    place_of(root)
    return list(steps.values())


def _picker(places: list[int]) -> Callable[[list[Any]], tuple[Any, ...]]:
    return itemgetter(*places) if len(places) > 1 else lambda values: (values[places[0]],)


@lru_cache(4096)
def _steps_after(root: Projection[Any], changed: frozenset[str]) -> list[_Step]:
    return [step for step in _steps(root) if not changed.isdisjoint(fields_of(step[1]))]


def _evaluate(projection: Projection[Any], inputs: tuple[Any, ...], last: _Last) -> Any:
    build, (built, had) = projection.build, last
    if not projection.keyed:
        if projection.incremental:
            return build(None if built is UNSET else built, *inputs)
        value = build(*inputs)
        return tuple(value) if type(value) is GeneratorType else value
    values, things = {}, inputs[0]
    keys = things
    if had and [*things] == [*built]:
        values, keys = built.copy(), replaced_in(had, things)
    for key in keys:
        thing = things[key]
        if key in had and ((was := had[key]) is thing or was == thing):
            values[key] = built[key]
        else:
            value = build(key, thing, *inputs[1:])
            values[key] = tuple(value) if type(value) is GeneratorType else value
    return values


@cache
def field_names(part: str, fields: tuple[str, ...]) -> list[str]:
    return [f"{part}.{name}" for name in fields]


def _changed_fields(old: State, new: State) -> frozenset[str]:
    changed: list[str] = []
    for part, was, now in (("table", old.table, new.table), ("game", old.game, new.game)):
        if was is not now:
            differ = map(is_not, astuple(was), astuple(now))
            changed += [part, *compress(field_names(part, now.__struct_fields__), differ)]
    return frozenset(changed)
