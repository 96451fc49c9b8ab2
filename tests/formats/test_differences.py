"""History stores what differs, and that is enough to go either way."""

import json
from dataclasses import replace
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skirmish.formats.differences import difference, patched
from skirmish.formats.records import VERSION, pack_changes, unpack_changes
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.moves import Move
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.record_set import Change
from tests.benchmarks.town import town, turns

WORDS = st.sampled_from(["set", "add", "remove", "splice", "0"])
VALUES = st.recursive(
    st.none() | st.integers(0, 3) | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=12
)


def stored(old, new):
    return json.loads(msgspec.json.encode(difference(old, new)))


@given(st.tuples(VALUES, VALUES) | st.tuples(*[st.lists(st.integers(0, 9))] * 2))
def test_a_difference_leads_both_ways(pair):
    old, new = pair
    change = stored(old, new)
    assert (patched(old, change), patched(new, change, backwards=True)) == (new, old)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"hp": 9, "name": "Ann"}, {"hp": 7, "name": "Ann"}, {"hp": ["set", 9, 7]}),
        ({"a": 1}, {"b": None}, {"a": ["remove", 1], "b": ["add", None]}),
        (list("abcd"), list("acde"), ["splice", [[1, "b"]], [[3, "e"]]]),
        ([{"hp": 1}, {"hp": 2}], [{"hp": 1}, {"hp": 3}], {"1": {"hp": ["set", 2, 3]}}),
    ],
)
def test_the_stored_form_never_changes(old, new, expected):
    assert stored(old, new) == expected


def test_a_turn_is_stored_without_what_it_left_alone():
    state = town(16)
    [turn] = turns(state, 1)
    for command in (Move(unit=turn.unit, col=turn.col, row=turn.row), EndTurn(unit=turn.unit)):
        after = execute(state, THE_GM, command, Chance(Random(1))).state
        changes = after.changes_since(state)
        packed = pack_changes(changes, state.records)
        [last_move] = (json.dumps(each) for each in packed if each["kind"] == "lastmove")
        assert not any(each in last_move for each in state.units.keys() - {turn.unit})
        assert '"sheet"' not in json.dumps(packed)
        assert pack_changes(changes, after.records) == packed
        assert unpack_changes(packed, VERSION, state.records) == changes
        assert unpack_changes(packed, VERSION, after.records, backwards=True) == changes
        state = after


def test_an_edit_cannot_turn_one_record_into_another():
    state = town(4)
    unit = state.fielded[0]
    packed = pack_changes([Change(unit, replace(unit, id="other"))], state.records)
    packed[0]["id"] = unit.id
    with pytest.raises(ValueError, match="changes an id"):
        unpack_changes(packed, VERSION, state.records)
