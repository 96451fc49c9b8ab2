import pytest
from django.core.exceptions import ValidationError

from skirmish.battles.battle_files import export_battle, import_battle
from skirmish.battles.models import Battle
from tests.support.tables import Guest, new_gm

NEW = {"name": "Ford", "ruleset": "freeform", "cols": "20", "rows": "10", "cell_m": "1,5", "grid_kind": "hex"}
NEW |= {"move_limit_m": "12,5 m", "sides": "North\r\n\r\nSouth\r\n"}


def opened(party, reply):
    return Guest(Battle.objects.get(uid=reply.url.split("/")[2]), party.gm.client).state()


def test_a_new_battle_has_its_size_its_limit_and_a_zone_for_each_side(party):
    state = opened(party, party.gm.client.post("/new/", NEW))
    assert (state["move_limit"], state["grid"]) == (12.5, {"kind": "hex", "cols": 20, "rows": 10, "cell": 1.5})
    assert ([side["name"] for side in state["sides"]], len(state["plan"]["zones"])) == (["North", "South"], 2)


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("move_limit_m", "25", "from 10\xa0m to 20\xa0m"),
        ("cols", "501", "from 2 to 500"),
        ("sides", "A\na", "name of its own"),
    ],
)
def test_a_bad_field_is_named_and_the_rest_of_the_form_is_kept(party, field, typed, cause):
    reply = party.gm.client.post("/new/", NEW | {field: typed})
    assert (reply.status_code, Battle.objects.count()) == (400, 1)
    assert cause in reply.text
    assert 'value="Ford"' in reply.text


def test_the_model_validates_the_movement_limit_too(party):
    party.battle.move_limit_m = 21
    with pytest.raises(ValidationError, match="move_limit_m"):
        party.battle.full_clean()


def test_a_battle_is_copied_whole_or_as_its_plan_alone(party):
    original = party.gm.state()
    whole, plan = (
        opened(party, party.gm.client.post(f"{party.gm.table}copy/", {"only": only})) for only in ("", "plan")
    )
    assert (whole["units"], whole["queue"], whole["name"]) == (
        original["units"],
        original["queue"],
        f"Copy of {original['name']}",
    )
    assert (plan["units"], plan["phase"], plan["plan"]) == ([], "deployment", original["plan"])


def test_a_deleted_battle_can_be_restored(party):
    before = party.blue.state()
    party.gm.client.post(f"{party.gm.table}delete/")
    assert (party.blue.get().status_code, "Restore" in party.gm.client.get("/").text) == (404, True)
    party.gm.client.post(f"{party.gm.table}restore/")
    assert party.blue.state() == before


def test_a_battle_imported_beside_its_original_is_numbered(party):
    party.gm.do("configure", name="Ford")
    party.battle.refresh_from_db()
    file = export_battle(party.battle)
    copies = [import_battle(owner, file) for owner in (party.battle.owner, party.battle.owner, new_gm())]
    assert [(each.name, each.revision) for each in copies] == [("Ford 2", 2), ("Ford 3", 2), ("Ford", 2)]
    assert import_battle(new_gm(), export_battle(copies[0])).name == "Ford 2"
