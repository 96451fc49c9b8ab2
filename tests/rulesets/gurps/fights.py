"""A GURPS scene, with the words that its tests use."""

from skirmish.rules.actor import THE_GM
from skirmish.rules.display import YARD_M
from skirmish.rules.engine.execution import preview, read_command
from skirmish.rules.records.questions import Question
from skirmish.rules.words import in_english
from skirmish.rulesets.gurps.sheet import fighter_of
from tests.support.scenes import Scene

PISTOL = {"name": "Pistol", "kind": "gun", "skill": 14, "damage": "2d pi", "reach": 100, "acc": 2, "bulk": -3}
SWORD = {"name": "Sword", "skill": 14, "damage": "1d+2 cut"}
HIT, MISS = [3, 3, 3], [6, 5, 5]
PASS, FAIL = [2, 2, 2], [6, 5, 5]


class Fight(Scene):
    def __init__(self, *records, **settings):
        super().__init__(*records, ruleset="gurps", **settings)

    def fighter(self, name, side, col, row=4, *weapons, facing=None, **numbers):
        """Blue faces east and red west."""
        self.do("add-unit", name=name, side=side, col=col, row=row, **numbers)
        self.do("face", unit=name, facing=(0 if side == "blue" else 3) if facing is None else facing)
        for weapon in weapons:
            self.do("edit-weapon", unit=name, **weapon)
        return self

    def rules(self, **switches):
        self.do("house-rules", **switches)
        return self

    def contest(self, **fields):
        self.do("call-contest", **fields)
        return self

    def declare(self, name, action, actor=THE_GM, **fields):
        self.do("declare", actor, unit=name, action=action, **fields)
        return self

    def roll(self, **dice):
        """Reveals and rolls, with each fighter's three dice."""
        self.do("reveal-declarations")
        self.do("roll-contest", dice=[face for name in sorted(dice) for face in dice[name]])
        return self

    def end_turn(self, dice=()):
        self.do("end-turn", unit=self.acting[0], dice=dice)
        return self

    def turns(self, count):
        """Who has the next so many turns, each doing nothing with his."""
        names = []
        for _turn in range(count):
            names += self.acting
            self.end_turn()
        return names

    def sheet(self, name):
        return fighter_of(self[name])

    def hexes_left(self, name):
        return round(self.view("gm").units[self[name].id].move_left_m / YARD_M, 3)

    def row(self, name, viewpoint="gm"):
        return next(row for row in self.view(viewpoint).panel.rows if row.name == name)

    def queue(self, viewpoint="gm"):
        return [(place.label, in_english(place.note)) for place in self.view(viewpoint).queue]

    def foresee(self, verb, actor=THE_GM, /, **fields):
        ids = {unit.name: unit.id for unit in self.state.units.values()}
        form = {"command": verb, **{name: str(ids.get(value, value)) for name, value in fields.items()}}
        return list(map(in_english, preview(self.state, actor, read_command(self.state, actor, form)).lines))

    def options(self):
        return {each.value: in_english(each.label) for each in self.only(Question).query.options}

    @property
    def questions(self):
        return list(self.state.all(Question).values())

    @property
    def last_roll(self):
        return [roll for event in self.events if "gm" in event.audience for roll in event.rolls][-1]


def duel(distance=2, weapon=PISTOL, **villain):
    """The hero is to act, with the villain so many hexes to the east."""
    fight = Fight().fighter("Hero", "blue", 2, 4, weapon, speed=7, move=6)
    return fight.fighter("Villain", "red", 2 + distance, 4, SWORD, **villain).start()
