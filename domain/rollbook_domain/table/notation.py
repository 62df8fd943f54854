"""Dice notation: `2d6+1`, `d20`, `4d6kh3`, `2d20kl1`, `d%`, `3d6!`, `4dF`, then any label."""

import re
from collections.abc import Callable

from msgspec import Struct

from rollbook_domain.core.refusals import Malformed
from rollbook_domain.core.rolls import Die
from rollbook_domain.core.values import one_line

MOST_DICE = 500
MOST_EXPLOSIONS = 100
MOST_SIDES = 1_000_000
MOST_BONUS = 1_000_000

_TERM = re.compile(
    r"""\ ?(?P<sign>[-+])?\ ?(?:
        (?P<count>\d+)?\ ?d\ ?(?P<sides>\d+|%|f(?![a-jl-z]))
        (?P<explodes>\ ?!)?
        (?:\ ?(?P<keep>k\ ?[hl](?![a-z])|k(?=\ ?\d))(?:\ ?(?P<kept>\d+)(?![a-z]))?)?
      | (?P<number>\d+)
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# What follows the dice is a label, unless it looks like more notation that we would drop unseen.
_NOT_A_LABEL = re.compile(
    r"[-+*/×^<>=!%).,]|\( ?[-+]?d?\d|\d+(?!\d|st\b|nd\b|rd\b|th\b)|(d|x|r|ro|d[hl]|k[hl]?) ?[\d%]",
    re.IGNORECASE | re.ASCII,
)
_EXAMPLES = "Try 2d6+1, d20, 4d6kh3, 2d20kl1, d%, 3d6! or 4dF."


class Group(Struct, frozen=True):
    """Dice of one kind."""

    sign: int
    count: int
    sides: int
    fate: bool
    explodes: bool
    keep: int  # how many of the highest; negative for the lowest; 0 for all

    def __str__(self) -> str:
        keep = f"kh{self.keep}" if self.keep > 0 else f"kl{-self.keep}" if self.keep else ""
        return f"{self.count}d{'F' if self.fate else self.sides}{'!' * self.explodes}{keep}"


class Expression(Struct, frozen=True):
    groups: tuple[Group, ...]
    bonus: int
    label: str

    def __str__(self) -> str:
        dice = "".join(f"{'-' if group.sign < 0 else '+'}{group}" for group in self.groups)
        return dice.removeprefix("+") + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple(group.sides for group in self.groups for _ in range(group.count))

    def throw(self, draw: Callable[[int], int]) -> tuple[tuple[Die, ...], int]:
        """The dice, drawn left to right, and their total."""
        dice: list[Die] = []
        total = self.bonus
        explosions = 0
        for group in self.groups:
            faces: list[int] = []
            due = group.count
            while len(faces) < due:
                faces.append(draw(group.sides))
                if group.explodes and faces[-1] == group.sides and explosions < MOST_EXPLOSIONS:
                    due += 1
                    explosions += 1
            ranked = sorted(range(due), key=faces.__getitem__, reverse=group.keep > 0)
            kept = set(ranked[: abs(group.keep) or due])
            for index, face in enumerate(faces):
                shows = "−0+"[face - 1] if group.fate else ""
                dice.append(Die(group.sides, face, index in kept, shows))
                if index in kept:
                    total += group.sign * (face - 2 if group.fate else face)
        return tuple(dice), total


def parse(typed: str) -> Expression:
    text = one_line(typed).replace("−", "-").replace("–", "-")
    groups: list[Group] = []
    bonus = position = 0
    while (term := _TERM.match(text, position)) and (position == 0 or term["sign"]):
        sign = -1 if term["sign"] == "-" else 1
        if term["number"]:
            bonus += sign * int(term["number"])
        else:
            groups.append(_group(sign, term))
        position = term.end()
    rest = text[position:]
    if not groups:
        raise Malformed(f"There are no dice in “{text}”. {_EXAMPLES}")
    if rest and (rest[0] not in " #:" or _NOT_A_LABEL.match(rest.lstrip())):
        raise Malformed(f"“{rest.strip()}” isn't dice notation that Rollbook reads. {_EXAMPLES}")
    if sum(group.count for group in groups) > MOST_DICE:
        raise Malformed(f"Roll at most {MOST_DICE} dice at once.")
    if abs(bonus) > MOST_BONUS:
        raise Malformed(f"Add or take away at most {MOST_BONUS:,}.")
    return Expression(tuple(groups), bonus, rest.lstrip(" #:"))


def _group(sign: int, term: re.Match[str]) -> Group:
    count = int(term["count"] or 1)
    written = term["sides"].lower()
    sides = {"%": 100, "f": 3}.get(written) or int(written)
    if count < 1:
        raise Malformed("Roll at least one die of each kind.")
    if not 1 <= sides <= MOST_SIDES:
        raise Malformed(f"A die has from 1 to {MOST_SIDES:,} sides.")
    if term["explodes"] and sides == 1:
        raise Malformed("A one-sided die would explode for ever. Leave out the “!”.")
    keep = 0
    if term["keep"]:
        keep = int(term["kept"] or 1)
        if not 1 <= keep <= count:
            raise Malformed(f"Of {count} dice you can keep from 1 to {count}, not {keep}.")
        if term["keep"][-1] in "lL":
            keep = -keep
    return Group(sign, count, sides, written == "f", bool(term["explodes"]), keep)
