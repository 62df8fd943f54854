"""A seat's command, from its envelope to its seq."""

import secrets

from rollbook_domain.core.refusals import Forbidden, Malformed, Refusal
from rollbook_domain.ledger.entries import SALT_BYTES, digest_of, part_of
from rollbook_domain.ledger.proofs import pledge_of
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.scribe import Order, Testimony, WitnessWanted
from rollbook_domain.ledger.wire import Envelope
from rollbook_server.archive.files import has_file
from rollbook_server.keyring import command_key
from rollbook_server.live.hub import Hub
from rollbook_server.live.room import AlreadyStored, Room
from rollbook_server.operating import metrics
from rollbook_server.stores.store import Bearer


async def send(hub: Hub, room: Room, bearer: Bearer, envelope: Envelope) -> int:
    """The seq of the command's entry, whether it is stored now or was before."""
    try:
        return await _send(hub, room, bearer, envelope)
    except Refusal as refusal:
        metrics.REFUSALS.labels(refusal.status).inc()
        raise


async def _send(hub: Hub, room: Room, bearer: Bearer, envelope: Envelope) -> int:
    key = command_key(bearer.seat, envelope.id)
    try:
        hub.limits.commands.take((room.campaign, bearer.seat))
        order = _order(room, bearer.seat, envelope)
        for image in order.command.attachments():
            await _require_uploaded(hub, room, bearer.seat, image)
        return await _commit(hub, room, bearer, order, key)
    except Refusal as refusal:
        seq = await room.stored_despite(refusal, key)
    await room.reach(seq)
    room.require_seated(bearer)
    first = (await room.history.record(seq)).command
    if first is not None and not _same(room, first, envelope.command):
        raise Refusal("That id was used for another command. Give each its own.", "id_reused")
    return seq


def _order(room: Room, seat: str, envelope: Envelope) -> Order:
    command = room.rulebook.parse(envelope.command)
    if envelope.nonce is not None and envelope.commitment is None:
        raise Malformed("A nonce comes with the commitment that it answers.")
    order = Order(seat, command, envelope.command, terms=envelope.terms, faces=envelope.faces)
    order.commitment = envelope.commitment and envelope.commitment.lower()
    if envelope.nonce is not None:
        order.nonce, order.nonce_by = envelope.nonce.lower(), "device"
    elif command.rolls:
        order.nonce = secrets.token_hex(32)
    return order


async def _require_uploaded(hub: Hub, room: Room, seat: str, image: str) -> None:
    """A log that showed an image which nobody has couldn't be imported."""
    await room.freshen()
    if not room.state.table.is_gm(seat):
        raise Forbidden("Only the GM can put an image on the table.")
    if not await has_file(hub.store, room.campaign, image):
        raise Refusal("That image hasn't been uploaded to this campaign.", "no_such_image")


async def _commit(hub: Hub, room: Room, bearer: Bearer, order: Order, key: bytes) -> int:
    def prepare(state: State) -> Order:
        room.require_seated(bearer)
        return order

    order.seek_witness = order.command.rolls and await room.company.has_witness_for(order.seat)
    if not order.seek_witness:
        return (await room.commit(prepare, key)).seq
    # A seat's rolls take turns: two pledged on one commitment would waste a witness's answer.
    async with room.company.rolling(order.seat):
        await room.freshen()
        try:
            return (await room.commit(prepare, key)).seq
        except WitnessWanted as wanted:
            commitment, terms = wanted.commitment, wanted.terms
        if await hub.store.seq_of(room.campaign, key):
            raise AlreadyStored("That was sent before.")
        command = part_of(order.body, secrets.token_bytes(SALT_BYTES))
        pledge = pledge_of(digest_of(command).hex(), terms, order.nonce)
        order.seek_witness = False
        if witness := await room.company.summon(order.seat, commitment, pledge):
            order.testimony = Testimony(witness, pledge, command)
            order.commitment, order.terms = commitment, terms
        return (await room.commit(prepare, key)).seq


def _same(room: Room, first: object, again: object) -> bool:
    """A default that is spelt out makes no difference."""
    try:
        return first == again or room.rulebook.parse(first) == room.rulebook.parse(again)
    except Malformed:
        return False
