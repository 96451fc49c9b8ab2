import json

from tests.support.server import Visitor


def test_a_battle_that_survivors_joined_can_be_exported_and_imported(server, tmp_path):
    """The command line loads none of the views, and must still know every event that they can cause."""
    gm, other = Visitor(server, server.demo("street")).as_gm(), server.demo("street")["battle"]
    gm.post(f"{gm.table}survivors/", units=gm.unit("The Captain")["id"], to=other, key="once").raise_for_status()
    server.run("export", other, tmp_path / "battle.skirmish")
    imported = json.loads(server.run("import", tmp_path / "battle.skirmish", "--json"))["battle"]
    assert "Survivors arrive" in gm.http.get(f"/battles/{imported}/report/").text
