"""Reading a pool of d6: the highest die counts, and two sixes are a critical."""

from collections.abc import Sequence
from functools import cache

from rollbook_domain.core.rolls import Chance, Die
from rollbook_domain.rebels.terms import Band, Effect


def dice_in(size: int) -> int:
    """A pool of none, or fewer, throws two and keeps the lower."""
    return size if size > 0 else 2


def band_of(size: int, faces: Sequence[int]) -> Band:
    face = max(faces) if size > 0 else min(faces)
    if face == 6:
        return Band.CRITICAL if size > 0 and faces.count(6) > 1 else Band.SUCCESS
    return Band.MIXED if face >= 4 else Band.FAILURE


def shown(size: int, faces: Sequence[int]) -> tuple[Die, ...]:
    """The dice, with those that count marked as kept."""
    if band_of(size, faces) is Band.CRITICAL:
        return tuple([Die(6, face, face == 6) for face in faces])
    kept = faces.index(max(faces) if size > 0 else min(faces))
    return tuple([Die(6, face, place == kept) for place, face in enumerate(faces)])


def ways(size: int) -> tuple[int, ...]:
    """How many throws give each band, from failure to critical."""
    if size <= 0:
        return 27, 8, 1, 0
    failure, no_six, one_six = 3**size, 5**size, size * 5 ** (size - 1)
    return failure, no_six - failure, one_six, 6**size - no_six - one_six


@cache
def odds(size: int) -> tuple[Chance, ...]:
    throws = 6 ** dice_in(size)
    return tuple(
        [Chance(band.value, count / throws) for band, count in zip(Band, ways(size), strict=True)]
    )


def ticks_for(band: Band, effect: Effect = Effect.NORMAL, free: int = 0) -> int:
    """Progress on a clock, or hits on a foe."""
    if band is Band.FAILURE or effect is Effect.ZERO:
        return 0
    return band.rank + effect.rank - Effect.NORMAL.rank + free
