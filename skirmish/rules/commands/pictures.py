"""Background pictures: putting one under the map or on a floor, lining it up with the grid, and taking it away."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point, Points, bounds
from skirmish.rules import limits
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import FURTHEST_M, Flag, Outline, Ref
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.battle import Battle, Picture
from skirmish.rules.records.events import Wording
from skirmish.rules.records.plan import Floor, Zone
from skirmish.rules.words import Length, _, pgettext

PICTURE_SET = Wording("picture-set", _("The GM puts a picture under the map"))
PICTURE_MOVED = Wording("picture-moved", _("The GM lines up the picture"))
PICTURE_REMOVED = Wording("picture-removed", _("The GM takes the picture away"))

SAME_SHAPE = 0.01
CLOSEST_MARKS = 0.005


@dataclass(frozen=True, kw_only=True)
class PictureCommand(Command):
    """The base of the commands about the picture of a `floor`, or with none that of the map."""

    floor: Annotated[str, Ref(_("Floor"), optional=True)] = ""

    def holder(self, context: CommandContext) -> Battle | Floor:
        holder = context.state.all(Floor).get(self.floor) if self.floor else context.state.battle
        if holder is None:
            raise Refusal("unknown-thing", _("That is no longer on the plan."), "floor")
        return holder


@dataclass(frozen=True, kw_only=True)
class SetPicture(PictureCommand):
    """Puts a picture under the map, or on a floor.

    Made only by the server, from an upload. It is not in `COMMANDS`, so no browser can name a file.
    """

    verb = "set-picture"

    file: str
    aspect: float

    def run(self, context: CommandContext) -> None:
        holder = self.holder(context)
        context.put(replace(holder, picture=self._placed(holder, context.state.battle)))
        context.tell(PICTURE_SET, to=ONLY_GM)

    def _placed(self, holder: Battle | Floor, battle: Battle) -> Picture:
        """Another version of the same map, or another floor of it, keeps its alignment. Any other is fitted inside."""
        for old in (holder.picture, battle.picture):
            if old and math.isclose(old.width_m / old.height_m, self.aspect, rel_tol=SAME_SHAPE):
                return replace(old, file=self.file)
        left, top, right, bottom = bounds(holder.points if isinstance(holder, Floor) else ((0, 0), battle.grid.size_m))
        width_m = min(right - left, (bottom - top) * self.aspect)
        return Picture(file=self.file, x_m=float(left), y_m=float(top), width_m=width_m, height_m=width_m / self.aspect)


@dataclass(frozen=True, kw_only=True)
class ChangePicture(PictureCommand):
    """The base of the commands that need a picture to be there."""

    def picture(self, context: CommandContext) -> Picture:
        context.require_fresh(holder := self.holder(context))
        if holder.picture is None:
            raise Refusal("no-picture", _("That floor has no picture.") if self.floor else _("The map has no picture."))
        return holder.picture

    def put(self, context: CommandContext, picture: Picture) -> None:
        width, height = context.state.battle.grid.size_m
        if not 1 <= max(picture.width_m, picture.height_m) <= FURTHEST_M:
            reason = _("A picture must be from %(low)s to %(high)s across.", low=Length(1), high=Length(FURTHEST_M))
            raise Refusal("limit", reason)
        if not (-picture.width_m < picture.x_m < width and -picture.height_m < picture.y_m < height):
            raise Refusal("off-map", _("That would put the picture off the map."))
        context.put(replace(self.holder(context), picture=picture))
        context.tell(PICTURE_MOVED, to=ONLY_GM)


@dataclass(frozen=True, kw_only=True)
class AlignPicture(ChangePicture):
    """Scales the picture so that two points on it are a distance apart, and sets the first on a corner of the grid."""

    verb = "align-picture"

    points: Annotated[Points, Outline(_("Points"), optional=True)]
    distance_m: Annotated[float, Distance(_("Distance between them"), 0.1, FURTHEST_M)]
    fit_map: Annotated[bool, Flag(_("Fit the map to the picture"))] = False

    def run(self, context: CommandContext) -> None:
        old, battle = self.picture(context), context.state.battle
        if len(self.points) != 2 or math.dist(*self.points) < CLOSEST_MARKS * old.width_m:
            raise Refusal("two-points", _("First mark two different points on the picture."))
        scale, (x, y) = self.distance_m / math.dist(*self.points), self.points[0]
        offset = (x - old.x_m) * scale, (y - old.y_m) * scale
        # To fit the map, the picture goes to its top left. Otherwise the first point stays about where it is.
        left, top = _near(battle, offset if self.fit_map else (x, y), offset)
        picture = replace(old, x_m=left, y_m=top, width_m=old.width_m * scale, height_m=old.height_m * scale)
        if self.fit_map:
            _fit_map(context, picture)
        self.put(context, picture)


def _near(battle: Battle, mark: Point, offset: Point) -> Point:
    """The picture's top left when the point `offset` into it lies on the grid's corner nearest the mark."""
    grid = battle.grid
    x, y = min(grid.corners(grid.cell_at(mark)), key=lambda corner: math.dist(corner, mark))
    return x - offset[0], y - offset[1]


def _fit_map(context: CommandContext, picture: Picture) -> None:
    """Resizes the map to the picture. The zones on the ground are stretched with it, so that none is left off it."""
    battle = context.state.battle
    far_corner = picture.x_m + picture.width_m, picture.y_m + picture.height_m
    last = battle.grid.cell_at((far_corner[0] - battle.cell_m / 4, far_corner[1] - battle.cell_m / 4))
    if max(last.col, last.row) >= limits.MAP_CELLS:
        reason = _("The map would be over the limit of %(limit)s cells a side.", limit=limits.MAP_CELLS)
        raise Refusal("limit", reason, "distance_m")
    fitted = replace(battle, cols=max(2, last.col + 1), rows=max(2, last.row + 1))
    across, down = (new / old for new, old in zip(fitted.grid.size_m, battle.grid.size_m, strict=True))
    zones = [each for each in context.state.all(Zone).values() if each.level == GROUND]
    context.put(
        fitted,
        *(
            replace(each, points=tuple((round(x * across, 3), round(y * down, 3)) for x, y in each.points))
            for each in zones
        ),
    )


@dataclass(frozen=True, kw_only=True)
class PlacePicture(ChangePicture):
    """Sets the rectangle that the picture covers."""

    verb = "place-picture"

    x_m: Annotated[float | Keep, Distance(pgettext("edge", "Left"))] = KEEP
    y_m: Annotated[float | Keep, Distance(pgettext("edge", "Top"))] = KEEP
    width_m: Annotated[float | Keep, Distance(_("Width"), 0.1)] = KEEP
    height_m: Annotated[float | Keep, Distance(_("Height"), 0.1)] = KEEP

    def run(self, context: CommandContext) -> None:
        self.put(context, self.amend(self.picture(context)))


@dataclass(frozen=True, kw_only=True)
class RemovePicture(ChangePicture):
    verb = "remove-picture"

    def run(self, context: CommandContext) -> None:
        self.picture(context)
        context.put(replace(self.holder(context), picture=None))
        context.tell(PICTURE_REMOVED, to=ONLY_GM)


COMMANDS = (AlignPicture, PlacePicture, RemovePicture)
