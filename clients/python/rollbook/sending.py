"""Commands as the SDK takes them: JSON, or the domain's own structs."""

from collections.abc import Mapping
from typing import Any

import msgspec

from rollbook_domain.core.messages import Command
from rollbook_domain.rulebooks import RULEBOOKS

Sendable = Mapping[str, Any] | Command[Any]

MOST_STALE = 20  # times that a seat's other devices may roll first

_NEVER_ROLL = {
    tag
    for rulebook in RULEBOOKS.values()
    for tag in rulebook.commands
    if not any(tag in book.commands and book.commands[tag].rolls for book in RULEBOOKS.values())
}


def body_of(command: Sendable) -> dict[str, Any]:
    plain = command if isinstance(command, Command) else dict(command)
    return msgspec.json.decode(msgspec.json.encode(plain), type=dict[str, Any])


def may_roll(body: Mapping[str, Any]) -> bool:
    """A nonce is exposed once it is sent, so it goes only with what might use it."""
    return str(body.get("type")) not in _NEVER_ROLL
