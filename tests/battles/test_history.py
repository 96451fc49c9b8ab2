import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skirmish.battles import cache
from skirmish.battles.history import log_of
from skirmish.battles.models import Battle
from skirmish.formats import records
from skirmish.rules.commands.moves import Move
from skirmish.rules.words import in_english
from skirmish.rulesets.freeform.ruleset import Freeform
from tests.support.scenes import Scene
from tests.support.tables import Party


@pytest.fixture
def party(db):
    return Party.at_tavern()


def stored(party):
    """The records as a process that has just started would read them."""
    cache.forget_all()
    return {(type(each), each.id): each for each in cache.load(Battle.objects.get(pk=party.battle.pk)).state}


def an_evening(party):
    gm, plan = party.gm, party.gm.state()["plan"]
    fighter, ranger = party.id_of("Fighter"), party.id_of("Ranger")
    inn = next(each["id"] for each in plan["buildings"] if "Lantern" in each["name"])
    yield party.blue.do("move", unit=fighter, col=21, row=12)
    yield gm.do("adjust-hp", unit=fighter, by=-5)
    yield party.blue.do("end-turn", unit=fighter)
    yield gm.do("place", unit=ranger, col=20, row=5, level=1)
    yield gm.do("delete-things", things=inn)
    yield gm.do("remove-unit", unit=party.id_of("Doorman"))
    yield gm.do("configure", move_limit_m=20, real_dice="yes")
    yield gm.do("roll-initiative", unit=ranger)


def test_the_gm_undoes_anything_step_by_step_and_redoes_it(party):
    states = [stored(party), *(stored(party) for _ in an_evening(party))]
    for state in states[-2::-1]:
        party.gm.do("undo")
        assert stored(party) == state
    assert party.gm.send("undo").json()["code"] == "nothing-to-undo"
    for state in states[1:]:
        party.gm.do("redo")
        assert stored(party) == state
    assert party.gm.state()["revision"] == 1 + 3 * (len(states) - 1)


def test_a_state_caught_up_from_history_equals_the_rows(party):
    for _ in an_evening(party):
        pass
    caught_up = cache.load(Battle.objects.get(pk=party.battle.pk))
    assert {(type(each), each.id): each for each in caught_up.state} == stored(party)


def test_a_battle_resumes_mid_turn_with_spent_movement_and_its_question(party):
    party.blue.do("move", unit=party.id_of("Fighter"), col=15, row=16)
    party.gm.do("configure", real_dice="yes")
    party.gm.do("roll-initiative", unit=party.id_of("Ranger"))
    before = party.blue.state()
    cache.forget_all()
    assert party.blue.state() == before
    party.blue.do("answer", question=before["questions"][0]["id"], answer="3")
    assert (party.blue.unit("Ranger")["sheet"]["numbers"]["initiative"], party.blue.unit("Fighter")["move_left"]) == (
        3,
        11,
    )


def test_a_new_command_ends_the_chance_to_redo(party):
    party.gm.do("adjust-hp", unit=party.id_of("Boss"), by=-1)
    party.gm.do("undo")
    party.gm.do("adjust-hp", unit=party.id_of("Boss"), by=-2)
    assert party.gm.send("redo").json()["code"] == "nothing-to-redo"


def test_an_undo_is_stale_when_something_has_happened_since(party):
    seen = party.gm.do("adjust-hp", unit=party.id_of("Boss"), by=-1)["revision"]
    party.blue.do("end-turn", unit=party.id_of("Fighter"))
    assert party.gm.send("undo", revision=seen).status_code == 409


def test_undone_lines_stay_in_the_log_marked(party):
    party.blue.do("end-turn", unit=party.id_of("Fighter"))
    revision = party.gm.do("undo")["revision"]
    lines = [(in_english(told.event.phrase), told.is_undone) for told in log_of(party.battle, party.sides[0], revision)]
    assert lines == [("The GM undoes a step", False), ("Fighter ends the turn", True), ("Round 1 begins", False)]


def test_undo_and_redo_run_no_rules(party, monkeypatch):
    party.blue.do("move", unit=party.id_of("Fighter"), col=15, row=16)
    monkeypatch.setattr(Move, "run", None)
    monkeypatch.setattr(Freeform, "settle", None)
    party.gm.do("undo")
    party.gm.do("redo")
    assert party.gm.unit("Fighter")["col"] == 15


def test_an_entry_of_an_older_version_is_upgraded_as_it_is_read(party, monkeypatch):
    party.gm.do("edit-unit", unit=party.id_of("Boss"), name="Chief")
    party.gm.state()
    older = records.VERSION
    monkeypatch.setattr(records, "VERSION", older + 1)

    def shout(kind, data):
        return data | {"name": ["set", *map(str.upper, data["name"][1:])]} if kind == "unit edit" else data

    monkeypatch.setitem(records.UPGRADERS, older, shout)
    party.gm.do("undo")
    assert party.gm.unit("BOSS")


def test_nothing_is_kept_or_announced_unless_the_command_commits(party, django_capture_on_commit_callbacks):
    before = stored(party)

    def fail_at_the_last(execute, sql, *arguments):
        if sql.startswith('INSERT INTO "battles_logline"'):
            raise OSError("disk full")
        return execute(sql, *arguments)

    failing = connection.execute_wrapper(fail_at_the_last)
    with failing, django_capture_on_commit_callbacks() as after_commit, pytest.raises(OSError, match="disk full"):
        party.blue.send("end-turn", unit=party.id_of("Fighter"))
    assert (after_commit, party.gm.unit("Fighter")["acting"], stored(party)) == ([], True, before)


def test_a_move_writes_only_the_rows_it_changes(party):
    fields = {"unit": party.id_of("Fighter"), "col": 12, "row": 16, "revision": 1}
    with CaptureQueriesContext(connection) as queries:
        party.blue.do("move", **fields)
    written = [
        query["sql"].split('"')[1] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
    ]
    assert written == [f"battles_{name}" for name in ("battle", "unit", "playrecord", "entry", "logline")]


def test_undo_and_redo_say_what_the_step_was_and_whose(party):
    party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)
    undone, redone = (party.gm.do(verb)["notice"] for verb in ("undo", "redo"))
    assert undone.startswith("Undone: Fighter moves ")
    assert undone.endswith(" (Player 0).")
    assert redone == undone.replace("Undone", "Redone")
    party.gm.do("draw-wall", points="1,1 1,3")
    assert party.gm.do("undo")["notice"].startswith("Undone: Added to the plan: ")


def test_undo_names_a_step_that_left_no_line_in_the_log(db):
    party = Party.at(Scene(real_dice=True).add("Scout", "blue", 0, 0))
    party.gm.do("place", unit=party.id_of("Scout"), col=3, row=3)
    party.gm.do("roll-initiative")
    assert [party.gm.do("undo")["notice"] for _step in range(2)] == [
        "Undone: the question “Scout, Initiative: roll 1d20”.",
        "Undone: a change to Scout.",
    ]
