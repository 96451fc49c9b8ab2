"""Battle files between hosts, and what earlier versions stored."""

import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from skirmish.formats.records import KINDS, VERSION
from tests.kept import KEPT
from tests.kept.battles import IN_MID_QUESTION, outline, play_to_a_question
from tests.support.server import Server, Visitor, one_line, run_skirmish

VERSIONS = [KEPT / f"v{version}" for version in range(1, VERSION + 1)]


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("elsewhere")) as server:
        yield server


def imported(server, file):
    return Visitor(server, json.loads(server.run("import", file, "--json"))).as_gm()


def replay(gm):
    state = gm.state()
    steps = [
        gm.http.get(f"{gm.table}replay/step/", params={"at": at, "view": view}).raise_for_status().text
        for view in ("gm", state["sides"][0]["id"], "spectators")
        for at in range(1, state["revision"] + 1)
    ]
    return [re.sub(r"/battles/\w+/picture/[\w.]+", "PICTURE", step) for step in steps]


def assert_can_go_on(gm):
    page = gm.http.get(gm.table).text
    assert gm.http.get(re.search(r"/battles/\w+/picture/\w+\.webp", page)[0]).headers["Content-Type"] == "image/webp"
    question = gm.state()["questions"][0]["id"]
    gm.do("answer", question=question)
    assert "Called off" not in gm.http.get(gm.table).text
    undone = 0
    while gm.send("undo").status_code == 200:
        undone += 1
    assert undone >= 5
    assert "/picture/" not in gm.http.get(f"{gm.table}replay/step/", params={"at": 1}).raise_for_status().text


@pytest.mark.parametrize("example", IN_MID_QUESTION)
def test_export_and_import_on_another_host_give_the_same_battle_in_mid_question(server, elsewhere, tmp_path, example):
    links = server.demo(example)
    Visitor(server, links).as_player(next(iter(links["sides"])))
    gm = Visitor(server, links).as_gm()
    gm.do("configure", name=links["battle"])  # An import numbers a name that is taken.
    play_to_a_question(gm)
    server.run("export", links["battle"], file := tmp_path / "battle.skirmish")
    assert gm.http.get(f"{gm.table}export/").content[:2] == b"PK"

    copy = imported(elsewhere, file)
    assert (copy.state(), replay(copy)) == (gm.state(), replay(gm))
    assert_can_go_on(copy)

    with zipfile.ZipFile(file) as archive, closing(sqlite3.connect(server.data / "skirmish.db")) as database:
        text = archive.read("battle.json").decode()
        tokens = database.execute("SELECT token FROM battles_link UNION SELECT token FROM battles_seat").fetchall()
    assert not [token for (token,) in tokens if token in text]


@pytest.mark.parametrize("kept", VERSIONS, ids=lambda path: path.name)
def test_the_battle_files_of_every_version_open(elsewhere, kept):
    for name, expected in json.loads((kept / "expected.json").read_text()).items():
        gm = imported(elsewhere, kept / f"{name}.skirmish")
        assert outline(gm).items() <= expected.items()
        assert_can_go_on(gm)


def test_the_kept_files_of_the_present_version_hold_every_kind_of_record():
    kinds = set()
    for file in VERSIONS[-1].glob("*.skirmish"):
        with zipfile.ZipFile(file) as archive:
            history = json.loads(archive.read("battle.json"))["history"]
        kinds.update(change["kind"] for entry in history for change in entry["changes"])
    assert kinds == KINDS.keys()


@pytest.mark.parametrize("kept", VERSIONS, ids=lambda path: path.name)
def test_the_database_of_every_version_opens(tmp_path, kept):
    with closing(sqlite3.connect(tmp_path / "skirmish.db")) as database:
        database.executescript((kept / "database.sql").read_text(encoding="utf-8"))
    shutil.copytree(kept / "pictures", tmp_path / "pictures")
    with Server(tmp_path) as server:
        for expected in json.loads((kept / "expected.json").read_text()).values():
            gm = Visitor(server, {**expected, "sign_in": server.run("link", "--port", server.port).strip()}).as_gm()
            assert outline(gm).items() <= expected.items()
            assert "for luck" in gm.http.get(gm.table).text
            assert_can_go_on(gm)
        if (file := kept / "campaign.json").exists():
            assert_campaign_goes_on(gm, json.loads(file.read_text()))


def assert_campaign_goes_on(gm, campaign):
    page = gm.http.get(campaign["page"]).text
    assert all(each in page for each in ("Victory: Adventurers", "21 of 24", "stays behind", "Attic", "Ann"))
    assert "Dream" in gm.http.get(f"{campaign['page']}handouts/").text
    bob = Visitor(gm.server, {**campaign, "sides": {"party": campaign["players"]}}).as_player("party", "Bob")
    bob.http.get(f"{campaign['page']}play/")
    assert sorted(each["name"] for each in bob.state()["units"]) == ["Fighter", "Ranger"]


def test_a_bad_export_or_import_gets_one_line_and_leaves_nothing(tmp_path):
    assert "no battle with the id" in one_line(run_skirmish(tmp_path, "export", "nothing", tmp_path / "out"))
    (cut := tmp_path / "cut.skirmish").write_bytes((VERSIONS[0] / "street.skirmish").read_bytes()[:3000])
    assert "cut short" in one_line(run_skirmish(tmp_path, "import", cut, "--json"))
    with closing(sqlite3.connect(tmp_path / "skirmish.db")) as database:
        assert database.execute("SELECT count(*) FROM battles_battle").fetchone() == (0,)
