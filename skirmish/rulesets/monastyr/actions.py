"""The buttons and forms that these rules put before a viewer."""

from collections.abc import Iterator
from dataclasses import fields, replace

from skirmish.api import (
    Action,
    Command,
    CommandContext,
    KnownState,
    Option,
    Phrase,
    Unit,
    _,
    allowed,
    offer,
    side_options,
)
from skirmish.rulesets.monastyr.commands.base import HoldAll, StayEngaged
from skirmish.rulesets.monastyr.commands.deployment import TakePlaces, deployment_action
from skirmish.rulesets.monastyr.commands.duels import BreakOff, Challenge
from skirmish.rulesets.monastyr.commands.grenades import ThrowGrenade
from skirmish.rulesets.monastyr.commands.heroics import Act, GiveCommand, command_test
from skirmish.rulesets.monastyr.commands.melee import Engage
from skirmish.rulesets.monastyr.commands.membership import CLAIMS, Claim, ClaimSquad, Join, Leave, commanders_seat
from skirmish.rulesets.monastyr.commands.morale import CallComposure, RuleFlight, composure_test
from skirmish.rulesets.monastyr.commands.muster import AddHero, AddSquad, Muster
from skirmish.rulesets.monastyr.commands.regrouping import MergeSquads, SplitSquad
from skirmish.rulesets.monastyr.commands.rulings import EditHero, EditSquad, RecordWound, RuleFight
from skirmish.rulesets.monastyr.commands.shooting import Reload, Shoot, base_difficulty
from skirmish.rulesets.monastyr.dice import percent
from skirmish.rulesets.monastyr.house_rules import SetHouseRules, house_rules, sections
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.sheet import heroes_in, is_hero, on_field, sheet_of, squad_of

OURS = _("These are Skirmish's reconstruction, not the article's or the publisher's.")
MORALE_FIELDS = ("rallied_until", "rally_difficulty", "was_tested")


def _fields(command: Command, *but: str) -> list[str]:
    """The names of a command's fields. Its fields but these, with the boxes to tick last."""
    values = {each.name: getattr(command, each.name) for each in fields(command) if each.name not in but}
    return sorted(values, key=lambda name: isinstance(values[name], bool))


def recruit_actions(context: CommandContext) -> Iterator[Action]:
    side = context.state.sides[0].id
    for kind, label in ((AddSquad, _("Squad")), (AddHero, _("Hero")), (Muster, _("Muster from a head count"))):
        command = kind(name="", side=side, col=0, row=0)
        ask = _fields(command, "col", "row", "level")
        yield offer(context, command, label, ask=ask, options={"side": side_options(context)})


def settings_actions(context: CommandContext) -> Iterator[Action]:
    rules = house_rules(context.state)
    for title, names in sections():
        command = SetHouseRules(**{name: getattr(rules, name) for name in names})
        yield replace(offer(context, command, _("House rules: %(section)s", section=title), ask=names), notes=(OURS,))


def general_actions(context: CommandContext) -> Iterator[Action]:
    state, is_gm = context.state, context.actor.is_gm
    if is_gm and state.turn.phase == "deployment" and state.sides:
        yield deployment_action(context)
    done = _("The losers have taken their places") if is_gm else _("We have taken our places")
    yield from allowed([offer(context, TakePlaces(), done, primary=True)])
    yield from allowed([offer(context, StayEngaged(), _("Engaged squads stay"))])
    yield from allowed([offer(context, HoldAll(), _("All remaining squads hold"))])


def unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state = context.state
    if unit.fate or state.turn.phase == "over":
        return
    is_acting = state.turn.phase == "play" and (unit.id in state.turn.acting or (unit.hidden and context.actor.is_gm))
    is_acting = is_acting and not state.explores(unit)
    nearest_first = sorted(KnownState(state, unit.side).units, key=lambda other: state.flat_distance(unit, other))
    friends = [other for other in nearest_first if other.side == unit.side and not is_hero(other)]
    yield from allowed(_partings(context, unit))
    if is_hero(unit) and state.explores(unit):
        yield from allowed([offer(context, Reload(unit=unit.id), _("Reload"))])
    if is_acting:
        for enemy in (other for other in nearest_first if other.side != unit.side):
            yield from _attacks(context, unit, enemy)
    if is_hero(unit) and is_acting:
        yield from _heroics(context, unit, friends)
    elif is_hero(unit) and (state.turn.phase == "deployment" or state.explores(unit)) and friends:
        options = {"target": [Option(each.id, each.name) for each in friends]}
        join = Join(unit=unit.id, target=friends[0].id)
        yield from allowed([offer(context, join, _("Join a squad"), ask=["target"], options=options)])


def _partings(context: CommandContext, unit: Unit) -> Iterator[Action]:
    yield offer(context, Leave(unit=unit.id), _("Leave the squad"))
    for hero in filter(context.actor.runs, heroes_in(context.state, unit)):
        yield offer(context, Leave(unit=hero.id), _("Leave %(unit)s behind", unit=hero.name))
    for duel in order_of(context.state).duels_of(unit):
        for other in on_field(context.state, set(duel.pair) - {unit.id}):
            yield offer(context, BreakOff(unit=unit.id, target=other.id), _("Break off from %(unit)s", unit=other.name))


def _heroics(context: CommandContext, hero: Unit, friends: list[Unit]) -> Iterator[Action]:
    """A hero's buttons for commanding squads.

    The nearest squad in a fight, or else the nearest, is one click away. Any can be picked on the map.
    """
    chance, in_hearing = percent(command_test(context.state, hero).chance), []
    engaged = order_of(context.state).engaged
    for squad in sorted(friends, key=lambda each: each.id not in engaged):
        label = _("Command %(unit)s", unit=squad.name)
        order = offer(context, GiveCommand(unit=hero.id, target=squad.id), label, target=squad.id)
        in_hearing += [] if order.refusal else [Option(squad.id, squad.name)]
        yield order
        if not hero.carrier:
            label = _("Join %(unit)s", unit=squad.name)
            yield offer(context, Join(unit=hero.id, target=squad.id), label, target=squad.id)
    if in_hearing:
        command, label = GiveCommand(unit=hero.id, target=in_hearing[0].value), _("Command · %(chance)s", chance=chance)
        yield offer(context, command, label, ask=["target"], options={"target": in_hearing}, primary=True)
    yield from allowed([offer(context, Reload(unit=hero.id), _("Reload"))])
    yield offer(context, Act(unit=hero.id, deed=""), _("Do something else"), ask=("deed", "attribute", "difficulty"))


def _attacks(context: CommandContext, unit: Unit, enemy: Unit) -> Iterator[Action]:
    if is_hero(unit) or is_hero(enemy):
        yield _duel(context, unit, enemy)
    else:
        command = Engage(unit=unit.id, target=enemy.id)
        fight = offer(context, command, _("Fight %(unit)s", unit=enemy.name), target=enemy.id, primary=True)
        if not fight.refusal and (chance := command.chance_to_win(context)) is not None:
            fight = replace(fight, label=_("Fight %(unit)s · wins %(chance)s", unit=enemy.name, chance=percent(chance)))
        yield fight
    if sheet_of(unit).firearm != "none":
        yield from _shots(context, unit, enemy)
    if house_rules(context.state).grenades:
        yield offer(context, ThrowGrenade(unit=unit.id, target=enemy.id), _("Throw a grenade"), target=enemy.id)


def _duel(context: CommandContext, unit: Unit, enemy: Unit) -> Action:
    order, label = order_of(context.state), _("Duel %(unit)s", unit=enemy.name)
    if is_hero(unit):
        men = 1 if is_hero(enemy) else min(2, len(order.free_men(enemy)))
    else:
        men = min(house_rules(context.state).forced_duel_men, len(order.free_men(unit)))
    command = Challenge(unit=unit.id, target=enemy.id, men=max(1, men))
    plain = offer(context, command, label, target=enemy.id)
    if plain.refusal or (is_hero(unit) and is_hero(enemy)):
        return plain
    return offer(context, command, label, ask=["men"], target=enemy.id, primary=True)


def _shots(context: CommandContext, unit: Unit, enemy: Unit) -> Iterator[Action]:
    command = Shoot(unit=unit.id, target=enemy.id)
    shot = offer(context, command, _("Shoot %(unit)s", unit=enemy.name), target=enemy.id)
    if shot.refusal:
        yield shot
        return
    chance = percent(command.chance_to_hit(context))
    yield replace(shot, label=_("Shoot %(unit)s · hits %(chance)s", unit=enemy.name, chance=chance))
    if context.actor.is_gm and is_hero(unit):
        command = replace(command, difficulty=base_difficulty(context.state, unit, enemy))
        yield offer(context, command, _("Shoot at another difficulty"), ask=["difficulty"], target=enemy.id)


def rare_unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    if not is_hero(unit) and not unit.fate:
        yield from allowed(_claims(context, unit))
    if not context.actor.is_gm:
        return
    edit = (EditHero if is_hero(unit) else EditSquad).as_it_stands(context.state, unit)
    if not unit.fate:
        yield from allowed([] if is_hero(unit) else _squad_rulings(context, unit))
        yield from allowed([_wound(context, unit)])
    unused = MORALE_FIELDS if house_rules(context.state).no_morale else ()
    yield offer(context, edit, _("Edit sheet"), ask=_fields(edit, "unit", *unused))


def _claims(context: CommandContext, squad: Unit) -> Iterator[Action]:
    seat = commanders_seat(squad)
    claims: dict[Claim, Phrase]
    if context.actor.is_gm:
        claims = {"release": _("Clear its commander")} if seat else {}
    elif seat != context.actor.seat:
        claims = {"command": CLAIMS["command"]}
    elif squad.seat:
        claims = {"command": _("Share it with the side"), "release": CLAIMS["release"]}
    else:
        claims = {"reserve": CLAIMS["reserve"], "release": CLAIMS["release"]}
    return (offer(context, ClaimSquad(unit=squad.id, claim=claim), label) for claim, label in claims.items())


def _wound(context: CommandContext, unit: Unit) -> Action:
    heroes = (
        [] if is_hero(unit) else [context.state.units[each.hero] for each in order_of(context.state).duels_of(unit)]
    )
    takers = [Option(hero.id, _("A man duelling %(unit)s", unit=hero.name)) for hero in heroes]
    command = RecordWound(unit=unit.id, duel=heroes[0].id if heroes else "")
    if heroes and order_of(context.state).free_men(unit):
        takers.append(Option("", _("A man in no duel")))
    return offer(
        context, command, _("Record a wound"), ask=["wound", *["duel"] * bool(heroes)], options={"duel": takers}
    )


def _squad_rulings(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state, rules = context.state, house_rules(context.state)
    chance = percent(composure_test(rules, unit).chance)
    yield offer(context, CallComposure(unit=unit.id), _("Test Composure · holds %(chance)s", chance=chance))
    squads = [other for other in state.fielded if not is_hero(other) and other.id != unit.id]
    for other in (each for each in squads if each.side != unit.side and state.in_contact(unit, each)):
        fighting = {unit.id, other.id} in map(set, order_of(state).engagements)
        label = _("Part from %(unit)s", unit=other.name) if fighting else _("Set fighting %(unit)s", unit=other.name)
        yield offer(context, RuleFight(unit=unit.id, target=other.id, fighting=not fighting), label)
    yield offer(
        context, RuleFlight(unit=unit.id), _("Rule that it flees"), ask=[] if rules.no_morale else ["difficulty"]
    )
    yield offer(context, SplitSquad(unit=unit.id, men=max(1, squad_of(unit).standing // 2)), _("Split"), ask=["men"])
    mergers = [each for each in squads if not offer(context, MergeSquads(unit=unit.id, target=each.id), "").refusal]
    if mergers:
        options = {"target": [Option(each.id, each.name) for each in mergers]}
        merge = MergeSquads(unit=unit.id, target=mergers[0].id)
        yield offer(context, merge, _("Merge another squad in"), ask=["target"], options=options)
