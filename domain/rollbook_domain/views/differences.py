"""The difference between two views, in words: for undo previews, recaps and a value's history."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec import UNSET, Struct, to_builtins

from rollbook_domain.core.audiences import PUBLIC
from rollbook_domain.core.ruleset import Reworded
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.views.narration import name_in
from rollbook_domain.views.seat_views import Views
from rollbook_domain.views.shapes import SharedView

Namer = Callable[[str], str | None]

# They say what is going on at the table, and not how the game stands.
_UNTOLD = (
    *("prompts", "waiting", "seats", "key", "session", "ruleset", "cast"),
    *("current_board", "boundaries", "x_card", "rules", "first_gm"),
    *("faces", "cover", "turn_order", "vitals"),
)
_NAMING = ("name", "title", "label", "text")
_LONGEST = 160
_ID = re.compile(r"[a-z]+\d+(-\d+)*")  # such as m155-2, which means nothing to a reader
_DIGEST = re.compile("[0-9a-f]{64}")  # and nor does this


class Difference(Struct, frozen=True):
    subject: str  # such as a character's name; may be empty
    what: str
    before: str
    after: str


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def namer(rulebook: Rulebook, is_gm: bool, *states: State) -> Namer:
    """It names only what its reader can see: a player's own text may spell a secret's id."""

    @cache
    def in_sight() -> set[str]:
        views = [Views(rulebook, state).shared(PUBLIC) for state in states]
        return set(_keys_in(to_builtins(views, str_keys=True)))

    def name(thing: str) -> str | None:
        found = next(filter(None, (name_in(rulebook, state, thing) for state in states)), None)
        return found if found and (is_gm or thing in in_sight()) else None

    return name


def _keys_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for item in value if isinstance(value, list | tuple) else ():
        yield from _keys_in(item)


def game_as_told(game: Any, left_out: tuple[str, ...]) -> dict[str, Any]:
    """A view's `game` as JSON for people to read, without the fields in `left_out`."""
    fields = {k: v for k, v in to_builtins(game, str_keys=True).items() if k not in left_out}
    return game.reworded(fields) if isinstance(game, Reworded) else fields


def differences(
    old: SharedView[Any], new: SharedView[Any], name: Namer, fleeting: tuple[str, ...] = ()
) -> list[Difference]:
    """`fleeting` names the fields of the game to leave out."""
    found: list[Difference] = []
    for field in new.__struct_fields__:
        if field not in _UNTOLD:
            before, after = (
                game_as_told(view.game, fleeting)
                if field == "game"
                else to_builtins(getattr(view, field), str_keys=True)
                for view in (old, new)
            )
            found += _between(before, after, "", () if field == "game" else (field,), name)
    return found


def value_at(root: Any, pointer: list[str]) -> Any:
    """What the steps of a JSON pointer lead to in a view, or UNSET."""
    for step in pointer:
        if isinstance(root, Struct):
            root = getattr(root, step) if step in root.__struct_fields__ else UNSET
        elif isinstance(root, dict):
            root = root.get(step, root.get(int(step), UNSET) if _is_index(step) else UNSET)
        elif isinstance(root, tuple | list) and _is_index(step) and int(step) < len(root):
            root = root[int(step)]
        else:
            return UNSET
    return root


def in_words(value: Any, name: Namer) -> str:
    words = _words(None if value is UNSET else to_builtins(value, str_keys=True), name)
    return words if len(words) <= _LONGEST else words[: _LONGEST - 1] + "…"


def _is_index(step: str) -> bool:
    return step.isascii() and step.isdecimal() and len(step) < 10


def _words(value: Any, name: Namer) -> str:
    if value is None or value in ("", [], (), {}):
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return name(value) or (value.replace("_", " ") if value.isidentifier() else value)
    if isinstance(value, dict):
        return _own_name(value) or ", ".join(
            _own_name(item) or f"{_words(key, name)} {_words(item, name)}"
            for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        return ", ".join(_words(item, name) for item in value)
    return str(value)


def _own_name(value: Any) -> str | None:
    named = (value.get(key) for key in _NAMING) if isinstance(value, dict) else ()
    return next((word for word in named if word and isinstance(word, str)), None)


def _between(
    old: Any, new: Any, subject: str, trail: tuple[str, ...], name: Namer
) -> Iterator[Difference]:
    if old == new:
        return
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        keyed = [{_own_name(item): item for item in items} for items in (old, new)]
        if not any(None in items for items in keyed) and keyed[0] != keyed[1]:
            old, new = keyed
    if not (isinstance(old, dict) and isinstance(new, dict)):
        what = " ".join(trail).replace("_", " ")
        was, now = in_words(old, name), in_words(new, name)
        if _DIGEST.fullmatch(was) and _DIGEST.fullmatch(now):
            was, now = "one version", "another"
        if was != now:
            yield Difference(subject, what, was, now)
        return
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        called = name(key) or _own_name(after) or _own_name(before)
        is_thing = (called is not None and not key.replace("_", "").isalpha()) or key == called
        if is_thing and (before is None or after is None):
            what = " ".join(trail).replace("_", " ")
            gone, come = ("none", called) if before is None else (called, "none")
            yield Difference(subject, what, gone or "", come or "")
        elif is_thing and called and not subject:
            yield from _between(before, after, called, (), name)
        else:
            step = called if is_thing and called else key
            further = trail if step == key and is_id(key) else (*trail, step)
            yield from _between(before, after, subject, further, name)
