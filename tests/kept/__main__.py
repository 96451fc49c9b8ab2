import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from skirmish.formats import campaign_file
from skirmish.formats.records import VERSION
from tests.kept import KEPT, KEPT_CAMPAIGNS
from tests.kept.battles import IN_MID_QUESTION, outline, play_a_campaign, play_to_a_question, raid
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
    campaign = play_a_campaign(gm := Visitor(server, server.demo()).as_gm())
    (folder / "campaign.json").write_text(json.dumps(campaign, indent=1))
    if not (file := KEPT_CAMPAIGNS / f"v{campaign_file.VERSION}.skirmish").exists():
        file.write_bytes(gm.http.get(f"{campaign['page']}export/").raise_for_status().content)
    with closing(sqlite3.connect(Path(data, "skirmish.db"))) as database:
        database.executescript("DELETE FROM django_session; DELETE FROM battles_signintoken")
        (folder / "database.sql").write_text("\n".join(database.iterdump()), encoding="utf-8")
    shutil.copytree(Path(data, "pictures"), folder / "pictures")
    (folder / "expected.json").write_text(json.dumps(expected, indent=1))
