"""Noise: who hears it, what they are told, and the alarm that a guard raises."""

import math
from collections.abc import Iterable
from dataclasses import replace

from skirmish.geometry.grid import Position
from skirmish.geometry.sight.hearing import carries_m
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.meetings import join_fight, looks
from skirmish.rules.engine.orders import is_on_watch
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.noises import NOISES, Heard, Noise, NoiseKind, Sound, middle_of_block
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.words import Listing, _

HEARD = Wording("heard", _("Heard, out of sight: %(noise)s"))
HEARD_BY = Wording("heard-by", _("Heard by %(units)s: %(noise)s"))
ALARM = Wording("alarm", _("%(unit)s raises the alarm"))

RADII_M: dict[NoiseKind, float] = {"shot": 120.0, "shout": 60.0, "door": 30.0, "fight": 20.0}
KEPT_NOISES = 4
# Whoever walks this near to the middle of a noise's block has looked into it.
LOOKED_CELLS = 2.5


def make_noise(context: CommandContext, kind: NoiseKind, unit: Unit, at: Position | None = None) -> None:
    """A unit makes a noise, where it stands unless it is `at` another place. It is heard when the command ends."""
    if context.state.battle.noise:
        context.sounds.append(Sound(kind, unit.id, unit.side, at or unit.position))


def heard_by(state: State, side: str) -> Heard:
    return state.all(Heard).get(side) or Heard(id=side)


def spread_noises(context: CommandContext) -> None:
    """Tells the sides that hear a noise and do not see its maker. Those who had stayed out of the fight join it."""
    sounds, context.sounds = context.sounds, []
    for sound in dict.fromkeys(sounds):
        hearers = [each for each in _in_earshot(context.state, sound) if each.side != sound.side]
        for side in context.state.sides:
            if theirs := [each for each in hearers if each.side == side.id]:
                _hear(context, sound, side.id, theirs)
        if context.state.turn.phase == "play" and (latecomers := {each.id for each in hearers} & context.state.out):
            join_fight(context, latecomers)


def _in_earshot(state: State, sound: Sound) -> list[Unit]:
    radius_m, away_m = RADII_M[sound.kind], state.field.grid.distance_from(sound.position)
    near = (unit for unit in state.fielded if unit.id in state.standing and away_m(unit.position) <= radius_m)
    sight = state.field.sight
    return [
        unit
        for unit in near
        if away_m(unit.position) <= carries_m(sight, sound.position, unit.position, state.shut, radius_m)
    ]


def _hear(context: CommandContext, sound: Sound, side: str, hearers: Iterable[Unit]) -> None:
    """Of those who see the maker only the guards take note, since another of their side may be the one who sees."""
    state, heard = context.state, heard_by(context.state, side)
    is_seen = KnownState(state, side).sees(sound.unit) or sound.unit in context.glimpses[side].units
    hearers = [each for each in hearers if not is_seen or is_on_watch(state, each)]
    point, ids = middle_of_block(state.battle.grid, sound.position), tuple(each.id for each in hearers)
    noise = Noise(sound.kind, point, sound.position.level, state.turn.round, ids, is_seen)
    if not hearers or noise in heard.noises:
        return
    others = (each for each in heard.noises if (each.point, each.level) != (noise.point, noise.level))
    context.put(replace(heard, noises=(*others, noise)[-KEPT_NOISES:]))
    if not is_seen:
        told = (each for each in viewpoints(state) if KnownState(state, each).side == side)
        context.tell(HEARD, to=told, noise=NOISES[sound.kind])
    if not (is_seen and all(each.id in heard.roused for each in hearers)):
        named = Listing(tuple(each.mention for each in hearers))
        context.tell(HEARD_BY, to=ONLY_GM, units=named, noise=NOISES[sound.kind])


def raise_alarms(context: CommandContext) -> None:
    """A guard who sees an enemy shouts. That rouses his friends within earshot, who will not be surprised."""
    state = context.state
    calm = (unit for unit in state.fielded if unit.id not in heard_by(state, unit.side).roused and not unit.hidden)
    guards = [unit for unit in calm if is_on_watch(state, unit)]
    for guard, _enemies in looks(state, guards) if guards else ():
        heard = heard_by(context.state, guard.side)
        if guard.id in heard.roused:
            continue
        shout = Sound("shout", guard.id, guard.side, guard.position)
        others = [each for each in _in_earshot(state, shout) if each.side == guard.side and each != guard]
        friends = {guard.id, *(each.id for each in others)}
        context.tell(ALARM, unit=guard)
        context.put(replace(heard, roused=tuple(sorted(friends.union(heard.roused)))))
        _hear(context, shout, guard.side, others)
        make_noise(context, "shout", guard)
        exploration = context.state.exploration
        if state.turn.phase == "exploring" and exploration.sighted:
            context.put(replace(exploration, alert=tuple(sorted(friends.union(exploration.alert)))))
        elif state.turn.phase == "play" and friends & context.state.out:
            join_fight(context, friends)


def forget_noises(before: State, context: CommandContext) -> None:
    """A noise is forgotten once someone has gone to look. All are when a fight is over, and so is the alarm."""
    state = context.state
    is_over = state.turn.phase == "exploring" and before.turn.phase != "exploring"
    for heard in state.all(Heard).values():
        if is_over or heard.id not in state.all(Side) or before.battle.grid != state.battle.grid:
            context.drop(heard)
            continue
        own = (unit for unit in state.fielded if unit.side == heard.id)
        moved = [unit for unit in own if unit.position != before.units.get(unit.id, unit).position]
        noises = tuple(each for each in heard.noises if not any(_has_looked(state, unit, each) for unit in moved))
        context.put(replace(heard, noises=noises, roused=() if _is_all_quiet(state, heard.id) else heard.roused))


def _has_looked(state: State, unit: Unit, noise: Noise) -> bool:
    near_m = (LOOKED_CELLS + unit.size - 1) * state.battle.cell_m
    return unit.level == noise.level and math.dist(state.middle_of(unit), noise.point) <= near_m


def _is_all_quiet(state: State, side: str) -> bool:
    """Whether the GM has let a meeting pass, and the side has since lost sight of the enemy."""
    is_walking_on = state.turn.phase == "exploring" and not state.exploration.sighted
    return is_walking_on and all(unit.side == side for unit in KnownState(state, side).units)
