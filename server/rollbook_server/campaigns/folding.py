"""Which stored entries are folded on a thread. Most take microseconds, and aren't worth one."""

import asyncio
from typing import Any

from rollbook_domain.ledger.records import EntryEvents, State, Undone
from rollbook_domain.ledger.timeline import Timeline
from rollbook_domain.table.workload import PAGE_WRITING, is_slow_to_parse

FEW_ENTRIES = 200  # a plain fold keeps this many for undos, and starts over if it must

_MAY_BE_SLOW = PAGE_WRITING | {Undone}


def is_slow_to_fold(timeline: Timeline[Any], entry: EntryEvents) -> bool:
    if _MAY_BE_SLOW.isdisjoint(map(type, entry.events)):
        return False
    if (undone := entry.find(Undone)) is None:
        return is_slow_to_parse(timeline.state.table, entry.events)
    # An undo folds everything again from the first entry that it changes.
    first = min(timeline.changed_by(undone.strikes), default=entry.seq)
    if entry.seq - first > FEW_ENTRIES:
        return True
    return any(_writes_a_page(earlier) for earlier, _ in timeline.since(first))


def is_slow_to_free(timeline: Timeline[Any]) -> bool:
    """Even a short one may hold much, as each state has its own lists of pages and links."""
    if timeline.state.seq - timeline.first > 2 * FEW_ENTRIES:
        return True
    steps = timeline.since(timeline.first)
    return bool(steps) and steps[0][1].table.notes is not timeline.state.table.notes


async def folded(state: State, entry: EntryEvents) -> State:
    """The state after an entry that is no undo."""
    if _writes_a_page(entry) and is_slow_to_parse(state.table, entry.events):
        return await asyncio.to_thread(state.after, entry)
    return state.after(entry)


def _writes_a_page(entry: EntryEvents) -> bool:
    return not PAGE_WRITING.isdisjoint(map(type, entry.events))
