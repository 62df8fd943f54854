"""A character as a file, to keep or to bring to another table of the same game.

A game gives `Ruleset.save_character`, and a command `load_character {name, sheet}` that takes
back what it saves. The file's shape is promised for good.
"""

import re
from typing import Any, Final, TypeVar

import msgspec
from msgspec import Struct

from rollbook_domain.core.refusals import Forbidden, Malformed, NotFound
from rollbook_domain.core.ruleset import Ruleset
from rollbook_domain.core.state import Table
from rollbook_domain.core.values import TEXT_LENGTH, one_line

T = TypeVar("T")

FORMAT: Final = "rollbook-character"
VERSION: Final = 1
MOST_IN_A_LIST = 200
LARGEST_NUMBER = 1_000_000

NOT_A_CHARACTER = "That isn't a character file saved from Rollbook"


class CharacterFile(Struct, frozen=True):
    format: str
    version: int
    ruleset: str
    name: str
    sheet: Any


def saved(ruleset: Ruleset[Any], table: Table, game: Any, seat: str, member: str) -> CharacterFile:
    found, save = table.cast.get(member), ruleset.save_character
    sheet = save(game, member) if found and save else None
    if found is None or sheet is None:
        raise NotFound("There is no such character at this table.")
    if found.seat != seat and not table.is_gm(seat):
        raise Forbidden(f"Only the GM, or whoever plays {found.name}, can save them.")
    return CharacterFile(FORMAT, VERSION, ruleset.name, found.name, sheet)


def _text_of(content: bytes) -> str:
    """Editors on Windows may save it as UTF-16, with or without a byte order mark."""
    if content.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        return content.decode("utf-32")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16")
    if 0 in content[:2]:
        return content.decode("utf-16-le" if content[0] else "utf-16-be")
    return content.decode("utf-8-sig")


def command_to_load(ruleset: Ruleset[Any], content: bytes) -> dict[str, Any]:
    try:
        found = msgspec.json.decode(_text_of(content).rstrip("\x1a"))
    except UnicodeDecodeError:
        raise Malformed(f"{NOT_A_CHARACTER}: it isn't text in UTF-8 or UTF-16.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Malformed(f"{NOT_A_CHARACTER} ({str(error)[:200]}).") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise Malformed(f"{NOT_A_CHARACTER}.")
    if isinstance(version := found.get("version"), int) and version > VERSION:
        raise Malformed("A newer Rollbook saved that character. Ask the host to upgrade.")
    try:
        file = msgspec.convert(found, CharacterFile)
    except msgspec.ValidationError as error:
        raise Malformed(f"In the character file: {str(error)[:200]}.") from None
    if one_line(file.ruleset).lower() != ruleset.name:
        raise Malformed(
            f"That character is for “{one_line(file.ruleset)[:40]}”, "
            f"and this table plays “{ruleset.name}”."
        )
    return {"type": "load_character", "name": file.name, "sheet": file.sheet}


def in_order_gained(things: dict[str, T]) -> tuple[T, ...]:
    """By the numbers in their ids, since the log sorts keys as text."""
    keys = sorted(things, key=lambda key: [int(number) for number in re.findall("[0-9]+", key)])
    return tuple([things[key] for key in keys])


def require_bounded(value: Any, where: str = "sheet") -> None:
    """For a sheet that holds the state's own structs, whose fields have no limits of their own."""
    if isinstance(value, Struct):
        for field in value.__struct_fields__:
            require_bounded(getattr(value, field), f"{where}.{field}")
    elif isinstance(value, tuple | dict):
        if len(value) > MOST_IN_A_LIST:
            raise Malformed(f"`{where}` holds more than {MOST_IN_A_LIST} things.")
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            require_bounded(item, where)
    elif isinstance(value, str) and len(value) > TEXT_LENGTH:
        raise Malformed(f"`{where}` is longer than {TEXT_LENGTH:,} characters.")
    elif isinstance(value, int) and abs(value) > LARGEST_NUMBER:
        raise Malformed(f"`{where}` is beyond {LARGEST_NUMBER:,}.")
