"""The geometry of the map. Floor squares that share an edge are connected."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta

from rollbook_domain.core.refusals import Malformed
from rollbook_domain.rebels.base.state import AREAS, Base, FixtureKind, Spot

COLUMNS = "ABCDEFGHIJKL"
ROWS = 10
MOST_LEVELS = 8
SQUARES = tuple(f"{column}{row}" for row in range(1, ROWS + 1) for column in COLUMNS)
_ORDER = {square: index for index, square in enumerate(SQUARES)}

LevelNumber = Annotated[int, Meta(ge=1, le=MOST_LEVELS)]
Squares = Annotated[tuple[Annotated[str, Meta(max_length=8)], ...], Meta(max_length=len(SQUARES))]


def in_order(squares: Iterable[str]) -> tuple[str, ...]:
    """Each square once, row by row."""
    return tuple(sorted(set(squares), key=_ORDER.__getitem__))


def read_squares(typed: Iterable[str]) -> tuple[str, ...]:
    squares = [square.strip().upper() for square in typed]
    if not squares:
        raise Malformed("Choose at least one square.")
    if not all(square in _ORDER for square in squares):
        raise Malformed(f"The map's squares run from {SQUARES[0]} to {SQUARES[-1]}.")
    return in_order(squares)


def block(first: str, last: str) -> tuple[str, ...]:
    """The rectangle between a top left and a bottom right square."""
    columns = COLUMNS[COLUMNS.index(first[0]) : COLUMNS.index(last[0]) + 1]
    rows = range(int(first[1:]), int(last[1:]) + 1)
    return tuple(f"{column}{row}" for row in rows for column in columns)


def beside(square: str) -> Iterator[str]:
    column, row = COLUMNS.index(square[0]), int(square[1:])
    for x, y in ((column, row - 1), (column - 1, row), (column + 1, row), (column, row + 1)):
        if 0 <= x < len(COLUMNS) and 1 <= y <= ROWS:
            yield f"{COLUMNS[x]}{y}"


def in_one_piece(squares: tuple[str, ...]) -> bool:
    rest, edge = set(squares[1:]), deque(squares[:1])
    while edge:
        joined = rest.intersection(beside(edge.popleft()))
        rest -= joined
        edge.extend(joined)
    return not rest


def covered(base: Base, level: int, *, areas: bool, but: str = "") -> dict[str, str]:
    """Which area covers each square of a level or, without `areas`, which thing stands on it."""
    found = {}
    for key, fixture in base.fixtures.items():
        below = fixture.kind is FixtureKind.STAIRS and fixture.level + 1 == level
        if key != but and (fixture.kind in AREAS) == areas and (fixture.level == level or below):
            found.update(dict.fromkeys(fixture.squares, key))
    return found


def floor(base: Base, level: int) -> set[str]:
    """Every square of a level that isn't solid rock."""
    return {
        *base.levels[level - 1].tunnels,
        *covered(base, level, areas=True),
        *covered(base, level, areas=False),
    }


def all_floor(base: Base) -> set[Spot]:
    levels = range(1, len(base.levels) + 1)
    return {Spot(level, square) for level in levels for square in floor(base, level)}
