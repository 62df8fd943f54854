"""Making a campaign from another log: an export, or the start of a campaign on this server."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, nullcontext, suppress
from typing import BinaryIO

from rollbook.errors import RollbookError
from rollbook.exports import Faulty
from rollbook_domain.core.refusals import Malformed
from rollbook_domain.ledger.entries import Entry, decode_entry, encode_entry
from rollbook_domain.ledger.entry_writer import server_request
from rollbook_domain.ledger.erasure import erased_by
from rollbook_domain.ledger.keys import Cause
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.rulebooks import rulebook_for
from rollbook_domain.table.campaign import RenameCampaign
from rollbook_server.archive import checking
from rollbook_server.archive.checking import Batch
from rollbook_server.campaigns.first_gms import save_first_gm
from rollbook_server.campaigns.history import History
from rollbook_server.campaigns.hub import Hub, is_campaign_id
from rollbook_server.campaigns.node import now
from rollbook_server.campaigns.pacing import Pace
from rollbook_server.campaigns.room import Room
from rollbook_server.campaigns.seating import renew_secrets
from rollbook_server.errors import Unavailable
from rollbook_server.keyring import new_campaign_id, new_token, token_digest
from rollbook_server.stores.files import load_file, save_file
from rollbook_server.stores.store import Bearer, Row, save_token

_BATCH = 100


class Erasures:
    """Finds the entries that are erased in a log which lacks the entries that erased them."""

    def __init__(self) -> None:
        self.unexplained: set[int] = set()

    def take(self, record: Record) -> None:
        if not record.entry.parts[1].body:
            self.unexplained.add(record.seq)
        self.unexplained.difference_update(erased_by(record))


def _row(entry: Entry) -> Row:
    return Row(entry.seq, entry.hash, encode_entry(entry))


@asynccontextmanager
async def _staged(hub: Hub, campaign: str, state: State) -> AsyncIterator[None]:
    await hub.store.begin(campaign, state.table.ruleset, now())
    try:
        yield
    except BaseException:
        with suppress(Unavailable):
            await hub.store.discard(campaign)
        raise


async def _open_doors(hub: Hub, room: Room) -> tuple[str, str]:
    token, gm = new_token(), room.state.table.first_gm
    bearer = Bearer(gm, room.state.table.seats[gm].link)
    await hub.store.transact(
        [save_token(room.campaign, token_digest(token), bearer), save_first_gm(room.campaign, gm)]
    )
    await hub.store.finish(room.campaign, room.state.table.name)
    return room.campaign, token


async def import_campaign(
    hub: Hub, file: BinaryIO, report: Callable[[int], None] | None = None, in_child: bool = False
) -> tuple[str, str]:
    """The campaign and its GM's token. It keeps its id unless that is taken here.

    `report` is told how many bytes are checked. `in_child` checks them in another process.
    """
    here = nullcontext(checking.batches(file, Pace().give_way))
    try:
        with checking.batches_from_child(file) if in_child else here as batches:
            async with aclosing(_read_ahead(batches)) as checked:
                return await _import(hub, checked, report)
    except Faulty as fault:
        raise Malformed(
            f"Nothing was imported. The export fails at {fault}.", "bad_export"
        ) from None
    except RollbookError as error:
        raise Malformed(str(error), "not_an_export") from None


async def _read_ahead(batches: Iterator[Batch]) -> AsyncGenerator[Batch, None]:
    """The next batch is checked while this one is stored."""
    ahead = asyncio.create_task(asyncio.to_thread(next, batches, None))
    try:
        while (batch := await ahead) is not None:
            ahead = asyncio.create_task(asyncio.to_thread(next, batches, None))
            yield batch
    finally:
        await asyncio.gather(ahead, return_exceptions=True)


async def _import(
    hub: Hub, batches: AsyncIterator[Batch], report: Callable[[int], None] | None
) -> tuple[str, str]:
    batch: Batch | None = await anext(batches, None)
    if batch is None:
        raise Faulty("entry 1: it is missing")
    first = decode_entry(batch.rows[0].entry)
    campaign, rulebook = batch.campaign, rulebook_for(first)
    if not is_campaign_id(campaign) or await hub.store.is_ready(campaign) is not None:
        campaign = new_campaign_id()
    async with _staged(hub, campaign, rulebook.initial.after(rulebook.read(first))):
        head = 0
        while batch is not None:
            await hub.store.extend(campaign, batch.rows)
            for attached in batch.files:
                await save_file(hub.store, campaign, attached)
            if report is not None:
                report(batch.read)
            head, batch = batch.rows[-1].seq, await anext(batches, None)
        # Folded again, which is quicker than having a child send its states, and saves snapshots.
        state = await History(hub.store, campaign, rulebook).state_at(head)
        if not state.table.is_gm(state.table.first_gm):
            raise Faulty("entry 1: it seats no GM")
        room = Room(hub.node, campaign, rulebook, state)
        await renew_secrets(hub, room, Cause.IMPORTED)
        return await _open_doors(hub, room)


async def fork_campaign(hub: Hub, source: Room, at: int, name: str | None) -> tuple[str, str]:
    """A new campaign whose log is the source's up to `at`, and its GM's token."""
    campaign, rulebook, erasures = new_campaign_id(), source.rulebook, Erasures()
    async with _staged(hub, campaign, source.state):
        rows: list[Row] = []
        copied: set[str] = set()
        async for entry in source.history.entries(0, at):
            record = rulebook.read(entry)
            erasures.take(record)
            rows.append(_row(entry))
            for digest in {key for event in record.events for key in event.attachments()} - copied:
                copied.add(digest)
                if attached := await load_file(hub.store, source.campaign, digest):
                    await save_file(hub.store, campaign, attached)
            if len(rows) == _BATCH or entry.seq == at:
                await hub.store.extend(campaign, rows)
                rows = []
        state = await History(hub.store, campaign, rulebook).state_at(at)
        room = Room(hub.node, campaign, rulebook, state)
        await renew_secrets(hub, room, Cause.FORKED, erased=erasures.unexplained)
        if name is not None:
            rename = server_request(state.table.first_gm, RenameCampaign(name))
            await room.commit(lambda state: rename, None)
        return await _open_doors(hub, room)
