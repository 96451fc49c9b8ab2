"""The buttons and forms that these rules put before a viewer."""

from collections.abc import Iterator
from dataclasses import fields, replace

from skirmish.rules.command import Command
from skirmish.rules.commands.play import Finish
from skirmish.rules.forces import Side, Unit
from skirmish.rules.knowledge import Outlook
from skirmish.rules.memory import Option
from skirmish.rules.monastyr.acting import HoldAll
from skirmish.rules.monastyr.contact import touch
from skirmish.rules.monastyr.deployment import TakePlaces, deployment_offer
from skirmish.rules.monastyr.dice import percent
from skirmish.rules.monastyr.duels import BreakOff, Challenge
from skirmish.rules.monastyr.heroics import Act, GiveCommand, command_test
from skirmish.rules.monastyr.house import SetHouseRules, house_rules, sections
from skirmish.rules.monastyr.joining import CLAIMS, Claim, ClaimSquad, Join, Leave, commanders_seat
from skirmish.rules.monastyr.melee import Engage
from skirmish.rules.monastyr.morale import CallComposure, RuleFlight, composure_test
from skirmish.rules.monastyr.mustering import AddHero, AddSquad, Muster
from skirmish.rules.monastyr.order import order_of
from skirmish.rules.monastyr.regrouping import MergeSquads, SplitSquad
from skirmish.rules.monastyr.rulings import EditHero, EditSquad, RecordWound, RuleFight
from skirmish.rules.monastyr.sheets import heroes_in, is_hero, on_field, sheet_of, squad_of
from skirmish.rules.monastyr.shooting import Reload, Shoot, base_difficulty
from skirmish.rules.offers import Offer, allowed, offer, side_options
from skirmish.rules.table import Table
from skirmish.rules.words import Phrase, _

OURS = _("These are Skirmish's reconstruction, not the article's or the publisher's.")
MORALE_FIELDS = ("rallied_until", "rally_difficulty", "was_tested")


def _blanks(command: Command, *but: str) -> list[str]:
    """Its fields but these, with the boxes to tick last."""
    values = {each.name: getattr(command, each.name) for each in fields(command) if each.name not in but}
    return sorted(values, key=lambda name: isinstance(values[name], bool))


def recruit_offers(table: Table) -> Iterator[Offer]:
    side = table.state.sides[0].id
    for kind, label in ((AddSquad, _("Squad")), (AddHero, _("Hero")), (Muster, _("Muster from a head count"))):
        command = kind(name="", side=side, col=0, row=0)
        ask = _blanks(command, "col", "row", "level")
        yield offer(table, command, label, ask=ask, options={"side": side_options(table)})


def settings_offers(table: Table) -> Iterator[Offer]:
    rules = house_rules(table.state)
    for title, names in sections():
        command = SetHouseRules(**{name: getattr(rules, name) for name in names})
        yield replace(offer(table, command, _("House rules: %(section)s", section=title), ask=names), notes=(OURS,))


def table_offers(table: Table) -> Iterator[Offer]:
    state, is_gm = table.state, table.actor.is_gm
    if is_gm and state.turn.phase == "deployment" and state.sides:
        yield deployment_offer(table)
    done = _("The losers have taken their places") if is_gm else _("We have taken our places")
    yield from allowed([offer(table, TakePlaces(), done, primary=True)])
    yield from allowed([offer(table, HoldAll(), _("All remaining squads hold"))])
    # Only the GM is told: a player would learn whether any enemy is left in hiding.
    left = {unit.side for unit in state.fielded}
    if is_gm and state.turn.phase == "play" and len(left) < 2:
        names = [state.all(Side)[side].name for side in left]
        notice = _("Only one side is left: %(side)s.", side=names[0]) if names else _("Nobody is left on the field.")
        yield replace(offer(table, Finish(), _("End the battle now"), primary=True), notes=(notice,))


def unit_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    state = table.state
    if unit.fate or state.turn.phase == "over":
        return
    is_acting = state.turn.phase == "play" and (unit.id in state.turn.acting or (unit.hidden and table.actor.is_gm))
    nearest_first = sorted(
        Outlook(state, unit.side).units, key=lambda other: state.field.grid.distance_m(unit.position, other.position)
    )
    friends = [other for other in nearest_first if other.side == unit.side and not is_hero(other)]
    yield from allowed(_partings(table, unit))
    if is_acting:
        for enemy in (other for other in nearest_first if other.side != unit.side):
            yield from _attacks(table, unit, enemy)
    if is_hero(unit) and is_acting:
        yield from _heroics(table, unit, friends)
    elif is_hero(unit) and state.turn.phase == "deployment" and friends:
        options = {"target": [Option(each.id, each.name) for each in friends]}
        join = Join(unit=unit.id, target=friends[0].id)
        yield from allowed([offer(table, join, _("Join a squad"), ask=["target"], options=options)])


def _partings(table: Table, unit: Unit) -> Iterator[Offer]:
    yield offer(table, Leave(unit=unit.id), _("Leave the squad"))
    for hero in filter(table.actor.runs, heroes_in(table.state, unit)):
        yield offer(table, Leave(unit=hero.id), _("Leave %(unit)s behind", unit=hero.name))
    for duel in order_of(table.state).duels_of(unit):
        for other in on_field(table.state, set(duel.pair) - {unit.id}):
            yield offer(table, BreakOff(unit=unit.id, target=other.id), _("Break off from %(unit)s", unit=other.name))


def _heroics(table: Table, hero: Unit, friends: list[Unit]) -> Iterator[Offer]:
    """The nearest squad in a fight, or else the nearest, is one click away. Any can be picked on the map."""
    chance, in_hearing = percent(command_test(table.state, hero).chance), []
    engaged = order_of(table.state).engaged
    for squad in sorted(friends, key=lambda each: each.id not in engaged):
        label = _("Command %(unit)s", unit=squad.name)
        order = offer(table, GiveCommand(unit=hero.id, target=squad.id), label, target=squad.id)
        in_hearing += [] if order.refusal else [Option(squad.id, squad.name)]
        yield order
        if not hero.carrier:
            label = _("Join %(unit)s", unit=squad.name)
            yield offer(table, Join(unit=hero.id, target=squad.id), label, target=squad.id)
    if in_hearing:
        command, label = GiveCommand(unit=hero.id, target=in_hearing[0].value), _("Command · %(chance)s", chance=chance)
        yield offer(table, command, label, ask=["target"], options={"target": in_hearing}, primary=True)
    yield from allowed([offer(table, Reload(unit=hero.id), _("Reload"))])
    yield offer(table, Act(unit=hero.id, deed=""), _("Do something else"), ask=("deed", "attribute", "difficulty"))


def _attacks(table: Table, unit: Unit, enemy: Unit) -> Iterator[Offer]:
    if is_hero(unit) or is_hero(enemy):
        yield _duel(table, unit, enemy)
    else:
        command = Engage(unit=unit.id, target=enemy.id)
        fight = offer(table, command, _("Fight %(unit)s", unit=enemy.name), target=enemy.id, primary=True)
        if not fight.refusal and (chance := command.chance_to_win(table)) is not None:
            fight = replace(fight, label=_("Fight %(unit)s · wins %(chance)s", unit=enemy.name, chance=percent(chance)))
        yield fight
    if sheet_of(unit).firearm != "none":
        yield from _shots(table, unit, enemy)


def _duel(table: Table, unit: Unit, enemy: Unit) -> Offer:
    order, label = order_of(table.state), _("Duel %(unit)s", unit=enemy.name)
    if is_hero(unit):
        men = 1 if is_hero(enemy) else min(2, len(order.free_men(enemy)))
    else:
        men = min(house_rules(table.state).forced_duel_men, len(order.free_men(unit)))
    command = Challenge(unit=unit.id, target=enemy.id, men=max(1, men))
    plain = offer(table, command, label, target=enemy.id)
    if plain.refusal or (is_hero(unit) and is_hero(enemy)):
        return plain
    return offer(table, command, label, ask=["men"], target=enemy.id, primary=True)


def _shots(table: Table, unit: Unit, enemy: Unit) -> Iterator[Offer]:
    command = Shoot(unit=unit.id, target=enemy.id)
    shot = offer(table, command, _("Shoot %(unit)s", unit=enemy.name), target=enemy.id)
    if shot.refusal:
        yield shot
        return
    chance = percent(command.chance_to_hit(table))
    yield replace(shot, label=_("Shoot %(unit)s · hits %(chance)s", unit=enemy.name, chance=chance))
    if table.actor.is_gm and is_hero(unit):
        command = replace(command, difficulty=base_difficulty(table.state, unit, enemy))
        yield offer(table, command, _("Shoot at another difficulty"), ask=["difficulty"], target=enemy.id)


def rare_unit_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    if not is_hero(unit) and not unit.fate:
        yield from allowed(_claims(table, unit))
    if not table.actor.is_gm:
        return
    edit = (EditHero if is_hero(unit) else EditSquad).as_it_stands(table.state, unit)
    if not unit.fate:
        yield from allowed([] if is_hero(unit) else _squad_rulings(table, unit))
        yield from allowed([_wound(table, unit)])
    unused = MORALE_FIELDS if house_rules(table.state).no_morale else ()
    yield offer(table, edit, _("Edit sheet"), ask=_blanks(edit, "unit", *unused))


def _claims(table: Table, squad: Unit) -> Iterator[Offer]:
    seat = commanders_seat(squad)
    claims: dict[Claim, Phrase]
    if table.actor.is_gm:
        claims = {"release": _("Clear its commander")} if seat else {}
    elif seat != table.actor.seat:
        claims = {"command": CLAIMS["command"]}
    elif squad.seat:
        claims = {"command": _("Share it with the side"), "release": CLAIMS["release"]}
    else:
        claims = {"reserve": CLAIMS["reserve"], "release": CLAIMS["release"]}
    return (offer(table, ClaimSquad(unit=squad.id, claim=claim), label) for claim, label in claims.items())


def _wound(table: Table, unit: Unit) -> Offer:
    heroes = [] if is_hero(unit) else [table.state.units[each.hero] for each in order_of(table.state).duels_of(unit)]
    takers = [Option(hero.id, _("A man duelling %(unit)s", unit=hero.name)) for hero in heroes]
    command = RecordWound(unit=unit.id, duel=heroes[0].id if heroes else "")
    if heroes and order_of(table.state).free_men(unit):
        takers.append(Option("", _("A man in no duel")))
    return offer(table, command, _("Record a wound"), ask=["wound", *["duel"] * bool(heroes)], options={"duel": takers})


def _squad_rulings(table: Table, unit: Unit) -> Iterator[Offer]:
    state, rules = table.state, house_rules(table.state)
    chance = percent(composure_test(rules, unit).chance)
    yield offer(table, CallComposure(unit=unit.id), _("Test Composure · holds %(chance)s", chance=chance))
    squads = [other for other in state.fielded if not is_hero(other) and other.id != unit.id]
    for other in (each for each in squads if each.side != unit.side and touch(state, unit, each)):
        fighting = {unit.id, other.id} in map(set, order_of(state).engagements)
        label = _("Part from %(unit)s", unit=other.name) if fighting else _("Set fighting %(unit)s", unit=other.name)
        yield offer(table, RuleFight(unit=unit.id, target=other.id, fighting=not fighting), label)
    yield offer(table, RuleFlight(unit=unit.id), _("Rule that it flees"), ask=[] if rules.no_morale else ["difficulty"])
    yield offer(table, SplitSquad(unit=unit.id, men=max(1, squad_of(unit).standing // 2)), _("Split"), ask=["men"])
    mergers = [each for each in squads if not offer(table, MergeSquads(unit=unit.id, target=each.id), "").refusal]
    if mergers:
        options = {"target": [Option(each.id, each.name) for each in mergers]}
        merge = MergeSquads(unit=unit.id, target=mergers[0].id)
        yield offer(table, merge, _("Merge another squad in"), ask=["target"], options=options)
