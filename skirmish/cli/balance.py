"""`skirmish balance`: writes a battle whose enemy force gives one side about the chance that is asked for."""

import io
import json
import random
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Generator, Iterator
from itertools import count
from pathlib import Path

from skirmish.autopilot.balance import Suggestion, find_force
from skirmish.autopilot.pilot import strengths
from skirmish.autopilot.trial import Trial
from skirmish.battles.simulation import simulate
from skirmish.cli.files import failing_as, open_file, require_replaceable, save
from skirmish.cli.simulate import add_playing_options, describe
from skirmish.cli.startup import Failure, Subparsers, text
from skirmish.formats.battle_archive import DOCUMENT
from skirmish.formats.battle_file import BattleFile, read_battle_file, write_battle_file
from skirmish.formats.history import BattleHistory, HistoryEntry
from skirmish.rules.actor import THE_GM
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.execution import execute
from skirmish.rules.records.base import Json, to_json
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State

CHANCE = re.compile(r"(\d{0,3}(?:[.,]\d{1,6})?)\s*(%?)", re.ASCII)
KIND = "a battle file"


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("balance", help="find the enemy force that gives a side some chance of winning")
    parser.add_argument("file", type=Path)
    parser.add_argument("--side", type=text, required=True, metavar="NAME", help="whose chance it is")
    parser.add_argument("--win", type=_chance, default=0.7, metavar="P", help="such as 0.7 or 70%%; default: 0.7")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the battle here; without it, only suggest")
    add_playing_options(parser)
    parser.set_defaults(run=balance)


def _chance(typed: str) -> float:
    match = CHANCE.fullmatch(typed.strip())
    number = float(match[1].replace(",", ".")) if match and match[1] else 0.0
    share = number / 100 if match and (match[2] or (number > 1 and number.is_integer())) else number
    if not 0.01 <= share <= 0.99:
        raise ArgumentTypeError("must be a chance from 0.01 to 0.99, or from 1% to 99%")
    return share


def balance(arguments: Namespace) -> None:
    with open_file(arguments.file) as opened:
        file = read_battle_file(opened.read())
    state, out = file.history.state, arguments.out
    side = _side_named(state, arguments.side)
    if out and not out.parent.is_dir():
        raise Failure(f"Cannot write {out}: there is no such folder.")
    if out and (out.is_dir() or out.is_file()):
        require_replaceable(out, KIND, holding=DOCUMENT)
    # New units' ids must differ from those that the same seed gave the file before.
    chance, tries = Chance(random.Random(f"{arguments.seed}/{len(file.history.steps)}")), count(1)

    def play(battle: State, runs: int) -> Generator[Trial, None, None]:
        number, men = next(tries), sum(men for each, men in strengths(battle).items() if each != side.id)
        print(f"Force {number}, of {men}...", file=sys.stderr, flush=True)
        return simulate(battle, runs, arguments.seed * 100 + number, workers=arguments.jobs)

    found = find_force(state, side.id, arguments.win, play, chance)
    if not found.is_near:
        raise Failure(
            f"No force in range gives {side.name} a chance of {arguments.win:.0%}. "
            f"The nearest, with {found.men_after} enemies, gives {describe(found.wins)}."
        )
    if out:
        with failing_as(f"Cannot write {out}"):
            save(out, io.BytesIO(write_battle_file(_with_force(file, found, chance))), KIND, DOCUMENT)
    print(
        json.dumps(_as_json(found, side, arguments)) if arguments.json else "\n".join(_as_lines(found, side, arguments))
    )


def _side_named(state: State, name: str) -> Side:
    named = [side for side in state.sides if side.name == name or side.id == name]
    named = named or [side for side in state.sides if side.name.casefold() == name.strip().casefold()]
    if len(named) != 1:
        sides = ", ".join(side.name for side in state.sides)
        raise Failure(f"There is {'more than one' if named else 'no'} side called {name!r}. The sides are: {sides}.")
    return named[0]


def _with_force(file: BattleFile, found: Suggestion, chance: Chance) -> BattleFile:
    """The change is the last step of its history, so that Undo takes it back."""
    if not found.units:
        return file
    before, command = file.history.state, found.change
    outcome = execute(before, THE_GM, command, chance)
    step = HistoryEntry(
        kind="command",
        command={"command": command.verb, **to_json(command.given())},
        changes=tuple(outcome.state.changes_since(before)),
        events=outcome.events,
    )
    return BattleFile(BattleHistory(outcome.state, (*file.history.steps, step)), file.pictures)


def _changes(found: Suggestion) -> dict[str, list[str]]:
    return {
        "added": [new.name for old, new in found.units if new and not old],
        "removed": [old.name for old, new in found.units if old and not new],
        "weakened": [new.name for old, new in found.units if old and new],
    }


def _as_json(found: Suggestion, side: Side, arguments: Namespace) -> Json:
    return {
        "side": side.name,
        "asked": arguments.win,
        "chance": round(found.wins.share, 3),
        "interval": [round(end, 3) for end in found.wins.interval],
        "runs": found.wins.runs,
        "seed": arguments.seed,
        "enemies": {"before": found.men_before, "after": found.men_after},
        **_changes(found),
    }


def _as_lines(found: Suggestion, side: Side, arguments: Namespace) -> Iterator[str]:
    yield f"{side.name} wins {describe(found.wins)} of {found.wins.runs} runs, with seed {arguments.seed}."
    yield f"  Enemies: {found.men_before} before, {found.men_after} after"
    yield from (f"  {change.title()}: {', '.join(names)}" for change, names in _changes(found).items() if names)
