"""The sheets and the rest of the game as the log has them, as an outline in plain text."""

from collections.abc import Iterator
from typing import Any

from rollbook_domain.audit.mismatches import as_json
from rollbook_domain.core.audiences import GM_VIEWER, PUBLIC
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.views.differences import Namer, game_as_told, is_id, namer
from rollbook_domain.views.seat_views import Views

_WIDTH = 100


def as_text(rulebook: Rulebook, state: State, secrets: bool = False) -> Iterator[str]:
    """Its lines. Without `secrets` it holds only what the whole table can see."""
    ruleset, name = rulebook.ruleset, namer(rulebook, secrets, state)
    view = Views(rulebook, state).shared(GM_VIEWER if secrets else PUBLIC)
    game = as_json(game_as_told(view.game, ruleset.reference))
    sheets = game.pop(ruleset.sheets, {})
    yield f"{_words(view.name, name)}, after entry {state.seq}"
    for member, sheet in sheets.items():
        player = state.table.player_of(member) if member in view.cast else None
        played = f", played by {view.seats[player].name}" if player else ""
        yield from ("", f"{_words(name(member) or _label(member, sheet, name), name)}{played}")
        yield from _outline(sheet, name, "  ")
    for key, part in (game | {"clocks": as_json(view.clocks)}).items():
        if not _is_empty(part):
            yield ""
            yield from _outline({key.capitalize(): part}, name, "")


def _outline(fields: dict[str, Any], name: Namer, indent: str) -> Iterator[str]:
    for key, value in fields.items():
        if _is_empty(value):
            continue
        label = _label(key, value, name)
        if isinstance(value, dict):
            value = {k: v for k, v in value.items() if v != label and not _is_empty(v)}
            value = value or ({} if is_id(key) else "none")
        line = f"{indent}{label}: {_words(value, name)}".removesuffix(": ")
        if isinstance(value, dict) and (len(line) > _WIDTH or _is_nested(value.values())):
            yield f"{indent}{label}"
            yield from _outline(value, name, indent + "  ")
        elif isinstance(value, list) and len(line) > _WIDTH and _is_nested(value):
            yield f"{indent}{label}"
            yield from (f"{indent}  - {_words(item, name)}" for item in value)
        else:
            yield line


def _label(key: str, value: Any, name: Namer) -> str:
    if not is_id(key):
        return key.replace("_", " ")
    return _words(name(key) or (isinstance(value, dict) and value.get("name")) or key, name)


def _words(value: Any, name: Namer) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case dict():
            shown = {key: item for key, item in value.items() if not _is_empty(item)}
            return ", ".join(
                ("" if key == "text" else f"{_label(key, item, name)} ") + _words(item, name)
                for key, item in shown.items()
            )
        case list():
            return ("; " if _is_nested(value) else ", ").join(_words(item, name) for item in value)
        case str():
            return " ".join(((is_id(value) and name(value)) or value).split())
    return str(value)


def _is_nested(values: Any) -> bool:
    return any(isinstance(value, dict) and value for value in values)


def _is_empty(value: Any) -> bool:
    """Zero is worth printing. What is absent or off is not."""
    return value is None or value is False or value in ("", [], {})
