"""Whatever is in a command's fields, it is carried out or refused, and the battle stays fit."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skirmish.rules.engine.command import inputs_of
from skirmish.rules.engine.execution import preview
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.registry import RULESETS
from skirmish.rules.words import in_english
from tests.properties.effort import tried
from tests.properties.fitness import assert_clear, assert_fit, assert_storable, play_on
from tests.properties.moments import moments
from tests.properties.openings import ACTORS, commands_of, ids_in, openings
from tests.properties.typed import typed_into


@st.composite
def retyped(draw, ruleset, verb, fewest=1):
    """A command that would be accepted, and new text for some of its fields."""
    found = [each for role in ACTORS for each in openings(ruleset, verb, role)]
    assert found, "add a moment to moments.py at which this command is accepted"
    opening = draw(st.sampled_from(found))
    inputs = inputs_of(commands_of(ruleset)[verb])
    names = draw(st.lists(st.sampled_from([*inputs]), min_size=fewest, max_size=4, unique=True)) if inputs else []
    return opening, {name: draw(typed_into(inputs[name], ids_in(opening.state))) for name in names}


@pytest.mark.parametrize(("ruleset", "verb"), [(key, verb) for key in RULESETS for verb in commands_of(key)])
@tried(12)
@given(data=st.data(), seed=st.integers(0, 99))
def test_a_command_is_carried_out_or_refused_whatever_is_typed(ruleset, verb, data, seed):
    opening, changes = data.draw(retyped(ruleset, verb))
    try:
        command = opening.command(**changes)
        assert all(map(in_english, preview(opening.state, opening.actor, command).lines))
        outcome = opening.outcome(seed, **changes)
    except Refusal as refusal:
        assert_clear(refusal)
    else:
        assert_storable([command.given(), outcome.notice])
        assert_fit(outcome.state, outcome.events, outcome.state.changes_since(opening.state))


@pytest.mark.parametrize("ruleset", RULESETS)
@tried(12)
@given(data=st.data(), rng=st.randoms(use_true_random=True))
def test_so_is_each_of_a_run_of_commands_in_any_order(ruleset, data, rng):
    """They lead to states that no script would, such as a duel whose hero has changed sides."""
    state = start = rng.choice(moments(ruleset))
    events = []
    for step in range(30):
        opening, changes = data.draw(retyped(ruleset, rng.choice([*commands_of(ruleset)]), fewest=0))
        try:
            outcome = replace(opening, state=state).outcome(step, **changes)
        except Refusal as refusal:
            assert_clear(refusal)
        else:
            state, events = play_on(outcome.state, steps=step % 2), [*events, *outcome.events]
    assert_fit(state, events, state.changes_since(start))
