import asyncio
from types import SimpleNamespace

from rollbook_server.http import progress


async def test_the_last_progress_is_told_again_while_the_work_has_nothing_new(monkeypatch):
    async def work(tell):
        tell("half")
        await finished.wait()
        return "done"

    finished, hub = asyncio.Event(), SimpleNamespace(spawn=asyncio.ensure_future)
    monkeypatch.setattr(progress, "SILENCE_SECONDS", 0.001)
    monkeypatch.setattr(progress, "hub_of", lambda request: hub)
    lines = (await progress.with_progress(None, work)).body_iterator
    assert [await anext(lines) for _ in range(3)] == [b'"half"\n'] * 3
    monkeypatch.setattr(progress, "SILENCE_SECONDS", 60)
    finished.set()
    assert [line async for line in lines] == [b'"done"\n']
