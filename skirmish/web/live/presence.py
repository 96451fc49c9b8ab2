"""Who has a battle open."""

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

    def __add__(self, other: "Presence") -> "Presence":
        players = tuple(sorted({*self.players, *other.players}))
        return Presence(self.has_gm or other.has_gm, players, self.watching + other.watching)

    def has_same_names(self, other: "Presence") -> bool:
        """Whether they differ at most in the number of spectators."""
        return (self.has_gm, self.players) == (other.has_gm, other.players)

    def layer(self, sides: Mapping[str, SeenSide]) -> Layer[Part]:
        # Another worker may not yet know that a side has been removed.
        players = [(name, sides[side]) for name, side in self.players if side in sides]
        data = {"has_gm": self.has_gm, "players": players, "watching": self.watching}
        return Layer("presence", [Part("present", "table/bar/presence.html", data)])
