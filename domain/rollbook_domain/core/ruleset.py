"""The interface between a game and everything else."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, runtime_checkable

from msgspec import Struct

from rollbook_domain.core.audiences import Audience
from rollbook_domain.core.demo import Demo
from rollbook_domain.core.memo import Memo
from rollbook_domain.core.messages import Command, Event, G
from rollbook_domain.core.offers import Menu, Prompt
from rollbook_domain.core.projections import Projection, projection
from rollbook_domain.core.recaps import Recapping
from rollbook_domain.core.rolls import Revision
from rollbook_domain.core.rule_pages import RulePage
from rollbook_domain.core.state import Table
from rollbook_domain.core.story import Grouping
from rollbook_domain.core.tabletop import Vitals
from rollbook_domain.core.turn import Damage, Reaction, SheetValues, Turn
from rollbook_domain.core.turn_order import TurnOrderView


class ViewContext(Struct, Generic[G], frozen=True):
    """The whole state, for a function that declares no inputs and so runs after every entry."""

    table: Table
    game: G
    memo: Memo = Memo()


Look = ViewContext  # its released name


@runtime_checkable
class Reworded(Protocol):
    """A game's view that has keys which only the page needs, or which people can't read."""

    @staticmethod
    def reworded(fields: dict[str, Any]) -> dict[str, Any]:
        """Its JSON as an undo's preview and printed sheets give it. Any field may be absent."""


_NO_RULE_PAGES = projection("table.ruleset")(lambda name: tuple[RulePage, ...]())


@dataclass(frozen=True, slots=True)
class Feature:
    """One module's share of the rules."""

    commands: Sequence[type[Command[Any]]] = ()
    events: Sequence[type[Event]] = ()
    # Called as `react(turn, event)` when any feature emits that type of event.
    reactions: Mapping[type[Event], Reaction] = field(default_factory=dict)
    # Its prompts and menus: projections that give them, and menus that never change.
    offers: (
        Projection[Any]
        | Sequence[Projection[Any] | Menu]
        | Callable[[ViewContext[Any]], Iterable[Prompt | Menu]]
        | None
    ) = None
    # Each is a `for_each` that gives the menus about a thing, and no other feature has any about
    # it. A light client gets them only while it follows the thing.
    fetched_offers: Sequence[Projection[Any]] = ()
    # The audiences of named seats that its part of the state uses, which tell viewers apart.
    audiences: Projection[frozenset[Audience]] | None = None
    # An entry takes the grouping of its first event that has one, unless a roll comes before that.
    groupings: Mapping[type[Event], Grouping] = field(default_factory=dict)
    # For a shared feature that some games go without.
    applies_to: Callable[["Ruleset[Any]"], bool] = lambda ruleset: True


@dataclass(frozen=True, slots=True)
class Ruleset(Generic[G]):
    name: str  # stored in the log
    title: str
    blurb: str
    features: Sequence[Feature]
    initial: G
    # Emits a new campaign's first events, such as its settings as they are today.
    begin: Callable[[Turn[G]], None]
    # `view.game`. A plain function is told whether it is for the GM.
    view: Projection[Any] | Callable[[ViewContext[G], bool], Struct]
    view_type: type[Struct]
    # The name of one of the game's own things, such as a faction, for narration.
    name_of: Callable[[G, str], str | None]
    # The field of the state that holds the characters' sheets by id, if one does.
    sheets: str = ""
    # Its words for what changed in a session, its scenes, and what is only bookkeeping.
    recapping: Recapping = field(default_factory=Recapping)
    # Fields of the view that only follow the play of the moment, which `Recap.changes` leaves out.
    fleeting: tuple[str, ...] = ()
    # Fields of the view that only restate the rules, which printed sheets leave out.
    reference: tuple[str, ...] = ("settings",)
    # Whether something that a session's end asked for is still open. A webhook's recap waits.
    wrapping_up: Callable[[G], bool] = lambda game: False
    demo: Demo[G] | None = None
    # For its card in the lobby: a name at game-icons.net, and a colour such as "#9d2b21".
    icon: str = ""
    color: str = ""
    # One of the cast's sheet as its player may know it, for a file: see table/character_files.py.
    save_character: Callable[[G, str], Struct | None] | None = None
    # What `@name` reads for one of the cast, by lower-case name. Anyone may come to see these.
    sheet_values: SheetValues[G] | None = None
    # The bar and conditions on the token of one of the cast. Anyone may come to see these.
    vitals: Callable[[G, str], Vitals | None] | None = None
    # Called as `damage(turn, member, amount)` to empty that bar. A negative amount heals.
    damage: Damage | None = None
    # What has since been made of the roll in an entry, for a game whose events revise rolls.
    revision_of: Callable[[G, int], Revision | None] | None = None
    # A game with its own turn order gives its view here, and goes without the shared one.
    turn_order: Projection[TurnOrderView | None] | None = None
    # The formula that it suggests for rolling the shared turn order, such as `d20+@dex`.
    initiative: Callable[[G], str] = lambda game: "d20"
    # Gives each `RulePage` that the search finds.
    rule_pages: Projection[Any] = _NO_RULE_PAGES
    # The tags of the commands with which a player or the GM edits their `sheet` by hand.
    hand_edits: tuple[str, ...] = ()
