"""The short run that tells whether a change has lost speed.

Its limits are ratios to the release: those in docs/performance.md, with room for noise. Most are of CPU time, which a
busy machine disturbs least.
"""

from dataclasses import replace
from functools import partial

from tests.benchmarks import edits, histories, moves, subcommands

BENCHMARKS = (
    partial(moves.at_a_table, moves=25),
    moves.picking,
    partial(edits.one_house, houses=100),
    partial(histories.long_battles, lengths=[histories.SHORT]),
    partial(subcommands.forecast, runs=50, tries=1),
)
LIMITS = {
    "Move, server CPU": {"at_most": 1},
    "Whole turn with its cards, server CPU": {"at_most": 0.8},
    "History for a move": {"at_most": 0.25},
    "Pushes lost": {"at_most": 0},
    "Picking on new ground, server CPU": {"at_most": 0.75},
    "Moving one house of 100": {"at_most": 0.5},
    "Export at 500 commands": {"at_most": 0.4},
    "Report at 500 commands": {"at_most": 0.5},
    "Branch at 500 commands": {"at_most": 0.4},
    "Forecast of street on one core": {"at_least": 1.5},
}


def guarded(figures):
    """The figures that have a limit, with it in place of their aim. One that is missing is a `KeyError`."""
    by_name = {figure.name: figure for figure in figures}
    return [replace(by_name[name], **{"at_most": None, "at_least": None} | limit) for name, limit in LIMITS.items()]
