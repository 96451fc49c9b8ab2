"""Who follows whom."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.exploration import Following
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State


def leader_of(state: State, unit: Unit) -> Unit | None:
    following = state.exploration.following.get(unit.id)
    if following is None or following.seat != unit.seat:
        return None
    leader = state.units.get(following.leader)
    return leader if leader and leader.side == unit.side and not leader.fate else None


def leaders_of(state: State, unit: Unit) -> Iterator[Unit]:
    """Its leader, that one's leader, and so on."""
    passed = {unit.id}
    while (leader := leader_of(state, unit)) and leader.id not in passed:
        passed.add(leader.id)
        yield (unit := leader)


def followers_of(state: State, leader: Unit) -> list[Unit]:
    """Those who would set off after it now, the nearest first."""
    able = (unit for unit in state.fielded if unit.id in state.exploration.following and can_follow(state, unit))
    party = [unit for unit in able if any(each.id == leader.id for each in leaders_of(state, unit))]
    return sorted(party, key=lambda unit: (unit.level != leader.level, state.flat_distance(unit, leader)))


def can_follow(state: State, unit: Unit) -> bool:
    return state.explores(unit) and unit.id in state.standing and not unit.carrier


def follow(context: CommandContext, units: Iterable[Unit], leader: Unit) -> None:
    exploration = context.state.exploration
    following = exploration.following | {unit.id: Following(leader.id, unit.seat) for unit in units}
    context.put(replace(exploration, following=following))


def stop_following(context: CommandContext, *units: Unit) -> None:
    exploration, leaving = context.state.exploration, {unit.id for unit in units}
    following = {each: choice for each, choice in exploration.following.items() if each not in leaving}
    context.put(replace(exploration, following=following))
