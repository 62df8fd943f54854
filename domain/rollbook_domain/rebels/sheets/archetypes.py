"""A ready-made rebel for each calling. Each also gives the making of one its first suggestions."""

from msgspec import Struct

from rollbook_domain.rebels.terms import Action, Calling

NATURES = (
    *("addicted", "bigmouth", "craven", "curious", "deranged", "fickle", "greedy", "gullible"),
    *("haunted", "impatient", "jealous", "obsessed", "paranoid", "proud", "rude", "reckless"),
    *("stubborn", "vindictive"),
)
DEFENSES = ("wounds", "being noticed", "magic", "being caught in a lie", "losing an item", "fire")


class Archetype(Struct, frozen=True):
    name: str
    blurb: str
    natures: tuple[str, ...]
    best_first: str  # all nine actions
    trappings: tuple[str, ...]
    defense: str
    supply: tuple[str, ...]
    implement: str = ""

    @property
    def actions(self) -> list[Action]:
        return [Action(word) for word in self.best_first.split()]


ARCHETYPES = {
    Calling.BARBARIAN: Archetype(
        "Hask",
        "A brawler whom nobody wants to face",
        ("reckless", "proud"),
        "smash command finesse scan banter sneak trick tinker invoke",
        ("Great axe", "Bearskin and mail", "Drinking horn", "Iron chain"),
        "wounds",
        ("Throwing hatchet", "Torches"),
    ),
    Calling.CLERIC: Archetype(
        "Sister Ondine",
        "A believer who borrows a Power's might",
        ("stubborn", "obsessed"),
        "invoke banter command scan smash tinker finesse trick sneak",
        ("Mace", "Battered shield", "Book of hours"),
        "wounds",
        ("Bandages", "Incense"),
        "Holy medallion",
    ),
    Calling.CONNIVER: Archetype(
        "Pell",
        "A schemer who is three moves ahead",
        ("greedy", "craven"),
        "trick banter scan command sneak finesse tinker invoke smash",
        ("Fine coat", "Sword cane", "Forged papers", "Little black book"),
        "being caught in a lie",
        ("Disguise kit", "Good wine"),
    ),
    Calling.CRAFTER: Archetype(
        "Wren",
        "A tinkerer with a gadget for everything",
        ("curious", "obsessed"),
        "tinker scan finesse smash trick banter sneak command invoke",
        ("Tool roll", "Scorched apron", "Crossbow", "Goggles"),
        "fire",
        ("Spool of wire", "Crowbar"),
    ),
    Calling.FIGHTER: Archetype(
        "Darra",
        "A warrior of skill and swagger",
        ("proud", "impatient"),
        "finesse smash command scan banter trick sneak tinker invoke",
        ("Longsword", "Brigandine", "Buckler", "Torn banner"),
        "wounds",
        ("Dagger", "Rope"),
    ),
    Calling.GUERILLA: Archetype(
        "Tamsin",
        "A tracker who never lets up",
        ("vindictive", "haunted"),
        "scan finesse sneak tinker smash command trick banter invoke",
        ("Longbow", "Moss-green cloak", "Skinning knife", "Snares"),
        "being noticed",
        ("Caltrops", "Signal whistle"),
    ),
    Calling.MAGE: Archetype(
        "Isk",
        "A scholar who bends arcane forces",
        ("obsessed", "rude"),
        "invoke scan trick tinker command finesse banter sneak smash",
        ("Rune-stitched robe", "Singed notebook", "Silver knife"),
        "magic",
        ("Chalk", "Hand mirror"),
        "Charred staff",
    ),
    Calling.SHADOW: Archetype(
        "Moth",
        "A rogue who was never there",
        ("greedy", "paranoid"),
        "sneak finesse trick scan tinker banter smash command invoke",
        ("Twin daggers", "Soft boots", "Lockpicks", "Grappling hook"),
        "being noticed",
        ("Dark lantern", "Sack"),
    ),
    Calling.SHAMAN: Archetype(
        "Old Yarrow",
        "A fierce voice for the spirits",
        ("haunted", "stubborn"),
        "invoke command scan banter smash sneak tinker finesse trick",
        ("Spirit mask", "Spear", "Herb pouch"),
        "magic",
        ("Bone charms", "Waterskin"),
        "Thunder drum",
    ),
}
