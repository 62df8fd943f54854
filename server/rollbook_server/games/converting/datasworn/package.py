"""What Rollbook reads of a Datasworn package, in versions 0.0.10 and 0.1."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct, field

from rollbook_domain.core.refusals import Malformed


class Author(Struct):
    name: str = ""


class Source(Struct):
    license: str = ""
    authors: list[Author] = []


class Span(Struct):
    min: int
    max: int


class OracleRoll(Struct):
    oracle: str = ""  # or else the row's own
    number_of_rolls: int = 1


class Row(Struct):
    min: int | None = None
    max: int | None = None
    roll: Span | None = None
    text: str = ""
    text2: str = ""
    text3: str = ""
    oracle_rolls: list[OracleRoll] = []
    template: dict[str, str] = {}
    # Those of a truth's option, and of a site's denizen:
    summary: str = ""
    description: str = ""
    quest_starter: str = ""
    table: Item | None = None
    oracles: dict[str, Item] = {}
    name: str = ""
    npc: str = ""

    @property
    def span(self) -> Span | None:
        given = self.min is not None and self.max is not None
        return Span(self.min or 0, self.max or 0) if given else self.roll


class RollOption(Struct):
    using: str
    stat: str = ""
    condition_meter: str = ""
    control: str = ""
    option: str = ""
    label: str = ""
    value: int = 0


class Condition(Struct):
    method: str = ""
    text: str = ""
    roll_options: list[RollOption] = []


class Trigger(Struct):
    conditions: list[Condition] = []


class Enhancement(Struct):
    roll_type: str = ""
    enhances: list[str] = []  # ids, which may hold `*`; with none, every move
    trigger: Trigger = field(default_factory=Trigger)


class Choice(Struct):
    label: str = ""
    stat: str = ""


class Control(Struct):
    """A meter, box or blank of an asset or, in the rules, of a character."""

    label: str = ""
    description: str = ""
    field_type: str = ""
    min: int = 0
    max: int | None = None
    value: int | str | bool | None = None
    shared: bool = False
    is_impact: bool = False
    disables_asset: bool = False
    controls: dict[str, Control] = {}
    choices: dict[str, Choice] = {}
    contents: dict[str, Control] = {}  # of a group of impacts
    prevents_recovery: list[str] = []  # the meters that an impact keeps from rising


class AssetChange(Struct):
    controls: dict[str, Control] = {}
    attachments: Any = None


class Ability(Struct):
    name: str = ""
    text: str = ""
    enabled: bool = False
    options: dict[str, Control] = {}
    controls: dict[str, Control] = {}
    moves: dict[str, Item] = {}
    oracles: dict[str, Item] = {}
    enhance_moves: list[Enhancement] = []
    enhance_asset: AssetChange = field(default_factory=AssetChange)


class Texted(Struct):
    text: str = ""


class Item(Struct):
    """A collection, or anything in one. Each kind has only some of these."""

    id: str = field(default="", name="_id")
    source: Source | None = field(default=None, name="_source")
    name: str = ""
    summary: str = ""
    description: str = ""
    text: str = ""
    replaces: str | list[str] = []
    contents: dict[str, Item] = {}
    collections: dict[str, Item] = {}
    # An oracle, or a truth:
    dice: str = "1d100"
    rows: list[Row] = []
    match: Texted | None = None
    options: dict[str, Control] | list[Row] = {}
    # A move:
    roll_type: str = ""
    trigger: Trigger = field(default_factory=Trigger)
    outcomes: dict[str, Texted] = {}
    oracles: list[str] | dict[str, Item] = []
    # An asset:
    category: str = ""
    requirement: str = ""
    shared: bool = False
    count_as_impact: bool = False
    controls: dict[str, Control] = {}
    abilities: list[Ability] = []
    attachments: Any = None
    # A foe, a place or a rarity:
    rank: int = 0
    nature: str = ""
    features: list[str | Row] = []
    drives: list[str] = []
    tactics: list[str] = []
    dangers: list[Row] = []
    denizens: list[Row] = []
    variants: dict[str, Item] = {}
    quest_starter: str = ""
    your_truth: str = ""
    your_character: str = ""
    xp_cost: int = 0
    asset: str = ""
    region: str = ""
    theme: str = ""
    domain: str = ""

    @property
    def replaced(self) -> list[str]:
        return [self.replaces] if isinstance(self.replaces, str) else self.replaces


class Rules(Struct):
    stats: dict[str, Control] = {}
    condition_meters: dict[str, Control] = {}
    impacts: dict[str, Control] = {}
    special_tracks: dict[str, Control] = {}


class Package(Struct, kw_only=True):
    id: str = field(name="_id")
    datasworn_version: str
    type: str = ""
    ruleset: str = ""  # that an expansion adds to
    title: str = ""
    authors: list[Author] = []
    date: str = ""
    url: str = ""
    license: str = ""
    rules: Rules = field(default_factory=Rules)
    oracles: dict[str, Item] = {}
    moves: dict[str, Item] = {}
    assets: dict[str, Item] = {}
    npcs: dict[str, Item] = {}
    truths: dict[str, Item] = {}
    atlas: dict[str, Item] = {}
    rarities: dict[str, Item] = {}
    delve_sites: dict[str, Item] = {}
    site_themes: dict[str, Item] = {}
    site_domains: dict[str, Item] = {}


def read_package(text: str) -> tuple[Package, list[str], list[str]]:
    """The package, those of its parts that aren't known here, and such keys inside the others."""
    try:
        # msgspec is the stricter, but holds the interpreter until it has built everything.
        msgspec.json.decode(text, type=msgspec.Raw)
        document = json.loads(text, object_pairs_hook=_without_nulls)
        if "datasworn_version" not in document:
            raise Malformed(
                "This JSON isn't a Datasworn package: it has no “datasworn_version”. "
                "In a package from npm, the file is in the folder “json”."
            )
        known = Package.__struct_encode_fields__
        package = msgspec.convert(document, Package, strict=False)
        unread = _unread({key: document[key] for key in known if key in document}, package)
        return package, [key for key in document if key not in known], sorted(set(unread))
    except msgspec.ValidationError as error:
        raise Malformed(f"Rollbook can't read this package: {str(error)[:200]}.") from None
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise Malformed(f"That isn't JSON ({str(error)[:200]}).") from None


def _unread(given: Any, read: Any) -> Iterator[str]:
    if isinstance(read, Struct):
        names = dict(zip(read.__struct_encode_fields__, read.__struct_fields__, strict=True))
        for key, value in given.items():
            if key not in names:
                yield from [f"{type(read).__name__.lower()}.{key}"] * bool(value)
            elif isinstance(value, dict | list):
                yield from _unread(value, getattr(read, names[key]))
    elif isinstance(read, dict):
        for key, one in read.items():
            yield from _unread(given[key], one)
    elif isinstance(read, list):
        for pair in zip(given, read, strict=True):
            yield from _unread(*pair)


def _without_nulls(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if value is not None}
