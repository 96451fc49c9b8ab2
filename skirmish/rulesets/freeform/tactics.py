"""The autopilot's tactics."""

from skirmish.api import Tactics


class FreeformTactics(Tactics):
    """Units only walk towards the enemy, since Freeform has no attacks."""
