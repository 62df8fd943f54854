"""The `update` frames of one entry. What seats have in common is encoded once."""

import msgspec

from rollbook_domain.ledger.entries import readable, redact
from rollbook_domain.ledger.narrator import Telling
from rollbook_domain.ledger.patches import diff
from rollbook_domain.ledger.records import Record
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.views import Views

_encode = msgspec.json.Encoder().encode


class Updates:
    def __init__(self, rulebook: Rulebook, record: Record, before: Views, after: Views) -> None:
        self._record = record
        self._before, self._after = before, after
        self._telling = Telling(rulebook, record, before.state, after.state)
        self._openings: dict[tuple[bool, ...], bytes] = {}
        self._patches: dict[tuple[bool, bool], bytes] = {}
        self._frames: dict[str, str] = {}

    def frame(self, seat: str) -> str:
        if seat not in self._frames:
            is_gm = self._after.state.table.is_gm(seat)
            shared = self._shared_patch(self._before.state.table.is_gm(seat), is_gm)
            own = _encode(diff(self._before.you(seat), self._after.you(seat), "/you"))[1:-1]
            patch = shared + b"," + own if shared and own else shared or own
            self._frames[seat] = (self._opening(seat, is_gm) + patch + b"]}").decode()
        return self._frames[seat]

    def _opening(self, seat: str, is_gm: bool) -> bytes:
        shown = readable(self._record.header, seat, is_gm)
        if shown not in self._openings:
            entry = _encode(redact(self._record.entry, shown))
            passage = _encode(self._telling.passage(seat, is_gm))
            opening = b'{"type":"update","entry":%b,"passage":%b,"patch":[' % (entry, passage)
            self._openings[shown] = opening
        return self._openings[shown]

    def _shared_patch(self, was_gm: bool, is_gm: bool) -> bytes:
        if (was_gm, is_gm) not in self._patches:
            ops = diff(self._before.shared(was_gm), self._after.shared(is_gm))
            self._patches[was_gm, is_gm] = _encode(ops)[1:-1]
        return self._patches[was_gm, is_gm]
