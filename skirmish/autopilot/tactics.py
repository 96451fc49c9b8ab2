"""What the autopilot asks of a ruleset. As it stands here it only moves, which suits rules with no attacks."""

from collections.abc import Iterable
from typing import ClassVar

from skirmish.autopilot.movement import advance
from skirmish.autopilot.situation import Situation
from skirmish.rules.engine.command import Command
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State


class Tactics:
    """How the autopilot plays one ruleset. This base class only moves, which suits rules with no attacks."""

    # Whether it can beat anyone, and so whether a battle can be forecast.
    fights: ClassVar[bool] = False
    # In a forecast: how many rounds a hidden unit waits for the enemy, and how many make a draw.
    rounds_in_hiding: ClassVar[int] = 3
    max_rounds: ClassVar[int] = 60

    def due(self, state: State) -> list[Unit]:
        """The units that have something to decide now."""
        return [unit for unit in state.fielded if unit.id in state.turn.acting]

    def orders(self, situation: Situation) -> Iterable[Command]:
        """Commands for a unit, best first. The first that the rules allow is given. With none, it ends its turn."""
        return advance(situation) if situation.state.ruleset.strength(situation.unit) else ()

    def attacks(self, situation: Situation) -> Iterable[Command]:
        """The attacks that can be made at once, as from hiding."""
        return ()

    def formality(self, state: State) -> Command | None:
        """The GM's own command that moves play on when no unit is due."""
        return None


def tactics_of(state: State) -> Tactics:
    tactics: Tactics = state.ruleset.tactics
    return tactics
