"""A ruleset in a wheel of its own, and rulesets that are broken or that clash, in real processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages import mofile, pofile
from websockets.exceptions import ConnectionClosed

from tests.support.server import Server, Visitor, free_port, one_line, run_skirmish

UV = os.environ.get("UV") or shutil.which("uv")


@pytest.fixture
def site(tmp_path):
    """A folder with Brawl's wheel installed in it."""
    if not UV:
        pytest.skip("needs uv")
    source = shutil.copytree(Path(__file__).with_name("brawl"), tmp_path / "source")
    for path in source.rglob("*.po"):
        with path.open("rb") as text, path.with_suffix(".mo").open("wb") as compiled:
            mofile.write_mo(compiled, pofile.read_po(text))
    uv = [UV, "--quiet", "--offline"]
    subprocess.run([*uv, "build", "--wheel"], cwd=source, check=True)
    options = ["--no-deps", "--no-cache", "--python", sys.executable, "--target", tmp_path / "site"]
    subprocess.run([*uv, "pip", "install", *options, *source.glob("dist/*.whl")], cwd=source, check=True)
    return tmp_path / "site"


def test_a_ruleset_from_a_wheel_plays_and_harms_nothing_when_it_breaks(site, tmp_path):
    data, env, file = tmp_path / "data", {"PYTHONPATH": str(site)}, tmp_path / "alley.skirmish"
    with Server(data, env=env) as server:
        links = server.demo("alley")
        red = Visitor(server, links).as_player("Red")
        red.do("punch", unit=red.unit("Red")["id"], target=red.unit("Blue")["id"])

        page = red.http.get(red.table, headers={"Accept-Language": "pl"}).text
        assert "<b>Red</b> uderza: <b>Blue</b>" in page
        assert '<text class="lives" y="32">2</text>' in page
        assert ".lives" in red.http.get(re.search(r'"(/static/\w+/css/rulesets/brawl.css)"', page)[1]).text
        server.run("export", links["battle"], file)
        forecast = json.loads(server.run("simulate", file, "--runs", 2, "--jobs", 1, "--json"))
        assert (sum(forecast["wins"].values()), forecast["draws"]) == (2, 0)
        assert "Traceback" not in server.log

        server.kill()
        (site / "skirmish_brawl" / "__init__.py").write_text("import a_library_that_is_gone")
        server.start()

        assert "'brawl' (skirmish_brawl:Brawl) failed to load, and is left out: ModuleNotFoundError" in server.log
        assert "failed to load" in red.http.get(red.table).text
        with red.socket() as socket:
            assert "failed to load" in json.loads(socket.recv(15))["reason"]
            with pytest.raises(ConnectionClosed):
                socket.recv(15)
        assert Visitor(server, server.demo()).as_player("Adventurers").unit("Fighter")
        assert "Traceback" not in server.log

    assert "“brawl” is not installed" in one_line(run_skirmish(data, "import", file))


def test_a_clash_stops_start_up_with_one_line(tmp_path):
    (tmp_path / "twin.py").write_text("from skirmish.rulesets.freeform.ruleset import Freeform")
    (tmp_path / "twin-1.dist-info").mkdir()
    (tmp_path / "twin-1.dist-info" / "METADATA").write_text("Name: twin\nVersion: 1\n")
    (tmp_path / "twin-1.dist-info" / "entry_points.txt").write_text("[skirmish.rulesets]\nfreeform = twin:Freeform\n")

    line = one_line(
        run_skirmish(
            tmp_path / "data", "serve", "--port", free_port(), "--no-browser", env={"PYTHONPATH": str(tmp_path)}
        )
    )

    assert line.startswith("skirmish: Two rulesets have the key 'freeform': twin:Freeform and skirmish.rulesets.")
