"""`rollbook campaigns`, `export`, `import`, `backup` and `restore`."""

import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

import typer

from rollbook import Seat
from rollbook.terminal import printable
from rollbook_server.archive import backups, restoring
from rollbook_server.archive.exporting import export_lines
from rollbook_server.archive.importing import import_campaign
from rollbook_server.campaigns.checking import Report, way_back_from
from rollbook_server.cli.common import (
    DEFAULT_DATA,
    Data,
    Database,
    existing,
    fail,
    one_campaign,
    progress,
    reading,
    run,
)
from rollbook_server.config import Config
from rollbook_server.desktop import running_link
from rollbook_server.errors import CannotStart, FolderInUse
from rollbook_server.http.links import seat_url
from rollbook_server.installation import make_folder, open_hub
from rollbook_server.stores import backup_folder, sqlite_path
from rollbook_server.stores.store import Access

USUAL_URL = "http://localhost:8000/"


def _sqlite_file(config: Config) -> Path:
    if (file := sqlite_path(config)) is None:
        raise CannotStart("This command is for SQLite. For PostgreSQL, use pg_dump and pg_restore.")
    return file


def campaigns(data: Data = DEFAULT_DATA, database: Database = None) -> None:
    """List the campaigns, with their ids."""

    async def work() -> None:
        async with open_hub(existing(data, database), Access.READER) as hub:
            for listing in await hub.store.campaigns():
                print(printable(f"{listing.campaign:18}{listing.ruleset:8}{listing.name}"))

    run(work())


def export(
    campaign: Annotated[str, typer.Argument(help="Its name or id here, or a seat's link.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file; by default, standard output.")
    ] = None,
    data: Data = DEFAULT_DATA,
    database: Database = None,
) -> None:
    """Write a campaign to a file. The server may be running."""

    async def chunks() -> AsyncIterator[bytes]:
        if "#/c/" in campaign:
            async with Seat.from_link(campaign, patience=0) as seat:
                async for chunk in seat.export():
                    yield chunk
            return
        async with open_hub(existing(data, database), Access.READER) as hub:
            known = {listing.campaign: listing.name for listing in await hub.store.campaigns()}
            room = await hub.room(one_campaign(campaign, known))
            with progress("Exporting") as report:
                lines = export_lines(
                    hub.store, room, room.state.table.first_gm, lambda n: report(n, room.state.seq)
                )
                async for chunk in lines:
                    yield chunk

    async def work() -> None:
        if output is None:
            async for chunk in chunks():
                sys.stdout.buffer.write(chunk)
            return
        if (target := output.expanduser()).is_dir():
            fail(f"{output} is a folder. Name a file, such as {output / 'night.rollbook.jsonl'}.")
        if not target.parent.is_dir():
            fail(f"There is no folder {output.parent} to write {output.name} in.")
        # An export that fails halfway mustn't take the place of a good one.
        partial = target.with_name(target.name + ".partial")
        try:
            with partial.open("wb") as file:
                async for chunk in chunks():
                    file.write(chunk)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    run(work())


def import_(
    file: Annotated[Path, typer.Argument(help="The GM's export.")],
    data: Data = DEFAULT_DATA,
    database: Database = None,
    public_url: Annotated[
        str | None,
        typer.Option(
            envvar="ROLLBOOK_PUBLIC_URL",
            show_default=f"the running server's, or {USUAL_URL}",
            help="The address to put in the link.",
        ),
    ] = None,
) -> None:
    """Check an export and add it as a campaign. The server may be running."""

    async def work() -> tuple[str, str, str | None]:
        config = Config(data.expanduser(), database=database)
        with reading(file, "Importing") as export:
            if (stored := sqlite_path(config)) is not None:
                make_folder(stored.parent)
            async with open_hub(config, Access.GUEST) as hub:
                campaign, token = await import_campaign(hub, export)
        return campaign, token, running_link(stored) if stored else None

    campaign, token, running = run(work())
    base = public_url or (running or USUAL_URL).partition("#")[0]
    print(f"Imported as {campaign}. Open it as the GM, then give each player a new link:")
    print(seat_url(base.rstrip("/") + "/", campaign, token))


def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, a new file in backups/.")] = None,
    data: Data = DEFAULT_DATA,
    database: Database = None,
) -> None:
    """Copy and check the whole SQLite database, links included. The server may be running."""

    async def work() -> None:
        source = _sqlite_file(existing(data, database))
        # Asked before SQLite sees it, which would delete the write-ahead log of an empty file.
        if not source.stat().st_size:
            fail(f"Nothing was copied: {source} is empty. {backup_folder.how_to_restore(source)}")
        target = file.expanduser() if file else backup_folder.folder_of(source)
        if file is None or target.is_dir():
            target /= f"rollbook-{backup_folder.stamp()}.db"
        if target.exists():
            fail(f"{target} already exists. Choose another name.")
        with progress("Backing up") as report:
            copy, found = await backups.back_up(source, target, report)
        if found.faults:
            faults, advice = "; ".join(found.faults), await way_back_from(source)
            fail(f"The copy holds damage, so it is named {copy}: {faults}. {advice}")
        print(f"Backed up to {copy}")

    run(work())


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or the name of one in backups/.")],
    data: Data = DEFAULT_DATA,
    database: Database = None,
    force: Annotated[
        bool, typer.Option("--force", help="Restore it even if it holds damage.")
    ] = False,
) -> None:
    """Put a backup in place of the SQLite database, which is kept. Stop the server first."""

    async def work() -> tuple[Path | None, Report]:
        target = _sqlite_file(Config(data.expanduser(), database=database))
        folder = backup_folder.folder_of(target)
        # Messages name a backup without its folder, since players read some of them.
        chosen = next(filter(Path.is_file, (file.expanduser(), folder / file)), None)
        if chosen is None:
            fail(f"Nothing was restored: there is no file {file}, here or in {folder}.")
        try:
            with progress("Restoring") as report:
                return await restoring.restore(target, chosen, force, report)
        except FolderInUse as error:
            fail(f"{error} Stop it first, or restore the backup from its host's page.")

    replaced, found = run(work())
    print("Restored." + (f" The database that it replaced is now {replaced}" if replaced else ""))
    if found.faults:
        print(printable(f"The backup held damage: {'; '.join(found.faults)}."))
