"""Samples, and how they are shown: a median with its range, and a ratio against its target."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import TypeVar

S = TypeVar("S")

# For each subject, such as a system or a size, each figure's samples: one a round.
Samples = dict[str, dict[str, list[float]]]


def add(samples: Samples, subject: object, **figures: float) -> None:
    for name, value in figures.items():
        samples.setdefault(str(subject), {}).setdefault(name, []).append(value)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.5 else f"{round(value, 3):.3g}"


def spread(values: Sequence[float]) -> str:
    low, high = number(min(values)), number(max(values))
    return number(median(values)) + (f" ({low} to {high})" if low != high else "")


def markdown(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def by_subject(samples: Samples, corner: str, columns: dict[str, str]) -> str:
    """A row for each subject. `columns` gives each figure's heading."""
    rows = (
        [subject, *(spread(figures[name]) if name in figures else "" for name in columns)]
        for subject, figures in samples.items()
    )
    return markdown([corner, *columns.values()], rows)


def by_figure(samples: Samples, rows: dict[str, str]) -> str:
    """A column for each subject. `rows` gives each figure's heading."""
    cells = (
        [heading, *(spread(figures[name]) for figures in samples.values())]
        for name, heading in rows.items()
    )
    return markdown(["figure", *samples], cells)


def interleaved(subjects: Sequence[S], rounds: int) -> Iterator[S]:
    """Each subject once a round, there and back, so that drift in the machine falls on all."""
    for turn in range(rounds):
        yield from subjects[:: -1 if turn % 2 else 1]


@dataclass
class Target:
    """The ratio of two medians, and the bound that it should keep."""

    figure: str
    ours: Sequence[float]
    theirs: Sequence[float]
    bound: float
    at_least: bool = False

    @property
    def ratio(self) -> float:
        return median(self.ours) / median(self.theirs)

    @property
    def met(self) -> bool:
        return self.ratio >= self.bound if self.at_least else self.ratio <= self.bound

    def row(self) -> list[str]:
        return [
            self.figure,
            f"{number(median(self.ours))} against {number(median(self.theirs))}",
            f"{self.ratio:.2f}",
            f"at {'least' if self.at_least else 'most'} {self.bound:g}",
            "met" if self.met else "**missed**",
        ]


@dataclass
class Findings:
    """What one part of the benchmark found."""

    title: str
    samples: Samples
    table: str
    targets: list[Target] = field(default_factory=list)
