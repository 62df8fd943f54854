"""Folding a log in which later entries can strike earlier ones. It never decides anything."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from rollbook_domain.ledger.records import Record, State, Undone

# How many entries back an undo can reach. Readers size their window by it, so it is format.
UNDO_DEPTH = 5000


class OutOfReach(Exception):
    """An undo changes an entry before this timeline's start. Begin again before `seq`."""

    def __init__(self, seq: int) -> None:
        super().__init__(f"an undo reaches back to entry {seq}")
        self.seq = seq


class Timeline:
    """The latest state, and the recent entries with the state that each now follows."""

    def __init__(self, state: State, depth: int = UNDO_DEPTH) -> None:
        self.state = state
        self._steps: deque[tuple[Record, State]] = deque(maxlen=depth)
        self._undos: dict[int, tuple[int, ...]] = {}

    @property
    def first(self) -> int:
        return self.state.seq - len(self._steps) + 1

    def since(self, seq: int) -> list[tuple[Record, State]]:
        """Each entry from `seq` on, with the state before it as the undos so far leave it."""
        if seq < self.first:
            raise OutOfReach(seq)
        return list(islice(reversed(self._steps), self.state.seq - seq + 1))[::-1]

    def changed_by(self, strikes: Iterable[int]) -> frozenset[int]:
        """The entries that one more undo would strike or bring back."""
        first, was = self.first, self.state.struck
        struck = set(strikes)
        changed = list(struck)
        for seq, listed in reversed(self._undos.items()):
            if seq not in struck:
                struck.update(listed)
            if (seq in struck) != (seq in was):
                changed += listed
        if changed and min(changed) < first:
            raise OutOfReach(min(changed))
        return frozenset([seq for seq in changed if (seq in struck) != (seq in was)])

    def advance(self, record: Record) -> State:
        if undone := record.find(Undone):
            self._refold(self.changed_by(undone.strikes))
            first = self.first
            self._undos = {seq: listed for seq, listed in self._undos.items() if seq >= first}
            self._undos[record.seq] = undone.strikes
        self._steps.append((record, self.state))
        self.state = self.state.after(record)
        return self.state

    def _refold(self, changed: frozenset[int]) -> None:
        state = self.state
        struck = changed ^ state.struck
        if changed:
            steps = self.since(min(changed))
            for _ in steps:
                self._steps.pop()
            state = steps[0][1]
            for record, _ in steps:
                self._steps.append((record, state))
                state = state.after(record, record.seq in struck)
        self.state = replace(state, struck=struck)
