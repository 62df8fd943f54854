"""The moves of a fight, logged with the rest of the movebook."""

from rollbook_domain.weaver import terms
from rollbook_domain.weaver.movebook import (
    ANY,
    AVERT,
    HEAL,
    HEART,
    PHYSIQUE,
    REFLEX,
    WITS,
    becomes,
    forward,
    next_hit,
    option,
    result,
    tied,
)
from rollbook_domain.weaver.terms import (
    Among,
    Boon,
    Does,
    HeldModifier,
    Lasts,
    MoveEffect,
    MoveOption,
    MovePick,
    MoveRule,
    Need,
    Whom,
)

STRIKE, FOE_ATTACKS = MoveEffect(Does.STRIKE, Whom.FOE), MoveEffect(Does.FOE_ATTACKS)
_SUFFER, _KEEP_ACTION = MoveEffect(Does.SUFFER), MoveEffect(Does.KEEP_ACTION)

_EDGES = (
    option("critical", "Critical", "Deal double damage", MoveEffect(Does.DOUBLE)),
    option("advantage", "Advantage", "Take +1 forward", forward("Advantage")),
    option(
        "opening",
        "Advantage, shared",
        "+1 forward to whoever next acts against this foe",
        forward("Advantage", Whom.FOE),
    ),
)
_MELEE_EDGES = MovePick(
    "Choose an edge",
    (
        *_EDGES,
        option("defensive", "Defensive", "Take half damage", MoveEffect(Does.HALVE)),
        option(
            "control",
            "Control",
            "The foe can't move away",
            becomes(terms.PINNED, Whom.FOE, Whom.ROLLER),
        ),
    ),
)
_RANGED_EDGES = MovePick(
    "Choose an edge",
    (
        *_EDGES,
        option(
            "defensive",
            "Defensive",
            "Halve the next hit this round",
            next_hit("Defensive", Boon.HALF_TAKEN, Whom.ROLLER, Lasts.ROUND),
        ),
    ),
)
_HOLDS = MovePick(
    "Choose the hold",
    (
        option("snare", "Snare", "It can't move", becomes(terms.SNARED, Whom.FOE)),
        option("disarm", "Disarm", "It fights unarmed", becomes(terms.DISARMED, Whom.FOE)),
    ),
)


def _benefits(advantage: int, hurt: Among, shielded: Among) -> tuple[MoveOption, ...]:
    """The same four serve the party and, when the plan backfires, its foes."""
    return (
        option(
            "advantage",
            "Advantage",
            f"A character takes {'+1' if advantage > 0 else '−1'} forward",
            forward("Strategize", Whom.CHOSEN, advantage),
            among=Among.CHARACTERS,
        ),
        option(
            "critical",
            "Critical",
            f"The next hit on one of the {hurt} is doubled",
            next_hit("Critical", Boon.DOUBLE_TAKEN, Whom.CHOSEN),
            among=hurt,
        ),
        option(
            "defensive",
            "Defensive",
            f"The next hit on one of the {shielded} is halved",
            next_hit("Defensive", Boon.HALF_TAKEN, Whom.CHOSEN),
            among=shielded,
        ),
        option(
            "control",
            "Control",
            "Move someone in this round's order",
            MoveEffect(Does.REORDER, Whom.CHOSEN),
            among=Among.EVERYONE,
        ),
    )


_PLANS = MovePick("Choose a benefit", _benefits(1, Among.FOES, Among.CHARACTERS))
_BACKFIRES = MovePick("Choose the foe's benefit", _benefits(-1, Among.CHARACTERS, Among.FOES), True)
_AIM = HeldModifier("Aim", Boon.AUTOMATIC_MAJOR, move="ranged", steady=True)

FIGHTING_MOVES = {
    "melee": MoveRule(
        name="Melee",
        trigger="Attack up close, armed or not.",
        attributes=(PHYSIQUE,),
        fighting=True,
        needs=(Need.FREEDOM, Need.FOE, Need.REACH, Need.MELEE_WEAPON),
        failure=result("The foe sees it coming and hits back.", FOE_ATTACKS),
        # The foe's blow comes first so that it lands even if the foe falls: they are simultaneous.
        minor=result("They trade blows.", FOE_ATTACKS, STRIKE),
        major=result("They trade blows, with an edge.", _MELEE_EDGES, FOE_ATTACKS, STRIKE),
    ),
    "grapple": MoveRule(
        name="Grapple",
        trigger="Wrestle, pin or disarm someone.",
        attributes=(PHYSIQUE,),
        fighting=True,
        needs=(Need.FREEDOM, Need.FOE, Need.REACH),
        failure=result("The foe gets the better hold.", becomes(terms.RESTRAINED, by=Whom.FOE)),
        minor=result("The foe is snared or disarmed.", _HOLDS),
        major=result(
            "The foe is held down for as long as the hold lasts.",
            becomes(terms.RESTRAINED, Whom.FOE, Whom.ROLLER),
        ),
    ),
    "aim": MoveRule(
        name="Aim",
        trigger="Spend an action lining up a shot.",
        attributes=(),
        fighting=True,
        needs=(Need.FREEDOM, Need.FOE, Need.CLEAR_SIGHT, Need.RANGED_WEAPON),
        major=result("The shot is lined up.", tied(Whom.ROLLER, _AIM)),
    ),
    "ranged": MoveRule(
        name="Ranged",
        trigger="Shoot or throw at a foe.",
        attributes=(REFLEX,),
        fighting=True,
        needs=(Need.FREEDOM, Need.FOE, Need.RANGED_WEAPON, Need.SHOT),
        failure=result("A miss, and a stray shot may find another mark."),
        minor=result("A hit.", STRIKE),
        major=result("A hit, with an edge.", _RANGED_EDGES, STRIKE),
    ),
    "reload": MoveRule(
        name="Reload",
        trigger="Reload in a hurry, to keep your action.",
        attributes=(REFLEX,),
        fighting=True,
        needs=(Need.FREEDOM, Need.SPENT_WEAPON),
        failure=result("The weapon jams.", MoveEffect(Does.JAM)),
        minor=result("Loaded, with time to act.", MoveEffect(Does.LOAD), _KEEP_ACTION),
        major=result(
            "Loaded with a shot to spare, and time to act.", MoveEffect(Does.CHAMBER), _KEEP_ACTION
        ),
    ),
    "strategize": MoveRule(
        name="Strategize",
        trigger="Come up with a plan under pressure.",
        attributes=(WITS,),
        fighting=True,
        needs=(Need.HAZARD,),
        failure=result("The plan plays into the foe's hands.", _BACKFIRES),
        minor=result("The plan pays off.", _PLANS),
        major=result(
            "The plan pays off for everyone.",
            _PLANS,
            forward("Strategize", Whom.OTHERS, lasts=Lasts.ROUND),
        ),
    ),
    "first_aid": MoveRule(
        name="First Aid",
        trigger="Use a healing item in the thick of danger.",
        attributes=(HEART,),
        fighting=True,
        needs=(Need.FREEDOM, Need.HAZARD, Need.PATIENT),
        failure=result("A fumble: the item and the round are lost.", MoveEffect(Does.WASTE)),
        minor=result("It heals, but the foe takes notice.", HEAL, becomes(terms.MARKED)),
        major=result("It heals, safe behind cover.", HEAL, becomes(terms.IN_COVER, Whom.ALLY)),
    ),
    "protect": MoveRule(
        name="Protect",
        trigger="Say how you get between an ally and danger.",
        attributes=ANY,
        weaver_picks=True,
        fighting=True,
        reaction=True,
        needs=(Need.FREEDOM, Need.WARD),
        failure=result(
            "The danger catches them both.", MoveEffect(Does.SUFFER, Whom.ALLY), _SUFFER, AVERT
        ),
        minor=result("The protector takes it instead.", _SUFFER, AVERT),
        major=result("The danger is turned aside.", AVERT),
    ),
}
