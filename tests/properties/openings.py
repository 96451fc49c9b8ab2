"""For any command in the registry: moments at which it is accepted, from whom, and with what in its fields."""

import random
from dataclasses import MISSING, dataclass, fields, replace
from functools import cache
from itertools import islice, product

from skirmish.rules.actor import THE_GM, Actor
from skirmish.rules.commands import COMMANDS
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import inputs_of
from skirmish.rules.engine.execution import execute, read_command
from skirmish.rules.engine.inputs import Choice, Number, Upload
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.registry import RULESETS
from tests.properties.moments import GROUND, moments
from tests.rulesets.gurps.gcs_sheets import REVOLVER, item, sheet
from tests.support.scenes import BLUE, RED

READERS = {reader.key: reader.read for reader in RULESETS.file_readers()}
FILES = {"gcs": sheet(equipment=[item("Revolver", REVOLVER)])}
ACTORS = {"gm": [THE_GM], "player": [BLUE, RED]}
MOMENTS_A_ROLE = 5
ATTEMPTS_A_MOMENT = 72
WEAPONS = ["Pistol", "Knife"]
THINGS = [each.id for each in GROUND]


@dataclass(frozen=True)
class Opening:
    state: State
    actor: Actor
    form: dict[str, str]

    def __repr__(self):
        return f"{self.actor.role} gives {self.form} in round {self.state.turn.round}"

    def command(self, **changes):
        command = read_command(self.state, self.actor, self.form | changes)
        uploads = {name: each for name, each in inputs_of(type(command)).items() if isinstance(each, Upload)}
        return replace(
            command, **{name: READERS[each.reader](FILES[each.reader], "") for name, each in uploads.items()}
        )

    def outcome(self, seed=0, **changes):
        return execute(self.state, self.actor, self.command(**changes), Chance(random.Random(f"command {seed}")))


def commands_of(ruleset):
    return {kind.verb: kind for kind in (*COMMANDS, *RULESETS[ruleset].commands)}


def ids_in(state):
    return [*sorted({record.id for record in state}), *WEAPONS]


@cache
def openings(ruleset, verb, role):
    kind, states, rng = commands_of(ruleset)[verb], moments(ruleset), random.Random(verb + role)
    if role == "player" and not kind.for_players:
        return []
    found = (_first_accepted(kind, state, ACTORS[role], rng) for state in rng.sample(states, len(states)))
    return list(islice(filter(None, found), MOMENTS_A_ROLE))


def _first_accepted(kind, state, actors, rng):
    guesses = {field.name: each for field in fields(kind) if (each := _guesses(kind, field, state))}
    attempts = list(product(actors, *guesses.values()))
    for actor, *values in rng.sample(attempts, min(len(attempts), ATTEMPTS_A_MOMENT)):
        opening = Opening(state, actor, {"command": kind.verb, **dict(zip(guesses, map(str, values), strict=True))})
        try:
            opening.outcome()
        except Refusal:
            continue
        return opening
    return None


def _guesses(kind, field, state):
    """Sound values for a field, or none for one that is best left out."""
    units, given = sorted(state.units), inputs_of(kind)[field.name]
    by_name = {
        "unit": units,
        "target": units,
        "weapon": WEAPONS,
        "side": ["blue", "green"],
        "question": sorted(state.all(Question)) or [""],
        "to": units,
        "aim": sorted(state.all(BattleAim)) or [""],
        "door": ["door"],
        "light": ["torch", "dark"],
        "lit": ["no"],
        "thing": THINGS,
        "things": THINGS,
        "initiative_dice": ["2d6"],
        "attack": ["Sword"],
        "areas": sorted(state.all(Area)) or [""],
        "col": [1],
        "row": [4, 7],
        "points": ["5.2,1", "6,7 9,7", "6,7 9,7 9,4"],
    }
    if field.name == "units" and field.default is MISSING:
        return [*units, " ".join(units[-2:])]
    if field.name in by_name:
        return by_name[field.name]
    if field.default is not MISSING:
        return []
    if isinstance(given, Choice):
        return [*given.options]
    return [given.show(max(given.low, min(1, given.high))) if isinstance(given, Number) else "1"]
