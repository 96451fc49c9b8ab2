"""An example battle, and the builder that its script sets it up with."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from skirmish.geometry.shapes import Point, Points, rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands import drawing
from skirmish.rules.commands.sides import AddSide
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import Outcome, execute
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.records.events import Event
from skirmish.rules.records.plan import Prop, TerrainKind
from skirmish.rules.words import Phrase, Say, in_english


class Stage:
    """Sets a battle up with the GM's own commands, so that an example is nothing a GM could not have made."""

    def __init__(self, battle: Battle, chance: Chance) -> None:
        self._chance = chance
        self._events: list[Event] = []
        self.state = new_battle(battle, [], chance)

    @property
    def outcome(self) -> Outcome:
        """The battle as it stands, and what has happened since the start."""
        return Outcome(self.state, tuple(self._events))

    def do(self, *commands: Command) -> None:
        for command in commands:
            outcome = execute(self.state, THE_GM, command, self._chance)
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

    def house(
        self, name: str, box: tuple[float, float, float, float], height_m: float, doors: Points, windows: Points = ()
    ) -> None:
        self.do(drawing.DrawBuilding(points=rectangle(*box), name=name, roof_height_m=height_m))
        self.do(*(drawing.AddDoor(points=(point,)) for point in doors))
        self.do(*(drawing.AddWindow(points=(point,)) for point in windows))

    def ground(self, kind: TerrainKind, *points: Point) -> None:
        self.do(drawing.DrawTerrain(points=points, kind=kind))

    def tree(self, x: float, y: float, radius_m: float) -> None:
        angles = [math.tau * corner / 14 for corner in range(14)]
        self.ground("woods", *((x + radius_m * math.cos(each), y + radius_m * math.sin(each)) for each in angles))

    def prop(self, name: str, x: float, y: float, **properties: Any) -> None:
        self.do(drawing.AddProp(points=((x, y),), name=name, **properties))

    def furnish(self, kind: DrawingKind, *places: tuple[float, ...], scale: float = 1) -> None:
        """Adds scenery at each x and y, turned by a third number if there is one.

        It draws no ids from the source of the dice, so furnishing an example leaves its seeded games as they were.
        """
        usual, count = DRAWINGS[kind], len(self.state.all(Prop))
        scenery = (
            Prop(
                id=f"scenery{number:03}",
                points=((x, y),),
                drawing=kind,
                length_cells=usual.length * scale,
                width_cells=usual.width * scale,
                degrees=sum(degrees),
            )
            for number, (x, y, *degrees) in enumerate(places, count)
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
