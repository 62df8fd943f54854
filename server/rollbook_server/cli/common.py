"""The options, error handling and progress bars that the subcommands share."""

import asyncio
import os
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO, NoReturn, TypeVar

import typer
from platformdirs import user_data_path
from rich.console import Console
from rich.progress import Progress

from rollbook import RollbookError
from rollbook.terminal import printable
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.values import one_line
from rollbook_server.config import Config
from rollbook_server.errors import CannotStart
from rollbook_server.stores import DATABASE_FILE, backup_folder, sqlite_path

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
    except (CannotStart, Refusal, RollbookError) as error:
        fail(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(f"Rollbook can't use {error.filename or 'a file'}: {error.strerror}.")


def existing(data: Path, database: str | None) -> Config:
    config = Config(data.expanduser(), database=database)
    if (file := sqlite_path(config)) is not None and not file.is_file():
        lost = file.name == DATABASE_FILE and backup_folder.newest_first(file)
        elsewhere = "Check the path in --database." if database else "Name its folder with --data."
        advice = backup_folder.how_to_restore(file) if lost else elsewhere
        raise CannotStart(f"There is no Rollbook database at {file}. {advice}")
    return config


def one_campaign(wanted: str, names: dict[str, str]) -> str:
    """The id of the campaign that has this id or name."""
    typed = one_line(wanted).casefold()
    found = {key: name for key, name in names.items() if typed in (key.casefold(), name.casefold())}
    if len(found) != 1:
        choices = "".join(f"\n  {key}  {name}" for key, name in (found or names).items())
        problem = "More than one campaign is" if found else "No campaign is"
        fail(f"{problem} called “{wanted}”. Name one by its id:{choices or ' there are none yet.'}")
    return next(iter(found))


def _bar() -> Progress:
    console = Console(stderr=True)
    shown = console.is_terminal
    return Progress(console=console, transient=True, disable=not shown, redirect_stdout=False)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Call what it gives with how much is done, and of how much. It shows only in a terminal."""
    with _bar() as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def reading(path: Path, doing: str, status: int = 1) -> Iterator[BinaryIO]:
    """A file, with a bar that shows how much of it has been read."""
    try:
        file = path.expanduser().open("rb")
    except OSError as error:
        fail(f"Rollbook can't read {path}: {error.strerror}.", status)
    with file, _bar() as bar:
        yield bar.wrap_file(file, os.fstat(file.fileno()).st_size, description=doing)
