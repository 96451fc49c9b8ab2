"""Small battles for rule tests, with dice that fall as the test says."""

import random
from dataclasses import replace

import pytest

from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import THE_GM, Actor
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute, read_command
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.new_battle import new_battle
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.forces import Side
from skirmish.rules.records.questions import Question
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.words import in_english

BLUE = Actor("player", "Blue player", "blue", "blue-seat")
RED = Actor("player", "Red player", "red", "red-seat")


class LoadedDice(Chance):
    """Gives the faces put in `faces`, and seeded ones when those run out."""

    def __init__(self, seed=0):
        super().__init__(random.Random(seed))
        self.faces = []

    def die(self, sides):
        return self.faces.pop(0) if self.faces else super().die(sides)


class Scene:
    """Two sides, `blue` and `red`. Commands are given as forms, in which a unit's name stands for its id."""

    def __init__(self, *records, seed=0, **settings):
        self.dice = LoadedDice(seed)
        self.events = []
        sides = [Side(id="blue", name="Blue"), Side(id="red", name="Red", rank=1)]
        battle = replace(Battle(name="Test", cols=30, rows=20), **settings)
        self.state = new_battle(battle, [*sides, *records], self.dice)

    def __getitem__(self, name):
        return next(unit for unit in self.state.units.values() if unit.name == name)

    def do(self, verb, actor=THE_GM, /, dice=(), **fields):
        self.dice.faces += dice
        ids = {unit.name: unit.id for unit in self.state.units.values()}
        form = {name: str(value if name == "name" else ids.get(value, value)) for name, value in fields.items()}
        outcome = execute(self.state, actor, read_command(self.state, actor, {"command": verb, **form}), self.dice)
        self.state = outcome.state
        self.events += outcome.events
        return outcome

    def refusal(self, verb, actor=THE_GM, /, **fields):
        with pytest.raises(Refusal) as refused:
            self.do(verb, actor, **fields)
        return refused.value

    def add(self, name, side, col, row, **fields):
        """A Freeform unit. They act in the order they are added."""
        self.do("add-unit", name=name, side=side, col=col, row=row, **fields)
        return self

    def start(self):
        self.do("start")
        return self

    def only(self, kind):
        (record,) = self.state.all(kind).values()
        return record

    def answer(self, answer="", actor=THE_GM, /, dice=()):
        return self.do("answer", actor, dice=dice, question=self.only(Question).id, answer=answer)

    @property
    def acting(self):
        return [self.state.units[each].name for each in self.state.turn.acting]

    def view(self, viewpoint):
        return Perspective(self.state, viewpoint)

    def choices(self, actor):
        return SeatActions(self.state, actor)

    def seen_by(self, viewpoint):
        return sorted(unit.name for unit in self.view(viewpoint).units.values())

    def log(self, viewpoint="gm"):
        return [in_english(event.phrase) for event in self.events if viewpoint in event.audience]
