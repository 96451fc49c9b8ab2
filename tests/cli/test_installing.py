"""Skirmish installed away from its checkout. Slow, and it needs a package index, so CI alone asks for it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.server import Server, Visitor

CHECKOUT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(
    not os.environ.get("SKIRMISH_TEST_INSTALL"), reason="set SKIRMISH_TEST_INSTALL=1 to run"
)


def uv(*words, cwd):
    subprocess.run([os.environ.get("UV", "uv"), "--quiet", *map(str, words)], check=True, cwd=cwd)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_a_playable_battle(tmp_path, source):
    package = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, cwd=CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    uv("venv", "venv", cwd=tmp_path)
    uv("pip", "install", "--python", "venv", package, cwd=tmp_path)

    with Server(tmp_path / "data", command=[tmp_path / "venv" / "bin" / "skirmish"]) as server:
        player = Visitor(server, server.demo()).as_player("Adventurers")
        assets = re.findall(r'"(/static/.*?)"', player.http.get(player.table).text)
        assert len(assets) > 5
        assert {player.http.get(path).status_code for path in assets} == {200}
        assert "Dziennik" in player.http.get(player.table, headers={"Accept-Language": "pl"}).text
        player.do("move", unit=player.unit("Fighter")["id"], col=12, row=16)
        with player.socket() as socket:
            assert "translate(12.5,16.5)" in socket.recv(15)
