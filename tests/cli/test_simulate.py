import json

import pytest

from skirmish.formats.battle_file import BattleFile, write_battle_file
from skirmish.formats.history import BattleHistory, HistoryEntry
from skirmish.rules.records.record_set import Change
from tests.autopilot.pilots import example
from tests.support.server import run_skirmish


@pytest.fixture
def simulate(tmp_path):
    def run(name, *words, **options):
        state, path = example(name), tmp_path / "battle.skirmish"
        set_up = HistoryEntry(
            kind="set-up", command={}, changes=tuple(Change(None, record) for record in state), events=()
        )
        path.write_bytes(write_battle_file(BattleFile(BattleHistory(state, (set_up,)), {})))
        return run_skirmish(tmp_path / "data", "simulate", path, *words, **options)

    return run


@pytest.mark.parametrize(("name", "sides"), [("street", ["Smugglers", "Watch"]), ("standoff", ["Runners", "Security"])])
def test_a_seed_gives_the_same_result_on_any_number_of_cores(simulate, name, sides):
    one, three = (
        simulate(name, "--runs", 5, "--seed", 7, "--json", "--jobs", jobs, env={"PYTHONHASHSEED": jobs})
        for jobs in "13"
    )
    result = json.loads(one.stdout)
    assert result == json.loads(three.stdout)
    assert list(result["wins"]) == sides
    assert sum(result["wins"].values()) + result["draws"] == result["runs"] == 5
    assert "] 5/5" in three.stderr


def test_another_seed_gives_another_result_and_the_data_folder_is_not_needed(simulate, tmp_path):
    first, second = (simulate("standoff", "--runs", 4, "--seed", seed).stdout.splitlines() for seed in (1, 2))
    assert "not the players'" in first[0]
    assert first[1:] != second[1:]
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("name", "words", "cause"),
    [("street", ["--runs", "0"], "from 1 to"), ("street", ["--seed", "x"], "--seed"), ("tavern", [], "no attacks")],
)
def test_what_cannot_be_simulated_is_refused_in_one_line(simulate, name, words, cause):
    done = simulate(name, *words)
    (line,) = done.stderr.splitlines()
    assert done.returncode
    assert cause in line


def test_a_file_that_is_no_battle_is_refused_in_one_line(tmp_path):
    (path := tmp_path / "notes.txt").write_text("Not a battle.")
    done = run_skirmish(tmp_path / "data", "simulate", path)
    assert (done.returncode, done.stderr) == (1, "skirmish: This is not a Skirmish battle file.\n")
