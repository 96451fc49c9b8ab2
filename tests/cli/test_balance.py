import json

import pytest

from skirmish.formats.battle_file import BattleFile, read_battle_file, write_battle_file
from skirmish.formats.history import BattleHistory
from tests.rulesets.monastyr.muster import Skirmish
from tests.support.server import run_skirmish


@pytest.fixture
def run(tmp_path):
    return lambda *words: run_skirmish(tmp_path / "data", *words)


def saved(path, **ours):
    scene = Skirmish().squad("Ours", "blue", 3, 3, **ours).squad("Orcs", "red", 12, 3).squad("Orcs", "red", 12, 5)
    path.write_bytes(write_battle_file(BattleFile(BattleHistory.starting_at(scene.state), {})))
    return path


def test_a_fresh_forecast_of_the_result_is_near_what_was_asked(run, tmp_path):
    battle, out = saved(tmp_path / "in.skirmish", men=8), tmp_path / "out.skirmish"
    found = json.loads(
        run("balance", battle, "--side", "blue", "--win", "70%", "--out", out, "--json", "--seed", 1).stdout
    )
    assert found["interval"][0] < found["chance"] < found["interval"][1]
    assert found["enemies"]["after"] < found["enemies"]["before"] == 10
    fresh = json.loads(run("simulate", out, "--seed", 99, "--json").stdout)
    assert fresh["wins"]["Blue"] / fresh["runs"] == pytest.approx(0.7, abs=0.15)
    assert [step.kind for step in read_battle_file(out.read_bytes()).history.steps] == ["set-up", "command"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--side", "Green"], "The sides are: Blue, Red"),
        (["--side", "Blue", "--win", "1.5"], "from 0.01 to 0.99"),
        (["--side", "Blue", "--win", "0.95"], "No force in range"),
    ],
)
def test_what_cannot_be_done_is_said_and_nothing_is_written(run, tmp_path, words, cause):
    out = tmp_path / "out.skirmish"
    done = run("balance", saved(tmp_path / "in.skirmish", men=1, fencing=3), *words, "--out", out)
    assert done.returncode
    assert cause in done.stderr.splitlines()[-1]
    assert not out.exists()
