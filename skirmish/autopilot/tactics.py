"""What the autopilot asks of a ruleset. As it stands here it only moves, which suits rules with no attacks."""

from collections.abc import Iterable
from typing import ClassVar

from skirmish.autopilot.movement import advance, move_along
from skirmish.autopilot.situation import Situation
from skirmish.geometry.movement.paths import Route
from skirmish.rules.engine.command import Command
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State


class Tactics:
    """How the autopilot plays one ruleset. This base class only moves, which suits rules with no attacks."""

    # Whether it can beat anyone, and so whether a battle can be forecast.
    fights: ClassVar[bool] = False
    # In a forecast: how many rounds a hidden unit waits for the enemy, and how many make a draw.
    rounds_in_hiding: ClassVar[int] = 3
    max_rounds: ClassVar[int] = 60
    # A side is beaten with no more than this share of its men fit, when it knows of so many times as many enemies.
    beaten_share: ClassVar[float] = 0.4
    beaten_odds: ClassVar[float] = 2.0

    def can_fight(self, state: State) -> bool:
        """As `fights`, for rules under which that depends on the units."""
        return self.fights

    def due(self, state: State) -> list[Unit]:
        """The units that have something to decide now."""
        return [unit for unit in state.fielded if unit.id in state.turn.acting]

    def orders(self, situation: Situation) -> Iterable[Command]:
        """Commands for a unit, best first. The first that the rules allow is given. With none, it ends its turn."""
        return advance(situation) if situation.state.ruleset.strength(situation.unit) else ()

    def wise_orders(self, situation: Situation) -> Iterable[Command]:
        """The same, for any side that the GM has not set to simple tactics."""
        return self.orders(situation)

    def go(self, situation: Situation, route: Route) -> Iterable[Command]:
        """The commands that take a unit along a route, when its orders send it somewhere."""
        return move_along(situation, route)

    def attacks(self, situation: Situation) -> Iterable[Command]:
        """The attacks that can be made at once, as from hiding."""
        return ()

    def reinforcement(self, state: State, model: Unit) -> Json:
        """The sheet of one more like a unit, for making a fight fair."""
        roster = state.ruleset.roster
        return to_json(roster.healed(roster.sheet(model.sheet)))

    def weakened(self, sheet: Json, share: float) -> Json:
        """A sheet with about a share of its worth in a fight, for making one fair. As it is, only whole units count."""
        return sheet

    def formality(self, state: State) -> Command | None:
        """The GM's own command that moves play on when no unit is due."""
        return None


def tactics_of(state: State) -> Tactics:
    tactics: Tactics = state.ruleset.tactics
    return tactics
