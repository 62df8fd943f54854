"""The numbers that a table may change. Each is a whole number or a switch, and describes itself."""

from typing import Annotated

from msgspec import Meta, Struct


def _rule(title: str, hint: str, least: int = 0, most: int = 1) -> Meta:
    # The range is no constraint: tightening one would make old logs unreadable.
    return Meta(title=title, description=hint, extra={"least": least, "most": most})


class Settings(Struct, frozen=True):
    starting_twos: Annotated[
        int, _rule("Actions at two dots", "How many a new rebel has.", 0, 4)
    ] = 3
    starting_ones: Annotated[
        int, _rule("Actions at one dot", "How many a new rebel has.", 0, 5)
    ] = 3
    starting_abilities: Annotated[
        int, _rule("Starting abilities", "Besides the calling's core ability.", 0, 4)
    ] = 1
    starting_gold: Annotated[int, _rule("Starting gold", "For each new rebel.", 0, 20)] = 0
    trapping_slots: Annotated[int, _rule("Trappings", "Light items don't count.", 4, 8)] = 4
    supply_boxes: Annotated[int, _rule("Supply boxes", "Before any from abilities.", 0, 6)] = 2
    xp_per_advance: Annotated[int, _rule("XP for an advance", "The rest carries over.", 1, 30)] = 9
    xp_buys_dots: Annotated[
        bool, _rule("XP buys dots", "An advance may be an action dot in place of an ability.")
    ] = True
    xp_for_any_failure: Annotated[
        bool, _rule("XP for any failure", "Resistance and fortune rolls of an action count too.")
    ] = False
    sketchy_on_failure: Annotated[
        bool,
        _rule("Failure still informs", "Failing to gather information gives a sketchy answer."),
    ] = False
    hearts_on_revelry: Annotated[
        bool, _rule("Hearts on revelry", "A Heart may be spent on a revelry roll.")
    ] = False
    revelry_failure: Annotated[int, _rule("Revelry: failure", "Hearts gained.", 0, 3)] = 1
    revelry_mixed: Annotated[int, _rule("Revelry: mixed", "Hearts gained.", 0, 3)] = 1
    revelry_success: Annotated[int, _rule("Revelry: success", "Hearts gained.", 0, 3)] = 2
    revelry_critical: Annotated[int, _rule("Revelry: critical", "Hearts gained.", 0, 3)] = 3
    loot_for_each: Annotated[
        bool, _rule("Loot for each rebel", "Everyone on a raid rolls loot, not one for them all.")
    ] = True
    downtime_activities: Annotated[
        int, _rule("Downtime activities", "For each rebel, each lurking phase.", 0, 6)
    ] = 2
    most_morale: Annotated[int, _rule("Morale", "The most that helpers can have.", 1, 6)] = 3
    limited_supply_uses: Annotated[
        int, _rule("Limited supply", "The uses that a new one has.", 1, 24)
    ] = 4
