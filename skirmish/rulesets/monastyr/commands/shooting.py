"""Shots by squads and by heroes."""

from dataclasses import dataclass, replace
from math import prod
from typing import Annotated

from skirmish.api import (
    TOLERANCE_M,
    CommandContext,
    Effect,
    KnownState,
    Length,
    Listing,
    Modifier,
    NotYours,
    Option,
    Preview,
    Procedure,
    Refusal,
    State,
    Unit,
    Value,
    Whole,
    Wording,
    _,
    flash,
    make_noise,
    ngettext,
)
from skirmish.rulesets.monastyr.commands import base as acting
from skirmish.rulesets.monastyr.commands.base import TargetId, TurnCommand
from skirmish.rulesets.monastyr.contact import faces_enemy
from skirmish.rulesets.monastyr.dice import Blows, Test, attribute_test, difficulty, telling
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import note_morale_cause, order_of, schedule
from skirmish.rulesets.monastyr.powder import leave_smoke
from skirmish.rulesets.monastyr.sheet import WOUNDS, Wound, hero_of, is_hero, on_field, sheet_of, squad_of, with_sheet
from skirmish.rulesets.monastyr.wounds import wound_hero, wound_men

HIT = Wording(
    "monastyr-hit",
    ngettext("%(unit)s shoots %(target)s: a hit", "%(unit)s shoots %(target)s: %(count)s hits"),
    effect=Effect("shot", by="unit", at="target", caption=_("hit"), tone="passing"),
)
MISSED = Wording(
    "monastyr-missed",
    _("%(unit)s shoots at %(target)s and misses"),
    effect=Effect("shot", by="unit", at="target", caption=_("missed"), tone="safe"),
)
RELOADED = Wording("monastyr-reloaded", _("%(unit)s reloads"))

SQUAD_DIFFICULTY = 10
MEN_PER_STEP_EASIER = 2
HARDEST_OFFERED = 15


def base_difficulty(state: State, unit: Unit, target: Unit) -> int:
    if not is_hero(unit):
        return SQUAD_DIFFICULTY
    rules = house_rules(state)
    step_m = rules.pistol_step_m if hero_of(unit).firearm == "pistol" else rules.musket_step_m
    return int((state.distance(unit, target) + TOLERANCE_M) // step_m)


def hindrances(state: State, unit: Unit, target: Unit, base: int | None) -> tuple[Modifier, ...]:
    """The modifiers to a shot's difficulty. A crowd makes the shot easier, but never brings its difficulty below 0."""
    base = base_difficulty(state, unit, target) if base is None else base
    cover = house_rules(state).cover_difficulty * state.cover(unit, target)
    crowd = 0 if is_hero(target) else squad_of(target).standing // MEN_PER_STEP_EASIER
    dim = house_rules(state).dim_difficulty * state.sees_poorly(unit, target)
    return telling(
        difficulty(base),
        Modifier(_("cover"), -cover),
        Modifier(_("poor light"), -dim),
        Modifier(_("crowd"), min(crowd, base + cover + dim)),
    )


def shots(state: State, unit: Unit, target: Unit, base: int | None) -> list[Test | Blows]:
    rules, modifiers = house_rules(state), hindrances(state, unit, target, base)
    if is_hero(unit):
        hero = hero_of(unit)
        skill = hero.pistol_skill if hero.firearm == "pistol" else hero.musket_skill
        return [replace(attribute_test(rules, unit, "shooting", *modifiers), skill=skill)]
    order, squad = order_of(state), squad_of(unit)
    men = order.free_men(unit)
    men = men.fittest(max(1, len(men) // rules.men_per_shot) if rules.mass_battle else 1)
    command = Modifier(_("command"), order.bonuses.get(unit.id, 0))
    tests = [
        attribute_test(rules, unit, "shooting", command, *modifiers, Modifier(_("wounded"), -penalty))
        for penalty in [0] * men.fresh + [squad.wound_penalty(rules)] * men.wounded
    ]
    return [
        each if rules.squads_test_shots else Blows(unit, each.purpose, each.base, each.modifiers, sure=rules.sure_hit)
        for each in tests
    ]


def chance_to_hit(state: State, unit: Unit, target: Unit, base: int | None = None) -> float:
    """At least once. It needs nothing of the target's but what can be seen."""
    return 1 - prod(1 - shot.chance for shot in shots(state, unit, target, base))


def wound_from(unit: Unit) -> Wound:
    return "light" if sheet_of(unit).firearm == "pistol" else "heavy"


@dataclass(frozen=True, kw_only=True)
class Shoot(TurnCommand):
    verb = "shoot"

    target: TargetId
    difficulty: Annotated[
        int | None, Whole(_("Difficulty"), 0, 40, optional=True, hint=_("Before cover and the target's numbers."))
    ] = None

    def check(self, context: CommandContext) -> None:
        unit = self.doer(context)
        target = acting.enemy_of(context, unit, self.target)
        if self.difficulty is not None and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can change the difficulty."))
        _require_ready(context, unit)
        _require_clear_shot(context.state, unit, target)
        acting.require_free_men(context.state, target)

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        state = context.state
        unit, target = state.units[self.unit], state.units[self.target]
        aimed = shots(state, unit, target, self.difficulty)
        facts: list[Value] = [
            Length(state.distance(unit, target)),
            *[_("in cover")] * state.cover(unit, target),
            *[_("in poor light")] * state.sees_poorly(unit, target),
            ngettext("needs %(target)s", "%(count)s shots that need %(target)s", len(aimed), target=aimed[0].target),
        ]
        line = _("%(facts)s; a hit is a %(wound)s wound", facts=Listing(tuple(facts)), wound=WOUNDS[wound_from(unit)])
        return Preview((line,))

    def chance_to_hit(self, context: CommandContext) -> float:
        units = context.state.units
        return chance_to_hit(context.state, units[self.unit], units[self.target], self.difficulty)

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        acting.show_self(context, unit)
        acting.end_turn(context, unit)
        schedule(context, Volley(unit=self.unit, target=self.target, difficulty=self.difficulty))


def _require_ready(context: CommandContext, unit: Unit) -> None:
    if sheet_of(unit).firearm == "none":
        raise Refusal("unarmed", _("%(unit)s has no firearm.", unit=unit.mention))
    if is_hero(unit) and not hero_of(unit).loaded:
        raise Refusal("unloaded", _("%(unit)s must reload first.", unit=unit.mention))
    require_free_to_shoot(context, unit)


def require_free_to_shoot(context: CommandContext, unit: Unit) -> None:
    if is_hero(unit):
        return
    acting.require_unpinned(context, unit)
    if faces_enemy(context.state, unit) or order_of(context.state).duels_of(unit):
        raise Refusal("in-contact", _("A squad in contact with an enemy cannot shoot."))


def _require_clear_shot(state: State, unit: Unit, target: Unit) -> None:
    known, rules = KnownState(state, unit.side), house_rules(state)
    if known.sees(target.carrier):
        raise Refusal("joined", _("%(unit)s is in a squad, and cannot be singled out.", unit=target.mention))
    require_sight(
        state, unit, target, rules.pistol_range_m if sheet_of(unit).firearm == "pistol" else rules.musket_range_m
    )


def require_sight(state: State, unit: Unit, target: Unit, range_m: float) -> None:
    known = KnownState(state, unit.side)
    if not state.sees(unit, target, known.shut):
        if state.clear_lines(unit, target, known.shut):
            reason = _("It is too dark for %(unit)s to see %(target)s.", unit=unit.mention, target=target.mention)
            raise Refusal("no-sight", reason)
        raise Refusal("no-sight", _("%(unit)s has no line of sight.", unit=unit.mention))
    away_m = state.distance(unit, target)
    if away_m > range_m + TOLERANCE_M:
        reason = _("Out of range: %(away)s away, and it carries %(range)s.", away=Length(away_m), range=Length(range_m))
        raise Refusal("out-of-range", reason)


@dataclass(frozen=True, kw_only=True)
class Volley(Procedure):
    """The procedure of shooting. One shot, or in a mass battle several."""

    kind = "volley"

    unit: str
    target: str
    difficulty: int | None = None

    def participants(self) -> tuple[str, ...]:
        return self.unit, self.target

    def run(self, context: CommandContext) -> None:
        parties = on_field(context.state, self.participants())
        if len(parties) < 2:
            return
        unit, target = parties
        hits, rolls = 0, []
        for shot in shots(context.state, unit, target, self._difficulty(context, unit, target)):
            result, roll = shot.roll(context)
            hits += result >= 0 if isinstance(shot, Test) else result
            rolls.append(roll)
        context.tell(HIT if hits else MISSED, rolls=rolls, unit=unit, target=target, count=hits)
        flash(context, unit)
        make_noise(context, "shot", unit)
        if not is_hero(unit):
            leave_smoke(context, unit, towards=target)
        if is_hero(unit) and house_rules(context.state).heroes_reload:
            context.put(with_sheet(unit, replace(hero_of(unit), loaded=False)))
        if not is_hero(target) and squad_of(target).troops.is_beast:
            note_morale_cause(context, target, "shot-at")
        for _hit in range(hits):
            self._strike(context, wound_from(unit))

    def _strike(self, context: CommandContext, wound: Wound) -> None:
        """Each hit finds its man afresh."""
        for target in on_field(context.state, [self.target]):
            if is_hero(target):
                wound_hero(context, target, wound)
            else:
                wound_men(context, target, order_of(context.state).free_men(target), [wound])

    def _difficulty(self, context: CommandContext, unit: Unit, target: Unit) -> int | None:
        if self.difficulty is not None or not (is_hero(unit) and house_rules(context.state).ask_shot_difficulty):
            return self.difficulty
        usual = base_difficulty(context.state, unit, target)
        prompt = _("%(unit)s shoots at %(target)s. At what difficulty?", unit=unit.mention, target=target.mention)
        options = [Option(str(each), each) for each in sorted({*range(HARDEST_OFFERED + 1), usual})]
        return int(context.ask("difficulty", prompt, options, of=None, default=str(usual)))


@dataclass(frozen=True, kw_only=True)
class Reload(TurnCommand):
    verb = "reload"

    def check(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        unit = acting.require_hero(context.moving_unit(unit.id)) if context.state.explores(unit) else self.hero(context)
        if hero_of(unit).loaded or hero_of(unit).firearm == "none":
            raise Refusal("loaded", _("%(unit)s has nothing to reload.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        context.put(with_sheet(unit, replace(hero_of(unit), loaded=True)))
        context.tell(RELOADED, unit=unit)
        if not context.state.explores(unit):
            acting.end_turn(context, unit)
