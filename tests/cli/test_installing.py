"""Skirmish installed away from its checkout. Slow, and it needs a package index, so CI alone asks for it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.server import Server, Visitor

CHECKOUT = Path(__file__).resolve().parents[2]

pytestmark = pytest.mark.skipif(
    not os.environ.get("SKIRMISH_TEST_INSTALL"), reason="set SKIRMISH_TEST_INSTALL=1 to run"
)


def uv(*words, cwd):
    subprocess.run([os.environ.get("UV", "uv"), "--quiet", *map(str, words)], check=True, cwd=cwd)


def by_the_readme(folder):
    """Its first command, in a fresh clone, with no compiler."""
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder], check=True)
    words = re.search(r"^uv (.*?) +#", (folder / "README.md").read_text(encoding="utf-8"), re.MULTILINE)[1].split()
    uv(*words, "--help", cwd=folder)
    assert not (folder / ".venv" / "bin" / "pytest").exists()


def from_a_wheel_with_the_autobahn_that_macs_get(folder):
    uv("build", "--wheel", "--out-dir", folder, cwd=CHECKOUT)
    pip_install(*folder.glob("*.whl"), "autobahn<25", into=folder)


def from_a_git_url(folder):
    pip_install(f"git+{CHECKOUT.as_uri()}", into=folder)


def pip_install(*packages, into):
    uv("venv", cwd=into)
    uv("pip", "install", "--python", ".venv", *packages, cwd=into)


@pytest.mark.parametrize("install", [by_the_readme, from_a_wheel_with_the_autobahn_that_macs_get, from_a_git_url])
def test_an_installed_copy_serves_a_playable_battle(tmp_path, monkeypatch, install):
    monkeypatch.setenv("CC", "false")
    install(tmp_path)

    with Server(tmp_path / "data", command=[tmp_path / ".venv" / "bin" / "skirmish"], first_run=True) as server:
        player = Visitor(server, server.demo()).as_player("Adventurers")
        assets = re.findall(r'"(/static/.*?)"', player.http.get(player.table).text)
        assert len(assets) > 5
        assert {player.http.get(path).status_code for path in assets} == {200}
        assert "Dziennik" in player.http.get(player.table, headers={"Accept-Language": "pl"}).text
        player.do("move", unit=player.unit("Fighter")["id"], col=12, row=16)
        with player.socket() as socket:
            assert "translate(12.5,16.5)" in socket.recv(15)
