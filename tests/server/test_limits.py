"""Each limit, passed by far, is refused by name by a server that has too little memory to find out the hard way."""

import io
import json
import re
import struct
import time
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor, wait

import psutil
import pytest

from skirmish.rules import limits
from tests.formats.maps.files import picture, uvtt
from tests.kept import KEPT
from tests.server.conftest import needs_rlimit
from tests.support.server import Server, Visitor

pytestmark = needs_rlimit

MB = 1024 * 1024
# Over what it has once warm. Threads' stacks count too, at 8 MB each.
HEADROOM_BYTES = 400 * MB


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("capped")) as server:
        server.gm = Visitor(server, server.demo()).as_gm()
        server.gm.http.get(server.gm.table).raise_for_status()
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + HEADROOM_BYTES,) * 2)
        yield server
        assert "Traceback" not in server.log, server.log


@pytest.fixture
def gm(capped):
    before = capped.gm.state()["revision"], capped.gm.http.get("/").text.count("/battles/")
    yield capped.gm
    assert (capped.gm.state()["revision"], capped.gm.http.get("/").text.count("/battles/")) == before


def refusal(reply):
    assert 400 <= reply.status_code < 500, reply.text
    return reply.text


def growth_while(server, send):
    """What `send` returns, and how far the server's memory rose meanwhile."""
    process = psutil.Process(server.process.pid)
    before = most = process.memory_info().rss
    with ThreadPoolExecutor(1) as background:
        sending = background.submit(send)
        while not sending.done():
            most = max(most, process.memory_info().rss)
            wait([sending], timeout=0.01)
    return sending.result(), most - before


@pytest.mark.parametrize(
    ("path", "megabytes", "answer"),
    [
        ("/sign-in/", 150, "the limit is 1 MB"),
        ("/import/upload/", 150, "the limit is 100 MB"),
        ("/battles/none/picture/upload/", 99, "security token"),
    ],
)
def test_a_large_body_is_never_held_in_memory(capped, path, megabytes, answer):
    """It declares no length, so it must be counted as it comes. The last is within the limit, and reaches Django."""
    stranger = Visitor(capped, capped.gm.links).http
    reply, growth = growth_while(capped, lambda: stranger.post(path, content=(bytes(MB) for _ in range(megabytes))))
    assert answer in refusal(reply)
    assert growth < 40 * MB


def test_a_download_waits_for_a_slow_reader_and_may_be_abandoned(capped):
    http, file = capped.gm.http, (KEPT / "v1" / "street.skirmish").read_bytes()
    table = capped.gm.upload("/import/battle/upload/", file).json()["table"]
    (name,) = set(re.findall(r"/picture/(\w+\.webp)", http.get(table).text))
    (capped.data / "pictures" / name).write_bytes(bytes(80 * MB))
    process = psutil.Process(capped.process.pid)
    before = process.memory_info().rss
    with http.stream("GET", f"{table}export/") as reply:
        time.sleep(0.7)
        assert process.memory_info().rss - before < 40 * MB
        assert sum(map(len, reply.iter_raw())) == int(reply.headers["Content-Length"]) > 80 * MB
    with http.stream("GET", f"{table}export/"):
        pass
    assert http.get(table).status_code == 200


def test_a_large_body_is_refused_in_the_senders_language(capped):
    reply = Visitor(capped, capped.gm.links).http.post("/", content=bytes(2 * MB), headers={"Accept-Language": "ru"})
    assert (reply.status_code, "1 МБ" in reply.text) == (413, True)


def as_json(document):
    return json.dumps(document).encode()


def map_of_walls(count):
    head, tail = as_json(uvtt([(1, 1)])).split(b'{"x": 1, "y": 1}')
    return head + b'{"x":1,"y":1},{"x":2,"y":2},' * (count // 2) + b'{"x":1,"y":1}' + tail


def battle_that_unpacks_to_600_mb():
    packed = io.BytesIO()
    archive = zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("battle.json", "w") as member:
        member.writelines(b" " * MB for _ in range(600))
    return packed.getvalue()


def picture_of_900_megapixels():
    """Only its header says so, which is all that should be read."""
    png = picture()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: as_json(uvtt([(0, 0), (1, 1)], size=(10**6, 10**6))), "limit is 500"),
        (lambda: map_of_walls(100_000), "20000 wall segments"),
        (lambda: map_of_walls(5_000_000), "limit of 2000000 values"),
        (battle_that_unpacks_to_600_mb, "limit of 100 MB"),
        (picture_of_900_megapixels, "150 megapixels"),
        (lambda: bytes(limits.UPLOAD_BYTES + 1), "limit of 100 MB"),
    ],
    ids=["cells", "walls", "values", "unpacked", "pixels", "one byte over"],
)
def test_a_file_past_a_limit(gm, make, limit):
    assert limit in refusal(gm.upload("/import/upload/", make()))


def test_a_roster_of_too_many_units(gm):
    assert "at most 1000 units" in gm.upload("/library/freeform/upload/", b"Name,HP\n" + b"Rat,1\n" * 100_000).text


@pytest.mark.parametrize(
    ("command", "fields", "limit"),
    [
        ("resize-map", {"cols": 10**6, "rows": 10**6}, "to 500"),
        ("draw-wall", {"points": "1,1 2,2 " * 40_000}, "2000[01]"),
        ("configure", {"name": "n" * 900_000}, "at most 80 characters"),
    ],
    ids=["cells", "walls", "name"],
)
def test_a_command_past_a_limit(gm, command, fields, limit):
    assert re.search(limit, refusal(gm.send(command, **fields)))


def test_a_squad_of_too_many_men(capped):
    gm = Visitor(capped, capped.demo("street")).as_gm()
    squad = {"name": "Horde", "side": gm.state()["sides"][0]["id"], "col": 1, "row": 1, "men": 10**6}
    assert "1 to 20" in refusal(gm.send("add-squad", **squad))


@pytest.mark.parametrize(
    ("text", "limit"),
    [("a" * 900_000, "at most 2000 characters"), ("/roll 999d6+999d6", "200 dice")],
    ids=["chat", "dice"],
)
def test_talk_past_a_limit(gm, text, limit):
    assert limit in refusal(gm.post(f"{gm.table}chat/", text=text, key="talk"))


def test_of_passwords_guessed_all_at_once_only_ten_are_tried(own_server):
    """On a server of its own, since nobody at this address can sign in afterwards."""
    stranger = Visitor(own_server, own_server.demo())
    stranger.http.get("/sign-in/")
    with ThreadPoolExecutor(14) as pool:
        replies = list(pool.map(lambda _each: stranger.post("/sign-in/", username="owner", password="no"), range(14)))
    assert "At most 10 failed sign-ins" in refusal(max(replies, key=lambda reply: reply.status_code))
