"""`skirmish.api`, and the examples in docs/api.md."""

import re
import subprocess
import sys
from dataclasses import dataclass

import pytest

from skirmish import api
from skirmish.rules.records.base import NewerData
from tests.support.server import ROOT, environment

BOT, RULESET = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL | re.M)


def run_script(code, folder):
    result = subprocess.run(
        [sys.executable, "-c", code], env=environment(folder / "data"), cwd=folder, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_api_and_the_rulesets_load_without_django(tmp_path):
    code = "import sys; from skirmish.api import *; print(*RULESETS, *EXAMPLES, 'django' in sys.modules)"

    assert run_script(code, tmp_path) == "monastyr gurps freeform tavern street siege standoff inn crypt False\n"


def test_the_manuals_bot_plays_a_round_saves_it_and_stores_it(tmp_path):
    printed = run_script(BOT, tmp_path)

    assert "Fighter sees" in printed
    assert printed.endswith(" is over\n")
    assert api.read_battle_file((tmp_path / "tavern.skirmish").read_bytes()).history.state.turn.round == 2


def test_the_manuals_ruleset_is_the_one_that_is_installed_and_played():
    assert (ROOT / "tests/rulesets/brawl/skirmish_brawl/__init__.py").read_text("utf-8") == RULESET


@dataclass(frozen=True)
class FirstSheet(api.Versioned):
    lives: int = 1


@dataclass(frozen=True)
class ThirdSheet(api.Versioned):
    upgraders = (lambda data: {"hearts": data.pop("lives")}, lambda data: {"hp": data["hearts"] * 10})

    hp: int = 5


@pytest.mark.parametrize(
    ("stored", "hp"),
    [({"lives": 2}, 20), ({"hearts": 3, "data_version": 2}, 30), (api.to_json(ThirdSheet(7)), 7), ({}, 5)],
)
def test_a_rulesets_data_is_upgraded_from_any_version_and_left_as_it_was(stored, hp):
    before = dict(stored)

    assert api.from_json(stored, ThirdSheet) == ThirdSheet(hp)
    assert stored == before


def test_data_from_a_newer_ruleset_is_refused():
    with pytest.raises(NewerData, match="Upgrade the ruleset"):
        api.from_json(api.to_json(ThirdSheet()), FirstSheet)
