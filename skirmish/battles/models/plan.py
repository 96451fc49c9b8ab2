"""The things a GM draws."""

from typing import ClassVar

from django.db import models
from django.utils.text import Truncator

from skirmish.battles.models.battle import Row
from skirmish.battles.models.columns import choices_of, reference_check, within
from skirmish.battles.models.forces import Side
from skirmish.rules import limits
from skirmish.rules.records import plan as records
from skirmish.rules.records.drawings import DrawingKind


class Shape(Row):
    """Anything placed by its points, in metres from the map's top left corner."""

    points = models.JSONField()
    level = models.SmallIntegerField(default=records.Shape.level, validators=within(limits.LEVEL))

    class Meta(Row.Meta):
        abstract = True

    def located(self, title: str) -> str:
        """A title with the first point, as in "Wall at 3, 4.5"."""
        return "{} at {:g}, {:g}".format(title, *self.points[0]) if self.points else title


class Building(Shape):
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    roof_height_m = models.FloatField(default=records.Building.roof_height_m, validators=within(limits.ROOF_HEIGHT_M))
    roofed = models.BooleanField(default=records.Building.roofed)

    def __str__(self) -> str:
        return self.name or self.located("Building")


class Floor(Shape):
    """An upper floor or a cellar."""

    building = models.ForeignKey(Building, models.CASCADE, null=True)
    height_m = models.FloatField(default=records.Floor.height_m, validators=within(limits.FLOOR_HEIGHT_M))
    walled = models.BooleanField(default=records.Floor.walled)
    roofed = models.BooleanField(default=records.Floor.roofed)
    picture = models.JSONField(null=True, blank=True)

    class Meta(Row.Meta):
        constraints: ClassVar = [*Row.Meta.constraints, reference_check("floor_has_building", "building")]

    def __str__(self) -> str:
        return f"Level {self.level} of {self.building}"


class Wall(Shape):
    height_m = models.FloatField(default=records.Wall.height_m, validators=within(limits.WALL_HEIGHT_M))

    def __str__(self) -> str:
        return self.located("Wall")


class Opening(Row):
    """A door or window, in a building, one of its other floors, or a free-standing wall."""

    building = models.ForeignKey(Building, models.CASCADE, null=True, blank=True)
    floor = models.ForeignKey(Floor, models.CASCADE, null=True, blank=True)
    wall = models.ForeignKey(Wall, models.CASCADE, null=True, blank=True)
    edge = models.PositiveIntegerField(default=records.Opening.edge)
    along = models.FloatField(default=records.Opening.along)
    width_m = models.FloatField(default=records.Opening.width_m, validators=within(limits.OPENING_WIDTH_M))
    kind = models.CharField(max_length=10, choices=choices_of(records.OpeningKind), default=records.Opening.kind)
    state = models.CharField(max_length=10, choices=choices_of(records.OpeningState), default=records.Opening.state)
    bar_side = models.SmallIntegerField(default=records.Opening.bar_side, validators=within(limits.BAR_SIDE))

    class Meta(Row.Meta):
        constraints: ClassVar = [
            *Row.Meta.constraints,
            reference_check("opening_has_host", "building", "floor", "wall"),
        ]

    def __str__(self) -> str:
        return f"{self.get_state_display()} {self.kind} in {self.host}"

    @property
    def host(self) -> Building | Floor | Wall | None:
        return self.building or self.floor or self.wall


class OpeningsOfKind(models.Manager[Opening]):
    """The openings whose `kind` is the name of the proxy model."""

    def get_queryset(self) -> models.QuerySet[Opening]:
        return super().get_queryset().filter(kind=self.model.__name__.lower())


class Door(Opening):
    objects: ClassVar[OpeningsOfKind] = OpeningsOfKind()

    class Meta:
        proxy = True


class Window(Opening):
    objects: ClassVar[OpeningsOfKind] = OpeningsOfKind()

    class Meta:
        proxy = True


class Terrain(Shape):
    kind = models.CharField(max_length=20, choices=choices_of(records.TerrainKind), default=records.Terrain.kind)

    class Meta(Row.Meta):
        default_related_name = verbose_name_plural = "terrain"

    def __str__(self) -> str:
        return self.located(self.get_kind_display())


class Ladder(Shape):
    building = models.ForeignKey(Building, models.CASCADE, null=True)

    class Meta(Row.Meta):
        constraints: ClassVar = [*Row.Meta.constraints, reference_check("ladder_has_building", "building")]

    def __str__(self) -> str:
        return f"Ladder to {self.building}"


class Stairs(Shape):
    to_level = models.SmallIntegerField(validators=within(limits.LEVEL))
    kind = models.CharField(max_length=10, choices=choices_of(records.StairsKind), default=records.Stairs.kind)

    class Meta(Row.Meta):
        default_related_name = verbose_name_plural = "stairs"

    def __str__(self) -> str:
        return self.located(self.get_kind_display())


class Prop(Shape):
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    blocks = models.BooleanField(default=records.Prop.blocks)
    drawing = models.CharField(max_length=20, choices=choices_of(DrawingKind), blank=True, default=records.Prop.drawing)
    length_cells = models.FloatField(default=records.Prop.length_cells, validators=within(limits.OBJECT_CELLS))
    width_cells = models.FloatField(default=records.Prop.width_cells, validators=within(limits.OBJECT_CELLS))
    degrees = models.FloatField(default=records.Prop.degrees, validators=within(limits.DEGREES))

    def __str__(self) -> str:
        return self.name or self.located("Object")


class Light(Shape):
    kind = models.CharField(max_length=10, choices=choices_of(records.LightKind), default=records.Light.kind)
    bright_m = models.FloatField(default=records.Light.bright_m, validators=within(limits.LIGHT_M))
    dim_m = models.FloatField(default=records.Light.dim_m, validators=within(limits.LIGHT_M))
    lit = models.BooleanField(default=records.Light.lit)

    def __str__(self) -> str:
        return self.located(self.get_kind_display())


class Label(Shape):
    text = models.TextField()
    secret = models.BooleanField(default=records.Label.secret)

    def __str__(self) -> str:
        return Truncator(self.text).chars(limits.NAME_LENGTH)


class Zone(Shape):
    side = models.ForeignKey(Side, models.CASCADE, null=True)

    class Meta(Row.Meta):
        constraints: ClassVar = [*Row.Meta.constraints, reference_check("zone_has_side", "side")]

    def __str__(self) -> str:
        return f"Deployment zone of {self.side}"
