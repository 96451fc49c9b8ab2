"""What the autopilot knows when it decides for one unit."""

from collections.abc import Iterable

from skirmish.autopilot.search import Search
from skirmish.geometry.caching import cached_property
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.orders import orders_of
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.records.threats import Threat
from skirmish.rules.visibility.known_state import KnownState


class Situation:
    """One unit's view of the battle: what its side sees, and which commands the rules would allow it."""

    def __init__(self, state: State, unit: Unit, search: Search) -> None:
        self.state = state
        self.unit = unit
        self.search = search
        self.known = KnownState(state, unit.side)
        # Under orders that leave it no move of its own choosing. `advance` and `follow` then yield nothing.
        self.stays = False

    @cached_property
    def context(self) -> CommandContext:
        """It acts as the GM, who may command any unit, but knows only what the side does."""
        context = CommandContext(self.state, THE_GM)
        context.known = self.known
        return context

    @cached_property
    def foes(self) -> list[Unit]:
        """The enemies in sight who are still up, nearest first."""
        return sorted([each for each in self._others if each.side != self.unit.side], key=self.away_m)

    @cached_property
    def friends(self) -> list[Unit]:
        friends = [each for each in self._others if each.side == self.unit.side and not each.hidden]
        return sorted(friends, key=self.away_m)

    @cached_property
    def _others(self) -> list[Unit]:
        standing = self.state.standing.keys() - self.state.out if self.state.out else self.state.standing
        return [each for each in self.known.units if each.id in standing and each.id != self.unit.id]

    def away_m(self, other: Unit) -> float:
        return self.state.flat_distance(self.unit, other)

    def may_wait(self) -> bool:
        """Whether it may let the enemy in sight come to it, which two careful sides cannot both do for long."""
        if (orders := orders_of(self.state, self.unit)) and orders.kind == "attack":
            return False
        gap_m = min(
            self.state.flat_distance(own, foe) for own in (self.unit, *self.friends[:8]) for foe in self.foes[:8]
        )
        return self.search.has_patience(self.state.turn.round, gap_m)

    def threat_of(self, other: Unit) -> Threat:
        return self.state.ruleset.threat(self.state, other, is_open=self.known.reads_sheets_of(other.side))

    def allows(self, command: Command) -> bool:
        try:
            command.check(self.context)
        except Refusal:
            return False
        return True

    def first_allowed(self, commands: Iterable[Command]) -> Command | None:
        return next(filter(self.allows, commands), None)
