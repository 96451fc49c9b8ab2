from dataclasses import MISSING, fields, replace

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from skirmish.battles import cache, collection
from skirmish.battles.commands import create
from skirmish.battles.models import ROW_MODELS, Battle, Door, PlayRecord, Unit, Window
from skirmish.battles.models.columns import within
from skirmish.battles.statements import run
from skirmish.battles.storage import REFERENCES, column_names, read_rows, row_statements
from skirmish.formats.records import KINDS
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.records import forces, plan
from skirmish.rules.records.base import ranges_of, to_json
from skirmish.rules.records.record_set import Change
from tests.support.tables import Party

MODELS = {"battle": Battle, **ROW_MODELS}


@pytest.fixture
def party(db):
    return Party.at_tavern()


def state_of(battle):
    battle.refresh_from_db()
    return cache.load(battle).state


def assert_stored(battle, state):
    connection.check_constraints()
    battle.refresh_from_db()
    rows = {(type(record), record.id): record for record, _revision in read_rows(battle)}
    assert rows == {(type(record), record.id): record for record in state}


def test_every_kind_of_record_has_one_place():
    assert sorted([*MODELS, *PlayRecord.Kind.values]) == sorted(KINDS)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_has_its_records_fields_defaults_and_ranges(name):
    model, kind = MODELS[name], KINDS[name]
    assert set(column_names(kind)) <= {field.attname for field in model._meta.fields}
    for field in fields(kind):
        if field.default is not MISSING and field.name not in ("id", *REFERENCES.get(kind, ())):
            assert to_json({"": getattr(model(), field.name)}) == to_json({"": field.default}), field.name
    for field, allowed in ranges_of(kind).items():
        assert all(each in model._meta.get_field(field).validators for each in within(allowed)), field


def test_relations_lead_both_ways_and_stay_within_a_battle_that_shares_its_ids(party):
    state, copy = state_of(party.battle), collection.copy(party.battle, "Copy", with_units=True)
    for battle in (party.battle, copy):
        fighter, inn = battle.units.get(name="Fighter"), battle.buildings.get(name__contains="Lantern")
        assert (fighter.side.battle, fighter.side.uid) == (battle, party.sides[0])
        assert fighter.side.units.count() == sum(unit.side == party.sides[0] for unit in state.units.values())
        assert fighter.side.zones.count() == sum(zone.side == party.sides[0] for zone in state.all(plan.Zone).values())
        assert inn.ladders.count() == sum(each.building == inn.uid for each in state.all(plan.Ladder).values())
        openings = [each for each in state.all(plan.Opening).values() if each.host == inn.uid]
        assert sorted(each.uid for each in inn.openings.all()) == sorted(each.id for each in openings)
        for proxy, kind in ((Door, "door"), (Window, "window")):
            assert proxy.objects.filter(building=inn).count() == sum(each.kind == kind for each in openings) > 0
        assert str(Door.objects.filter(building=inn, state="closed").first()) == f"Closed door in {inn.name}"


@pytest.mark.parametrize("metres", [9.9, 20.1])
@pytest.mark.parametrize(
    ("model", "column"), [(Battle, "move_limit_m"), (Battle, "round_limit_m"), (Unit, "move_limit_m")]
)
def test_the_database_refuses_a_movement_limit_out_of_range(party, model, column, metres):
    assert model.objects.update(**{column: round(metres)})
    with pytest.raises(IntegrityError, match="limit_in_range"):
        model.objects.update(**{column: metres})


def test_a_row_is_validated_against_its_choices(party):
    door = Door.objects.first()
    door.full_clean()
    door.state = "ajar"
    with pytest.raises(ValidationError, match="ajar"):
        door.full_clean()


def test_a_deleted_side_or_building_comes_back_with_its_relations(party):
    battle, gm = party.battle, party.gm
    gm.do("add-side", name="Watch")
    watch, inn = battle.sides.get(name="Watch"), battle.buildings.get(name__contains="Lantern")
    gm.do("draw-zone", side=watch.uid, points="0,0 3,0 3,3")
    before, openings = state_of(battle), set(inn.openings.all())
    gm.do("remove-side", side=watch.uid)
    gm.do("delete-things", things=inn.uid)
    assert_stored(battle, state_of(battle))
    assert (watch.zones.count(), inn.openings.count()) == (0, 0)
    gm.do("undo")
    gm.do("undo")
    assert_stored(battle, before)
    assert (watch.zones.count(), set(inn.openings.all())) == (1, openings)


def test_deleting_a_battle_leaves_its_branch_whole(party):
    party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)
    state = state_of(party.battle)
    branch = collection.branch(party.battle, 2, state.battle.name)
    collection.delete(party.battle)
    collection.empty_bin(party.battle.owner, timezone.now())
    assert_stored(branch, state)
    for model in apps.get_app_config("battles").get_models():
        assert not hasattr(model, "battle") or not model.objects.exclude(battle=branch).exists()


def test_a_script_may_store_what_the_constraints_would_refuse(party):
    state = state_of(party.battle)
    state = state.having(
        replace(state.battle, round_limit_m=5.0),
        forces.Unit(id="odd", name="Odd", side="", col=0, row=0, carrier="nobody", move_limit_m=60.0),
        plan.Opening(id="loose", host="nothing"),
    )
    battle = create(party.battle.owner, Outcome(state))
    assert_stored(battle, state)
    assert battle.units.get(name="Odd").invalid_values == {"side": "", "carrier": "nobody", "move_limit_m": 60}


def write_rows(battle, state, changes):
    run(row_statements(battle, state, changes))


def test_a_record_is_not_lost_with_the_one_it_refers_to(party):
    battle, whole = party.battle, state_of(party.battle)
    removals = [Change(each, None) for each in (whole.sides[0], *whole.all(plan.Building).values())]
    write_rows(battle, without := whole.changed(removals), removals)
    assert_stored(battle, without)
    write_rows(battle, whole, [change.inverse for change in removals])
    assert_stored(battle, whole)
    assert battle.units.get(name="Fighter").side.uid == whole.sides[0].id


def test_the_state_of_play_is_written_in_one_statement_and_removed_in_one_for_each_kind(party):
    party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)
    battle, state = party.battle, state_of(party.battle)
    changes = [
        *(Change(each, None) for kind in ("knowledge", "lastmove") for each in state.all(KINDS[kind]).values()),
        Change(state.turn, replace(state.turn, round=7)),
        Change(state.turn_order, replace(state.turn_order, data={})),
    ]
    with CaptureQueriesContext(connection) as queries:
        write_rows(battle, state.changed(changes), changes)
    assert [each["sql"].split()[0] for each in queries] == ["INSERT", "DELETE", "DELETE"]
    assert_stored(battle, state.changed(changes))
