"""Counting each side's progress towards its aims."""

from dataclasses import replace

from skirmish.rules.actor import GM
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.orders import has_lost_its_floor, on_new_grid
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.seen_aims import described, holders, knows_progress
from skirmish.rules.words import _

MET = Wording("aim-met", _("An aim is met. %(side)s: %(aim)s"))
DROPPED = Wording("aim-dropped", _("No longer an aim. %(side)s: %(aim)s"))


def aim_met(state: State) -> BattleAim | None:
    """Where several are, that of the side which is listed first."""
    met = [aim for aim in state.all(BattleAim).values() if aim.is_met]
    return min(met, key=lambda aim: (state.all(Side)[aim.side].rank, aim.id), default=None)


def count_aims(before: State, context: CommandContext) -> None:
    """A round counts when it ends. An aim goes with its side, its unit or its floor, and an escape can be put right."""
    for _id, aim in sorted(context.state.all(BattleAim).items()):
        state = context.state
        if aim.side not in state.all(Side):
            context.drop(aim)
        elif _has_lapsed(before, state, aim):
            context.drop(aim)
            told = (each for each in viewpoints(state) if each == GM or KnownState(state, each).side == aim.side)
            context.tell(DROPPED, to=told, side=context.side(aim.side).name, aim=described(before, aim))
        elif aim.place and before.battle.grid != state.battle.grid:
            context.put(replace(aim, place=on_new_grid(before, state, aim.place)))
        elif (not aim.is_met or _is_back(before, state, aim)) and (
            counted := _counted(before, state, aim)
        ) != aim.counted:
            context.put(aim := replace(aim, counted=min(counted, aim.rounds), is_met=counted >= aim.rounds))
            if aim.is_met:
                told = (
                    each for each in viewpoints(state) if each == GM or knows_progress(KnownState(state, each), aim)
                )
                context.tell(MET, to=told, side=context.side(aim.side).name, aim=described(state, aim))


def _has_lapsed(before: State, state: State, aim: BattleAim) -> bool:
    if aim.unit:
        return aim.unit not in state.units or state.units[aim.unit].side != aim.side
    return aim.place is not None and has_lost_its_floor(before, state, aim.place)


def _is_back(before: State, state: State, aim: BattleAim) -> bool:
    """Whether the GM has put back on the map someone who had got out."""
    return aim.kind == "escape" and any(before.units.get(unit.id, unit).fate == "escaped" for unit in state.fielded)


def _counted(before: State, state: State, aim: BattleAim) -> int:
    own = [unit for unit in state.units.values() if unit.side == aim.side]
    if aim.kind == "escape":
        return int(any(unit.fate == "escaped" and aim.unit in ("", unit.id) for unit in own))
    rounds = state.turn.round - before.turn.round if before.turn.phase == state.turn.phase == "play" else 0
    if not rounds:
        return aim.counted
    if aim.kind == "last":
        return aim.counted + rounds * any(unit.id in state.standing for unit in own)
    # An enemy that the side does not see is no threat to its hold, or the count would give him away.
    sides = {unit.side for unit in holders(state, aim, KnownState(state, aim.side).units)}
    return aim.counted + rounds if sides == {aim.side} else 0
