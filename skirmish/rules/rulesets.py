"""The rulesets a battle can be played under, and how a battle is first set up."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skirmish.rules.actor import THE_GM
from skirmish.rules.battle import Battle
from skirmish.rules.chance import Chance
from skirmish.rules.engine import conclude
from skirmish.rules.forces import Side
from skirmish.rules.freeform.ruleset import Freeform
from skirmish.rules.gurps.ruleset import Gurps
from skirmish.rules.monastyr.ruleset import Monastyr
from skirmish.rules.plan import THING_KINDS, Zone
from skirmish.rules.record import Record
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.zones import edge_strips

# The first is the default for a new battle.
RULESETS: dict[str, Ruleset] = {ruleset.key: ruleset for ruleset in (Monastyr(), Gurps(), Freeform())}


def new_battle(battle: Battle, records: Iterable[Record], chance: Chance) -> State:
    """A state made of these records, with the queue and each side's knowledge worked out."""
    ruleset = RULESETS[battle.ruleset]
    state = State.of(ruleset, [ruleset.fit(battle), *records])
    return conclude(state, Table(state, THE_GM, chance)).state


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
