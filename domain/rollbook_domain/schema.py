"""The JSON Schema of every command, event, view, frame and HTTP body."""

import sys
from functools import cache
from typing import Any, Union

import msgspec
from msgspec import Struct

from rollbook_domain.ledger import drafts, entries, frames, views, wire
from rollbook_domain.rulebooks import RULEBOOKS


@cache
def schema() -> dict[str, Any]:
    """Each property names one kind of document, such as `rebels_command` or `server_frame`."""
    union: Any = Union
    view: Any = views.View
    named: dict[str, Any] = {
        "client_frame": frames.ClientFrame,
        "server_frame": frames.ServerFrame,
        "entry_header": entries.Recorded,
        "draft": drafts.Draft,
    }
    for name, rulebook in RULEBOOKS.items():
        named[f"{name}_command"] = union[*rulebook.commands.values()]
        named[f"{name}_event"] = union[*rulebook.events.values()]
        named[f"{name}_view"] = view[rulebook.ruleset.view_type]
    for name, kind in vars(wire).items():
        if isinstance(kind, type) and issubclass(kind, Struct) and kind.__module__ == wire.__name__:
            named[f"http_{name}"] = kind
    references, definitions = msgspec.json.schema_components(list(named.values()))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Rollbook",
        "type": "object",
        "properties": dict(zip(named, references, strict=True)),
        "$defs": definitions,
    }


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(schema()))
