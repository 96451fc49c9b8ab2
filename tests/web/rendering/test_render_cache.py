"""Whatever is carried from one rendering to the next, the result is what a fresh start would give."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from django.test.signals import template_rendered
from django.utils import translation

from skirmish.autopilot.pilot import Pilot
from skirmish.battles.models import ROW_MODELS, Battle
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.plan import Building
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import viewpoints
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.update import updated_knowledge
from skirmish.web.live.broadcast import Broadcast, PendingChanges
from skirmish.web.presenters.layers import shared_layers
from skirmish.web.render_cache import RenderCache
from skirmish.web.rendering.frames import Frame
from tests.autopilot.pilots import example
from tests.benchmarks.town import town
from tests.support.costs import viewer_keys_of
from tests.support.tables import Party


def played(state, steps):
    """With now and then a state from earlier, as after an undo."""
    dice, pilot, states = random.Random(1), Pilot(), [state]
    while len(states) < steps and (command := pilot.for_sides(state, {side.id for side in state.sides})):
        states.append(state := execute(state, THE_GM, command, Chance(dice)).state)
        yield from (state, *dice.sample(states, len(states) % 7 == 0))


@pytest.mark.parametrize("name", ["street", "standoff", "town"])
def test_a_view_kept_up_step_by_step_equals_a_fresh_one(name):
    render_cache, states = RenderCache("battle"), list(played(town(9) if name == "town" else example(name), 30))
    assert len(states) > 12
    for state in states:
        fresh = State.of(state.ruleset, state)
        assert updated_knowledge(fresh, fresh, CommandContext(fresh, THE_GM).glimpses) == [
            state.all(Knowledge)[each] for each in viewpoints(state)[1:]
        ]
        for viewpoint in viewpoints(state):
            expected = Frame(shared_layers("battle", Perspective(fresh, viewpoint)))
            assert render_cache.view(state, viewpoint).html == expected.html


def templates_for_all_views(render_cache, state):
    counts = Counter()

    def count(template, **_signal):
        counts[template.name] += 1

    template_rendered.connect(count)
    for viewpoint in viewpoints(state):
        render_cache.view(state, viewpoint)
    template_rendered.disconnect(count)
    return counts


def test_moving_a_house_draws_only_it_and_its_doors_and_once_for_all_viewpoints():
    render_cache, state = RenderCache("battle"), town(4)
    templates_for_all_views(render_cache, state)
    house = next(iter(state.all(Building).values()))
    moved = state.having(replace(house, points=tuple((x + 0.25, y) for x, y in house.points)))
    drawn = templates_for_all_views(render_cache, moved)
    del drawn["map/vista.html"]
    assert drawn == {"map/floor.html": 1, "map/roof.html": 1, "map/opening.html": 3}
    assert render_cache.view(moved, "gm").html == Frame(shared_layers("battle", Perspective(moved, "gm"))).html


def test_another_language_draws_only_what_has_words():
    render_cache, state = RenderCache("battle"), town(4)
    templates_for_all_views(render_cache, state)
    with translation.override("pl"):
        drawn = templates_for_all_views(render_cache, state)
        assert render_cache.view(state, "gm").html == Frame(shared_layers("battle", Perspective(state, "gm"))).html
    assert (drawn["map/floor.html"], drawn["map/vista.html"], drawn["map/roof.html"]) == (0, 0, 4)


@pytest.mark.django_db(transaction=True)
def test_a_database_put_back_under_a_running_server_is_what_the_next_command_acts_on():
    party = Party.at_tavern()
    boss, unit = party.id_of("Boss"), ROW_MODELS["unit"].objects.get(battle=party.battle, name="Boss")
    party.gm.do("adjust-hp", unit=boss, by=-5)
    unit.save()
    party.battle.entries.filter(revision=2).delete()
    party.battle.save()
    party.gm.do("adjust-hp", unit=boss, by=-1, revision=1)
    assert (party.gm.state()["revision"], party.gm.unit("Boss")["sheet"]["numbers"]["hp"]) == (2, 29)


def test_a_command_after_a_restore_is_not_pushed_as_if_it_followed_the_old_history(party):
    broadcast, keys = Broadcast(party.battle.uid), viewer_keys_of(party, party.blue)
    broadcast.prepare(keys)
    Battle.objects.update(epoch=7, name="Restored")
    revision = party.gm.do("end-turn", unit=party.id_of("Fighter"))["revision"]
    assert "Restored" in broadcast.prepare(keys, PendingChanges((7, revision))).popitem()[1].update


def test_teammates_share_a_card_until_it_changes(party):
    fighter, teammate = party.id_of("Fighter"), party.seat(party.sides[0], "Teammate")
    first, second = (guest.get("card/", unit=fighter) for guest in (party.blue, teammate))
    assert (second.text, second.templates) == (first.text, [])
    assert party.gm.get("card/", unit=fighter).text != first.text
    party.gm.do("adjust-hp", unit=fighter, by=-1)
    assert teammate.get("card/", unit=fighter).text != first.text
