"""Each calling's abilities. The first is its core ability, which every such rebel has."""

from rollbook_domain.rebels.terms import Action, Activity, Calling, RollKind
from rollbook_domain.rebels.things import Ability, Perk

_ACTION = (RollKind.ACTION,)
_RESISTANCE = (RollKind.RESISTANCE,)
_DOWNTIME = (RollKind.DOWNTIME,)


def _feat(name: str, text: str, *actions: Action) -> Ability:
    text = f"Spend stress to {text}. A roll for it has +effect."
    return Ability(name, text, Perk.EFFECT, _ACTION, actions, costs_stress=True)


def _spells(name: str) -> Ability:
    return Ability(name, "Spend stress to cast spells of tier 2 and 3 on your path.", Perk.SPELLS)


def _rituals(name: str) -> Ability:
    return Ability(name, "You can prepare rituals in downtime.", Perk.RITUALS)


def _knack(name: str, when: str, *actions: Action) -> Ability:
    return Ability(name, f"+1d when {when}.", Perk.DICE, _ACTION, actions, when=when)


def _guard(name: str, action: Action) -> Ability:
    return Ability(name, f"+1d to resist with {action.label}.", Perk.DICE, _RESISTANCE, (action,))


def _relief(name: str, action: Action) -> Ability:
    text = f"A critical on an action roll of {action.label} clears a box of stress."
    return Ability(name, text, Perk.CLEAR_STRESS, _ACTION, (action,))


def _thrill(name: str, when: str, *actions: Action) -> Ability:
    text = f"Gain a Heart when you roll a success or better as {when}."
    return Ability(name, text, Perk.HEART, _ACTION, actions, when=when)


def _defense(name: str, against: str) -> Ability:
    return Ability(name, f"You have a defense against {against}.", Perk.DEFENSE, when=against)


def _activity(name: str, doing: str, *activities: Activity) -> Ability:
    text = f"Each downtime, take one more activity to {doing}."
    return Ability(name, text, Perk.ACTIVITY, activities=activities)


def _ticks(name: str, doing: str, *activities: Activity) -> Ability:
    text = f"Unless you fail, a downtime roll to {doing} fills one more segment."
    return Ability(name, text, Perk.TICKS, _DOWNTIME, activities=activities)


def _companion(name: str, beast: str, *actions: Action) -> Ability:
    tasks = " or ".join(action.label for action in actions)
    text = f"{beast} follows you. When it helps you {tasks}, take +effect."
    return Ability(name, text, Perk.COMPANION, _ACTION, actions, when="it helps")


def _supply(name: str) -> Ability:
    return Ability(name, "You have one more supply box.", Perk.SUPPLY)


ABILITIES: dict[Calling, tuple[Ability, ...]] = {
    Calling.BARBARIAN: (
        _feat("Feat of Strength", "do what no ordinary body could", Action.SMASH, Action.COMMAND),
        _knack("Bring Them All", "you fight outnumbered", Action.SMASH, Action.FINESSE),
        _relief("Joy of Battle", Action.SMASH),
        _defense("Hide Like Oak", "wounds"),
        _thrill("Dreadful Roar", "you put a crowd to flight", Action.COMMAND),
        _ticks("Strong Back", "build", Activity.BUILD),
    ),
    Calling.CLERIC: (
        _spells("Channeling"),
        _defense("Watched Over", "magic"),
        _rituals("High Liturgy"),
        _thrill("Testify", "you win someone to your Power's ways", Action.BANTER, Action.COMMAND),
        _guard("Shield of Faith", Action.INVOKE),
        _activity("Shepherd", "recruit", Activity.RECRUIT),
    ),
    Calling.CONNIVER: (
        Ability(
            "All Part of the Plan",
            "Spend stress to let an ally reroll a failed action.",
            Perk.REROLL,
            costs_stress=True,
        ),
        _knack("A Grain of Truth", "your lie is mostly true", Action.TRICK, Action.BANTER),
        _activity("Friends in Low Places", "make a contact", Activity.CONTACT),
        _defense("Straight Face", "being caught in a lie"),
        _relief("Smug Satisfaction", Action.TRICK),
        _ticks("Rabble-Rouser", "recruit", Activity.RECRUIT),
    ),
    Calling.CRAFTER: (
        _feat("Feat of Making", "rig up in moments what should take days", Action.TINKER),
        _activity("Midnight Oil", "craft or brew", Activity.CRAFT, Activity.BREW),
        _supply("Bottomless Apron"),
        _ticks("Measure Twice", "build or craft", Activity.BUILD, Activity.CRAFT),
        _knack("Field Test", "you use something that you made"),
        _companion("Clockwork Helper", "A ticking little automaton", Action.TINKER, Action.SCAN),
    ),
    Calling.FIGHTER: (
        _feat("Athletic Feat", "pull off an astonishing move", Action.FINESSE, Action.SMASH),
        _knack("Duelist", "you face a single foe alone", Action.FINESSE, Action.SMASH),
        _guard("Parry", Action.FINESSE),
        _defense("Sure Footing", "losing position"),
        _thrill("Showboat", "you show off to an audience", Action.FINESSE),
        _ticks("Drillmaster", "recruit", Activity.RECRUIT),
    ),
    Calling.GUERILLA: (
        Ability(
            "Find the Weak Spot",
            "Spend stress to name a weakness. The next roll of whoever you tell has +effect.",
            Perk.WEAKNESS,
            costs_stress=True,
        ),
        _companion("Hunting Hound", "A lean, loyal hound", Action.SCAN, Action.SNEAK),
        _knack("From the Treeline", "you strike from ambush", Action.FINESSE, Action.SNEAK),
        _relief("Clean Shot", Action.FINESSE),
        _supply("Hidden Caches"),
        _activity("Snare Setter", "build", Activity.BUILD),
    ),
    Calling.MAGE: (
        _spells("Sorcery"),
        _rituals("Forbidden Tomes"),
        _companion("Familiar", "A small, uncanny creature", Action.SCAN, Action.TRICK),
        _relief("Rush of Power", Action.INVOKE),
        _defense("Warding Sigils", "backfire"),
        _ticks("Tireless Study", "prepare a ritual", Activity.RITUAL),
    ),
    Calling.SHADOW: (
        _feat("Feat of Agility", "go where nobody could follow", Action.SNEAK, Action.FINESSE),
        _knack("Creature of the Night", "you work in darkness", Action.SNEAK, Action.FINESSE),
        _defense("Never Here", "being noticed"),
        _thrill("Sticky Fingers", "you steal what you don't need", Action.SNEAK, Action.FINESSE),
        _supply("False Linings"),
        _guard("Slippery", Action.SNEAK),
    ),
    Calling.SHAMAN: (
        _spells("Shamanism"),
        _companion("Spirit Guide", "An ancestor in animal shape", Action.SCAN, Action.COMMAND),
        _rituals("The Old Rites"),
        _activity("Root and Leaf", "brew", Activity.BREW),
        _knack("Wild Ground", "you cast far from any town", Action.INVOKE),
        _defense("Omens", "ambush"),
    ),
}
