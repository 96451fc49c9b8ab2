"""Every command of every ruleset: tried by those who may not give it, and with junk in each of its fields."""

from dataclasses import MISSING, fields

import pytest

from skirmish.battles.cache import load
from skirmish.battles.collection import add_example
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands import COMMANDS
from skirmish.rules.engine.command import inputs_of
from skirmish.rules.engine.execution import execute, read_command
from skirmish.rules.engine.inputs import Choice, Number
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Building, Opening
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import in_english
from tests.support.scenes import LoadedDice
from tests.support.tables import Guest, Party, new_gm

JUNK = ["", " ", "-1", "0", "1", "1e999", "9" * 30, "0,0", "1,1 1,1 1,1", "\0", "%s %(x)s", "²"]

in_each_ruleset = pytest.mark.parametrize("example", ["tavern", "street", "standoff"])


def sound_form(state, kind):
    """A form that is well made, and is about the first side's unit that is to act."""
    ours = [unit for unit in state.fielded if unit.side == state.sides[0].id]
    unit = next((each for each in ours if each.id in state.turn.acting), ours[0])
    enemy = next(each for each in state.fielded if each.side != unit.side and not each.hidden)
    named = {"unit": unit.id, "target": enemy.id, "side": unit.side, "col": unit.col + 1, "row": unit.row}
    named |= {"points": "1,1 3,1 3,3", "things": min(state.all(Opening)), "thing": min(state.all(Building))}
    form = {"command": kind.verb}
    for field in fields(kind):
        given = inputs_of(kind)[field.name]
        if field.name in named:
            form[field.name] = str(named[field.name])
        elif field.default is MISSING and isinstance(given, Choice):
            form[field.name] = str(next(iter(given.options)))
        elif field.default is MISSING:
            form[field.name] = given.show(max(1, given.low)) if isinstance(given, Number) else "1"
    return form


@in_each_ruleset
def test_every_command_is_tried_as_every_role_and_from_another_battle(db, example):
    party, elsewhere = Party(add_example(new_gm(), example)), Party.at_tavern()
    outsiders = [party.spectator, Guest(party.battle)]
    outsiders += [Guest(party.battle, each.client) for each in (elsewhere.gm, elsewhere.blue)]
    party.gm.do("configure", fog="no")
    state, before = load(party.battle).state, party.gm.state()
    attempts = [({"command": verb}, True) for verb in ("undo", "redo", "rewind")]
    for kind in (*COMMANDS, *state.ruleset.commands):
        form = sound_form(state, kind)
        is_blues = "unit" in form and kind.verb not in ("forget-marker", "import-sheet")
        attempts.append((form, is_blues or not kind.for_players))
    for form, is_barred_to_red in attempts:
        for guest in [*outsiders, party.red] if is_barred_to_red else outsiders:
            assert guest.send(**form, revision=before["revision"]).status_code == 403, form
    assert party.gm.state() == before


@in_each_ruleset
def test_junk_in_any_field_is_accepted_or_refused_but_never_a_fault(db, example):
    state, accepted = load(add_example(new_gm(), example)).state, 0
    for kind in (*COMMANDS, *state.ruleset.commands):
        for form in ({**sound_form(state, kind), name: junk} for name in inputs_of(kind) for junk in JUNK):
            try:
                outcome = execute(state, THE_GM, read_command(state, THE_GM, form), LoadedDice())
            except Refusal as refusal:
                assert str(refusal).strip(), form  # noqa: PT017 - either outcome is right
                continue
            accepted += 1
            view = Perspective(outcome.state, state.sides[0].id)
            assert all(map(in_english, (event.phrase for event in outcome.events))), form
            assert all(in_english(place.label) for place in view.queue), form
            for unit in outcome.state.fielded:
                if unit.side == view.viewpoint and not unit.hidden:
                    assert view.units[unit.id].position == unit.position, form
                elif unit.side != view.viewpoint and unit.hidden:
                    assert unit.id not in view.units, form
    assert accepted > 100
