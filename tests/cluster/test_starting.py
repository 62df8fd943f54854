"""What a host is told when a node can't start. No message holds a password."""

import socket
from urllib.parse import urlsplit

import pytest

from rollbook_server import serving
from rollbook_server.config import Config
from rollbook_server.errors import CannotStart
from rollbook_server.stores import sqlite_path
from tests.support.servers import Server, command_line, seated
from tests.support.services import LocalPostgres, free_port

WHICH = "--database takes postgresql://USER:PASSWORD@HOST/DATABASE, or sqlite:///FILE."
ESCAPE = "In a password, write @ / # ? % as %40 %2F %23 %3F %25."


async def complaint(tmp_path, **settings):
    with pytest.raises(CannotStart) as refused:
        await serving.serve(Config(tmp_path, port=0, **settings))
    return str(refused.value)


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@127.0.0.1/x", "hunter2", "sqlite://", "sqlite:///:memory:"]
)
async def test_a_database_of_another_kind_is_refused(tmp_path, url):
    assert await complaint(tmp_path, database=url) == WHICH


@pytest.mark.parametrize(
    "rest",
    [
        "u:hun@ter2@127.0.0.1:1/x",
        "u:12/hunter2@127.0.0.1:1/x",
        "u:12?hunter2@127.0.0.1:1/x",
        "u:12#hunter2@127.0.0.1:1/x",
        "u:hunter2@127.0.0.1:port/x",
        "u:hunter2@[::1/x",
        "127.0.0.1:hunter2",
    ],
)
async def test_a_garbled_url_is_not_quoted(tmp_path, shared_database, rest):
    database = await complaint(tmp_path, database=f"postgres://{rest}")
    redis = await complaint(tmp_path, database=shared_database, redis=f"redis://{rest}")
    assert [database, redis] == [
        f"--database takes a URL like postgresql://USER:PASSWORD@HOST/DATABASE. {ESCAPE}",
        f"--redis takes a URL like redis://:PASSWORD@HOST:6379. {ESCAPE}",
    ]


@pytest.mark.parametrize("database", [None, "sqlite:///other.db"])
async def test_redis_needs_a_shared_database(tmp_path, database):
    told = await complaint(tmp_path, database=database, redis="redis://127.0.0.1:1")
    assert told == "--redis joins nodes that share a database, so add --database postgresql://…"


def test_a_database_that_is_not_there_ends_the_start_in_one_sentence():
    place = f"127.0.0.1:{free_port()}/x"
    ran = command_line("serve", "--port", 0, ROLLBOOK_DATABASE=f" Postgres://u:hunter2@{place}\n")
    told = f"Rollbook can't use the database at {place}: connection refused.\n"
    assert (ran.returncode, ran.stdout, ran.stderr) == (1, "", told)


async def test_a_missing_database_and_a_wrong_password_are_named(tmp_path):
    with LocalPostgres() as local:
        unknown = urlsplit(local.url)._replace(path="/unknown").geturl()
        wrong = f"postgresql://rollbook:hunter2@127.0.0.1:{local.port}/postgres"
        told = [await complaint(tmp_path, database=url) for url in (unknown, wrong)]
    opening = f"Rollbook can't use the database at 127.0.0.1:{local.port}"
    assert told == [
        f"{opening}/unknown: there is no such database, so make it with createdb.",
        f"{opening}/postgres: it doesn't accept that user and password.",
    ]


async def test_a_metrics_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        told = await complaint(tmp_path, metrics_port=port)
    assert told == f"Rollbook can't serve metrics on 127.0.0.1:{port}: address already in use."


async def test_a_sqlite_url_names_the_file_which_one_server_holds(tmp_path):
    file = tmp_path / "else where" / "games.db"
    with Server(tmp_path, "--database", "sqlite:///else where/games.db") as server:
        async with seated(server.url) as table:
            assert await table.head() == 3
        told = await complaint(tmp_path, database=f"sqlite:///{file}")
    assert told == f"Another Rollbook server is already using {file.parent}."
    assert f"Campaigns are kept in {file}" in server.output
    assert sqlite_path(Config(tmp_path, database="")) == tmp_path / "rollbook.db"
