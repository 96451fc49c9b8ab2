"""How often the autopilot's usual tactics beat its simple ones, with equal forces and the sides swapped."""

import random
from collections import Counter

from skirmish.api import Battle, Chance, DrawWall, SetTactics, Stage, State
from skirmish.autopilot.forecast import Rate
from skirmish.battles.simulation import cores, simulate
from skirmish.rulesets.gurps.characters.weapons import Damage
from skirmish.rulesets.gurps.commands.manoeuvres import Face
from skirmish.rulesets.gurps.commands.sheets import AddFighter, EditWeapon
from skirmish.rulesets.monastyr.commands.muster import AddHero, AddSquad

RUNS = 400


def _field(ruleset, cols, rows, *, walls):
    """Two sides, and for each a low wall the same way in from its edge."""
    stage = Stage(Battle(name="Even", ruleset=ruleset, cols=cols, rows=rows), Chance(random.Random(0)))
    width_m, height_m = stage.state.battle.grid.size_m
    for x in (0.27 * width_m, 0.73 * width_m) if walls else ():
        stage.do(DrawWall(points=((round(x), 0.35 * height_m), (round(x), 0.65 * height_m)), height_m=1.1))
    return stage, (stage.side("West"), stage.side("East"))


def monastyr(*, walls=True, cols=(5, 38), firearms=("none", "none", "pistol", "musket")) -> Stage:
    stage, sides = _field("monastyr", 44, 24, walls=walls)
    for side, col in zip(sides, cols, strict=True):
        stage.do(AddHero(name="Captain", side=side, col=col, row=12, profession="officer"))
        for row, firearm in zip((6, 10, 14, 18), firearms, strict=False):
            stage.do(AddSquad(name="Squad", side=side, col=col, row=row, firearm=firearm))
    return stage


def gurps(*, walls=True, arms=("gun", "gun", "sword")) -> Stage:
    stage, sides = _field("gurps", 27, 19, walls=walls)
    weapons = {
        "gun": {"kind": "gun", "damage": Damage(2, 2, "pi"), "reach": 150, "acc": 2, "bulk": -2, "shots": 12},
        "sword": {"damage": Damage(1, 2, "cut")},
    }
    for side, col, facing in zip(sides, (4, 22), (0, 3), strict=True):
        for row, arm in zip((6, 12, 10, 8), arms, strict=False):
            unit = stage.unit(AddFighter(name="Fighter", side=side, col=col, row=row, st=11, dx=12, ht=11, dr=1))
            stage.do(EditWeapon(unit=unit, name=arm, skill=13, **weapons[arm]), Face(unit=unit, facing=facing))
    return stage


def against_simple(stage: Stage, simple: int) -> State:
    stage.do(*(SetTactics(side=side.id, simple=rank == simple) for rank, side in enumerate(stage.state.sides)))
    return stage.state


def wins(stage: Stage, runs: int, seed: int = 1) -> Counter:
    """Of the usual tactics, of the simple ones, and draws."""
    tally = Counter()
    for simple in (0, 1):
        state = against_simple(stage, simple)
        names = {state.sides[simple].id: "simple", state.sides[1 - simple].id: "usual", "": "draws"}
        tally.update(names[each.winner] for each in simulate(state, runs // 2, seed + simple, workers=cores()))
    return tally


def against_the_simple():
    fights = {
        "Monastyr, low walls": monastyr(),
        "Monastyr, open ground, within a move of each other": monastyr(walls=False, cols=(16, 27)),
        "GURPS, low walls": gurps(),
        "GURPS, open ground, blades only": gurps(walls=False, arms=("sword",) * 3),
    }
    for name, stage in fights.items():
        tally = wins(stage, RUNS)
        low, high = (rate := Rate(tally["usual"], RUNS)).interval
        yield f"{name}: wins {rate.share:.0%} ({low:.0%} to {high:.0%}) of {RUNS} runs, {tally['draws']} drawn"
