"""What an item is. These shapes are stored."""

from enum import StrEnum

from msgspec import Struct

from rollbook_domain.weaver.terms import HeldModifier


class ItemType(StrEnum):
    GEAR = "gear"
    MELEE_WEAPON = "melee_weapon"
    RANGED_WEAPON = "ranged_weapon"
    LIGHT_ARMOR = "light_armor"
    HEAVY_ARMOR = "heavy_armor"


WEAPONS = (ItemType.MELEE_WEAPON, ItemType.RANGED_WEAPON)
# What a suit blocks of each hit, which is also what it adds to maximum Risk.
ARMOR_RATING = {ItemType.LIGHT_ARMOR: 1, ItemType.HEAVY_ARMOR: 2}


class ItemSize(StrEnum):
    TINY = "tiny"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    HUGE = "huge"
    OVERSIZED = "oversized"


ARMOR_SIZE = {ItemType.LIGHT_ARMOR: ItemSize.MEDIUM, ItemType.HEAVY_ARMOR: ItemSize.LARGE}


class ItemWeight(StrEnum):
    TRIVIAL = "trivial"
    LIGHT = "light"
    HEAVY = "heavy"
    SUBSTANTIAL = "substantial"
    MASSIVE = "massive"
    OVERWEIGHT = "overweight"


class ItemMaterial(StrEnum):
    FRAGILE = "fragile"
    ORNAMENTAL = "ornamental"
    AVERAGE = "average"
    STURDY = "sturdy"
    ENCHANTED = "enchanted"
    FUTURISTIC = "futuristic"


class DamageClass(StrEnum):
    UNARMED = "unarmed"
    ORDINARY = "ordinary"
    HEAVY = "heavy"
    EXTREME = "extreme"


class ItemPlace(StrEnum):
    EQUIPPED = "equipped"
    STORED = "stored"
    DROPPED = "dropped"


class ItemTag(Struct, frozen=True, omit_defaults=True):
    name: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.name} [{self.value}]" if self.value else self.name


def tagged(tags: tuple[ItemTag, ...], name: str) -> list[str]:
    """The value of each TAG of that name."""
    return [tag.value for tag in tags if tag.name == name]


class TaggedItem(Struct, frozen=True, kw_only=True):
    name: str
    kind: ItemType
    size: ItemSize
    weight: ItemWeight
    material: ItemMaterial
    tags: tuple[ItemTag, ...] = ()
    damage: DamageClass | None = None
    skill: str = ""  # the Skill that covers this weapon
    modifier: HeldModifier | None = None  # while it is equipped
    place: ItemPlace = ItemPlace.STORED
    # What is left of its Durability, Reload and Healing TAGs.
    durability: int = 0
    shots: int = 0
    healing: int = 0
    jammed: bool = False
    built_up: bool = False
    fuelled: bool = True

    def has(self, tag: str) -> bool:
        return bool(tagged(self.tags, tag))

    def full(self, tag: str) -> int:
        """The number in a TAG such as `Reload [6]`; 0 without the TAG."""
        return next(map(int, tagged(self.tags, tag)), 0)

    def displaces(self, other: "TaggedItem") -> bool:
        """One weapon is held at a time, and one suit worn."""
        kinds = (WEAPONS, ARMOR_RATING)
        return other.equipped and any(self.kind in k and other.kind in k for k in kinds)

    @property
    def equipped(self) -> bool:
        return self.place is ItemPlace.EQUIPPED

    @property
    def at_hand(self) -> bool:
        return self.place is not ItemPlace.DROPPED

    @property
    def broken(self) -> bool:
        return self.kind in ARMOR_RATING and self.durability == 0

    @property
    def works(self) -> bool:
        return self.fuelled and not self.broken

    @property
    def loadable(self) -> bool:
        return self.at_hand and not self.jammed and self.shots < self.full("Reload")


# Each counter of an item, and the TAG that says how high it starts.
COUNTERS = {"durability": "Durability", "shots": "Reload", "healing": "Healing"}
