"""How a battle is first set up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.execution import conclude
from skirmish.rules.movement.zones import edge_strips
from skirmish.rules.records.base import Record
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import THING_KINDS, Zone
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS


def new_battle(battle: Battle, records: Iterable[Record], chance: Chance) -> State:
    """A state made of these records, with the queue and each side's knowledge worked out."""
    ruleset = RULESETS[battle.ruleset]
    state = State.of(ruleset, [ruleset.fit(battle), *records])
    return conclude(state, CommandContext(state, THE_GM, chance)).state


def opposing_sides(battle: Battle, names: Sequence[str], chance: Chance) -> list[Record]:
    """Sides with these names. The first four each get a deployment zone along one edge of the map."""
    strips = edge_strips(RULESETS[battle.ruleset].fit(battle).grid)
    sides = [Side(id=chance.new_id(), name=name, rank=rank) for rank, name in enumerate(names)]
    zones = (Zone(id=chance.new_id(), points=strip, side=side.id) for side, strip in zip(sides, strips, strict=False))
    return [*sides, *zones]


def plan_only(state: State, chance: Chance) -> State:
    """A new battle on the same ground, with the same sides and no units."""
    kept = [record for record in state if isinstance(record, (Side, *THING_KINDS))]
    return new_battle(replace(state.battle, round_limit_m=None), kept, chance)
