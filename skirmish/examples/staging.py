"""An example battle, and the builder that its script sets it up with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import shapely

from skirmish.geometry.areas import boundaries_of, merged, outlines_of
from skirmish.geometry.grid import GROUND
from skirmish.geometry.levels import FIRST_FLOOR
from skirmish.geometry.shapes import Point, Points, Segment, between, circle, rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands import drawing
from skirmish.rules.commands.lights import AddLight
from skirmish.rules.commands.sides import AddSide
from skirmish.rules.commands.units import EditUnit
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import Outcome, execute
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.records.events import Event
from skirmish.rules.records.plan import LightKind, Prop, TerrainKind
from skirmish.rules.words import Phrase, Say, in_english

# The wall across a secret door is thin enough that one opening pierces both its faces.
FALSE_WALL_M = 0.08


class CountedIds(Chance):
    """Makes ids by counting, and so takes nothing from the source of the dice."""

    def __init__(self, chance: Chance) -> None:
        super().__init__(chance._source)
        self._numbers = count()

    def new_id(self) -> str:
        return f"fixed{next(self._numbers):05}"


class Stage:
    """Sets a battle up with the GM's own commands, so that an example is nothing a GM could not have made."""

    def __init__(self, battle: Battle, chance: Chance) -> None:
        self._chance, self._counted = chance, CountedIds(chance)
        self._events: list[Event] = []
        self.state = new_battle(battle, [], chance)

    @property
    def outcome(self) -> Outcome:
        """The battle as it stands, and what has happened since the start."""
        return Outcome(self.state, tuple(self._events))

    def do(self, *commands: Command) -> None:
        self._run(commands, self._chance)

    def instruct(self, *commands: Command) -> None:
        """Gives orders and aims. Like `furnish`, it leaves an example's seeded dice as they were."""
        self._run(commands, self._counted)

    def _run(self, commands: Iterable[Command], chance: Chance) -> None:
        for command in commands:
            outcome = execute(self.state, THE_GM, command, chance)
            self.state = outcome.state
            if self.state.turn.phase != "deployment":
                self._events += outcome.events

    def side(self, name: str, *, run_by_players: bool = True) -> str:
        self.do(AddSide(name=name, run_by_players=run_by_players))
        return self.state.sides[-1].id

    def unit(self, adding: Command) -> str:
        before = self.state.units
        self.do(adding)
        return next(unit for unit in self.state.units if unit not in before)

    def equip(self, unit: str, **properties: Any) -> None:
        self.do(EditUnit(unit=unit, **properties))

    def dig(self, *rooms: Points, secret_doors: Sequence[Segment] = ()) -> None:
        """Fills the map with rock, but for these rooms. Their wall runs unbroken past each secret door."""
        floor = merged(map(shapely.Polygon, rooms))
        for outline in outlines_of(shapely.box(0, 0, *self.state.battle.grid.size_m).difference(floor)):
            self.ground("impassable", *outline)
        false_walls = shapely.MultiLineString(secret_doors).buffer(-FALSE_WALL_M, single_sided=True)
        self.do(*(drawing.DrawWall(points=points) for points in boundaries_of(floor.difference(false_walls))))
        self.do(*(drawing.AddDoor(points=(between(*ends, 0.5),), state="secret") for ends in secret_doors))

    def house(
        self, name: str, box: tuple[float, float, float, float], height_m: float, doors: Points, windows: Points = ()
    ) -> None:
        self.do(drawing.DrawBuilding(points=rectangle(*box), name=name, roof_height_m=height_m))
        self.do(*(drawing.AddDoor(points=(point,)) for point in doors))
        self.do(*(drawing.AddWindow(points=(point,)) for point in windows))

    def upper_floor(
        self, box: tuple[float, float, float, float], height_m: float, stairs: Points, windows: Points
    ) -> None:
        """Builds on a house. Like `furnish`, it leaves an example's seeded games as they were."""
        commands = (
            drawing.DrawBuilding(points=rectangle(*box), level=FIRST_FLOOR, roof_height_m=height_m),
            drawing.AddStairs(points=stairs, to_level=FIRST_FLOOR),
            *(drawing.AddWindow(points=(point,), level=FIRST_FLOOR) for point in windows),
        )
        self._run(commands, self._counted)

    def ground(self, kind: TerrainKind, *points: Point) -> None:
        self.do(drawing.DrawTerrain(points=points, kind=kind))

    def tree(self, x: float, y: float, radius_m: float) -> None:
        self.ground("woods", *circle(x, y, radius_m, corners=14))

    def light(self, kind: LightKind, *points: Point, **properties: Any) -> None:
        self.do(*(AddLight(points=(point,), kind=kind, **properties) for point in points))

    def prop(self, name: str, x: float, y: float, **properties: Any) -> None:
        self.do(drawing.AddProp(points=((x, y),), name=name, **properties))

    def furnish(self, kind: DrawingKind, *places: tuple[float, ...], scale: float = 1, level: int = GROUND) -> None:
        """Adds scenery at each x and y, turned by a third number if there is one.

        It draws no ids from the source of the dice, so furnishing an example leaves its seeded games as they were.
        """
        usual, first = DRAWINGS[kind], len(self.state.all(Prop))
        scenery = (
            Prop(
                id=f"scenery{number:03}",
                points=((x, y),),
                level=level,
                drawing=kind,
                length_cells=usual.length * scale,
                width_cells=usual.width * scale,
                degrees=sum(degrees),
            )
            for number, (x, y, *degrees) in enumerate(places, first)
        )
        self.state = self.state.having(*scenery)


@dataclass(frozen=True)
class Example:
    key: str
    title: Phrase
    summary: Phrase
    script: Callable[[Chance, Say], Stage]
    # Examples are offered lowest rank first.
    rank: int = 100

    def stage(self, chance: Chance, say: Say = in_english) -> Stage:
        """Names are stored as text, so they stay in the language that `say` speaks."""
        return self.script(chance, say)
