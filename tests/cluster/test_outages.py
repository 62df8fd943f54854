"""Two nodes that lose Redis or their database, and what an operator sees of it."""

import asyncio
import json
import re

import pytest

import rollbook
from tests.support.nodes import at, get, metrics_of, nodes_beside
from tests.support.relay import Relay
from tests.support.servers import HOST_KEY, seated
from tests.support.services import PASSWORD, eventually


def say(text):
    return {"type": "say", "text": text}


async def readiness(node):
    answer = await get(f"{node.url}readyz")
    return answer.status_code, answer.json()


async def becomes(node, status, **parts):
    async def holds():
        code, told = await readiness(node)
        return code == status and parts.items() <= told.items()

    await eventually(holds)


async def test_play_outlasts_redis_and_then_the_database(tmp_path, shared_database, redis_url):
    async with Relay(shared_database) as database, Relay(redis_url) as redis:
        flags = "--database", database.url, "--redis", redis.url, "--log-format", "json"
        async with (
            nodes_beside(tmp_path, 2, *flags, ROLLBOOK_DEBUG=None) as (one, two),
            seated(one.url) as table,
            at(two, table.ana, patience=60).live() as ana,
            at(two, table.ben).live() as ben,
        ):
            assert await readiness(two) == (200, {"status": "ok", "database": "up", "redis": "up"})

            redis.refusing = True
            redis.cut()
            await becomes(two, 200, redis="down")
            await ana.reach(await table.gm.send(say("Without Redis")))
            removed = await table.gm.send({"type": "remove_seat", "seat": table.ben.id})
            with pytest.raises(rollbook.Refused, match="no longer opens a seat"):
                await ben.reach(removed)
            seen = await metrics_of(two)
            assert (seen["rollbook_redis_up"], seen["rollbook_database_up"]) == (0, 1)
            assert seen["rollbook_followed_entries_total:database"] == 2
            redis.refusing = False
            await becomes(two, 200, redis="up")

            database.refusing = True
            database.cut()
            patient = asyncio.create_task(ana.send(say("Patiently")))
            with pytest.raises(rollbook.Refused, match="can't reach its database") as refused:
                await table.gm.send(say("Try again"), id="again")
            assert refused.value.status == 503
            await becomes(two, 503, database="down")
            assert (await get(f"{two.url}healthz")).status_code == 200
            assert (await metrics_of(one))["rollbook_refusals_total:503"] == 1
            assert ana.connected
            database.refusing = False
            await becomes(one, 200)
            assert [await patient, await table.gm.send(say("Try again"), id="again")] == [6, 7]

    logged = [json.loads(line) for line in re.findall(r"^\{.*", two.output, re.MULTILINE)]
    told = [(line["level"], line["message"].partition(":")[0]) for line in logged]
    assert list(dict.fromkeys(told)) == [
        ("warning", "The server can't use Redis at 127.0.0.1"),
        ("info", "Redis answers again."),
        ("error", "The server can't use its database"),
        ("info", "The database answers again."),
    ]
    for secret in (PASSWORD, HOST_KEY, table.gm.token, table.ana.token, "Patiently"):
        assert secret not in one.output + two.output
