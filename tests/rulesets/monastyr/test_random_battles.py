"""Seeded battles of legal commands, with the invariants checked after each."""

import random
import re
from collections import Counter

import pytest

from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.moves import Move
from skirmish.rules.engine.execution import execute, read_command
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import Terrain
from skirmish.rules.words import in_english
from skirmish.rulesets.monastyr.sheet import is_hero, squad_of
from skirmish.rulesets.monastyr.troops import TROOPS
from tests.rulesets.monastyr.muster import Skirmish, legal_forms

SWITCHES = ("mass_battle", "skip_endurance", "reflex_every_round", "quick_duels", "ask_morale", "squads_test_shots")
TURN_ENDERS = {"end-turn", "engage", "shoot", "command", "reload"}
MAX_COMMANDS = 1500


def random_fight(seed, luck):
    woods = Terrain(id="woods", points=rectangle(2, 2, 4, 4), kind="woods")
    fight = Skirmish(
        Side(id="green", name="Green", rank=2),
        woods,
        seed=seed,
        cols=6,
        rows=5,
        cell_m=2,
        grid_kind=luck.choice(["square", "hex"]),
        sheets_open=luck.random() < 0.5,
        real_dice=luck.random() < 0.1,
        house={name: int(luck.random() < 0.3) for name in SWITCHES},
    )
    cells = luck.sample([(col, row) for col in range(6) for row in range(5)], 9)
    for side in ("blue", "red", "green")[: luck.choice([2, 2, 3])]:
        for number in range(luck.randint(1, 2)):
            kind = luck.choice(list(TROOPS))
            firearm = "none" if kind == "wolves" else luck.choice(["none", "pistol", "musket"])
            fight.squad(f"{side} {number}", side, *cells.pop(), kind=kind, firearm=firearm, men=luck.randint(1, 5))
        if luck.random() < 0.6:
            joins = luck.choice([None, f"{side} 0"])
            fight.hero(f"{side} hero", side, *cells.pop(), joins=joins, profession=luck.choice(["officer", "other"]))
    fight.do("start")
    return fight


def next_form(fight, luck):
    """Mostly an attack, so that the battle gets somewhere."""
    state = fight.state
    if fight.questions:
        question = luck.choice(fight.questions)
        answer = luck.choice(["", *(option.value for option in question.query.options)])
        return {"command": "answer", "question": question.id, "answer": answer}
    assert state.turn.acting, "nobody can act and nothing is asked"
    unit = luck.choice(state.turn.acting)
    if luck.random() < 0.1 and (
        spots := sorted(fight.choices(THE_GM).reach(unit).keys() - {state.units[unit].position})
    ):
        spot = luck.choice(spots)
        return {"command": "move", **Move(unit=unit, col=spot.col, row=spot.row).as_form()}
    forms = [form for form in legal_forms(state, unit) if form["command"] not in ("escape", "act", "take-back")]
    attacks = [form for form in forms if form["command"] in ("engage", "shoot", "duel", "reload")]
    return luck.choice(attacks if attacks and luck.random() < 0.8 else forms)


def send(fight, form):
    outcome = execute(fight.state, THE_GM, read_command(fight.state, THE_GM, form), fight.dice)
    fight.state = outcome.state
    return [event for event in outcome.events if "gm" in event.audience]


def boxes(state):
    return sum(squad_of(unit).size for unit in state.units.values() if not is_hero(unit))


def check_consistent(fight):
    state = fight.state
    assert len({unit.position for unit in state.fielded if not unit.carrier}) == sum(
        not u.carrier for u in state.fielded
    )
    for unit in state.fielded:
        if unit.carrier:
            assert (state.units[unit.carrier].position, state.units[unit.carrier].fate) == (unit.position, "")
        if not is_hero(unit):
            free = fight.order.free_men(unit)
            assert min(free.fresh, free.wounded) >= 0 < squad_of(unit).standing
    for viewpoint in ("gm", "blue"):
        places = [place.id for place in fight.view(viewpoint).queue]
        assert len(places) == len(set(places))


def check_one_wound_a_man(events, before):
    """Light wounds on different men can fell only those who were wounded already."""
    wounded = {unit.id: squad_of(unit).wounded for unit in before.fielded if not is_hero(unit)}
    for event in (each for each in events if each.kind == "monastyr-squad-hurt"):
        squad = event.values["unit"].id
        wounds, result = (tally(event.values[name]) for name in ("wounds", "result"))
        assert result.total() <= wounds.total() <= squad_of(before.units[squad]).standing
        assert result["out"] <= wounds["Mortal"] + wounds["Heavy"] + wounded[squad]
        wounded[squad] += result["wounded"]


def tally(listing):
    return Counter({word: int(number) for number, word in re.findall(r"(\d+) (\w+)", in_english(listing))})


@pytest.mark.parametrize("seeds", [range(first, first + 50) for first in range(0, 200, 50)], ids=str)
def test_legal_battles_end_and_keep_the_invariants(seeds):
    for seed in seeds:
        luck = random.Random(seed)
        fight = random_fight(seed, luck)
        men, turns = boxes(fight.state), Counter()
        for _command in range(MAX_COMMANDS):
            before = fight.state
            if len({unit.side for unit in before.fielded}) < 2:
                break
            form = next_form(fight, luck)
            events = send(fight, form)
            if form["command"] in TURN_ENDERS:
                turns[form["unit"], before.turn.round] += 1
            check_one_wound_a_man(events, before)
            check_consistent(fight)
            assert boxes(fight.state) == men, seed
        else:
            pytest.fail(f"battle {seed} did not end")
        assert max(turns.values(), default=1) == 1, seed


def meddle(fight, luck):
    """One of the GM's rulings, a question called off, or a unit that comes or goes."""
    state = fight.state
    unit = luck.choice(sorted(state.units))
    cell = {"col": str(luck.randrange(6)), "row": str(luck.randrange(5))}
    side = luck.choice(["blue", "red", "green"])
    forms = [
        *(form for form in legal_forms(state, unit, rare=True) if form["command"] != "surrender"),
        *legal_forms(state, unit)[:2],
        *({"command": "cancel-question", "question": each.id} for each in fight.questions * 3),
        {"command": "place", "unit": unit, **cell},
        {"command": "edit-unit", "unit": unit, "side": side},
        {"command": "edit-squad", "unit": unit, "fresh": str(luck.randrange(3)), "wounded": str(luck.randrange(3))},
        {"command": luck.choice(["add-hero", "add-squad"]), "name": "New", "side": side, **cell},
    ]
    send(fight, luck.choice(forms))


def test_no_ruling_leaves_the_battle_stuck():
    done = 0
    for seed in range(40):
        luck = random.Random(seed)
        fight = random_fight(seed, luck)
        for _command in range(60):
            if all(unit.hidden for unit in fight.state.fielded):
                break
            assert fight.questions or fight.acting, seed
            try:
                meddle(fight, luck) if luck.random() < 0.4 else send(fight, next_form(fight, luck))
            except Refusal:
                continue
            done += 1
            check_consistent(fight)
    assert done > 1000
