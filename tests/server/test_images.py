import sqlite3
import struct
import sys
import zlib
from contextlib import closing
from hashlib import sha256
from io import BytesIO

import pytest
from PIL import ExifTags, Image

import rollbook
from rollbook_server.archive import images
from tests.support import wire
from tests.support.images import picture
from tests.support.servers import HOST_KEY, Server, command_line, seated
from tests.support.wire import call, post, refusal

MAP = picture()
DIGEST = sha256(MAP).hexdigest()


async def upload(seat, content=MAP):
    return await call(seat, "POST", "images", content=content)


async def board_of(gm, content=MAP, **more):
    uploaded = (await upload(gm, content)).json()
    return await gm.send({"type": "create_board", "name": "Yard", **uploaded, **more})


async def status_for(seat, query=""):
    return (await call(seat, "GET", f"images/{DIGEST}{query}")).status_code


def claiming(width, height):
    """A small PNG whose header gives another size."""
    header = b"IHDR" + struct.pack(">II", width, height) + MAP[24:29]
    return MAP[:12] + header + struct.pack(">I", zlib.crc32(header)) + MAP[33:]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF"])
async def test_an_image_comes_back_as_it_went_and_as_what_it_is(table, kind):
    content = picture(kind)
    await board_of(table.gm, content)
    (board,) = (await table.ana.view())["boards"].values()
    answer = await call(table.ana, "GET", f"images/{board['image']}")
    assert (board["width"], board["height"]) == (400, 300)
    assert (answer.content, answer.headers["content-type"]) == (content, f"image/{kind.lower()}")


def test_a_phones_photograph_has_the_size_that_a_browser_shows():
    exif = Image.Exif()
    exif[0x0112] = 6
    second = [Image.new("RGB", (40, 30))]
    file, uploaded = images.inspected(
        picture("MPO", exif=exif, save_all=True, append_images=second)
    )
    assert (file.media_type, uploaded.width, uploaded.height) == ("image/jpeg", 300, 400)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "MPO", "WEBP"])
async def test_a_photograph_does_not_tell_where_it_was_taken(table, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"Mill Lane"}
    more = (
        {"save_all": True, "append_images": [Image.new("RGB", (40, 30))]} if kind == "MPO" else {}
    )
    taken = picture(kind, exif=exif, **more)
    assert b"Mill Lane" in taken
    await board_of(table.gm, taken)
    (board,) = (await table.ana.view())["boards"].values()
    shown = (await call(table.ana, "GET", f"images/{board['image']}")).content
    assert b"Mill Lane" not in shown
    assert sha256(shown).hexdigest() == board["image"]
    with Image.open(BytesIO(shown)) as image:
        assert (image.size, dict(image.getexif())) == ((400, 300), {ExifTags.Base.Orientation: 6})
        assert image.getpixel((9, 9)) == pytest.approx((0, 128, 128), abs=3)


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_nor_does_one_that_an_editor_has_given_its_place_in_xmp(kind):
    file, _ = images.inspected(picture(kind, xmp=b'<r exif:GPSLatitude="51,30N"/>'))
    assert b"51,30N" not in file.content


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0MM\0*\0"])
def test_damaged_metadata_does_not_spoil_an_image(kind, exif):
    content = picture(kind, exif=exif)
    assert images.inspected(content)[0].content == content


async def test_anything_else_is_refused_with_its_cause(table):
    for content, expected in [
        (b"", (400, "not_an_image")),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', (400, "not_an_image")),
        (picture("BMP"), (400, "not_an_image")),
        (MAP[:100], (400, "not_an_image")),
        (claiming(8000, 8000), (413, "too_large")),
        (claiming(12_000, 12_000), (413, "too_large")),
        (claiming(90_000, 90_000), (413, "too_large")),
        (claiming(20_000, 10), (413, "too_large")),
        (MAP + bytes(images.MOST_IMAGE_BYTES), (413, "too_large")),
    ]:
        assert refusal(await upload(table.gm, content)) == expected
    assert refusal(await upload(table.ana)) == (403, "forbidden")


async def test_a_campaigns_images_have_a_total(tmp_path):
    small = (
        "from rollbook_server.archive import images; from rollbook_server.cli import main; "
        f"images.MOST_CAMPAIGN_BYTES = {len(MAP) + 10}; main()"
    )
    with Server(tmp_path, program=[sys.executable, "-c", small]) as server:
        async with seated(server.url) as table:
            sent = [await upload(table.gm, file) for file in (MAP, picture(color="red"), MAP)]
    assert [answer.status_code for answer in sent] == [201, 413, 201]


async def test_a_board_cannot_name_an_image_that_this_campaign_lacks(server, table):
    async with seated(server.url) as other:
        await upload(other.gm)
    command = {"type": "create_board", "name": "Yard", "image": DIGEST}
    assert refusal(await post(table.gm, command)) == (409, "no_such_image")
    assert refusal(await post(table.ana, command)) == (403, "forbidden")


async def test_a_player_gets_an_image_only_for_a_moment_when_it_was_in_sight(table):
    made = await board_of(table.gm, audience="gm")
    assert [await status_for(seat) for seat in (table.gm, table.ana)] == [200, 404]
    assert DIGEST.encode() not in await wire.export(table.ana)
    shown = await table.gm.send({"type": "present_board", "board": f"board{made}"})
    assert await status_for(table.ana) == 200
    await table.gm.send({"type": "hide_board", "board": f"board{made}"})
    asked = ("", f"?at={made}", f"?at={shown}")
    assert [await status_for(table.ana, query) for query in asked] == [404, 404, 200]
    assert (await call(table.ana, "GET", f"images/{DIGEST}", token="none")).status_code == 401
    lines = wire.lines_of(await wire.export(table.ana))
    assert [line["seq"] for line in lines if "files" in line] == [shown]


async def test_a_backup_keeps_the_images(server, table, tmp_path):
    await board_of(table.gm)
    command_line("backup", tmp_path / "backup.db", "--data", server.data)
    with closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        kept = backup.execute("SELECT content FROM files WHERE campaign = ?", (table.campaign,))
        assert kept.fetchall() == [(MAP,)]


async def test_an_import_and_a_fork_keep_the_images(server, table):
    made = await board_of(table.gm, audience="gm")
    async with rollbook.Host(server.url, HOST_KEY) as host:
        imported = await host.import_campaign(await wire.export(table.gm))
    for copy in (imported, await table.gm.fork(made, HOST_KEY)):
        async with copy:
            assert (await call(copy, "GET", f"images/{DIGEST}")).content == MAP
