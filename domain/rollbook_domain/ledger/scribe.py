"""Turns one order into one entry: decides it, proves its dice, and links it into the chain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from msgspec import to_builtins

from rollbook_domain.core import audiences
from rollbook_domain.core.audiences import TABLE
from rollbook_domain.core.messages import Command
from rollbook_domain.core.refusals import Malformed, Refusal, RulesBug
from rollbook_domain.core.rolls import Stakes, Terms
from rollbook_domain.core.state import Role, TableSettings, Witnessing
from rollbook_domain.core.turn import Cup, Turn
from rollbook_domain.core.values import Name, counted, required
from rollbook_domain.ledger import proofs
from rollbook_domain.ledger.citing import Past, decide
from rollbook_domain.ledger.entries import (
    FORMAT,
    SALT_BYTES,
    Entry,
    Part,
    Recorded,
    chain,
    digest_of,
    part_of,
)
from rollbook_domain.ledger.keys import KeyPublished
from rollbook_domain.ledger.proofs import Face, Witness
from rollbook_domain.ledger.records import Record, State, Undone
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.table.campaign import CampaignStarted
from rollbook_domain.table.seats import SeatTaken


class StartCampaign(Command[Any], frozen=True, tag="start_campaign"):
    """Sent by the server, as entry 1."""

    name: Name
    ruleset: str
    gm_name: Name
    key: str

    settled: ClassVar[bool] = True

    def decide(self, turn: Turn[Any]) -> None:
        name = required(self.name, "A campaign needs a name.")
        turn.emit(CampaignStarted(name, self.ruleset, FORMAT, TableSettings()))
        turn.emit(KeyPublished(self.key))
        turn.emit(SeatTaken(turn.seat, required(self.gm_name, "The GM needs a name."), Role.GM))


@dataclass(frozen=True, slots=True)
class Testimony:
    """A witness's answer to a pledge."""

    witness: Witness
    pledge: str
    command: Part  # the part that the pledge binds


@dataclass(slots=True)
class Order:
    """A command with what its dice need. It stays the same if the command is decided again."""

    seat: str
    command: Command[Any]
    body: dict[str, Any]  # the command as it was sent, which is what the entry keeps
    nonce: str = ""
    nonce_by: Literal["device", "server"] = "server"
    commitment: str | None = None
    terms: Terms | None = None
    faces: Sequence[int] | None = None
    seek_witness: bool = False
    testimony: Testimony | None = None


def order_for(seat: str, command: Command[Any]) -> Order:
    """For a command that the server itself sends."""
    return Order(seat, command, to_builtins(command))


class WitnessWanted(Exception):
    """The command is in order and is about to draw. Ask a witness, then write it again."""

    def __init__(self, commitment: str, terms: Terms) -> None:
        self.commitment = commitment
        self.terms = terms


class Scribe:
    def __init__(self, rulebook: Rulebook, dice_key: bytes, random: Callable[[int], bytes]) -> None:
        self._rulebook = rulebook
        self._dice_key = dice_key
        self._random = random

    def write(
        self, state: State, order: Order, at: int, past: Past | None = None
    ) -> tuple[Record, State]:
        """The next entry and the state after it, or a `Refusal`."""
        current = state.table.commitments.get(order.seat)
        if order.commitment is not None and (not current or order.commitment != current.digest):
            raise Refusal(
                "This seat has rolled since that commitment. Send it again with the current one.",
                "stale_commitment",
            )
        secret = ""
        if current and order.command.rolls:
            secret = proofs.secret_for(self._dice_key, order.seat, current.salt)
        cup = _ProvedCup(state, order, secret) if order.faces is None else _HandCup(state, order)
        turn = self._decide(state, order, at, cup, past)
        heard_by = audiences.of_command(set(turn.audiences))
        parts = [self._part(event) for event in turn.events]
        self._prove(turn, order, secret, parts)
        sender = None if order.command.anonymous else order.seat
        header = Recorded(at, sender, (heard_by, *turn.audiences))
        command = order.testimony.command if order.testimony else self._part(order.body)
        whole = (self._part(header), command, *parts)
        entry = Entry(turn.seq, chain(state.hash, turn.seq, whole), whole)
        # Constructors don't validate, so read it back: nothing unreadable may be stored.
        record = self._rulebook.read(entry)
        if past is not None and record.find(Undone):
            return record, past.timeline.advance(record, past.pause)
        return record, State(entry.seq, entry.hash, turn.table, turn.game, state.struck)

    def _decide(
        self, state: State, order: Order, at: int, cup: Cup, past: Past | None
    ) -> Turn[Any]:
        turn = self._rulebook.open_turn(state, order.seat, order.command, at, cup)
        try:
            decide(order.command, turn, past)
        except Refusal as refusal:
            if turn.drawn and order.faces is None:
                raise RulesBug(f"Refused after dice were drawn: {refusal}") from refusal
            raise
        if turn.seq == 1:
            self._rulebook.ruleset.begin(turn)
        if turn.drawn and not order.command.rolls:
            raise RulesBug(f"{type(order.command).__name__} draws dice, so it must set `rolls`.")
        if order.faces is not None and len(order.faces) != len(turn.drawn):
            takes = counted(len(turn.drawn), "die", "dice")
            raise Malformed(f"This takes {takes}, and you entered {len(order.faces)}.")
        return turn

    def _prove(self, turn: Turn[Any], order: Order, secret: str, parts: list[Part]) -> None:
        """Open the secret that was used, and commit to one for each seat that now has none."""

        def add(event: proofs.ProofEvent, audience: str = TABLE) -> None:
            turn.emit(event, audience)
            parts.append(self._part(event))

        spent = None
        if turn.stakes is not None and turn.drawn:
            dice, terms = tuple([Face(*die) for die in turn.drawn]), turn.stakes.terms
            if order.faces is not None:
                add(proofs.DiceEntered(order.seat, dice, terms), turn.dice_audience)
            else:
                spent, given = order.seat, order.testimony
                witness = given.witness if given else None
                nonce, by = order.nonce, order.nonce_by
                drawn = proofs.DiceDrawn(spent, secret, nonce, by, witness, dice, terms)
                add(drawn, turn.dice_audience)
                if given and turn.dice_audience != TABLE:
                    digest = digest_of(parts[-1]).hex()
                    add(proofs.SecretRollWitnessed(spent, given.witness, given.pledge, digest))
        table = turn.table
        for seat, sitter in table.seats.items():
            if seat == spent or not (seat in table.commitments or sitter.removed):
                salt = self._random(SALT_BYTES).hex()
                commitment = proofs.commitment_to(proofs.secret_for(self._dice_key, seat, salt))
                add(proofs.DiceCommitted(seat, commitment, salt))

    def _part(self, body: object) -> Part:
        return part_of(body, self._random(SALT_BYTES))


def _require_same_terms(agreed: Terms | None, stakes: Stakes) -> None:
    if agreed is not None and agreed != stakes.terms:
        raise Refusal("The stakes have changed. Look at them again, then roll.", "stakes_changed")


class _ProvedCup:
    def __init__(self, state: State, order: Order, secret: str) -> None:
        self._table = state.table
        self._order = order
        self._secret = secret

    def shake(self, stakes: Stakes) -> None:
        order, table = self._order, self._table
        _require_same_terms(order.terms, stakes)
        if order.seek_witness and (
            table.is_gm(order.seat) or table.settings.witnessing is Witnessing.EVERYONE
        ):
            raise WitnessWanted(table.commitments[order.seat].digest, stakes.terms)
        witness = order.testimony.witness if order.testimony else None
        self._stream = proofs.stream_for(self._secret, order.nonce, witness)

    def draw(self, sides: int) -> int:
        return self._stream.draw(sides)


class _HandCup:
    def __init__(self, state: State, order: Order) -> None:
        if not state.table.settings.hand_dice:
            raise Refusal("This table doesn't take dice entered by hand. The GM can allow them.")
        self._terms = order.terms
        self._faces = iter(order.faces or ())

    def shake(self, stakes: Stakes) -> None:
        _require_same_terms(self._terms, stakes)

    def draw(self, sides: int) -> int:
        face = next(self._faces, None)
        if face is None:
            raise Malformed(f"Roll one more d{sides}, and enter it after the others.", "more_dice")
        if not 1 <= face <= sides:
            raise Malformed(f"A d{sides} shows 1 to {sides}, not {face}.")
        return face
