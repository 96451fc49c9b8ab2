"""Who has a battle open, as far as this process can tell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from skirmish.rules.visibility.seen import SeenSide
from skirmish.web.access.grants import Viewer
from skirmish.web.rendering.frames import Layer, Part


@dataclass(frozen=True)
class Presence:
    has_gm: bool = False
    # Each one's name and side.
    players: tuple[tuple[str, str], ...] = ()
    watching: int = 0

    @classmethod
    def of(cls, sockets: Iterable[tuple[Viewer, int]]) -> "Presence":
        """From each viewer and how many sockets it has open."""
        sockets = list(sockets)
        return cls(
            has_gm=any(viewer.is_owner for viewer, _count in sockets),
            players=tuple(
                sorted({(viewer.actor.name, viewer.actor.side) for viewer, _count in sockets if viewer.actor.seat})
            ),
            watching=sum(count for viewer, count in sockets if viewer.actor.role == "spectator"),
        )

    def layer(self, sides: Mapping[str, SeenSide]) -> Layer[Part]:
        players = [(name, sides[side]) for name, side in self.players]
        data = {"has_gm": self.has_gm, "players": players, "watching": self.watching}
        return Layer("presence", [Part("present", "table/bar/presence.html", data)])
