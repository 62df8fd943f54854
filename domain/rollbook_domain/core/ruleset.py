"""The interface between a game and everything else."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from msgspec import Struct

from rollbook_domain.core.demo import Demo
from rollbook_domain.core.memo import Memo
from rollbook_domain.core.messages import Command, Event, G
from rollbook_domain.core.offers import Menu, Prompt
from rollbook_domain.core.state import Table
from rollbook_domain.core.turn import Reaction, Turn


class Look(Struct, Generic[G], frozen=True):
    """The state, for building views. It is looked at once for all seats."""

    table: Table
    game: G
    memo: Memo


@dataclass(frozen=True, slots=True)
class Feature:
    """One module's share of the rules."""

    commands: Sequence[type[Command[Any]]] = ()
    events: Sequence[type[Event]] = ()
    # Called as `react(turn, event)` when any feature emits that type of event.
    reactions: Mapping[type[Event], Reaction] = field(default_factory=dict)
    # The feature's prompts and menus. It runs again when a field that it read has changed.
    offers: Callable[[Look[Any]], Iterable[Prompt | Menu]] | None = None


@dataclass(frozen=True, slots=True)
class Ruleset(Generic[G]):
    name: str  # stored in the log
    title: str
    blurb: str
    features: Sequence[Feature]
    initial: G
    # Emits a new campaign's first events, such as its settings as they are today.
    begin: Callable[[Turn[G]], None]
    # `view.game`, for the GM (True) or for everyone else, built only from what they may see.
    view: Callable[[Look[G], bool], Struct]
    view_type: type[Struct]
    # The name of one of the game's own things, such as a faction, for narration.
    name_of: Callable[[G, str], str | None]
    # The field of the state that holds the characters' sheets by id, if one does.
    sheets: str = ""
    # Fields of the view that only follow the play of the moment, which a recap leaves out.
    fleeting: tuple[str, ...] = ()
    demo: Demo[G] | None = None
    # One of the cast's sheet as its player may know it, for a file: see table/character_files.py.
    save_character: Callable[[G, str], Struct | None] | None = None
