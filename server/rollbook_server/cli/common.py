"""The options and the manners that the subcommands share."""

import asyncio
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer
from platformdirs import user_data_path

from rollbook.terminal import printable
from rollbook_domain.core.refusals import Refusal
from rollbook_server.errors import CannotStart

R = TypeVar("R")

DEFAULT_DATA = user_data_path("rollbook", appauthor=False)

Data = Annotated[
    Path, typer.Option(envvar="ROLLBOOK_DATA", help="The folder that holds the SQLite database.")
]
Database = Annotated[
    str | None,
    typer.Option(
        envvar="ROLLBOOK_DATABASE",
        help="postgresql://USER:PASSWORD@HOST/DATABASE, or sqlite:///FILE.",
    ),
]


def fail(message: str, status: int = 1) -> NoReturn:
    print(printable(message), file=sys.stderr)
    raise typer.Exit(status)


def run(work: Coroutine[Any, Any, R]) -> R:
    """Run a subcommand's work. What goes wrong in a foreseen way ends in one plain sentence."""
    try:
        if sys.platform == "win32":
            return asyncio.run(work)
        import uvloop

        return uvloop.run(work)
    except (CannotStart, Refusal) as error:
        fail(str(error))
