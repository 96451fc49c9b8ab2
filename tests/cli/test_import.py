import json

import pytest

from tests.formats.maps.files import as_file, cottage
from tests.formats.maps.houses import floor, house
from tests.support.server import Visitor, run_skirmish


def test_inspect_prints_json_and_needs_no_data_folder(tmp_path):
    (file := tmp_path / "inn.json").write_bytes(b"\xef\xbb\xbf" + as_file(cottage()))
    assert json.loads(run_skirmish(tmp_path / "data", "inspect", file).stdout)["size_cells"] == [8, 6]
    assert not (tmp_path / "data").exists()


def test_an_imported_map_can_be_played_at_once_on_the_running_server(server, tmp_path):
    (file := tmp_path / "inn.dd2vtt").write_bytes(as_file(cottage()))
    links = json.loads(server.run("import", file, "--json", "--square-m", "1,0", "--ruleset", "freeform"))
    assert (list(links), list(links["sides"])) == (["battle", "sign_in", "sides", "spectator"], ["Heroes", "Villains"])
    gm, player = Visitor(server, links).as_gm(), Visitor(server, links).as_player("Heroes")
    gm.do("add-unit", name="Anna", side=gm.state()["sides"][0]["id"], col=3, row=5)
    gm.do("start")
    player.do("move", unit=player.unit("Anna")["id"], col=3, row=2)
    assert player.unit("Anna")["move_left"] == 15 - 3 - 1


def test_a_house_goes_into_a_battle_on_the_running_server(server, tmp_path):
    (file := tmp_path / "hut.json").write_bytes(as_file(house(floor(0, "h"))))
    links = json.loads(server.run("import", file, "--json"))
    gm = Visitor(server, links).as_gm()
    server.run("import", file, "--into", links["battle"], "--name", "Shed", "--x-m", "3", "--y-m", "3")
    assert "Shed" in gm.http.get(gm.table).text
    gm.do("undo")
    assert "Shed" not in gm.http.get(gm.table).text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["inspect", "missing.json"], "Cannot read missing.json: No such file"),
        (["import", "cut.json"], "cut short"),
        (["import", "cut.json", "--x-m", "3"], "Name that with --into"),
        (["import", "cut.json", "--square-m", "9"], "must be from 0.5 m to 5 m"),
    ],
)
def test_a_bad_file_or_answer_is_one_line_and_a_failure(tmp_path, words, cause):
    (tmp_path / "cut.json").write_bytes(as_file(cottage())[:99])
    result = run_skirmish(tmp_path / "data", *words, cwd=tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
