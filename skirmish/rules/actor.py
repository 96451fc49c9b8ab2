"""Who sends a command, and the viewpoints from which a battle is seen."""

from dataclasses import dataclass
from typing import Literal

from skirmish.rules.records.forces import Unit

# A viewpoint is one of these two, or a side's id.
GM = "gm"
SPECTATORS = "spectators"


@dataclass(frozen=True)
class Actor:
    """The GM, a player in a seat, or a spectator.

    `teammates` are the side's other seats: a tie to a seat that has since been removed binds nobody.

    `seated` holds every seat at the table, where that is known. While it `is_paused`, only the GM may act.
    """

    role: Literal["gm", "player", "spectator"]
    name: str = ""
    side: str = ""
    seat: str = ""
    teammates: frozenset[str] = frozenset()
    seated: frozenset[str] | None = None
    is_paused: bool = False

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    @property
    def viewpoint(self) -> str:
        return {"gm": GM, "player": self.side, "spectator": SPECTATORS}[self.role]

    @property
    def sender(self) -> str:
        """Whose keys and messages these are."""
        return self.seat or self.viewpoint

    def runs(self, unit: Unit) -> bool:
        return self.is_gm or (unit.side == self.side and unit.seat not in self.teammates)


THE_GM = Actor("gm")
A_SPECTATOR = Actor("spectator")
