"""The `update` frames of one entry. What several sockets have in common is encoded once."""

from collections.abc import Iterable

from rollbook_domain.core.audiences import PUBLIC, TABLE, Viewer
from rollbook_domain.ledger.entries import readable, redact
from rollbook_domain.ledger.records import Record
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.views.narration import Narration
from rollbook_domain.views.patches import Op, diff
from rollbook_domain.views.seat_views import Following, Views
from rollbook_server.sockets.outbox import Reader, encoded


class Updates:
    """`after` must have been made from `before`."""

    def __init__(self, rulebook: Rulebook, record: Record, before: Views, after: Views) -> None:
        self._record = record
        self._before, self._after = before, after
        self._narration = Narration(rulebook, record, before.state, after.state)
        self._public = set(record.header.audiences) == {TABLE}
        self._with_fetched = after.fetched_may_differ
        self._alike = self._public and not self._with_fetched and after.is_alike_for_all(before)
        self._changed = after.seats_changed(before)
        self._common_patch = after.common_patch(before)
        self._offers_patches = after.pushed.offers.patches_from(before.pushed.offers)
        self._openings: dict[tuple[bool, ...], bytes] = {}
        # The frames of seats whose own part is unchanged.
        self._common: dict[tuple[tuple[bool, ...], Viewer, Viewer, Following], bytes] = {}

    def frames(self, readers: Iterable[Reader]) -> dict[Reader, bytes]:
        # Most entries are public and change nothing secret, so most seats get the same frame.
        of_all = self._common_frame("", PUBLIC, PUBLIC, None) if self._alike else b""
        changed = self._changed if of_all else None
        frames = dict.fromkeys(readers, of_all)
        for reader in frames:
            if changed is None or reader[0] in changed or reader[0] in self._offers_patches:
                frames[reader] = self._frame(*reader, of_all)
        return frames

    def _frame(self, seat: str, following: Following, of_all: bytes) -> bytes:
        was, you_before = viewer, you = self._after.you(seat)
        if self._changed is None or seat in self._changed:
            was, you_before = self._before.you(seat)
        own = diff(you_before, you, "/you")
        own += self._offers_patches.get(seat, ())
        if self._with_fetched:
            own += self._own_fetched(seat, following)
        frame = (was == viewer and of_all) or self._common_frame(seat, was, viewer, following)
        if not own:
            return frame
        comma = b"" if frame.endswith(b"[]}") else b","
        return b"%b%b%b}" % (frame[:-2], comma, encoded(own)[1:])

    def _common_frame(self, seat: str, was: Viewer, viewer: Viewer, following: Following) -> bytes:
        shown = () if self._public else readable(self._record.header, seat, viewer.is_gm)
        # While nothing that is fetched has changed, every form gets the same patch.
        alike = shown, was, viewer, following if self._with_fetched else None
        if alike not in self._common:
            opening = self._opening(shown, seat, viewer.is_gm)
            self._common[alike] = b"%b%b}" % (opening, self._shared_patch(was, viewer, following))
        return self._common[alike]

    def _own_fetched(self, seat: str, following: Following) -> list[Op]:
        offers = self._after.fetched_offers_patch(self._before, seat, following)
        held, holds = (v.hands(seat, following) for v in (self._before, self._after))
        return offers + diff(held, holds, "/hands")

    def _opening(self, shown: tuple[bool, ...], seat: str, is_gm: bool) -> bytes:
        if shown not in self._openings:
            entry = encoded(redact(self._record.entry, shown))
            passage = encoded(self._narration.passage(seat, is_gm))
            opening = b'{"type":"update","entry":%b,"passage":%b,"patch":' % (entry, passage)
            self._openings[shown] = opening
        return self._openings[shown]

    def _shared_patch(self, was: Viewer, viewer: Viewer, following: Following) -> bytes:
        before, after = self._before, self._after
        ops = self._common_patch + after.viewers_patch(before, was, viewer)
        if self._with_fetched:
            ops += diff(before.fetched(was, following), after.fetched(viewer, following))
        return encoded(ops)
