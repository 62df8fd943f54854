"""How invaders find their way through the map.

They march from stop to stop. A stop is a room, or a tunnel square with something on it; bare
tunnel only joins stops, so a wide tunnel or a blind end is no fork.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from rollbook_domain.rebels.base.grid import all_floor, beside
from rollbook_domain.rebels.base.state import (
    AREAS,
    DEFENSES,
    ROOMS,
    Base,
    FixtureKind,
    Invasion,
    Spot,
)

Trail = tuple[Spot, ...]


@dataclass(frozen=True, slots=True)
class Way:
    """A march to the next stop."""

    stop: Spot
    trail: Trail

    @property
    def id(self) -> str:
        return f"{self.stop.level}{self.stop.square}"


class Routes:
    """A base as invaders see it. A stop is known by its first square."""

    def __init__(self, base: Base) -> None:
        self._base = base
        self._floor = all_floor(base)
        self._stops: dict[Spot, Spot] = {}
        self._names: dict[Spot, str] = {}
        self._flights: dict[Spot, Spot] = {}
        # Rooms come last, so that they take in whatever stands in them.
        for fixture in sorted(base.fixtures.values(), key=lambda each: each.kind in AREAS):
            spots = [Spot(fixture.level, square) for square in fixture.squares]
            if not spots or fixture.kind is FixtureKind.TUNNEL:
                continue
            self._stops.update(dict.fromkeys(spots, spots[0]))
            self._names[spots[0]] = fixture.name
            if fixture.kind is FixtureKind.STAIRS:
                foot = Spot(fixture.level + 1, fixture.squares[0])
                self._flights |= {spots[0]: foot, foot: spots[0]}
            if fixture.kind is FixtureKind.SANCTUM:
                self.sanctum = spots[0]

    def stop_at(self, spot: Spot) -> Spot:
        return self._stops.get(spot, spot)

    def name(self, stop: Spot) -> str:
        return self._names.get(stop, stop.square)

    def defenses(self, stop: Spot) -> tuple[str, ...]:
        """The defenses of a stop, in the order that they roll."""
        here = [
            (DEFENSES.index(fixture.kind), key)
            for key, fixture in self._base.fixtures.items()
            if fixture.kind in DEFENSES
            and fixture.squares
            and self.stop_at(Spot(fixture.level, fixture.squares[0])) == stop
        ]
        return tuple(key for _, key in sorted(here))

    def ways(self, invasion: Invasion) -> list[Way]:
        """Where they can go next, nearest to the sanctum first. More than one way is a fork.

        They try new ground, then double back towards it, and then try a lock that held. With
        nothing left, they dig through to the sanctum.
        """
        here, seen, barred = invasion.at, set(invasion.seen), set(invasion.barred)
        onward = list(self._next_stops(here))
        if fresh := [way for way in onward if way.stop not in seen | barred]:
            return sorted(fresh, key=lambda way: self._distance(way.trail[-1]))
        for avoided in (barred, set()):
            trail = self._search(here, lambda stop: stop not in seen, avoided)
            if trail is not None:
                start = self.stop_at(here)
                steps = (n for n, spot in enumerate(trail) if self._stops.get(spot, start) != start)
                first = next(steps)
                return [Way(self._stops[trail[first]], trail[: first + 1])]
        return [Way(self.sanctum, (here, self.sanctum))]

    def unreached(self) -> tuple[str, ...]:
        """The rooms and defenses on the map to which no entrance leads."""
        fixtures = self._base.fixtures
        starts = [
            Spot(fixture.level, fixture.squares[0])
            for fixture in fixtures.values()
            if fixture.kind is FixtureKind.ENTRANCE and fixture.squares
        ]
        reached = {trail[-1] for trail in self._spread(starts, lambda spot: True)}
        return tuple(
            key
            for key, fixture in fixtures.items()
            if fixture.kind in (*ROOMS, *DEFENSES)
            and fixture.squares
            and Spot(fixture.level, fixture.squares[0]) not in reached
        )

    def _next_stops(self, here: Spot) -> Iterator[Way]:
        start = self.stop_at(here)
        found = {start}
        for trail in self._spread([here], lambda spot: self._stops.get(spot, start) == start):
            stop = self._stops.get(trail[-1], start)
            if stop not in found:
                found.add(stop)
                yield Way(stop, trail)

    def _search(
        self, here: Spot, wanted: Callable[[Spot], bool], avoided: Collection[Spot] = ()
    ) -> Trail | None:
        """The shortest trail to another stop that is wanted."""
        start = self.stop_at(here)
        for trail in self._spread([here], lambda spot: self.stop_at(spot) not in avoided):
            stop = self._stops.get(trail[-1], start)
            if stop != start and stop not in avoided and wanted(stop):
                return trail
        return None

    def _distance(self, spot: Spot) -> int:
        if self.stop_at(spot) == self.sanctum:
            return 0
        trail = self._search(spot, lambda stop: stop == self.sanctum)
        return len(trail or self._floor)

    def _spread(self, starts: list[Spot], passable: Callable[[Spot], bool]) -> Iterator[Trail]:
        """A shortest trail to every spot in reach, nearest first."""
        reached = set(starts)
        edge = deque[Trail]((start,) for start in starts)
        while edge:
            trail = edge.popleft()
            yield trail
            end = trail[-1]
            if len(trail) > 1 and not passable(end):
                continue
            around = [Spot(end.level, square) for square in beside(end.square)]
            for spot in (*around, self._flights.get(end, end)):
                if spot in self._floor and spot not in reached:
                    reached.add(spot)
                    edge.append((*trail, spot))
