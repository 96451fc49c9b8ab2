"""The house rules: every number and switch that is our reconstruction rather than the article's."""

from dataclasses import dataclass, fields, make_dataclass, replace
from itertools import pairwise
from typing import Annotated, get_args

from skirmish.api import (
    KEEP,
    Command,
    CommandContext,
    Distance,
    Flag,
    Input,
    Length,
    Listing,
    Phrase,
    Refusal,
    State,
    Value,
    Whole,
    Wording,
    _,
    to_json,
)

CHANGED = Wording("monastyr-house-rules", _("Ruling: the GM changes the house rules. %(changes)s"))


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    worst_die_counts: Annotated[bool, Flag(_("The worst die counts in attribute tests, not the middle one"))] = False
    reflex_every_round: Annotated[bool, Flag(_("Heroes test Reflex every round"))] = False
    earshot_m: Annotated[float, Distance(_("Earshot"), 1, 500)] = 30.0
    large_battle_men: Annotated[int, Whole(_("Squads of 20 above (men a side)"), 10, 2000)] = 100
    own_placing_lead: Annotated[int, Whole(_("Lead to deploy anywhere"), 1, 40)] = 5
    full_placing_lead: Annotated[int, Whole(_("Lead to deploy both sides"), 1, 40)] = 10

    light_cost: Annotated[int, Whole(_("A Light wound costs"), 1, 10)] = 1
    heavy_cost: Annotated[int, Whole(_("A Heavy wound costs"), 1, 10)] = 2
    mortal_cost: Annotated[int, Whole(_("A Mortal wound costs"), 1, 10)] = 3
    least_points: Annotated[int, Whole(_("A win gives at least"), 1, 10)] = 2
    wounded_penalty: Annotated[int, Whole(_("A wounded man's penalty"), 0, 20)] = 3
    heavy_always_marks: Annotated[bool, Flag(_("A Heavy wound is a stroke even if Endurance is passed"))] = True

    scratch_difficulty: Annotated[int, Whole(_("Scratch"), 0, 20)] = 1
    hero_out_at: Annotated[int, Whole(_("Out at a total of"), 1, 40)] = 12
    light_passed: Annotated[int, Whole(_("Light, Endurance passed"), 0, 20)] = 1
    light_failed: Annotated[int, Whole(_("Light, failed"), 0, 20)] = 3
    heavy_passed: Annotated[int, Whole(_("Heavy, Endurance passed"), 0, 20)] = 3
    heavy_failed: Annotated[int, Whole(_("Heavy, failed"), 0, 20)] = 6

    forced_duel_men: Annotated[int, Whole(_("Most men to force a duel"), 1, 20)] = 3
    duel_hero_dice: Annotated[int, Whole(_("A hero's dice"), 1, 10)] = 3
    duel_man_dice: Annotated[int, Whole(_("A common man's dice"), 1, 5)] = 1
    quick_duels: Annotated[bool, Flag(_("Roll two quick exchanges a round without asking"))] = False

    pistol_range_m: Annotated[float, Distance(_("Pistol range"), 1, 500)] = 30.0
    musket_range_m: Annotated[float, Distance(_("Musket range"), 1, 500)] = 100.0
    pistol_step_m: Annotated[float, Distance(_("Pistol: 1 harder every"), 1, 500)] = 5.0
    musket_step_m: Annotated[float, Distance(_("Musket: 1 harder every"), 1, 500)] = 10.0
    cover_difficulty: Annotated[int, Whole(_("Cover adds"), 0, 20)] = 3
    dim_difficulty: Annotated[int, Whole(_("Poor light adds"), 0, 20)] = 3
    sure_hit: Annotated[int, Whole(_("One die always hits on"), 0, 20)] = 1
    squads_test_shots: Annotated[bool, Flag(_("A squad's shot is an ordinary test, not one die"))] = False
    heroes_reload: Annotated[bool, Flag(_("A hero must reload after each shot"))] = True
    ask_shot_difficulty: Annotated[bool, Flag(_("Ask the GM for the difficulty of each hero's shot"))] = False

    powder_smoke: Annotated[bool, Flag(_("Volleys and grenades leave smoke"))] = False
    smoke_m: Annotated[float, Distance(_("The smoke reaches"), 1, 20)] = 4.0
    smoke_rounds: Annotated[int, Whole(_("Rounds that it lasts"), 1, 20)] = 2
    grenades: Annotated[bool, Flag(_("Anyone can throw a grenade"))] = False
    grenade_range_m: Annotated[float, Distance(_("A grenade's range"), 1, 100)] = 15.0
    grenade_burst_m: Annotated[float, Distance(_("The radius of its burst"), 1, 10)] = 2.0
    grenade_men: Annotated[int, Whole(_("Men it wounds in a squad"), 1, 20)] = 2

    ask_morale: Annotated[bool, Flag(_("Ask the GM before a Composure test"))] = True
    shaken_at_percent: Annotated[int, Whole(_("Shaken at strength (percent)"), 0, 100)] = 50

    fast_move_m: Annotated[float, Distance(_("Riders, elves, wolves move"), 10, 20)] = 20.0
    charge_run_m: Annotated[float, Distance(_("A charge needs"), 0, 20)] = 10.0
    charge_dice: Annotated[int, Whole(_("Dice a charging rider"), 1, 5)] = 2
    orc_dice: Annotated[int, Whole(_("Dice an orc"), 1, 5)] = 2
    elf_tie_margin: Annotated[int, Whole(_("Elves win a tie by"), 0, 10)] = 1
    infantry_composure_low: Annotated[int, Whole(_("Infantry Composure from"), 1, 30)] = 10
    infantry_composure_high: Annotated[int, Whole(_("Infantry Composure to"), 1, 30)] = 15

    mass_battle: Annotated[bool, Flag(_("Mass battle: volleys, morale by shares, automatic wounds"))] = False
    men_per_shot: Annotated[int, Whole(_("Men to each shot"), 1, 20)] = 5
    morale_shares: Annotated[int, Whole(_("Shares of a squad, for morale"), 1, 20)] = 5
    share_difficulty: Annotated[int, Whole(_("Difficulty a share lost"), 0, 10)] = 2
    automatic_wounds: Annotated[bool, Flag(_("Choose wounds automatically"))] = False
    skip_endurance: Annotated[bool, Flag(_("Skip squads' Endurance tests: Light is a stroke, Heavy is out"))] = False
    ignore_wound_penalties: Annotated[bool, Flag(_("Ignore wound penalties"))] = False
    no_morale: Annotated[bool, Flag(_("No morale"))] = False


# Each section of the settings page, by its first rule.
SECTIONS = {
    "worst_die_counts": _("tests, order and deployment"),
    "light_cost": _("melee"),
    "scratch_difficulty": _("a hero's wounds"),
    "forced_duel_men": _("duels"),
    "pistol_range_m": _("shooting"),
    "powder_smoke": _("smoke and grenades"),
    "ask_morale": _("morale"),
    "fast_move_m": _("troops"),
    "mass_battle": _("mass battles and shortcuts"),
}


def house_rules(state: State) -> HouseRules:
    return state.battle.house_rules_as(HouseRules)


def sections() -> list[tuple[Phrase, list[str]]]:
    names = [each.name for each in fields(HouseRules)]
    bounds = pairwise([*map(names.index, SECTIONS), len(names)])
    return [(title, names[start:end]) for title, (start, end) in zip(SECTIONS.values(), bounds, strict=True)]


@dataclass(frozen=True, kw_only=True)
class _Amendment(Command):
    verb = "house-rules"

    def run(self, context: CommandContext) -> None:
        old = house_rules(context.state)
        new = self.amend(old)
        if new.infantry_composure_low > new.infantry_composure_high:
            raise Refusal("bad-range", _("The range of Composure ends below its start."), "infantry_composure_high")
        context.put(replace(context.state.battle, house_rules=to_json(new)))
        changes = tuple(
            _said(get_args(each.type)[1], getattr(new, each.name))
            for each in fields(new)
            if getattr(new, each.name) != getattr(old, each.name)
        )
        if changes:
            context.tell(CHANGED, changes=Listing(changes))


def _said(rule: Input, value: float) -> Phrase:
    said: Value = Length(value) if isinstance(rule, Distance) else value
    if isinstance(value, bool):
        said = _("on") if value else _("off")
    return _("%(rule)s: %(value)s", rule=rule.label, value=said)


# Made from the rules themselves, so that none can be missing from the form. Those not sent are kept.
SetHouseRules: type[Command] = make_dataclass(
    "SetHouseRules",
    [(each.name, each.type, KEEP) for each in fields(HouseRules)],
    bases=(_Amendment,),
    frozen=True,
    kw_only=True,
)
