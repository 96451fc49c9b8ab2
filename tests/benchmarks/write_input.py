"""Writes one input of the benchmarks: `write_input.py FILE KIND NUMBER [TURNS]`.

It is run by either version, in that version's folder, so it uses the release's names and that version's `town`.
"""

import itertools
import json
import random
import sys
from dataclasses import asdict, replace
from pathlib import Path

from skirmish.formats.chronicle import Chronicle, Step
from skirmish.rules.chance import Chance
from skirmish.rules.commands.moving import Move
from skirmish.rules.record import to_json
from skirmish.rules.state import Change

from skirmish.formats.battle_file import BattleFile, write_battle_file
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine import execute
from tests.benchmarks.town import as_file, town, turns


def town_file(houses):
    return as_file(town(houses))


def turns_file(count):
    return json.dumps([asdict(turn) for turn in turns(town(), count)]).encode()


def history_file(commands, script):
    """The script is played once by the rules. Its entries are then repeated, in ever later rounds."""
    state = town()
    steps = [Step(kind="set-up", command={}, changes=tuple(Change(None, record) for record in state), events=())]
    played = list(_played(state, json.loads(Path(script).read_text())))
    rounds = played[-1][1] - state.turn.round
    laps = ((step, lap * rounds) for lap in itertools.count() for step, _round in played)
    for step, later in itertools.islice(laps, commands):
        steps.append(replace(step, changes=tuple(_repeated(step.changes, state, later))))
        state = state.changed(steps[-1].changes)
    return write_battle_file(BattleFile(Chronicle(state, tuple(steps)), {}))


def _played(state, script):
    """Each command's entry, and the round after it."""
    chance = Chance(random.Random(0))
    for turn in script:
        for command in (Move(unit=turn["unit"], col=turn["col"], row=turn["row"]), EndTurn(unit=turn["unit"])):
            outcome = execute(state, THE_GM, command, chance)
            given, changes = {"command": command.verb, **to_json(command.given())}, outcome.state.changes_since(state)
            state = outcome.state
            yield Step(kind="command", command=given, changes=tuple(changes), events=outcome.events), state.turn.round


def _repeated(changes, state, rounds_later):
    for change in changes:
        before, after = state.all(type(change.record)).get(change.record.id), change.after
        if isinstance(after, type(state.turn)):
            after = replace(after, round=after.round + rounds_later)
        if before != after:
            yield Change(before, after)


if __name__ == "__main__":
    file, kind, number, *rest = sys.argv[1:]
    Path(file).write_bytes({"town": town_file, "turns": turns_file, "history": history_file}[kind](int(number), *rest))
