import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from skirmish.formats.records import VERSION
from tests.kept import KEPT
from tests.kept.battles import IN_MID_QUESTION, outline, play_to_a_question, raid
from tests.support.server import Server, Visitor

folder = KEPT / f"v{VERSION}"
folder.mkdir()
with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server:
    expected = {}
    for name in (*IN_MID_QUESTION, "inn"):
        gm = Visitor(server, links := server.demo(name)).as_gm()
        play_to_a_question(raid(gm) if name == "inn" else gm)
        server.run("export", links["battle"], folder / f"{name}.skirmish")
        expected[name] = {"battle": links["battle"], **outline(gm)}
    with closing(sqlite3.connect(Path(data, "skirmish.db"))) as database:
        database.executescript("DELETE FROM django_session; DELETE FROM battles_signintoken")
        (folder / "database.sql").write_text("\n".join(database.iterdump()), encoding="utf-8")
    shutil.copytree(Path(data, "pictures"), folder / "pictures")
    (folder / "expected.json").write_text(json.dumps(expected, indent=1))
