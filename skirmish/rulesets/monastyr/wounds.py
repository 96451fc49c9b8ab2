"""Wounds to the men of a squad and to heroes, and leaving the field."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skirmish.api import CommandContext, Effect, Fate, Listing, Phrase, Roll, Secret, Unit, Value, Wording, _
from skirmish.rulesets.monastyr.dice import attribute_test
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from skirmish.rulesets.monastyr.order import note_morale_cause, order_of
from skirmish.rulesets.monastyr.sheet import WOUNDS, Men, Wound, hero_of, is_hero, on_field, squad_of, with_sheet

SQUAD_HURT = Wording(
    "monastyr-squad-hurt", _("%(unit)s takes %(wounds)s: %(result)s"), effect=Effect(caption=_("%(result)s"))
)
WIPED_OUT = Wording("monastyr-wiped-out", _("%(unit)s has no man left standing"), effect=Effect(caption=_("wiped out")))
HERO_WOUNDED = Wording(
    "monastyr-hero-wounded", _("%(unit)s is wounded (%(wound)s)"), effect=Effect(caption=_("wounded"))
)
HERO_HURT = Wording(
    "monastyr-hero-hurt",
    _("%(unit)s is wounded (%(wound)s): difficulty %(total)s from now on"),
    closed=HERO_WOUNDED.phrase,
    effect=HERO_WOUNDED.effect,
)
HERO_OUT = Wording(
    "monastyr-hero-out", _("%(unit)s has too many wounds to stay on the field"), effect=Effect(caption=_("falls"))
)
HERO_DOWN = Wording("monastyr-hero-down", _("%(unit)s is wounded (%(wound)s) and goes down"), effect=HERO_OUT.effect)

WORST_FIRST: tuple[Wound, ...] = ("mortal", "heavy", "light", "scratch")
STROKES_TO_FALL = 2


def strokes(rules: HouseRules, wound: Wound, *, endured: bool) -> int:
    """What a wound does to a common man's box."""
    if endured:
        return {"mortal": STROKES_TO_FALL, "heavy": int(rules.heavy_always_marks)}.get(wound, 0)
    return {"mortal": STROKES_TO_FALL, "heavy": STROKES_TO_FALL, "light": 1}.get(wound, 0)


def named(wounds: Sequence[Wound]) -> Listing:
    counts = ((wounds.count(wound), WOUNDS[wound]) for wound in WORST_FIRST)
    return Listing(tuple(_("%(number)s %(wound)s", number=number, wound=name) for number, name in counts if number))


def wound_men(context: CommandContext, squad: Unit, men: Men, wounds: Iterable[Wound]) -> Men:
    """Gives each wound to a different one of these men, the worst first. Returns those of them left standing."""
    rules, unhit, after = house_rules(context.state), men, men
    dealt = sorted(wounds, key=WORST_FIRST.index)[: len(men)]
    rolls: list[Roll] = []
    newly_wounded = 0
    for wound in dealt:
        victim = _victim(context, squad, unhit, rolls)
        unhit -= victim
        marks = victim.wounded + strokes(rules, wound, endured=_endures(context, squad, wound, rolls))
        after = after - victim + Men(int(marks == 0), int(marks == 1))
        newly_wounded += marks == 1 and not victim.wounded
    if dealt:
        result = _result(len(men) - len(after), newly_wounded)
        context.tell(SQUAD_HURT, rolls=rolls, unit=squad, wounds=named(dealt), result=result)
        _cross_boxes(context, context.state.units[squad.id], men, after)
    return after


def _victim(context: CommandContext, squad: Unit, unhit: Men, rolls: list[Roll]) -> Men:
    if not (unhit.fresh and unhit.wounded):
        return unhit.fittest(1)
    purpose = _("Who is hit (d%(sides)s, up to %(wounded)s are the wounded)", sides=len(unhit), wounded=unhit.wounded)
    if unhit.wounded == 1:
        purpose = _("Who is hit (d%(sides)s, 1 is the wounded man)", sides=len(unhit))
    throw = context.roll("victim", 1, len(unhit), purpose=purpose, by=squad)
    is_wounded = throw.total <= unhit.wounded
    outcome = _("a wounded man") if is_wounded else _("a fresh man")
    rolls.append(Roll(throw=throw, purpose=purpose, unit=squad.mention, outcome=outcome))
    return Men(0, 1) if is_wounded else Men(1, 0)


def _endures(context: CommandContext, unit: Unit, wound: Wound, rolls: list[Roll]) -> bool:
    rules = house_rules(context.state)
    if wound in ("scratch", "mortal") or (rules.skip_endurance and not is_hero(unit)):
        return False
    purpose = _("%(wound)s wound, Endurance", wound=WOUNDS[wound])
    margin, roll = replace(attribute_test(rules, unit, "endurance"), purpose=purpose).roll(context)
    rolls.append(roll)
    return margin >= 0


def _result(out: int, wounded: int) -> Value:
    parts: list[Phrase] = [_("%(number)s out", number=out)] * bool(out)
    parts += [_("%(number)s wounded", number=wounded)] * bool(wounded)
    return Listing(tuple(parts)) if parts else _("no harm done")


def _cross_boxes(context: CommandContext, unit: Unit, before: Men, after: Men) -> None:
    old = squad_of(unit)
    men = old.men - before + after
    context.put(unit := with_sheet(unit, replace(old, fresh=men.fresh, wounded=men.wounded, out=old.size - len(men))))
    if not men:
        context.tell(WIPED_OUT, unit=unit)
        leave_field(context, unit, "fallen")
    elif len(men) * 100 <= old.size * house_rules(context.state).shaken_at_percent < old.standing * 100:
        note_morale_cause(context, unit, "halved")


def wound_hero(context: CommandContext, unit: Unit, wound: Wound) -> None:
    rules, hero = house_rules(context.state), hero_of(unit)
    rolls: list[Roll] = []
    endured = _endures(context, unit, wound, rolls)
    gained = {
        "scratch": rules.scratch_difficulty,
        "light": rules.light_passed if endured else rules.light_failed,
        "heavy": rules.heavy_passed if endured else rules.heavy_failed,
        "mortal": 0,
    }[wound]
    total = hero.wounds + gained
    context.put(unit := with_sheet(unit, replace(hero, wounds=total)))
    if wound == "mortal" or total >= rules.hero_out_at:
        context.tell(HERO_DOWN, rolls=rolls, unit=unit, wound=WOUNDS[wound])
        _go_down(context, unit)
    elif rules.ignore_wound_penalties:
        context.tell(HERO_WOUNDED, rolls=rolls, unit=unit, wound=WOUNDS[wound])
    else:
        context.tell(HERO_HURT, rolls=rolls, unit=unit, wound=WOUNDS[wound], total=Secret(unit.id, total))


def remove_the_fallen(context: CommandContext) -> None:
    """Takes the fallen off the field.

    Those whom an edit, a house rule or a return to the field has left past fighting.
    """
    state, out_at = context.state, house_rules(context.state).hero_out_at
    for each in state.fielded:
        unit = context.state.units[each.id]
        if is_hero(unit) and hero_of(unit).wounds >= out_at:
            context.tell(HERO_OUT, unit=unit)
            _go_down(context, unit)
        elif unit.id not in state.standing:
            context.tell(WIPED_OUT, unit=unit)
            leave_field(context, unit, "fallen")


def _go_down(context: CommandContext, unit: Unit) -> None:
    led = [squad for squad, leader in sorted(order_of(context.state).leaders.items()) if leader == unit.id]
    for squad in on_field(context.state, [unit.carrier, *led]):
        if context.state.sees(squad, unit):
            note_morale_cause(context, squad, "leaderless")
    leave_field(context, unit, "fallen")


def leave_field(context: CommandContext, unit: Unit, fate: Fate) -> None:
    """Takes a unit off the field. A squad's heroes stay behind: the first on its cell, and any others beside him."""
    context.put(replace(unit, fate=fate, carrier=""))
    for hero in [each for each in context.state.fielded if each.carrier == unit.id]:
        spot = context.state.free_near(unit.position, hero.size)
        context.put(replace(hero, carrier="").at(spot or unit.position))
