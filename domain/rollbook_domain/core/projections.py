"""Projections: named parts of a view, each built from the inputs that it declares.

A projection is given its inputs and nothing else, so it can't depend on anything unnoticed. It is
built again only when one of them is no longer equal to what it was.
"""

from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar

from msgspec import Struct

R = TypeVar("R")
S = TypeVar("S", bound=Struct)

# An input is another projection, a path into the state such as "game.base.fixtures", or this,
# which stands for the `Viewer` that it is built for.
VIEWER: Final = "viewer"


class Projection(Generic[R]):
    """If it is `incremental`, `build` is first given its own last value or None, to start from."""

    __slots__ = ("build", "fields", "incremental", "inputs", "keyed", "parts", "per_viewer")

    def __init__(
        self,
        build: Callable[..., Any],
        inputs: tuple["Input", ...],
        keyed: bool = False,
        incremental: bool = False,
    ) -> None:
        self.build = build
        self.inputs = inputs
        self.keyed = keyed
        self.incremental = incremental
        self.parts: dict[str, Input] = {}  # if it is `composed`: by their names in the JSON
        self.fields: frozenset[str] = frozenset().union(*map(fields_of, inputs))
        self.per_viewer: bool = any(map(takes_viewer, inputs))

    def __repr__(self) -> str:
        return f"<projection {self.build!r}>"


Input = str | Projection[Any]


def takes_viewer(source: Input) -> bool:
    return source == VIEWER if isinstance(source, str) else source.per_viewer


def fields_of(source: Input) -> frozenset[str]:
    """The fields of the state that an input rests on, such as "game.base"."""
    if isinstance(source, Projection):
        return source.fields
    return frozenset([".".join(source.split(".")[:2])]) - {VIEWER}


def projection(*inputs: Input) -> Callable[[Callable[..., R]], Projection[R]]:
    """Decorates `build(*inputs)`. What a generator yields is kept as a tuple."""
    return lambda build: Projection(build, inputs)


def for_each(
    things: Input, *inputs: Input
) -> Callable[[Callable[..., R]], Projection[dict[str, R]]]:
    """Decorates `build(key, thing, *inputs)`, for a dict. A changed thing rebuilds only its own."""
    return lambda build: Projection(build, (things, *inputs), keyed=True)


def composed(kind: type[S], /, **fields: Input) -> Projection[S]:
    """A struct with an input for each field."""

    def compose(*values: object) -> S:
        return kind(**dict(zip(fields, values, strict=True)))

    whole: Projection[S] = Projection(
        kind if tuple(fields) == kind.__match_args__ else compose, tuple(fields.values())
    )
    # A struct that omits defaults gains and loses keys as it changes.
    if not kind.__struct_config__.omit_defaults:
        keys = dict(zip(kind.__struct_fields__, kind.__struct_encode_fields__, strict=True))
        whole.parts = {keys[name]: source for name, source in fields.items()}
    return whole
