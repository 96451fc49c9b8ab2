import json

from tests.formats.maps.files import as_file, cottage
from tests.support.server import Visitor


def test_several_files_are_the_floors_of_one_building(server, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).write_bytes(as_file(cottage(image=None)))
    options = "--levels=-1,0", "--ruleset", "freeform", "--json"
    gm = Visitor(server, json.loads(server.run("import", tmp_path / "a", tmp_path / "b", *options))).as_gm()
    gm.do("add-unit", name="Rat", side=gm.state()["sides"][0]["id"], col=2, row=2, level=-1)
    assert gm.unit("Rat")["level"] == -1
