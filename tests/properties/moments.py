"""One short fight for each ruleset, with some of everything in it. Each step of it is a moment to try commands at."""

from contextlib import contextmanager
from functools import cache

from skirmish.autopilot.pilot import Pilot, is_decided
from skirmish.geometry.shapes import rectangle
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.battle import Picture
from skirmish.rules.records.forces import Side
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Label,
    Ladder,
    Light,
    Opening,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.questions import Question
from tests.support.scenes import BLUE, Scene

GROUND = (
    Building(id="house", points=rectangle(1, 0, 5, 3), name="House"),
    Opening(id="door", host="house", edge=3, along=0.2),
    Opening(id="window", host="house", edge=2, kind="window", state="open"),
    Ladder(id="ladder", points=((5.5, 1.5),), building="house"),
    Floor(id="cellar", points=rectangle(1, 0, 6, 3), level=-1, building="house"),
    Stairs(id="stairs", points=((2.5, 0.5),), to_level=-1),
    Wall(id="wall", points=((7, 2), (7, 6)), height_m=1),
    Terrain(id="wood", points=rectangle(8, 6, 10, 8), kind="woods"),
    Prop(id="cart", points=((3.5, 6.5),), name="Cart"),
    Light(id="torch", points=((0.5, 1.5),)),
    Label(id="label", points=((9, 1),), text="Yard"),
    Zone(id="zone", points=rectangle(0, 0, 3, 8), side="blue"),
    Side(id="green", name="Green", rank=2),
)
PICTURE = Picture(file="picture.webp", width_m=12, height_m=9)
STEPS_ON_AUTOPILOT = 16


class Fight(Scene):
    """Blue's `a` acts first, at the map's edge and beside the door."""

    def __init__(self, ruleset):
        super().__init__(*GROUND, ruleset=ruleset, cols=12, rows=10, picture=PICTURE)
        self.moments = []

    def do(self, *arguments, **fields):
        super().do(*arguments, **fields)
        self.moments.append(self.state)

    @contextmanager
    def detour(self):
        """Its moments are kept, but the fight goes on from where it was."""
        before = self.state
        yield
        self.state = before

    def start(self):
        super().start()
        with self.detour():
            self.do("move", BLUE, unit="a", col=0, row=3)
            for unit in [each for each in self.state.fielded if each.side == "blue"]:
                self.do("edit-unit", unit=unit.id, side="green")
        with self.detour():
            self.explore()
        with self.detour():
            self.do("configure", unexplored="yes")
        with self.detour():
            self.do("add-area", points="1.5,6.5", size_m=2, rounds=2)
            self.do("add-aim", side="blue", kind="hold", col=1, row=4)
            self.do("give-orders", to="z", kind="patrol", col=5, row=8)
            self.do("configure", noise="yes")

    def explore(self):
        """`z` is lost from sight and met again, and then stays out of the fight."""
        self.do("explore")
        self.do("place", unit="z", col=3, row=1, level=-1)
        self.do("place", unit="z", col=0, row=8, level=0)
        self.do("lead", unit="n")
        self.do("start", out="z")

    def pass_the_round(self):
        """Keeps only the moment at which the next one begins."""
        this_round, kept = self.state.turn.round, len(self.moments)
        while self.state.turn.round == this_round:
            self.answer() if self.state.all(Question) else self.do("end-turn", unit=self.acting[0])
        del self.moments[kept:-1]

    def finish_on_autopilot(self):
        """With real dice, so that every roll is a question. First `z` slips out of sight, and leaves a marker."""
        self.do("place", unit="z", col=3, row=1)
        self.do("configure", real_dice="yes")
        pilot = Pilot()
        for _step in range(STEPS_ON_AUTOPILOT):
            if is_decided(self.state) or not (command := pilot.for_sides(self.state, {"blue", "red"})):
                break
            self.state = execute(self.state, THE_GM, command, self.dice).state
            self.moments.append(self.state)


def _freeform(fight):
    fight.add("a", "blue", 0, 2).add("n", "red", 1, 5).add("z", "red", 0, 8).start()
    with fight.detour():
        fight.do("edit-unit", unit="a", light_m=2)
        fight.do("configure", light="dark")
    with fight.detour():
        fight.do("save-attack", unit="a", attack="Sword", to_hit="+5", damage="1d8")
        fight.do("add-condition", units="a", kind="prone")
        fight.do("allow-dash", dash="yes")
        fight.do("group", units=f"{fight['n'].id} {fight['z'].id}")
    fight.finish_on_autopilot()
    fight.do("roll-initiative", unit="a")


def _monastyr(fight):
    fight.do("add-hero", name="a", side="blue", col=0, row=2, profession="officer", drilled="yes")
    fight.do("add-hero", name="m", side="red", col=2, row=5)
    for name, side, col, row in (("b", "blue", 0, 4), ("c", "blue", 0, 5), ("n", "red", 1, 5), ("z", "red", 0, 8)):
        fight.do("add-squad", name=name, side=side, col=col, row=row, firearm="pistol")
    fight.do("house-rules", grenades="yes", powder_smoke="yes")
    fight.do("deployment", form="contest", dice=[5, 5, 5, 11, 11, 11])
    fight.start()
    for verb, target in (("join", "b"), ("duel", "m"), ("shoot", "n")):
        with fight.detour():
            fight.do(verb, unit="a", target=target)
            fight.pass_the_round()
    with fight.detour():
        fight.finish_on_autopilot()
    # A tied melee, so that the next round begins with two squads engaged.
    for hero in "am":
        fight.do("end-turn", unit=hero)
    fight.do("engage", unit="b", target="n")
    fight.do("end-turn", unit="z")
    fight.do("end-turn", unit="c", dice=[19] * 10)
    for hero in "am":
        fight.do("end-turn", unit=hero)


def _gurps(fight):
    fight.add("a", "blue", 0, 2, speed=8, altered_time_rate=1, skills="Fast-Draw 14")
    fight.add("n", "red", 0, 4, speed=7).add("z", "red", 0, 8)
    for name in "an":
        fight.do("edit-weapon", unit=name, name="Pistol", kind="gun", damage="1d pi", reach=100, shots=6, skill=16)
    fight.do("edit-weapon", unit="a", name="Knife", damage="1d-1 imp", carry="holstered")
    fight.start()
    fight.do("manoeuvre", unit="a", manoeuvre="wait", words="If he draws")
    fight.do("end-turn", unit="a")
    fight.do("call-contest")
    fight.pass_the_round()
    fight.finish_on_autopilot()


SCRIPTS = {"freeform": _freeform, "monastyr": _monastyr, "gurps": _gurps}


@cache
def moments(ruleset):
    SCRIPTS[ruleset](fight := Fight(ruleset))
    return [state for state in fight.moments if len(state.units) > 2]
