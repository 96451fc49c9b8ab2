"""`skirmish simulate`: plays a battle file out many times, and prints the forecast."""

import json
import secrets
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skirmish.autopilot.forecast import Forecast, Rate, SideForecast, forecast_from
from skirmish.autopilot.trial import Trial, require_forecastable
from skirmish.battles.simulation import cores, simulate
from skirmish.cli.files import open_file
from skirmish.cli.startup import Subparsers
from skirmish.formats.battle_file import BattleReader
from skirmish.rules.records.base import Json

MAX_RUNS = 1_000_000
# Windows can wait on no more.
MAX_JOBS = 60
BAR_WIDTH = 30


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("simulate", help="play a battle file out many times on autopilot")
    parser.add_argument("file", type=Path)
    parser.add_argument("--runs", type=_count(MAX_RUNS), default=200, metavar="N", help="default: 200")
    add_playing_options(parser)
    parser.set_defaults(run=print_forecast)


def add_playing_options(parser: ArgumentParser) -> None:
    seed, jobs = secrets.randbelow(10**6), min(cores(), MAX_JOBS)
    parser.add_argument("--seed", type=int, default=seed, metavar="S", help="the same seed gives the same result")
    parser.add_argument(
        "--jobs", type=_count(MAX_JOBS), default=jobs, metavar="N", help="processes to use; default: one a core"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _count(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
            raise ArgumentTypeError(f"must be a whole number from 1 to {most}")
        return int(text)

    return read


def print_forecast(arguments: Namespace) -> None:
    with open_file(arguments.file) as file:
        state = BattleReader(file).verified_state()
    require_forecastable(state)
    seed = arguments.seed
    trials = simulate(state, arguments.runs, seed, workers=arguments.jobs)
    forecast = forecast_from(state, list(_with_progress_bar(trials, arguments.runs)))
    print(json.dumps(_as_json(forecast, seed)) if arguments.json else "\n".join(_as_lines(forecast, seed)))


def _with_progress_bar(trials: Iterable[Trial], runs: int) -> Iterator[Trial]:
    def draw(done: int) -> None:
        print(f"\r[{'#' * (BAR_WIDTH * done // runs):{BAR_WIDTH}}] {done}/{runs}", end="", file=sys.stderr, flush=True)

    draw(0)
    try:
        for done, trial in enumerate(trials, start=1):
            if 100 * done // runs > 100 * (done - 1) // runs:
                draw(done)
            yield trial
    finally:
        print(file=sys.stderr)


def _named(forecast: Forecast) -> dict[str, SideForecast]:
    """The sides by a unique name: two may share one, and neither's wins may be lost."""
    named: dict[str, SideForecast] = {}
    for side in forecast.sides:
        name = side.name
        while name in named:
            name += f" ({side.rank + 1})"
        named[name] = side
    return named


def _as_json(forecast: Forecast, seed: int) -> Json:
    sides = _named(forecast).items()
    return {
        "runs": forecast.runs,
        "seed": seed,
        "wins": {name: side.wins.count for name, side in sides},
        "draws": forecast.draws.count,
        "win_intervals": {name: [round(end, 3) for end in side.wins.interval] for name, side in sides},
        "men": {name: side.men for name, side in sides},
        "mean_losses": {name: round(side.mean_losses, 2) for name, side in sides},
        "mean_escapes": {name: round(side.mean_escapes, 2) for name, side in sides},
        "rounds": {"least": forecast.lengths[0], "median": forecast.median_length, "most": forecast.lengths[-1]},
    }


def describe(rate: Rate) -> str:
    low, high = rate.interval
    return f"{rate.share:.0%} (95% interval {low:.0%} to {high:.0%})"


def _as_lines(forecast: Forecast, seed: int) -> Iterator[str]:
    yield f"Runs: {forecast.runs}, with seed {seed}. This measures the autopilot's tactics, not the players'."
    for name, side in _named(forecast).items():
        escapes = f", and {side.mean_escapes:.1f} more escape" if side.mean_escapes else ""
        yield f"  {name}: wins {describe(side.wins)}, loses {side.mean_losses:.1f} of {side.men} on average{escapes}"
    yield f"  Draws: {describe(forecast.draws)}"
    yield f"  Rounds: {forecast.lengths[0]} to {forecast.lengths[-1]}, median {forecast.median_length}"
