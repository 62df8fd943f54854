"""Ready-made edges, potions, alchemicals, contraptions and magic items."""

from rollbook_domain.rebels.things import Edge, EdgeKind, Item, ItemKind, Quirk

EDGES = {
    edge.name: edge
    for edge in (
        Edge("Camouflaged", EdgeKind.EFFECT, "+effect to sneak through woodland"),
        Edge("Easy to Use", EdgeKind.EASY, "never fewer than 1d"),
        Edge("Hidden", EdgeKind.STORY, "easier to conceal than others of its kind"),
        Edge("Hooked", EdgeKind.EFFECT, "+effect to trip or disarm"),
        Edge("Light", EdgeKind.LIGHT, "needs no trapping slot"),
        Edge("Pulverizing", EdgeKind.EFFECT, "+effect to wreck stone or armor"),
        Edge("Terrifying", EdgeKind.EFFECT, "+effect to frighten"),
        Edge("Trusty", EdgeKind.TRUSTY, "only a heavy consequence breaks or takes it"),
    )
}


def _potion(name: str, tier: int, text: str, defense: str = "") -> Item:
    return Item(name, ItemKind.POTION, tier, text, defense=defense)


def _alchemical(name: str, tier: int, text: str, volatile: str = "", *quirks: Quirk) -> Item:
    return Item(name, ItemKind.ALCHEMICAL, tier, text, volatile=volatile, quirks=quirks)


def _contraption(name: str, tier: int, text: str, volatile: str, *quirks: Quirk) -> Item:
    return Item(name, ItemKind.CONTRAPTION, tier, text, volatile=volatile, quirks=quirks)


def _magic(name: str, tier: int, text: str, volatile: str = "", *quirks: Quirk) -> Item:
    return Item(name, ItemKind.MAGIC_ITEM, tier, text, volatile=volatile, quirks=quirks)


_ITEMS = (
    _potion("Firefly", 1, "Your whole body gives off a soft glow."),
    _potion("Blowfish", 1, "You bob like a cork: hard to drown, and slow against a current."),
    _potion("Sticky", 1, "Whatever two things it touches become one."),
    _potion("Booming Voice", 1, "Every word you speak carries like a shout across a valley."),
    _potion("Featherfall", 1, "You drift down from any drop."),
    _potion("Protection", 1, "It wards off one kind of harm, once.", "the harm it was brewed for"),
    _potion("Fishgills", 2, "Water serves you as well as air."),
    _potion("Spiderlegs", 2, "Walls are floors to you."),
    _potion("Firebreath", 2, "You exhale one great gout of flame."),
    _potion("Terror", 2, "Each onlooker sees in you the thing they dread most."),
    _potion("Vanishing", 2, "You are unseen until you handle something or are touched."),
    _potion("Blink", 2, "Throw it, and you are standing where it breaks."),
    _potion("Shapechange", 3, "You become the creature that its brewer chose."),
    _potion("Giantsize", 3, "You grow to twice your height."),
    _potion("Ratsize", 3, "You shrink to half your height."),
    _potion("Tongues", 3, "No language is foreign to you."),
    _potion("Invisibility", 3, "For a little while nobody can see you at all."),
    _potion("Flying", 3, "For a little while the air holds you up."),
    _alchemical("Sunrod", 1, "Snap the stick for a fierce light and a reek of sulfur."),
    _alchemical("Stink Bomb", 1, "A stench that empties rooms and delicate stomachs."),
    _alchemical("Sneezing Powder", 1, "One whiff brings on a helpless fit of sneezes."),
    _alchemical("Itching Powder", 1, "Bare skin that it lands on crawls unbearably."),
    _alchemical("Firedancers", 1, "A handful of little skyrockets."),
    _alchemical("Insomnia Powder", 1, "A sour sniff wakes you at once, and until morning."),
    _alchemical("Blister Oil", 1, "Raises welts wherever it is smeared."),
    _alchemical("Lamp Oil", 1, "It burns, and so does what you pour it on."),
    _alchemical("Snake Poison", 2, "A dose kills, and soon."),
    _alchemical("Tar Bomb", 2, "Bursts, and coats everything nearby in pitch."),
    _alchemical("Rusting Powder", 2, "Metal crumbles under it while you watch."),
    _alchemical("Bomb", 2, "Flattens a cottage or breaches a wall. Be somewhere else."),
    _alchemical("Thunderstone", 2, "Two taps and a throw leave watchers dazed, deaf and blind."),
    _alchemical("Bottled Rage", 2, "Fury makes a slaughterer of you.", "Friends look like foes"),
    _alchemical("Numbing Tonic", 2, "Pain stops costing you dice.", "", Quirk.CLEARS_SHOCK),
    _alchemical("Zombie Juice", 3, "A corpse gets up, mad and starving, for five hours."),
    _alchemical("Lightbending Fluid", 3, "Light slides past whoever is doused in it."),
    _alchemical("Quickfreeze", 3, "Midwinter falls on the spot in moments."),
    _alchemical("Aging Tonic", 3, "The years pile onto whoever drinks it."),
    _alchemical("Bottled Paranoia", 3, "Its victim trusts nothing and nobody."),
    _alchemical("Essence of Night", 3, "Swallows all the light in a room for a few breaths."),
    _alchemical("Everburning Torch", 3, "Once lit, a cold flame that shines for ever."),
    _contraption("Lighter", 1, "A flame in your pocket, fed by oil.", "A knock sets it ablaze"),
    _contraption("Gas Mask", 1, "Inhaled alchemicals can't touch you.", "You can barely see"),
    _contraption("Spyglass", 1, "Brings far things near.", "Breaks at the least jolt"),
    _contraption("Glider", 2, "Ungainly wings that steer your descent.", "Its frame is flimsy"),
    _contraption("Parachute", 2, "A packed canopy for a soft landing.", "It can't be steered"),
    _contraption("Sticky Gloves", 2, "No surface is too sheer.", "Your hands hold nothing else"),
    _contraption(
        "Chainsaw",
        3,
        "Roars through timber and all but the thickest armor.",
        "A failure brings two consequences",
        Quirk.DOUBLES_FAILURE,
    ),
    _contraption("Rocket Boots", 3, "Absurd speed, along or up.", "They fire at a twitch"),
    _contraption("Night-Vision Goggles", 3, "The dark hides nothing.", "Any light dazzles you"),
    _magic("Filcher's Monocle", 1, "Through it, gold and silver shimmer even when hidden."),
    _magic("Skeleton Key", 1, "Opens plain locks with no roll, and rolls its tier on magic ones."),
    _magic(
        "Cheater's Coin",
        2,
        "It lands as you wish.",
        "It eats a gold for each flip",
        Quirk.COSTS_GOLD,
    ),
    _magic("Orb of Darkness", 2, "Sheds night until you cover it.", "It weighs far too much"),
    _magic("Crystal Ball", 3, "Shows any place for miles around.", "Shock, if its eye is spotted"),
    _magic(
        "Wand of Fireballs",
        3,
        "Point it, and a vast ball of fire blooms there.",
        "Each use costs stress",
        Quirk.COSTS_STRESS,
    ),
)

CATALOGUE = {item.name: item for item in _ITEMS}
