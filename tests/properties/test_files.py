"""However a file is damaged, it is read or refused, and what was read can be played."""

import io
import json
import random
import zipfile
from contextlib import contextmanager
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skirmish.formats.battle_archive import DOCUMENT
from skirmish.formats.battle_file import read_battle_file
from skirmish.formats.files import read_json
from skirmish.formats.inspection import inspect
from skirmish.formats.maps.kinds import read_map
from skirmish.formats.maps.options import ALWAYS_ASKED, QUESTIONS
from skirmish.formats.maps.setup import set_up
from skirmish.formats.rosters.reader import ListedUnit, read_roster
from skirmish.formats.rosters.writer import write_roster
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.reinforcements import Enlist
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NAME
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.commands.sheets import ImportSheet
from skirmish.rulesets.gurps.gcs.files import import_character
from tests.formats.maps import files as maps
from tests.formats.maps import houses
from tests.kept import KEPT
from tests.properties.damage import with_other_bytes, with_other_cells, with_other_values
from tests.properties.effort import tried
from tests.properties.fitness import as_battle_file, assert_clear, assert_fit, assert_storable
from tests.properties.moments import moments
from tests.properties.typed import within
from tests.rulesets.gurps.gcs_sheets import REVOLVER, dodge_bonus, item, sheet, skill

MAPS = {
    "dwelling": houses.manor(spiral=houses.edge(1, 2, "e")),
    "uvtt": maps.cottage(objects_line_of_sight=[maps.line((2, 2), (2.4, 2), (2.4, 2.4), (2, 2))]),
    "dungeon": maps.crypt(
        door_type=6,
        notes=[{"text": "A tomb", "ref": "1", "pos": {"x": 2, "y": 0}}],
        columns=[{"x": 2, "y": -1}],
        water=[{"x": 4, "y": 0}],
    ),
    "town": maps.town(
        maps.ribbons("roads", 4, [[-20, 15], [50, 15]]),
        maps.ribbons("rivers", 6, [[15, -20], [15, 50]]),
        maps.ribbons("walls", 2, maps.square(-5, -5, 40), kind="Polygon"),
        houses=((0, 0), (20, 20)),
    ),
}
SWORD = {"id": "w1", "usage": "Swung", "reach": "1,2", "calc": {"level": 13, "damage": "1d+2 cut", "parry": "9"}}
CHARACTER = sheet(
    equipment=[item("Revolver", REVOLVER), item("Sword", SWORD, features=dodge_bonus(1))],
    skills=[skill("Fast-Draw", "Pistol", 14)],
    traits=[{"id": "t1", "name": "Altered Time Rate", "levels": 1}],
)


@contextmanager
def or_refused():
    try:
        yield
    except Refusal as refusal:
        assert_clear(refusal)


def damaged_json(document):
    by_value = with_other_values(document).map(maps.as_file)
    return st.integers(0, 4).flatmap(lambda lot: by_value if lot < 4 else with_other_bytes(maps.as_file(document)))


def chance():
    return Chance(random.Random("file"))


def in_play(ruleset):
    return next(state for state in moments(ruleset) if state.turn.acting)


@pytest.mark.parametrize("kind", MAPS)
@tried(40)
@given(data=st.data())
def test_a_map(kind, data):
    file = data.draw(damaged_json(MAPS[kind]))
    with or_refused():
        json.dumps(inspect(file), allow_nan=False)
    with or_refused():
        source = read_map(read_json(file))
        asked = data.draw(st.lists(st.sampled_from([*ALWAYS_ASKED, *source.questions]), max_size=2, unique=True))
        answers = {name: QUESTIONS[name].read(data.draw(within(QUESTIONS[name]))) for name in asked}
        options = replace(source.defaults, **{"name": "Map", **answers})
        source.overview(options)
        imported = set_up(source, options, chance())
        assert all(map(in_english, imported.warnings))
        assert_fit(imported.state)


@tried(80)
@given(file=damaged_json(json.loads(CHARACTER)), name=st.sampled_from(["marshal.gcs", "", "\0.gcs", "\ud800"]))
def test_a_character(file, name):
    with or_refused():
        json.dumps(inspect(file), allow_nan=False)
    with or_refused():
        state, imported = in_play("gurps"), import_character(file, name)
        assert_storable(imported)
        outcome = execute(state, THE_GM, ImportSheet(unit=state.turn.acting[0], file=imported), chance())
        assert_fit(outcome.state, outcome.events, outcome.state.changes_since(state))


@pytest.mark.parametrize("ruleset", RULESETS)
@tried(50)
@given(data=st.data())
def test_a_roster(ruleset, data):
    state, roster = in_play(ruleset), RULESETS[ruleset].roster
    sound = write_roster(roster, [ListedUnit(unit.name, unit.sheet) for unit in state.fielded[:2]])
    columns = (NAME, *roster.columns)
    file = data.draw(with_other_cells(sound, lambda place: within(columns[place].input)) | with_other_bytes(sound))
    with or_refused():
        json.dumps(inspect(file), allow_nan=False)
    with or_refused():
        reading = read_roster(file, ruleset)
        assert all(map(in_english, reading.warnings))
        reading.require_valid()
        found = reading.heading.ruleset
        before = state = in_play(found.key)
        for unit in reading.units:
            recruit = Enlist(entry="", name=unit.name, side="blue", col=2, row=4, sheet=unit.sheet)
            state = execute(state, THE_GM, recruit, chance()).state
        assert_fit(state, changes=state.changes_since(before))


def unpacked(file):
    return json.loads(zipfile.ZipFile(io.BytesIO(file)).read(DOCUMENT))


def packed(document, like):
    """With the pictures of another battle file."""
    with zipfile.ZipFile(io.BytesIO(like)) as original, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in original.namelist():
            archive.writestr(name, json.dumps(document) if name == DOCUMENT else original.read(name))
    return file.getvalue()


def assert_playable_or_refused(file):
    with or_refused():
        history = read_battle_file(file).history
        assert_storable([[step.by, step.command, step.changes] for step in history.steps])
        assert_fit(history.state, [event for step in history.steps for event in step.events])


@pytest.mark.parametrize("ruleset", RULESETS)
@tried(60)
@given(data=st.data())
def test_a_battle_file_whose_history_agrees_with_its_damaged_records(ruleset, data):
    sound = as_battle_file(data.draw(st.sampled_from(moments(ruleset)[::-1])))
    document = unpacked(sound)
    kind = data.draw(st.sampled_from(sorted({each["kind"] for each in document["records"]})))
    kind = data.draw(st.sampled_from(["unit", "agenda", "battle", kind, kind]))
    victim = data.draw(st.sampled_from([each for each in document["records"] if each["kind"] == kind]))
    ids = [each["record"]["id"] for each in document["records"]]
    victim["record"] = data.draw(with_other_values(victim["record"], ids))
    changes = [{"kind": each["kind"], "before": None, "after": each["record"]} for each in document["records"]]
    document["history"][0]["changes"] = changes
    assert_playable_or_refused(packed(document, sound))


@pytest.mark.parametrize("path", sorted(KEPT.glob("*/*.skirmish")), ids=lambda path: path.stem)
@tried(12)
@given(data=st.data())
def test_a_battle_file_with_damaged_bytes_or_history(path, data):
    sound = path.read_bytes()
    assert_playable_or_refused(data.draw(with_other_bytes(sound)))
    document = unpacked(sound)
    entry = data.draw(st.sampled_from(document["history"]))
    entry |= data.draw(with_other_values({key: value for key, value in entry.items() if key != "changes"}))
    assert_playable_or_refused(packed(document, sound))
