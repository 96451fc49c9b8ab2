"""Seeded fights played from the offers that the GM is shown, with rulings thrown in to upset them."""

import random
from collections import Counter

import pytest

from skirmish.formats.records import VERSION, pack_changes, unpack_changes
from skirmish.geometry.movement.paths import TOLERANCE_M
from skirmish.rules.actor import THE_GM
from skirmish.rules.display import YARD_M
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.plan import Wall
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import UNDER_WAY, order_of
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import entry_in_play
from tests.rulesets.gurps.fights import PISTOL, SWORD, Fight

SWITCHES = ("roll_for_order", "meet_halfway", "binding", "ties_hold_injuries", "contest_criticals", "turning_cost")


def recruit(fight, luck, name):
    weapons = luck.sample(
        [PISTOL | {"shots": 3, "carry": luck.choice(["ready", "holstered"])}, SWORD], luck.randint(1, 2)
    )
    numbers = {"dx": luck.randint(9, 12), "st": luck.randint(8, 14), "altered_time_rate": int(luck.random() < 0.1)}
    spot = fight.state.field.free_near(fight.state.field.grid.cell_at((luck.uniform(0, 7), 3)), fight.state.occupants)
    fight.fighter(
        name, ("blue", "red")[len(fight.state.units) % 2], *spot[:2], *weapons, skills="Fast-Draw 12", **numbers
    )


def muster(seed):
    luck = random.Random(seed)
    wall = Wall(id="wall", points=((4.1, 0), (4.1, 2.5)), height_m=luck.choice([1, 3]))
    fight = Fight(wall, seed=seed, cols=9, rows=8, real_dice=seed % 3 == 0)
    fight.rules(afterwards=luck.choice(["ordinary", "contest"]), **{each: luck.randint(0, 1) for each in SWITCHES})
    for name in "ABCDE":
        recruit(fight, luck, name)
    return fight.contest(), luck


def take_up(fight, luck, offer):
    form = dict(offer.fixed)
    for blank in offer.fields:
        form[blank.name] = luck.choice(blank.options).value if blank.options and blank.name != "units" else blank.value
    if "words" in form:
        form["words"] = "something"
    if offer.picks_cell and luck.random() < 0.6:
        unit = fight.state.units[form["unit"]]
        form |= {"col": unit.col + luck.randint(-2, 2), "row": unit.row + luck.randint(-1, 1)}
    fight.do(offer.verb, **form)


def upset(fight, luck):
    unit = luck.choice(sorted(fight.state.units.values(), key=lambda each: each.name))
    verb, fields = luck.choice(
        [
            ("edit-unit", {"hidden": int(not unit.hidden)}),
            ("edit-unit", {"fate": ""}),
            ("edit-condition", {"stunned": luck.randint(0, 1), "senseless": luck.randint(0, 1)}),
            ("place", {"col": luck.randrange(9), "row": luck.randrange(8)}),
            ("modify-roll", {"roll": luck.choice(["contest", "attack", "defence", "health"]), "amount": 2}),
            ("remove-weapon", {"weapon": "Pistol"}),
            ("remove-unit", {}),
        ]
    )
    fight.do(verb, unit=unit.id, **fields)
    if verb == "remove-unit":
        recruit(fight, luck, unit.name)


def play_a_step(fight, luck):
    choices, chance = fight.choices(THE_GM), luck.random()
    if chance < 0.05:
        upset(fight, luck)
    elif fight.questions:
        question = luck.choice(sorted(fight.questions, key=lambda each: each.id))
        answer = luck.choice(["", *(each.value for each in question.query.options)])
        fight.do("cancel-question" if chance < 0.1 else "answer", question=question.id, answer=answer)
    elif fight.acting and chance < 0.25 and (reach := sorted(choices.reach(choices.to_act[0]))):
        fight.do("move", unit=fight.acting[0], **luck.choice(reach)._asdict())
    else:
        actions = [
            *choices.general_actions(),
            *(each for unit in choices.to_act for each in choices.unit_actions(unit)),
        ]
        rare = {
            "call-contest": 0.2,
            "cancel-contest": 0.05,
            "carry-out": 8,
            "attack": 2,
            "bring-fighter": 0,
            "escape": 0,
            "finish": 0,
        }
        if actions := [each for each in actions if rare.get(each.verb, 1) and (each.fields or not each.refusal)]:
            take_up(fight, luck, luck.choices(actions, [rare.get(each.verb, 1) for each in actions])[0])


def check(fight, before):
    state, order = fight.state, order_of(fight.state)
    entered = order.contest.entries if order.contest_at(*UNDER_WAY) else {}
    able = [
        unit for unit in state.fielded if (unit.id in entered or not unit.hidden) and not fighter_of(unit).senseless
    ]
    assert len(state.occupants) == len(state.fielded)
    assert len(state.turn.acting) <= 1
    assert set(state.turn.acting) <= {unit.id for unit in able}
    assert not able or state.turn.acting or fight.questions or order.contest_at("declaring", "revealed"), "stuck"
    assert state.turn.round - before.turn.round in (0, 1)
    for unit in state.fielded:
        fighter = fighter_of(unit)
        assert unit.spent_m <= fighter.character.basic_move * YARD_M + TOLERANCE_M
        assert 0 <= min(fighter.shock, fighter.shock_due) <= max(fighter.shock, fighter.shock_due) <= 4
        assert all(weapon.fired <= (weapon.shots or 0) for weapon in fighter.character.weapons)
        assert fighter.injury >= fighter_of(before.units.get(unit.id, unit)).injury
    for unit in (state.units[each] for each in state.turn.acting):
        fighter, entry = fighter_of(unit), entry_in_play(state, unit)
        if entry and house_rules(state).binding and not fighter.done:
            assert fighter.manoeuvre == ACTIONS[entry.declared.action].manoeuvre
    assert max(Counter(order.acted).values(), default=1) == 1
    assert state.turn.round == before.turn.round or not order.wounds or fight.questions
    changes = state.changes_since(before)
    packed = pack_changes(changes, before.records)
    assert unpack_changes(packed, VERSION, before.records) == changes
    assert unpack_changes(packed, VERSION, state.records, backwards=True) == changes
    for viewpoint in ("gm", "blue"):
        view = fight.view(viewpoint)
        assert {row.unit for row in (view.panel.rows if view.panel else ())} <= {*view.units, *view.departed}
        assert [place.unit for place in view.queue if place.status == "acting"] == list(view.progress.acting)


@pytest.mark.parametrize("seed", range(9))
def test_a_random_fight_keeps_the_invariants(seed):
    fight, luck = muster(seed)
    for _step in range(200):
        before = fight.state
        try:
            play_a_step(fight, luck)
        except Refusal:
            continue
        check(fight, before)
    assert fight.state.turn.round > 2
    assert all(in_english(event.phrase) for event in fight.events)
