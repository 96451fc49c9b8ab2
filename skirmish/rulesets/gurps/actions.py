"""The ruleset's commands, laid out as the buttons and forms that suit the moment."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

from skirmish.api import (
    Action,
    Command,
    CommandContext,
    KnownState,
    Option,
    Phrase,
    Prop,
    Redactor,
    Refusal,
    Start,
    Unit,
    Value,
    WaitingFor,
    _,
    allowed,
    offer,
    side_options,
)
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.commands import attacks, contests, declarations, manoeuvres, rulings, sheets
from skirmish.rulesets.gurps.contests.contest import able_fighters, describe, possible_entrants
from skirmish.rulesets.gurps.facing import hexes_apart, offset
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS, TURN_MANOEUVRES
from skirmish.rulesets.gurps.order import Contest, Declaration, order_of
from skirmish.rulesets.gurps.sheet import fighter_of
from skirmish.rulesets.gurps.turn import entry_in_play, free_fighter


def _fields(kind: type[Command], *but: str) -> list[str]:
    return [each.name for each in fields(kind) if each.name not in but]


def _weapon_options(weapons: Iterable[Weapon]) -> list[Option]:
    return [Option(each.label, each.label) for each in weapons]


def _enemies(context: CommandContext, unit: Unit) -> list[Unit]:
    """The unit's enemies. Those in sight, nearest first."""
    enemies = (each for each in context.known.units if each.side != unit.side and not each.hidden)
    return sorted(enemies, key=lambda each: hexes_apart(context.state, unit, each))


def recruit_actions(context: CommandContext) -> Iterator[Action]:
    command = sheets.AddFighter.describing(Character(), name="", side=context.state.sides[0].id, col=0, row=0)
    ask = ["name", "side", *_fields(sheets.Statistics), "size", "hidden"]
    yield offer(context, command, _("Fighter"), ask=ask, options={"side": side_options(context)})


def settings_actions(context: CommandContext) -> Iterator[Action]:
    command = rulings.SetHouseRules.describing(house_rules(context.state))
    yield offer(context, command, _("House rules"), ask=_fields(rulings.SetHouseRules))


def waiting_for(context: CommandContext) -> WaitingFor | None:
    state, actor, order = context.state, context.actor, order_of(context.state)
    if order.contest_at("revealed"):
        return (
            WaitingFor(_("Roll for turn order"), is_yours=True)
            if actor.is_gm
            else WaitingFor(_("Waiting for the GM's roll"))
        )
    contest = order.contest_at("declaring")
    if contest is None:
        return None
    entrants = (unit for unit in state.fielded if unit.id in contest.entries and actor.runs(unit))
    owed = any(not contest.entries[unit.id].declaration for unit in entrants)
    if actor.is_gm and not owed:
        return WaitingFor(_("Everyone has declared"), is_yours=True)
    return (
        WaitingFor(_("Declare your action"), is_yours=True)
        if owed and not actor.is_gm
        else WaitingFor(_("Fighters are declaring"))
    )


def general_actions(context: CommandContext) -> Iterator[Action]:
    state, actor = context.state, context.actor
    contest = order_of(state).contest_at("declaring") if state.turn.phase == "play" else None
    if contest:
        yield from _declaration_actions(context, contest)
    if actor.is_gm:
        yield from allowed(_gm_actions(context, contest))
    if state.sides and not order_of(state).contest_at("declaring", "revealed", "rolling", "acting"):
        command = sheets.BringFighter(side=actor.side or state.sides[0].id)
        label = _("Import a character") if actor.is_gm else _("Bring your character")
        ask = ["file", "name", *["side"] * actor.is_gm]
        yield from allowed([offer(context, command, label, ask=ask, options={"side": side_options(context)})])


def _gm_actions(context: CommandContext, declaring_now: Contest | None) -> Iterator[Action]:
    state, entrants = context.state, possible_entrants(context.state)
    all_in = bool(declaring_now and all(each.declaration for each in declaring_now.entries.values()))
    yield offer(context, contests.Reveal(), _("Reveal"), primary=all_in)
    yield offer(context, contests.RollContest(), _("Roll for turn order"), primary=True)
    yield offer(context, contests.CancelContest(), _("Call the contest off"))
    for unit in able_fighters(state):
        if fighter_of(unit).trigger:
            yield offer(context, manoeuvres.Interrupt(unit=unit.id), _("Let %(unit)s interrupt", unit=unit.name))
    ready = possible_entrants(Start().lined_up(state))
    ticked = tuple(unit.id for unit in ready[: contests.MAX_ENTRANTS])
    call = contests.CallContest.describing(house_rules(state), units=ticked)
    options = {"units": [Option(unit.id, _entrant_label(unit)) for unit in entrants]}
    yield offer(context, call, _("Call a contest"), ask=_fields(contests.CallContest), options=options)


def _entrant_label(unit: Unit) -> Value:
    return _("%(unit)s (hidden)", unit=unit.name) if unit.hidden else unit.name


def _declaration_actions(context: CommandContext, contest: Contest) -> Iterator[Action]:
    """The forms for declaring in a contest.

    A form is filled in with a declaration only for the seat that made it, or for anyone if the GM did.
    """
    actor = context.actor
    units = [unit for unit in context.state.fielded if unit.id in contest.entries and actor.runs(unit)]
    next_up = next((unit for unit in units if not contest.entries[unit.id].declaration), None)
    for unit in units:
        made = contest.entries[unit.id].declaration
        known = made if made and (actor.is_gm or made.seat in ("", actor.seat)) else None
        label = _("Declare anew for %(unit)s", unit=unit.name) if made else _("Declare for %(unit)s", unit=unit.name)
        props = _prop_options(context.known, unit)
        weapons = fighter_of(unit).character.weapons
        options = {
            "action": [
                Option(key, action.label) for key, action in ACTIONS.items() if weapons or action.deed in ("", "words")
            ],
            "weapon": [Option("", _("Whichever suits")), *_weapon_options(weapons)],
            "target": [
                Option("", _("None")),
                *(Option(each.id, each.name) for each in _enemies(context, unit)),
                *props,
            ],
        }
        command = _redeclare(unit, known) if known else _likely_declaration(context, unit)
        is_open = unit is next_up and not actor.is_gm
        form = offer(
            context, command, label, ask=[*options, "words"], options=options, picks_cell=True, primary=is_open
        )
        yield replace(form, caption=Redactor(context.known).redact(describe(context.state, known))) if known else form


def _prop_options(known: KnownState, unit: Unit) -> Iterator[Option]:
    """The props to choose among. Nearest first. Those that share a name are told apart by where they lie."""
    props = [prop for each in known.state.all(Prop) if (prop := known.prop(each))]
    here = known.state.middle_of(unit)
    names = Counter(prop.name for prop in props)
    for prop in sorted(props, key=lambda prop: (math.dist(here, prop.points[0]), prop.id)):
        label: Value = prop.name or prop.title
        if names[prop.name] > 1:
            label = Phrase("%(thing)s (%(where)s)", {"thing": label, "where": offset(here, prop.points[0])})
        yield Option(prop.id, label)


def _redeclare(unit: Unit, made: Declaration) -> declarations.Declare:
    command = declarations.Declare.describing(made, unit=unit.id)
    if not made.stops:
        return command
    col, row, level = made.stops[-1]
    return replace(command, col=col, row=row, level=level, via=made.stops[:-1])


def _likely_declaration(context: CommandContext, unit: Unit) -> declarations.Declare:
    fighter, enemies = fighter_of(unit), [each.id for each in _enemies(context, unit)]
    target = fighter.aim.target if fighter.aim and fighter.aim.target in enemies else next(iter(enemies), "")
    likely = (
        declarations.Declare(unit=unit.id, action=each, target=target) for each in ("attack", "fast-draw", "draw")
    )
    possible = [command for command in likely if offer(context, command, "").refusal is None]
    otherwise = declarations.Declare(unit=unit.id, action="do-nothing" if fighter.stunned else "move")
    return min(possible, key=lambda command: command.warning(context) is not None, default=otherwise)


def unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    state, fighter = context.state, fighter_of(unit)
    if unit.id in state.turn.acting and entry_in_play(state, unit) and not fighter.done:
        yield offer(context, declarations.CarryOut(unit=unit.id), _("Act as declared"), primary=True)
    yield from allowed([offer(context, manoeuvres.NextManoeuvre(unit=unit.id), _("Next manoeuvre"))])
    if _may_choose(context, unit):
        yield from _turn_actions(context, unit)
        for enemy in _enemies(context, unit) if fighter.character.weapons else ():
            yield from _actions_against(context, unit, enemy)
    yield from allowed(
        [offer(context, manoeuvres.Face(unit=unit.id, facing=fighter.facing), _("Turn to face"), ask=["facing"])]
    )


def _may_choose(context: CommandContext, unit: Unit, manoeuvre: str = "") -> bool:
    try:
        free_fighter(context, unit.id, manoeuvre)
    except Refusal:
        return False
    return True


def _turn_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    fighter = fighter_of(unit)
    objects = {each.name: each for each in reversed(fighter.character.weapons)}
    for name, weapon in sorted(objects.items()):
        label = _("Reload %(weapon)s", weapon=name) if weapon.carry == "ready" else _("Ready %(weapon)s", weapon=name)
        draw = attacks.FastDraw(unit=unit.id, weapon=weapon.label)
        yield from allowed([offer(context, draw, _("Fast-Draw %(weapon)s", weapon=name))])
        yield from allowed([offer(context, manoeuvres.Ready(unit=unit.id, weapon=weapon.label), label)])
    options = [Option(key, label) for key, label in TURN_MANOEUVRES.items() if _may_choose(context, unit, key)]
    if options:
        choice = manoeuvres.ChooseManoeuvre(unit=unit.id, manoeuvre=fighter.manoeuvre or options[0].value)
        yield offer(
            context, choice, _("Choose a manoeuvre"), ask=["manoeuvre", "words"], options={"manoeuvre": options}
        )
    if _may_choose(context, unit, "ready"):
        yield offer(context, manoeuvres.Ready(unit=unit.id), _("Ready something else"), ask=["words"])


def _actions_against(context: CommandContext, unit: Unit, enemy: Unit) -> Iterator[Action]:
    weapons = fighter_of(unit).character.weapons
    attack = attacks.Attack(unit=unit.id, target=enemy.id, manoeuvre=attacks.likely_attack(context.state, unit))
    options = {"weapon": [Option("", _("Whichever suits")), *_weapon_options(weapons)]}
    ask = _fields(attacks.Attack, "unit", "target")
    yield offer(context, attack, _("Attack"), ask=ask, options=options, target=enemy.id, primary=True)
    aims = (attacks.TakeAim(unit=unit.id, target=enemy.id, weapon=each.label) for each in weapons if each.is_ranged)
    yield from allowed(offer(context, aim, _("Aim"), target=enemy.id) for aim in aims)


def rare_unit_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    if context.actor.is_gm:
        yield from _ruling_actions(context, unit)
    yield from allowed(_sheet_actions(context, unit))


def _ruling_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    fighter = fighter_of(unit)
    condition = rulings.EditCondition.describing(fighter, unit=unit.id, hp_left=fighter.hp_left)
    yield offer(context, condition, _("Wounds and condition"), ask=_fields(rulings.EditCondition, "unit"))
    modify = rulings.ModifyRoll(unit=unit.id, roll="contest", amount=0)
    yield offer(context, modify, _("Modify a roll"), ask=_fields(rulings.ModifyRoll, "unit"))
    if enemies := _enemies(context, unit):
        options = {
            "target": [Option(each.id, each.name) for each in enemies],
            "weapon": _weapon_options(each for each in fighter.character.weapons if each.is_ranged),
        }
        preset, ask = rulings.PresetAim(unit=unit.id, target=enemies[0].id), _fields(rulings.PresetAim, "unit")
        yield from allowed([offer(context, preset, _("Already aiming"), ask=ask, options=options)])


def _sheet_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    character, ask = fighter_of(unit).character, _fields(sheets.EditWeapon, "unit", "weapon")
    edit = sheets.EditSheet.describing(character, unit=unit.id)
    yield offer(context, edit, _("Edit sheet"), ask=_fields(sheets.Statistics))
    yield offer(context, sheets.ImportSheet(unit=unit.id), _("Import sheet from GCS"), ask=["file"])
    yield offer(context, sheets.EditWeapon.describing(Weapon(name=""), unit=unit.id), _("Add a weapon"), ask=ask)
    for weapon in character.weapons:
        command = sheets.EditWeapon.describing(weapon, unit=unit.id, weapon=weapon.label)
        yield offer(context, command, _("Edit %(weapon)s", weapon=weapon.label), ask=ask)
    if character.weapons:
        removal = sheets.RemoveWeapon(unit=unit.id, weapon=character.weapons[0].label)
        options = {"weapon": _weapon_options(character.weapons)}
        yield offer(context, removal, _("Remove a weapon"), ask=["weapon"], options=options)
