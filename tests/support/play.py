"""A campaign in memory, on the real ledger, for tests that read given, when, then."""

import random
import re

import msgspec
import pytest

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger import drafts
from rollbook_domain.ledger.citing import Citing, Past
from rollbook_domain.ledger.narrator import Telling
from rollbook_domain.ledger.proofs import ProofEvent
from rollbook_domain.ledger.scribe import Order, Scribe, StartCampaign
from rollbook_domain.ledger.timeline import Timeline
from rollbook_domain.ledger.undo import Undo
from rollbook_domain.ledger.views import Views
from rollbook_domain.rulebooks import RULEBOOKS
from rollbook_domain.table.seats import TakeSeat

START = 1_700_000_000_000


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class Outcome:
    def __init__(self, record, telling):
        self.seq = record.seq
        self.record = record
        self.events = [event for event in record.events if not isinstance(event, ProofEvent)]
        self.lines = [line.text for line in telling.lines]

    def then(self, *events):
        """Exactly these events, in this order."""
        assert self.events == list(events)
        return self


class Play:
    """Seats are `gm`, `ana`, `ben` and `cat`. Commands are sent by the GM unless `by` says."""

    def __init__(self, ruleset="rebels", seed=0):
        self.rulebook = RULEBOOKS[ruleset]
        self.records = []
        self.states = []  # as each entry left it
        self._random = random.Random(seed)
        self._scribe = Scribe(self.rulebook, self._random.randbytes(32), self._random.randbytes)
        self._timeline = Timeline(self.rulebook.initial)
        self._views = None
        self.gm = self._sit(StartCampaign("Test", ruleset, "Gus", "00" * 32))
        self.ana, self.ben, self.cat = (self._sit(TakeSeat(n)) for n in ("Ana", "Ben", "Cat"))

    @property
    def state(self):
        return self._timeline.state

    @property
    def table(self):
        return self.state.table

    @property
    def game(self):
        return self.state.game

    @property
    def views(self):
        if self._views is None or self._views.state is not self.state:
            self._views = Views(self.rulebook, self.state, self._views)
        return self._views

    def view(self, seat=None):
        return self.views.of(seat or self.gm)

    def offers(self, about, seat=None):
        """The labels on offer about something."""
        return [offer.label for offer in self.view(seat).you.offers.get(about, ())]

    def given(self, *events):
        """Set the scene with events, unlogged. Such a table can't be undone or replayed."""
        record = msgspec.structs.replace(self.records[-1], events=list(events))
        self._timeline = Timeline(self.state.after(record))
        return self

    def when(self, command, by=None, dice=None):
        """Send a command, as a struct or as JSON. `dice` are the faces that it will draw."""
        body = as_json(command)
        order = Order(by or self.gm, self.rulebook.parse(body), body)
        return self._write(order, dice)

    def refuses(self, command, saying, by=None, status=None):
        """The command is refused, in words that include `saying`."""
        with pytest.raises(Refusal, match=re.escape(saying)) as refused:
            self.when(command, by)
        assert status in (None, refused.value.status)
        return refused.value.error

    def undo(self, outcome, by=None, cascade=False):
        return self.when(Undo(outcome.seq, cascade), by)

    def preview(self, command, by=None):
        body = as_json(command)
        past = self._past(body.get("seq") if "undo" in body["type"] else None)
        return drafts.preview(self.rulebook, self.state, by or self.gm, body, START, past)

    def draft(self, offer, answers=None, by=None):
        given, answers = as_json(offer.command), as_json(answers or {})
        return drafts.draft(self.rulebook, self.views, by or self.gm, given, answers)

    def _sit(self, command):
        seat = f"s{self.state.seq + 1}"
        self._write(Order(seat, command, as_json(command)), None)
        return seat

    def _past(self, seq):
        if seq is None or seq > self.state.seq:
            return None
        return Past(self.rulebook, self.records[seq - 1], self._timeline)

    def _write(self, order, dice):
        before = scene = self.state
        order.nonce = self._random.randbytes(32).hex()
        if dice is not None:
            # Chosen faces go in as hand-entered dice, which must match the draw in number and size.
            order.faces = dice
            scene = _with_hand_dice(before)
        past = self._past(order.command.seq if isinstance(order.command, Citing) else None)
        record, _ = self._scribe.write(scene, order, START + 1000 * before.seq, past)
        if self.state is before:
            self._timeline.advance(record)
        self.records.append(record)
        self.states.append(self.state)
        return Outcome(record, Telling(self.rulebook, record, before, self.state))


def _with_hand_dice(state):
    replace = msgspec.structs.replace
    settings = replace(state.table.settings, hand_dice=True)
    return replace(state, table=replace(state.table, settings=settings))
