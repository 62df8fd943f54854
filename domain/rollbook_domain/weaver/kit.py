"""What happens to a character's items, and what they add up to."""

from collections import Counter
from typing import Literal

from rollbook_domain.core.maps import drop, put
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.values import counted
from rollbook_domain.weaver.base import WeaverEvent
from rollbook_domain.weaver.items import (
    ARMOR_RATING,
    ItemPlace,
    ItemSize,
    ItemType,
    ItemWeight,
    TaggedItem,
)
from rollbook_domain.weaver.state import Hero, PathStep, Weaver, WeaverSettings

MOST_ITEMS = 60


def item_named(hero: Hero, item: str) -> TaggedItem:
    if item not in hero.gear:
        raise Refusal("They have no such item.")
    return hero.gear[item]


def working_armor(hero: Hero) -> str | None:
    worn = (key for key, item in hero.gear.items() if item.kind in ARMOR_RATING and item.equipped)
    return next((key for key in worn if hero.gear[key].works), None)


def is_skilled(hero: Hero, weapon: TaggedItem) -> bool:
    skills = {t.name.casefold() for t in hero.traits.values() if t.kind is PathStep.SKILL}
    return weapon.skill.casefold() in skills or weapon.name.casefold() in skills


def slot_of(item: TaggedItem) -> ItemSize | None:
    stored = item.place is ItemPlace.STORED
    if not item.at_hand or (stored and item.has("Summoned")):
        return None
    sizes = list(ItemSize)
    return sizes[max(0, sizes.index(item.size) - (stored and item.has("Compact")))]


def slots(settings: WeaverSettings, hero: Hero) -> dict[ItemSize, tuple[int, int]]:
    """For each size that has slots: how many are used, and how many there are."""
    used = Counter(map(slot_of, hero.gear.values()))
    limited = (ItemSize.SMALL, ItemSize.MEDIUM, ItemSize.LARGE)
    return {size: (used[size], getattr(settings, f"{size}_slots")) for size in limited}


def overload(settings: WeaverSettings, hero: Hero) -> list[str]:
    """Carrying too much is allowed, with these warnings."""
    warnings = [
        f"{counted(used, f'{size.title()} item')} for {counted(room, 'slot')}."
        for size, (used, room) in slots(settings, hero).items()
        if used > room
    ]
    for item in hero.gear.values():
        slot = slot_of(item)
        if slot in (ItemSize.HUGE, ItemSize.OVERSIZED):
            warnings.append(f"{item.name} is too big to carry.")
        elif slot and item.weight in (ItemWeight.MASSIVE, ItemWeight.OVERWEIGHT):
            warnings.append(f"{item.name} is too heavy to lift alone.")
    return warnings


class ItemBuilt(WeaverEvent, frozen=True, tag="item_built"):
    character: str
    item: str
    built: TaggedItem
    how: Literal["new", "starting", "changed", "given"] = "new"

    def evolve(self, game: Weaver) -> Weaver:
        gear = put(game.characters[self.character].gear, self.item, self.built)
        return game.changed(self.character, gear=gear)

    def narrate(self, name: Names) -> str | None:
        if self.how in ("starting", "given"):
            return None
        item = self.built
        sort = (item.kind.replace("_", " "), item.size, item.weight, item.material)
        tags = ", ".join([*(word.capitalize() for word in sort), *map(str, item.tags)])
        does = "gains" if self.how == "new" else "reworks"
        return f"{name(self.character)} {does} {item.name} ({tags})."


class KitEvent(WeaverEvent, frozen=True):
    character: str
    item: str
    name: str


class ItemPartedWith(KitEvent, frozen=True, tag="item_parted_with"):
    to: str = ""

    def evolve(self, game: Weaver) -> Weaver:
        gear = drop(game.characters[self.character].gear, self.item)
        return game.changed(self.character, gear=gear)

    def narrate(self, name: Names) -> str:
        if self.to:
            return f"{name(self.character)} gives {self.name} to {name(self.to)}."
        return f"{name(self.character)} no longer has {self.name}."


class ItemMoved(KitEvent, frozen=True, tag="item_moved"):
    place: ItemPlace

    def evolve(self, game: Weaver) -> Weaver:
        return game.with_item(self.character, self.item, place=self.place, built_up=False)

    def narrate(self, name: Names) -> str:
        does = {ItemPlace.EQUIPPED: "equips", ItemPlace.STORED: "stores"}
        return f"{name(self.character)} {does.get(self.place, 'lets go of')} {self.name}."


class ShotsChanged(KitEvent, frozen=True, tag="shots_changed"):
    shots: int

    def evolve(self, game: Weaver) -> Weaver:
        shots = game.characters[self.character].gear[self.item].shots + self.shots
        return game.with_item(self.character, self.item, shots=shots)

    def narrate(self, name: Names) -> str | None:
        if self.shots <= 0:
            return None
        return f"{name(self.character)} loads {counted(self.shots, 'shot')} into {self.name}."


class HealingSpent(KitEvent, frozen=True, tag="healing_spent"):
    healing: int

    def evolve(self, game: Weaver) -> Weaver:
        left = game.characters[self.character].gear[self.item].healing - self.healing
        return game.with_item(self.character, self.item, healing=left)

    def narrate(self, name: Names) -> str:
        return f"{name(self.character)}'s {self.name} loses {self.healing} Healing."


_SWITCHED = {
    "jammed": ("is cleared of its jam", "is jammed"),
    "built_up": ("", "is built up for its next attack"),
    "fuelled": ("is out of fuel", "is fuelled"),
}


class ItemSwitched(KitEvent, frozen=True, tag="item_switched"):
    switch: Literal["jammed", "built_up", "fuelled"]
    on: bool

    def evolve(self, game: Weaver) -> Weaver:
        return game.with_item(self.character, self.item, **{self.switch: self.on})

    def narrate(self, name: Names) -> str | None:
        words = _SWITCHED[self.switch][self.on]
        return f"{name(self.character)}'s {self.name} {words}." if words else None


class ArmorAdapted(KitEvent, frozen=True, tag="armor_adapted"):
    kind: ItemType
    size: ItemSize

    def evolve(self, game: Weaver) -> Weaver:
        return game.with_item(self.character, self.item, kind=self.kind, size=self.size)

    def narrate(self, name: Names) -> str:
        return f"{name(self.character)}'s {self.name} becomes {self.kind.replace('_', ' ')}."


FEATURE = Feature(
    events=[
        ItemBuilt,
        ItemPartedWith,
        ItemMoved,
        ShotsChanged,
        HealingSpent,
        ItemSwitched,
        ArmorAdapted,
    ]
)
