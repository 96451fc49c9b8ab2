"""Seeded random play at a stored battle, through the routes that a browser uses.

To have something new happen in it, add a line to `STEPS`.
"""

import random
from operator import attrgetter

from skirmish.battles.cache import load
from skirmish.rules.records.plan import Building, Floor, Label, Light, Opening, Wall
from tests.properties.moments import moments
from tests.rulesets.monastyr.muster import legal_forms
from tests.support.scenes import Scene
from tests.support.tables import Party

RECRUITING = {"freeform": "add-unit", "gurps": "add-unit", "monastyr": "add-squad"}
PORTRAIT = attrgetter("portrait", "id")
HOUSE_RULES = {"freeform": {"initiative_dice": "2d6"}, "gurps": {"crawl": 2}, "monastyr": {"wounded_penalty": 5}}

# Each returns the reply to its request. Most may be refused at times, but each must be accepted once in a game.
STEPS = {
    "move": lambda game: game.move(),
    "button on a card": lambda game: game.press_a_button(),
    "place": lambda game: game.gm("place", unit=game.unit().id, **game.cell()),
    "hide": lambda game: game.gm("edit-unit", unit=game.unit().id, hidden=1),
    "reveal": lambda game: game.gm("edit-unit", unit=game.unit(hidden=True).id, hidden=0),
    "rename a unit": lambda game: game.gm("edit-unit", unit=game.unit().id, name=game.word()),
    "emblem": lambda game: game.gm("edit-unit", unit=game.unit().id, emblem=game.pick("orc", "elf", "skull")),
    "portrait": lambda game: game.party.gm.portray(game.unit().id),
    "remove a portrait": lambda game: game.gm("remove-portrait", unit=max(game.state.fielded, key=PORTRAIT).id),
    "spend movement": lambda game: game.gm("edit-unit", unit=game.unit().id, spent_m=game.rng.randint(1, 3)),
    "change sides": lambda game: game.gm("edit-unit", unit=game.unit().id, side=game.side()),
    "give a unit to a seat": lambda game: game.gm("edit-unit", unit=game.unit(side="blue").id, seat=game.blue.seat),
    "recruit": lambda game: game.gm(RECRUITING[game.ruleset], name=game.word(), side=game.side(), **game.cell()),
    "capture": lambda game: game.gm("edit-unit", unit=game.unit().id, fate="captured"),
    "fall": lambda game: game.fall_and_return(),
    "remove a unit": lambda game: game.gm("remove-unit", unit=game.unit().id),
    "door": lambda game: game.gm("edit-things", things="door", state=game.another("door", "open", "closed")),
    "secret door": lambda game: game.gm("edit-things", things="door", state=game.another("door", "secret", "open")),
    "window": lambda game: game.gm("edit-things", things="window", state=game.another("window", "open", "barred")),
    "note": lambda game: game.gm("edit-things", things="label", secret=not game.state.all(Label)["label"].secret),
    "rename a thing": lambda game: game.gm("edit-things", things=game.pick("house", "cart"), name=game.word()),
    "redraw an object": lambda game: game.gm("edit-things", things="cart", drawing=game.pick("bed", "well")),
    "size an object": lambda game: game.gm("edit-things", things="cart", length_cells=game.rng.randint(2, 3)),
    "turn an object": lambda game: game.gm("rotate-things", things="cart", degrees=15),
    "ground": lambda game: game.gm("configure", ground=game.pick("grass", "flagstones")),
    "raise the roof": lambda game: game.gm("edit-things", things="house", roof_height_m=game.rng.randint(3, 9)),
    "storeys": lambda game: game.gm("edit-things", things="house", storeys=3, cellars=2),
    "remove a floor": lambda game: game.remove_a_floor(),
    "stairs": lambda game: game.indoors("add-stairs", 0, to_level=game.pick(2, -1)),
    "window upstairs": lambda game: game.indoors("add-window", 2),
    "object in the cellar": lambda game: game.indoors("add-object", -1, drawing="barrel"),
    "go upstairs": lambda game: game.indoors("place", 2, unit=game.unit().id),
    "go down to the cellar": lambda game: game.indoors("place", -1, unit=game.unit().id),
    "size a unit": lambda game: game.gm("edit-unit", unit=game.unit(size=1).id, size=2),
    "shift": lambda game: game.gm("shift-things", things=game.pick("house", "wood", "cart"), dx=1, dy=0),
    "draw a wall": lambda game: game.gm("draw-wall", points="{col},{row} {col},10".format(**game.cell())),
    "delete a wall": lambda game: game.gm("delete-things", things=game.pick("", *sorted(game.state.all(Wall)))),
    "add a label": lambda game: game.gm("add-label", points="6,8", text=game.word()),
    "move the picture": lambda game: game.gm("place-picture", x_m=game.rng.random(), y_m=0, width_m=9, height_m=9),
    "resize": lambda game: game.gm("resize-map", cols=game.state.battle.cols + 1),
    "rename the battle": lambda game: game.gm("configure", name=game.word()),
    "movement limit": lambda game: game.gm("configure", move_limit_m=game.rng.randint(4, 12)),
    "sight range": lambda game: game.gm("configure", sight_range_m=game.rng.randint(4, 12)),
    "time of day": lambda game: game.gm("configure", light=game.pick("dusk", "dark")),
    "add a light": lambda game: game.gm("add-light", points="{col}.5,{row}.5".format(**game.cell())),
    "put out a light": lambda game: game.gm("edit-things", things=game.pick("", *sorted(game.state.all(Light))), lit=0),
    "carry a light": lambda game: game.gm("edit-unit", unit=game.unit().id, light_m=4, light_lit=1),
    "dark sight": lambda game: game.gm("edit-unit", unit=game.unit().id, dark_sight_m=6),
    "explore": lambda game: game.explore(),
    "unexplored ground": lambda game: game.gm("configure", unexplored=1),
    "unexplored interiors": lambda game: game.gm("configure", unexplored=0, interiors_unexplored=1),
    "reveal ground": lambda game: game.unexplored("reveal-ground", radius_m=2, side="blue"),
    "forget ground": lambda game: game.unexplored("forget-ground", radius_m=3),
    "reveal a room": lambda game: game.unexplored("reveal-room"),
    "forget a room": lambda game: game.unexplored("forget-room", side="blue"),
    "fog": lambda game: game.toggle("fog"),
    "open sheets": lambda game: game.toggle("sheets_open"),
    "real dice": lambda game: game.toggle("real_dice"),
    "what spectators see": lambda game: game.gm("configure", spectators_see=game.side()),
    "house rule": lambda game: game.gm("house-rules", **HOUSE_RULES[game.ruleset]),
    "add a side": lambda game: game.gm("add-side", name=game.word()),
    "edit a side": lambda game: game.gm("edit-side", side=game.side(), name=game.word(), run_by_players=1),
    "remove a side": lambda game: game.gm("remove-side", side=game.state.sides[-1].id * (len(game.state.sides) > 2)),
    "say": lambda game: game.blue.post("chat/", text=game.word()),
    "whisper": lambda game: game.red.post("chat/", text="/roll 2d6", to=game.pick("red", "gm")),
    "rename a seat": lambda game: game.blue.post("rename/", name=game.word()),
    "join and be removed": lambda game: game.join_and_be_removed(),
    "reload": lambda game: game.reload(),
    "pause": lambda game: game.party.gm.post("pause/", paused=1),
    "undo": lambda game: game.gm("undo"),
    "redo": lambda game: game.redo(),
    "rewind": lambda game: game.gm("rewind", to=max(1, game.party.gm.state()["revision"] - 3)),
}


def party_before_the_start(ruleset):
    scene = Scene()
    scene.state = [state for state in moments(ruleset) if state.turn.phase == "deployment"][-1]
    return Party.at(scene)


class Game:
    """A battle with a tab for the GM, the GM looking as a side, three seats, one of them in Polish, and a spectator."""

    def __init__(self, party, tabs, seed):
        self.party, self.tabs, self.rng = party, tabs, random.Random(seed)
        self.blue, self.red, self.ruleset = party.blue, party.red, self.state.ruleset.key
        teammate = party.seat("blue", "Teammate")
        teammate.client.cookies["django_language"] = "pl"
        for guest in (party.gm, party.blue, teammate, party.red, party.spectator):
            tabs.open(guest)
        tabs.open(party.gm, **{"as": "red"})

    def play(self):
        """Yields the name of each step once it is taken. Those that were refused are tried again later."""
        yield from self._take("start", Game.start)
        waiting = self.rng.sample([*STEPS], len(STEPS))
        for number in range(3 * len(STEPS)):
            if waiting and not (yield from self._take(name := waiting.pop(0), STEPS[name])):
                waiting.append(name)
            if number % 2 and waiting:
                yield from self._take("autopilot", Game.autopilot)
        assert not waiting, f"never accepted: {waiting}"
        yield from self._take("finish", lambda game: game.gm("finish"))
        yield from self._take("name the winner", lambda game: game.gm("finish", winner="blue"))

    def _take(self, name, step):
        status = step(self).status_code
        assert status < 500
        if status < 400:
            yield name
        return status < 400

    @property
    def state(self):
        self.party.battle.refresh_from_db()
        return load(self.party.battle).state

    def pick(self, *options):
        return self.rng.choice(options)

    def word(self):
        return f"Ż<b>{self.rng.randrange(10**6)}"

    def side(self):
        return self.pick("blue", "red")

    def cell(self):
        return {"col": self.rng.randrange(8), "row": self.rng.randrange(9)}

    def unit(self, **wanted):
        """One on the map, with these values if any has them."""
        units = sorted(self.state.fielded, key=lambda unit: unit.id)
        fitting = [unit for unit in units if all(getattr(unit, name) == value for name, value in wanted.items())]
        return self.pick(*fitting or units)

    def another(self, opening, *states):
        return next(each for each in states if each != self.state.all(Opening)[opening].state)

    def gm(self, verb, **fields):
        return self.party.gm.send(verb, **fields)

    def toggle(self, setting):
        return self.gm("configure", **{setting: int(not getattr(self.state.battle, setting))})

    def start(self):
        """With enough units that some are left after the steps that take one away."""
        for row, side in enumerate(("blue", "red"), start=6):
            self.party.gm.do(RECRUITING[self.ruleset], name=f"Spare {side}", side=side, col=5, row=row)
        return self.gm("start")

    def autopilot(self):
        """Play goes on, whatever has been paused or wound back."""
        if self.party.gm.state()["paused"]:
            return self.party.gm.post("pause/", paused=0)
        if self.state.turn.phase != "play":
            return self.gm("start")
        return self.party.gm.post("autopilot/step/", sides="blue red", since=self.party.battle.revision)

    def _acting(self):
        return self.unit(id=min(self.state.turn.acting, default=""))

    def move(self):
        unit = self._acting()
        return self.gm("move", unit=unit.id, col=unit.col + self.pick(0, 1), row=unit.row + self.pick(-1, 1))

    def press_a_button(self):
        unit = self._acting()
        forms = [*legal_forms(self.state, unit.id), *legal_forms(self.state, unit.id, rare=True)]
        return self.party.gm.send(**self.pick(*forms))

    def join_and_be_removed(self):
        newcomer = self.party.seat("red", self.word())
        tab = self.tabs.open(newcomer)
        self.tabs.settle()
        reply = self.party.gm.post("invite/unseat/", seat=newcomer.seat)
        self.tabs.settle()
        assert tab.close_code == 4403
        self.tabs.close(tab)
        return reply

    def fall_and_return(self):
        """It comes back hidden, so that its mark stays for those who saw it fall."""
        unit = self.unit()
        self.gm("edit-unit", unit=unit.id, fate="fallen")
        self.tabs.settle()
        return self.gm("edit-unit", unit=unit.id, fate="", hidden=1)

    def _with_floors(self):
        """The house, which is first given an upper floor and a cellar if it lacks either."""
        if not {2, -1} <= {floor.level for floor in self.state.all(Floor).values()}:
            self.party.gm.do("edit-things", things="house", storeys=2, cellars=1)
            self.tabs.settle()
        return self.state.all(Building)["house"]

    def indoors(self, verb, level, **fields):
        """A command at a cell by the house's front wall."""
        grid, (left, _top) = self.state.battle.grid, self._with_floors().points[0]
        cell = grid.cell_at((left + self.pick(0.5, 1.5, 2.5), 2.5))
        where = (
            {"col": cell.col, "row": cell.row} if verb == "place" else {"points": "{},{}".format(*grid.centre(cell))}
        )
        return self.gm(verb, level=level, **where, **fields)

    def explore(self):
        """The fight ends, and someone takes a step before the next begins."""
        self.gm("finish")
        self.tabs.settle()
        reply = self.gm("explore")
        self.tabs.settle()
        unit = self.unit(side="blue")
        self.blue.send("move", unit=unit.id, col=unit.col + 1, row=unit.row)
        return reply

    def unexplored(self, verb, **fields):
        if not self.state.battle.unexplored:
            self.party.gm.do("configure", unexplored=1)
            self.tabs.settle()
        return self.gm(verb, points="{col}.5,{row}.5".format(**self.cell()), **fields)

    def remove_a_floor(self):
        self._with_floors()
        return self.gm("delete-things", things=self.pick(*sorted(self.state.all(Floor))))

    def redo(self):
        self.gm("undo")
        self.tabs.settle()
        return self.gm("redo")

    def reload(self):
        """Something happens between the page and its socket."""
        self.tabs.close(tab := self.pick(*self.tabs))
        self.tabs.open(tab.guest, **tab.query)
        return self.gm("configure", name=self.word())
