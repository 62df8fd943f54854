"""`rollbook move`."""

from pathlib import Path
from typing import Annotated

import typer

from rollbook.terminal import printable
from rollbook_domain.core.values import counted
from rollbook_server.addresses import is_postgres
from rollbook_server.cli.common import DEFAULT_DATA, fail, run
from rollbook_server.installation import sole_use
from rollbook_server.stores import DATABASE_FILE


def move(
    database: Annotated[
        str, typer.Option(envvar="ROLLBOOK_DATABASE", help="The postgresql:// URL to move to.")
    ],
    data: Annotated[
        Path, typer.Option(envvar="ROLLBOOK_DATA", help="The data folder, or its SQLite file.")
    ] = DEFAULT_DATA,
) -> None:
    """Move every campaign from SQLite to PostgreSQL. Players' links keep working."""
    if not is_postgres(database):
        fail("--database is where to move to: postgresql://USER:PASSWORD@HOST/DATABASE.")
    data = data.expanduser()
    file = data if data.is_file() else data / DATABASE_FILE
    if not file.is_file():
        fail(f"There is no Rollbook database in {data}. Name its folder with --data.")
    moved = counted(run(_move(file, database.strip())), "campaign", "campaigns")
    print(f"Moved {moved}. From now on, start the server with this --database.")
    print(printable(f"{file} is left as it was. Don't serve from it again: play would fork."))


async def _move(file: Path, url: str) -> int:
    # Loaded only now, which spares the other subcommands their time.
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    from rollbook_server.stores import moving

    bars = Progress(*Progress.get_default_columns()[:2], MofNCompleteColumn())
    tasks: dict[str, TaskID] = {}

    def show(table: str, done: int, total: int) -> None:
        if table not in tasks:
            tasks[table] = bars.add_task(table.replace("_", " "), total=total)
        bars.update(tasks[table], completed=done)

    with sole_use(file.parent, file.stem), bars:
        return await moving.move(file, url, show)
