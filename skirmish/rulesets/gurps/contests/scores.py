"""The score that a declaration rolls against in the contest, and each fighter's chance to go first."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from skirmish.api import Modifier, State, Unit, _, ngettext
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.dice import THROWS, WAYS, Score, judge
from skirmish.rulesets.gurps.house_rules import HouseRules, house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS, MANOEUVRES
from skirmish.rulesets.gurps.order import Declaration, Rank
from skirmish.rulesets.gurps.rolls import rulings_on
from skirmish.rulesets.gurps.sheet import fighter_of

CRITICAL_WEIGHTS = {"critical": 1, "fumble": -1}


class Chances(NamedTuple):
    """A fighter's chances in a contest. Of acting before all the others, and of sharing first place."""

    alone: Fraction
    tied: Fraction


def contest_score(state: State, unit: Unit, declaration: Declaration) -> Score:
    character, rules = fighter_of(unit).character, house_rules(state)
    return (
        _basis(character, declaration, rules)
        .plus(_quickness(character, rules))
        .plus(_footwork(declaration, rules))
        .plus(rulings_on(state, unit, "contest"))
    )


def _basis(character: Character, declaration: Declaration, rules: HouseRules) -> Score:
    """What a declaration's score is based on.

    DX is also the fallback for a weapon struck off the sheet since it was declared.
    """
    action, weapon = ACTIONS[declaration.action], character.weapon(declaration.weapon)
    if declaration.action == "fast-draw":
        if weapon and (level := character.fast_draw_with(weapon)) is not None:
            return Score(_("Fast-Draw"), level, (Modifier(_("drawing first"), rules.fast_draw_penalty),))
    elif weapon and action.deed == "attack":
        return Score(_("Skill with %(weapon)s", weapon=weapon.label), weapon.skill)
    is_idle = declaration.action in ("move", "aim", "do-nothing")
    if MANOEUVRES[action.manoeuvre].guards or (is_idle and rules.idle_on_perception):
        return Score(_("Per or DX"), max(character.perception, character.dx))
    return Score(_("DX"), character.dx)


def _quickness(character: Character, rules: HouseRules) -> Iterator[Modifier]:
    yield Modifier(_("Basic Speed"), math.floor(character.basic_speed))
    if character.combat_reflexes or (character.enhanced_time_sense and rules.time_sense_adds_reflexes):
        yield Modifier(_("Combat Reflexes"), 1)
    if character.enhanced_time_sense:
        yield Modifier(_("Enhanced Time Sense"), 6)
    if character.altered_time_rate:
        yield Modifier(_("Altered Time Rate"), 15 * (character.altered_time_rate if rules.time_rate_by_level else 1))


def _footwork(declaration: Declaration, rules: HouseRules) -> Iterator[Modifier]:
    if hexes := declaration.hexes:
        yield Modifier(ngettext("moving %(count)s hex", "moving %(count)s hexes", hexes), 1 - hexes)
    elif declaration.action != "fast-draw" or rules.still_fast_draw:
        yield Modifier(_("standing still"), 2)


def rank_of(score: int, total: int, rules: HouseRules) -> Rank:
    return CRITICAL_WEIGHTS.get(judge(total, score), 0) if rules.contest_criticals else 0, score - total


def chances_to_go_first(scores: Mapping[str, int], rules: HouseRules) -> dict[str, Chances]:
    """Each fighter's chance to go first.

    Exact: for each throw of one fighter, the ways in which every other throws worse, or no better.
    """
    spreads = {
        unit: Counter({rank_of(score, total, rules): ways for total, ways in WAYS.items()})
        for unit, score in scores.items()
    }
    chances, outcomes = {}, THROWS ** len(scores)
    for unit, spread in spreads.items():
        alone = at_least_tied = 0
        for rank, ways in spread.items():
            rivals = [
                (sum(count for theirs, count in other.items() if theirs < rank), other[rank])
                for rival, other in spreads.items()
                if rival != unit
            ]
            alone += ways * math.prod(worse for worse, _level in rivals)
            at_least_tied += ways * math.prod(worse + level for worse, level in rivals)
        chances[unit] = Chances(Fraction(alone, outcomes), Fraction(at_least_tied - alone, outcomes))
    return chances
