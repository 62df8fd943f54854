"""The `custom` ruleset, which plays any game from its file. See docs/game-files.md."""

from rollbook_domain.core.ruleset import Feature, Ruleset
from rollbook_domain.core.story import Grouping
from rollbook_domain.custom import (
    changing,
    dice_fields,
    editing,
    events,
    moves,
    own_fields,
    pacing,
    recapping,
    rolling,
    sheets,
    values,
    view,
    vitals,
    waiting,
    wording,
)
from rollbook_domain.custom.demos import DEMOS
from rollbook_domain.custom.rule_pages import rule_pages
from rollbook_domain.custom.state import Custom
from rollbook_domain.game_files.loading import definition_of
from rollbook_domain.table.cast import CharacterHandedOver
from rollbook_domain.table.seats import CharacterPutAway
from rollbook_domain.table.sessions import SessionEnded, SessionStarted
from rollbook_domain.table.token_events import TokenBarSet

_FEATURE = Feature(
    commands=[
        *(sheets.CreateSheet, sheets.RetireSheet, sheets.ReturnSheet, sheets.LoadSheet),
        *(moves.PlayMove, waiting.ChooseOptions, waiting.AcceptResult, waiting.DropWaiting),
        *(editing.SetValue, editing.AddListItem, editing.EditListItem, editing.RemoveListItem),
        *(editing.RemoveBonus, own_fields.AddField, own_fields.RemoveField, dice_fields.RollField),
        *(pacing.EnterPhase, pacing.CloseScene, pacing.RollGameTable, changing.ChangeGame),
    ],
    events=[
        *(sheets.SheetMade, events.SheetLeft, sheets.SheetReturned),
        *(values.ValueStored, values.ValueKept, values.ValueChanged),
        *(values.ListItemSaved, values.ListItemLost, values.BonusGiven, values.BonusEnded),
        *(own_fields.OwnFieldSaved, own_fields.OwnFieldRemoved, vitals.FieldsOpened),
        *(events.MoveBegun, rolling.SheetRolled, rolling.RollChanged, events.GameTableRolled),
        *(events.GameSaid, events.EffectSkipped),
        *(events.WaitingSaved, events.WaitingEnded, events.WrapUpAnswered),
        *(events.PhaseEntered, events.SceneClosed, changing.GameChanged),
    ],
    reactions={
        CharacterPutAway: sheets.put_away,
        CharacterHandedOver: sheets.tell_new_owner,
        TokenBarSet: vitals.open_the_bar,
        SessionStarted: pacing.session_started,
        SessionEnded: pacing.session_ended,
    },
    offers=[view.waiting_offers, view.sheet_menus, sheets.creation_menus, pacing.menus],
    audiences=view.audiences,
    groupings=dict.fromkeys((events.WaitingEnded, rolling.RollChanged), Grouping.AFTERMATH),
)

RULESET = Ruleset(
    name="custom",
    title="Your own game",
    blurb="Any game that a game file describes.",
    features=[_FEATURE],
    initial=Custom(),
    begin=lambda turn: None,  # entry 1 holds a `change_game`
    view=view.view_game,
    view_type=view.CustomView,
    name_of=wording.title_of,
    sheets="sheets",
    recapping=recapping.RECAPPING,
    initiative=lambda game: definition_of(game.file).rules.initiative or "d20",
    fleeting=("file",),
    reference=("file",),
    hand_edits=("set_value", "add_list_item", "edit_list_item", "remove_list_item", "remove_bonus"),
    wrapping_up=lambda game: any(one.wraps_up for one in game.waiting.values()),
    demo=DEMOS["blank"],
    save_character=sheets.save,
    sheet_values=view.sheet_values,
    vitals=vitals.vitals_of,
    damage=vitals.damage,
    rule_pages=rule_pages,
    revision_of=lambda game, seq: game.revisions.get(seq),
)
