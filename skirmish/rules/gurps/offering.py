"""The ruleset's commands, laid out as the buttons and forms that suit the moment."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

from skirmish.rules.command import Command
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import Contest, Declaration, order_of
from skirmish.rules.gurps.bearings import hexes_between, offset
from skirmish.rules.gurps.character import Character
from skirmish.rules.gurps.commands import calling, declaring, fighting, manoeuvring, rulings, sheets
from skirmish.rules.gurps.contest import able_fighters, describe, possible_entrants
from skirmish.rules.gurps.fighter import fighter_of
from skirmish.rules.gurps.house_rules import house_rules
from skirmish.rules.gurps.manoeuvres import ACTIONS, TURN_MANOEUVRES
from skirmish.rules.gurps.turn import entry_in_play, free_fighter
from skirmish.rules.gurps.weapons import Weapon
from skirmish.rules.memory import Option
from skirmish.rules.offers import Offer, allowed, offer, side_options
from skirmish.rules.plan import Prop
from skirmish.rules.refusals import Refusal
from skirmish.rules.ruleset import Call
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.witness import Witness
from skirmish.rules.words import Phrase, Value, _


def _fields(kind: type[Command], *but: str) -> list[str]:
    return [each.name for each in fields(kind) if each.name not in but]


def _weapon_options(weapons: Iterable[Weapon]) -> list[Option]:
    return [Option(each.label, each.label) for each in weapons]


def _enemies(table: Table, unit: Unit) -> list[Unit]:
    """Those in sight, nearest first."""
    enemies = (each for each in table.outlook.units if each.side != unit.side and not each.hidden)
    return sorted(enemies, key=lambda each: hexes_between(unit.position, each.position))


def recruit_offers(table: Table) -> Iterator[Offer]:
    command = sheets.AddFighter.describing(Character(), name="", side=table.state.sides[0].id, col=0, row=0)
    ask = ["name", "side", *_fields(sheets.Statistics), "hidden"]
    yield offer(table, command, _("Fighter"), ask=ask, options={"side": side_options(table)})


def settings_offers(table: Table) -> Iterator[Offer]:
    command = rulings.SetHouseRules.describing(house_rules(table.state))
    yield offer(table, command, _("House rules"), ask=_fields(rulings.SetHouseRules))


def call(table: Table) -> Call | None:
    state, actor, order = table.state, table.actor, order_of(table.state)
    if order.contest_at("revealed"):
        return Call(_("Roll for turn order"), is_yours=True) if actor.is_gm else Call(_("Waiting for the GM's roll"))
    contest = order.contest_at("declaring")
    if contest is None:
        return None
    entrants = (unit for unit in state.fielded if unit.id in contest.entries and actor.runs(unit))
    owed = any(not contest.entries[unit.id].declaration for unit in entrants)
    if actor.is_gm and not owed:
        return Call(_("Everyone has declared"), is_yours=True)
    return (
        Call(_("Declare your action"), is_yours=True) if owed and not actor.is_gm else Call(_("Fighters are declaring"))
    )


def table_offers(table: Table) -> Iterator[Offer]:
    state, actor = table.state, table.actor
    contest = order_of(state).contest_at("declaring") if state.turn.phase == "play" else None
    if contest:
        yield from _declaration_offers(table, contest)
    if actor.is_gm:
        yield from allowed(_gm_offers(table, contest))
    if state.sides and not order_of(state).contest_at("declaring", "revealed", "rolling", "acting"):
        command = sheets.BringFighter(side=actor.side or state.sides[0].id)
        label = _("Import a character") if actor.is_gm else _("Bring your character")
        ask = ["file", "name", *["side"] * actor.is_gm]
        yield from allowed([offer(table, command, label, ask=ask, options={"side": side_options(table)})])


def _gm_offers(table: Table, declaring_now: Contest | None) -> Iterator[Offer]:
    state, entrants = table.state, possible_entrants(table.state)
    all_in = bool(declaring_now and all(each.declaration for each in declaring_now.entries.values()))
    yield offer(table, calling.Reveal(), _("Reveal"), primary=all_in)
    yield offer(table, calling.RollContest(), _("Roll for turn order"), primary=True)
    yield offer(table, calling.CancelContest(), _("Call the contest off"))
    for unit in able_fighters(state):
        if fighter_of(unit).trigger:
            yield offer(table, manoeuvring.Interrupt(unit=unit.id), _("Let %(unit)s interrupt", unit=unit.name))
    ticked = tuple(unit.id for unit in entrants[: calling.MOST_ENTRANTS])
    call = calling.CallContest.describing(house_rules(state), units=ticked)
    options = {"units": [Option(unit.id, _entrant_label(unit)) for unit in entrants]}
    yield offer(table, call, _("Call a contest"), ask=_fields(calling.CallContest), options=options)


def _entrant_label(unit: Unit) -> Value:
    return _("%(unit)s (hidden)", unit=unit.name) if unit.hidden else unit.name


def _declaration_offers(table: Table, contest: Contest) -> Iterator[Offer]:
    """A form is filled in with a declaration only for the seat that made it, or for anyone if the GM did."""
    actor = table.actor
    units = [unit for unit in table.state.fielded if unit.id in contest.entries and actor.runs(unit)]
    next_up = next((unit for unit in units if not contest.entries[unit.id].declaration), None)
    for unit in units:
        made = contest.entries[unit.id].declaration
        known = made if made and (actor.is_gm or made.seat in ("", actor.seat)) else None
        label = _("Declare anew for %(unit)s", unit=unit.name) if made else _("Declare for %(unit)s", unit=unit.name)
        props = _prop_options(table.state, unit)
        weapons = fighter_of(unit).character.weapons
        options = {
            "action": [
                Option(key, action.label) for key, action in ACTIONS.items() if weapons or action.deed in ("", "words")
            ],
            "weapon": [Option("", _("Whichever suits")), *_weapon_options(weapons)],
            "target": [Option("", _("None")), *(Option(each.id, each.name) for each in _enemies(table, unit)), *props],
        }
        command = _redeclare(unit, known) if known else _likely_declaration(table, unit)
        is_open = unit is next_up and not actor.is_gm
        form = offer(table, command, label, ask=[*options, "words"], options=options, picks_cell=True, primary=is_open)
        yield replace(form, caption=Witness(table.outlook).hears(describe(table.state, known))) if known else form


def _prop_options(state: State, unit: Unit) -> Iterator[Option]:
    """Nearest first. Those that share a name are told apart by where they lie."""
    props, here = state.all(Prop).values(), state.field.grid.centre(unit.position)
    names = Counter(prop.name for prop in props)
    for prop in sorted(props, key=lambda prop: (math.dist(here, prop.points[0]), prop.id)):
        label: Value = prop.name or prop.title
        if names[prop.name] > 1:
            label = Phrase("%(thing)s (%(where)s)", {"thing": label, "where": offset(here, prop.points[0])})
        yield Option(prop.id, label)


def _redeclare(unit: Unit, made: Declaration) -> declaring.Declare:
    command = declaring.Declare.describing(made, unit=unit.id)
    if not made.stops:
        return command
    col, row, level = made.stops[-1]
    return replace(command, col=col, row=row, level=level, via=made.stops[:-1])


def _likely_declaration(table: Table, unit: Unit) -> declaring.Declare:
    fighter, enemies = fighter_of(unit), [each.id for each in _enemies(table, unit)]
    target = fighter.aim.target if fighter.aim and fighter.aim.target in enemies else next(iter(enemies), "")
    likely = (declaring.Declare(unit=unit.id, action=each, target=target) for each in ("attack", "fast-draw", "draw"))
    possible = [command for command in likely if offer(table, command, "").refusal is None]
    otherwise = declaring.Declare(unit=unit.id, action="do-nothing" if fighter.stunned else "move")
    return min(possible, key=lambda command: command.warning(table) is not None, default=otherwise)


def unit_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    state, fighter = table.state, fighter_of(unit)
    if unit.id in state.turn.acting and entry_in_play(state, unit) and not fighter.done:
        yield offer(table, declaring.CarryOut(unit=unit.id), _("Act as declared"), primary=True)
    yield from allowed([offer(table, manoeuvring.NextManoeuvre(unit=unit.id), _("Next manoeuvre"))])
    if _may_choose(table, unit):
        yield from _turn_offers(table, unit)
        for enemy in _enemies(table, unit) if fighter.character.weapons else ():
            yield from _offers_against(table, unit, enemy)
    yield from allowed(
        [offer(table, manoeuvring.Face(unit=unit.id, facing=fighter.facing), _("Turn to face"), ask=["facing"])]
    )


def _may_choose(table: Table, unit: Unit, manoeuvre: str = "") -> bool:
    try:
        free_fighter(table, unit.id, manoeuvre)
    except Refusal:
        return False
    return True


def _turn_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    fighter = fighter_of(unit)
    objects = {each.name: each for each in reversed(fighter.character.weapons)}
    for name, weapon in sorted(objects.items()):
        label = _("Reload %(weapon)s", weapon=name) if weapon.carry == "ready" else _("Ready %(weapon)s", weapon=name)
        draw = fighting.FastDraw(unit=unit.id, weapon=weapon.label)
        yield from allowed([offer(table, draw, _("Fast-Draw %(weapon)s", weapon=name))])
        yield from allowed([offer(table, manoeuvring.Ready(unit=unit.id, weapon=weapon.label), label)])
    options = [Option(key, label) for key, label in TURN_MANOEUVRES.items() if _may_choose(table, unit, key)]
    if options:
        choice = manoeuvring.ChooseManoeuvre(unit=unit.id, manoeuvre=fighter.manoeuvre or options[0].value)
        yield offer(table, choice, _("Choose a manoeuvre"), ask=["manoeuvre", "words"], options={"manoeuvre": options})
    if _may_choose(table, unit, "ready"):
        yield offer(table, manoeuvring.Ready(unit=unit.id), _("Ready something else"), ask=["words"])


def _offers_against(table: Table, unit: Unit, enemy: Unit) -> Iterator[Offer]:
    weapons = fighter_of(unit).character.weapons
    attack = fighting.Attack(unit=unit.id, target=enemy.id, manoeuvre=fighting.likely_attack(table.state, unit))
    options = {"weapon": [Option("", _("Whichever suits")), *_weapon_options(weapons)]}
    ask = _fields(fighting.Attack, "unit", "target")
    yield offer(table, attack, _("Attack"), ask=ask, options=options, target=enemy.id, primary=True)
    aims = (fighting.TakeAim(unit=unit.id, target=enemy.id, weapon=each.label) for each in weapons if each.is_ranged)
    yield from allowed(offer(table, aim, _("Aim"), target=enemy.id) for aim in aims)


def rare_unit_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    if table.actor.is_gm:
        yield from _ruling_offers(table, unit)
    yield from allowed(_sheet_offers(table, unit))


def _ruling_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    fighter = fighter_of(unit)
    condition = rulings.EditCondition.describing(fighter, unit=unit.id, hp_left=fighter.hp_left)
    yield offer(table, condition, _("Wounds and condition"), ask=_fields(rulings.EditCondition, "unit"))
    modify = rulings.ModifyRoll(unit=unit.id, roll="contest", amount=0)
    yield offer(table, modify, _("Modify a roll"), ask=_fields(rulings.ModifyRoll, "unit"))
    if enemies := _enemies(table, unit):
        options = {
            "target": [Option(each.id, each.name) for each in enemies],
            "weapon": _weapon_options(each for each in fighter.character.weapons if each.is_ranged),
        }
        preset, ask = rulings.PresetAim(unit=unit.id, target=enemies[0].id), _fields(rulings.PresetAim, "unit")
        yield from allowed([offer(table, preset, _("Already aiming"), ask=ask, options=options)])


def _sheet_offers(table: Table, unit: Unit) -> Iterator[Offer]:
    character, ask = fighter_of(unit).character, _fields(sheets.EditWeapon, "unit", "weapon")
    edit = sheets.EditSheet.describing(character, unit=unit.id)
    yield offer(table, edit, _("Edit sheet"), ask=_fields(sheets.Statistics))
    yield offer(table, sheets.ImportSheet(unit=unit.id), _("Import sheet from GCS"), ask=["file"])
    yield offer(table, sheets.EditWeapon.describing(Weapon(name=""), unit=unit.id), _("Add a weapon"), ask=ask)
    for weapon in character.weapons:
        command = sheets.EditWeapon.describing(weapon, unit=unit.id, weapon=weapon.label)
        yield offer(table, command, _("Edit %(weapon)s", weapon=weapon.label), ask=ask)
    if character.weapons:
        removal = sheets.RemoveWeapon(unit=unit.id, weapon=character.weapons[0].label)
        options = {"weapon": _weapon_options(character.weapons)}
        yield offer(table, removal, _("Remove a weapon"), ask=["weapon"], options=options)
