"""`view.game`, and each sheet's offers. How to draw them is in the layout, which is fetched."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.core.audiences import TABLE, Audience, Viewer, only_seats
from rollbook_domain.core.offers import THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.projections import VIEWER, composed, for_each, projection
from rollbook_domain.core.state import Table
from rollbook_domain.custom import dice_fields, editing, moves, own_fields, waiting
from rollbook_domain.custom.control import players_of, the_gm
from rollbook_domain.custom.places import Moment
from rollbook_domain.custom.scope import Scope
from rollbook_domain.custom.sheets import CreateSheet, RetireSheet, ReturnSheet
from rollbook_domain.custom.state import (
    Custom,
    CustomSheet,
    OwnField,
    SheetBonus,
    Stored,
    Waiting,
)
from rollbook_domain.custom.working_out import (
    Cast,
    Edits,
    Moves,
    Sheets,
    Values,
    sheets_moves,
    sheets_values,
    shown_sheets,
)
from rollbook_domain.formulas import FormulaError, name_key
from rollbook_domain.game_files.loading import definition_of

_BOUNDS = {"min": "lowest", "max": "highest"}


class CustomSheetView(Struct, frozen=True):
    kind: str
    title: str  # for a shared sheet
    playbook: str
    # Each field that is shown, and `key.min` and `key.max` where a formula gives those.
    values: dict[str, Stored]
    fields: dict[str, OwnField]
    bonuses: dict[str, SheetBonus]
    closed: dict[str, str]  # why each of these moves can't be made now
    kept: dict[str, Stored]  # for the GM: the values of fields that are gone


class CustomView(Struct, frozen=True):
    file: str  # the game file's SHA-256
    phase: str
    sheets: dict[str, CustomSheetView]

    @staticmethod
    def reworded(fields: dict[str, Any]) -> dict[str, Any]:
        told = {"the game's rules" if key == "file" else key: one for key, one in fields.items()}
        sheets = fields.get("sheets", {})
        return told | {"sheets": {key: _with_values(sheet) for key, sheet in sheets.items()}}


def _with_values(holder: dict[str, Any]) -> dict[str, Any]:
    """A sheet or an item, with the game's fields beside its own, which may have the same names."""
    told = {key: value for key, value in holder.items() if key not in ("values", "closed")}
    for key, value in holder.get("values", {}).items():
        name, _, bound = key.partition(".")
        label = f"{_BOUNDS[bound]} {name}" if bound in _BOUNDS else key
        if isinstance(value, list | tuple):
            value = [_with_values(item) if isinstance(item, dict) else item for item in value]
        told[f"{label} field" if label in told else label] = value
    return told


class _Offered(Struct, frozen=True):
    """All that a sheet's menus depend on."""

    kind: str
    moves: tuple[str, ...]
    edits: Edits
    bonuses: dict[str, SheetBonus]
    ready: bool


class _Worked(Struct, frozen=True):
    view: CustomSheetView
    secrets: dict[str, Audience]  # by field
    offered: _Offered


_Parts = tuple[CustomSheet, Values, Moves]


@projection(shown_sheets, sheets_values, sheets_moves)
def _parts(sheets: Sheets, values: dict[str, Values], moves: dict[str, Moves]) -> dict[str, _Parts]:
    return {key: (sheet, values[key], moves[key]) for key, sheet in sheets.items()}


@for_each(_parts)
def _worked(key: str, parts: _Parts) -> _Worked:
    sheet, values, moves = parts
    shown = values.shown.copy()
    for name, (low, high) in values.unread.items():
        if isinstance(stored := sheet.values.get(name), int):
            shown[name] = max(low, min(high, stored))
    kind, bonuses = sheet.kind, sheet.bonuses
    view = CustomSheetView(
        kind, sheet.title, sheet.playbook, shown, sheet.fields, bonuses, moves.closed, values.kept
    )
    offered = _Offered(kind, moves.open, values.edits, bonuses, sheet.ready)
    return _Worked(view, values.secrets, offered)


@for_each(_worked, VIEWER)
def _as_seen(key: str, worked: _Worked, viewer: Viewer) -> CustomSheetView:
    view = worked.view
    if viewer.is_gm or not (worked.secrets or view.kept):
        return view
    unseen = {name for name, audience in worked.secrets.items() if not viewer.sees(audience)}
    values = {n: value for n, value in view.values.items() if n.partition(".")[0] not in unseen}
    return replace(view, values=values, kept={})


view_game = composed(CustomView, file="game.file", phase="game.phase", sheets=_as_seen)


@projection("game.file", "table.cast", "game.sheets")
def audiences(file: str, cast: Cast, sheets: Sheets) -> frozenset[Audience]:
    """Players share one viewer unless a sheet has a field for its owner's eyes."""
    private = definition_of(file).with_private_fields
    return frozenset(
        only_seats([seat])
        for key, sheet in sheets.items()
        if sheet.kind in private
        or any(one.field.seen_by == "owner" for one in sheet.fields.values())
        if key in cast and (seat := cast[key].seat)
    )


@projection(_worked)
def _offered(worked: dict[str, _Worked]) -> dict[str, _Offered]:
    return {key: one.offered for key, one in worked.items()}


def _edit_offers(sheet: str, edit: str) -> list[Offer]:
    if edit == "dice":
        return [dice_fields.RollField.offer("Roll its dice", group="dice", sheet=sheet)]
    offers = {
        "value": [(editing.SetValue, "Change a value")],
        "add": [(editing.AddListItem, "Add an item")],
        "items": [
            (editing.EditListItem, "Edit an item"),
            (editing.RemoveListItem, "Remove an item"),
        ],
        "fields": [(own_fields.RemoveField, "Remove a field")],
    }
    return [kind.offer(label, group="edit", sheet=sheet) for kind, label in offers[edit]]  # type: ignore[attr-defined]


@for_each(_offered, "game.file", "table.cast")
def sheet_menus(key: str, offered: _Offered, file: str, cast: Cast) -> Iterator[Menu]:
    rules, member = definition_of(file), cast.get(key)
    if member and member.gone:
        yield Menu(
            key, THE_GM, (ReturnSheet.offer("Bring back", group="manage", instant=True, sheet=key),)
        )
        return
    if (sheet := rules.sheets.get(offered.kind)) is None and member is None:
        return
    own, gms = list[Offer](), list[Offer]()
    if sheet and not offered.ready:
        own.append(
            CreateSheet.offer(
                f"Set up: {sheet.label}", group="create", primary=True, kind=offered.kind
            )
        )
    for name in offered.moves:
        (gms if rules.moves[name].by == "gm" else own).append(moves.offer_of(rules, key, name))
    for gm_only, edit in offered.edits:
        (gms if gm_only else own).extend(_edit_offers(key, edit))
    for name, bonus in offered.bonuses.items():
        label = f"End {bonus.label}"
        own.append(
            editing.RemoveBonus.offer(label, group="bonus", instant=True, sheet=key, bonus=name)
        )
    if sheet and sheet.own_fields:
        own.append(own_fields.AddField.offer("Add a field", group="field", sheet=key))
    if member:
        own.append(RetireSheet.offer("Take out of play", group="manage", sheet=key))
    yield Menu(key, players_of(rules, key, member), tuple(own))
    by = the_gm(rules) if rules.rules.needs_gm else players_of(rules, key, member)
    yield Menu(key, by, tuple(gms))


@projection("game.waiting", "game.sheets", "game.phase", "game.file", "table.cast")
def waiting_offers(
    waits: dict[str, Waiting], sheets: Sheets, phase: str, file: str, cast: Cast
) -> Iterator[Prompt | Menu]:
    for key, one in waits.items():
        moment = Moment(Table(cast=cast), Custom(file, sheets, phase, waits))
        yield from waiting.offers_for(Scope(moment, one.sheet), key, one)


def sheet_values(game: Custom, member: str) -> Mapping[str, int | str]:
    """For typed rolls, which anyone may come to see. A field's label names it too."""
    if member not in game.sheets:
        return {}
    scope, found = Scope(Moment(Table(), game), member, TABLE), dict[str, int | str]()
    for key, field in scope.fields_of(member).items():
        if field.seen_by == "everyone" and field.type not in ("notes", "dice"):
            try:
                found[key] = found[name_key(field.label)] = scope[key]
            except FormulaError:
                continue
    return found
