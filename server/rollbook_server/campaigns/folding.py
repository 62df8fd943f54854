"""Which stored entries are folded on a thread. Most take microseconds, and aren't worth one."""

from rollbook_domain.ledger.records import EntryEvents, State, Undone
from rollbook_domain.table.workload import PAGE_WRITING, is_slow_to_parse
from rollbook_server.read_queue import on_thread

_MAY_BE_SLOW = PAGE_WRITING | {Undone}


def is_slow_to_fold(state: State, entry: EntryEvents) -> bool:
    """An undo folds earlier entries again, and any of them may be slow."""
    if _MAY_BE_SLOW.isdisjoint(map(type, entry.events)):
        return False
    return entry.find(Undone) is not None or is_slow_to_parse(state.table, entry.events)


async def folded(state: State, entry: EntryEvents) -> State:
    """The state after an entry that is no undo."""
    if is_slow_to_fold(state, entry):
        return await on_thread(state.after, entry)
    return state.after(entry)
