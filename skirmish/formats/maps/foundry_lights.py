"""A Foundry scene's lights and its darkness."""

from typing import Any

import msgspec

from skirmish.formats.maps.foundry_file import height, nested
from skirmish.formats.maps.lights import Change
from skirmish.formats.maps.source import Coordinate
from skirmish.rules.records.base import Json
from skirmish.rules.records.battle import Daylight

# The levels of darkness, from 0 to 1, at which these begin.
DUSK, DARK = 0.25, 0.75


class Shine(msgspec.Struct, kw_only=True):
    """How a light shines. Its radii are in the scene's units, such as feet."""

    bright: Coordinate | None = None
    dim: Coordinate | None = None
    angle: float | None = None
    color: Any = None
    negative: bool | None = None
    luminosity: float | None = None

    @property
    def radii(self) -> tuple[float, float]:
        """The bright and the dim. That is negative for darkness, which each version marks in its own way."""
        bright, dim = self.bright or 0, self.dim or 0
        if self.negative or min(bright, dim, self.luminosity or 0) < 0:
            return 0, -1
        return bright, max(bright, dim)


class SceneLight(Shine, kw_only=True):
    """A light, at a point in pixels. Exporters for versions before 9 write its `config` beside its place."""

    x: Coordinate
    y: Coordinate
    config: Shine | None = None
    hidden: bool | None = None
    walls: bool | None = None
    elevation: Any = None
    levels: list[str] | None = None
    flags: Any = None

    @property
    def shine(self) -> Shine:
        return self.config or self

    @property
    def bottom(self) -> float:
        """Its elevation, which the Levels module kept before version 12."""
        return height(self.elevation, 0) or height(nested(self.flags, "levels", "rangeBottom"), 0)

    @property
    def changes(self) -> tuple[Change, ...]:
        lost: dict[Change, bool] = {
            "cone": 0 < (self.shine.angle or 0) < 360,
            "through-walls": self.walls is False,
            "colour": bool(self.shine.color),
        }
        return tuple(change for change, applies in lost.items() if applies)


def daylight_of(scene: Json) -> Daylight:
    """The nearest time of day. Under global illumination everything can be seen, however dark it is painted."""
    darkness = height(nested(scene, "environment", "darknessLevel"), height(scene.get("darkness"), 0))
    global_light = nested(scene, "environment", "globalLight")
    until = height(nested(global_light, "darkness", "max"), height(scene.get("globalLightThreshold"), 1))
    is_lit = (nested(global_light, "enabled") or scene.get("globalLight")) and darkness <= until
    return "day" if darkness < DUSK else "dusk" if darkness < DARK or is_lit else "dark"
