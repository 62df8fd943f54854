"""What differs on Windows, brought about here by other means."""

import mimetypes
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import httpx
import pytest

import rollbook
from rollbook_server.http.app import PAGE, _Page
from rollbook_server.stores.sqlite_connections import uri_of
from tests.support.servers import HOST_KEY, command_line


async def test_the_registry_has_no_say_in_the_pages_media_types(monkeypatch):
    mimetypes.init()
    kinds = {".js": "javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg"}
    kinds[".mjs"] = "javascript"
    for suffix in kinds:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    transport = httpx.ASGITransport(_Page(directory=PAGE, html=True))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        assert "text/html" in (await client.get("/")).headers["content-type"]
        for suffix, kind in kinds.items():
            file = next(PAGE.rglob(f"*{suffix}")).relative_to(PAGE)
            assert kind in (await client.get(file.as_posix())).headers["content-type"]


async def test_output_that_windows_would_write_as_cp1252_keeps_every_letter(server):
    async with rollbook.Host(server.url, HOST_KEY) as host:
        await host.start_campaign("Łódź 東京", "rebels")
    listed = command_line("campaigns", "--data", server.data, PYTHONIOENCODING="cp1252")
    assert (listed.stderr, "Łódź 東京" in listed.stdout) == ("", True)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\nas\share\my games\a.db", "file:////nas/share/my%20games/a.db"),
        (r"C:\Łódź\#1?.db", "file:///C:/%C5%81%C3%B3d%C5%BA/%231%3F.db"),
    ],
)
def test_a_path_becomes_a_uri_with_no_authority(path, uri):
    assert uri_of(PureWindowsPath(path)) == uri


def test_sqlite_opens_a_path_on_a_share(tmp_path):
    # Here two slashes at the start mean the same as one.
    share = PureWindowsPath(f"/{tmp_path}/backup.db")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(uri_of(share), uri=True)) as connection:
        connection.execute("CREATE TABLE kept (x)")
    assert (tmp_path / "backup.db").stat().st_size
