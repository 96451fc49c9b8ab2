"""A search for a fair force: how far it has got, and what it suggests."""

from typing import NamedTuple

from skirmish.battles.forecasts import Report
from skirmish.rules.cards import Card
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.state import State
from skirmish.rules.words import Phrase, pgettext

# A search cannot know how long it will be, so its bar never quite fills.
NEARLY_ALL = 0.95


class Row(NamedTuple):
    """One unit that differs, with its card as it will be."""

    change: Phrase
    name: str
    card: Card | None


def balance_results(state: State, report: Report) -> dict[str, object]:
    side, wanted, suggestion = report.result
    context: dict[str, object] = {
        "began": str(report.began),
        "done": report.done,
        "runs": max(report.runs, round(report.done / NEARLY_ALL)),
        "side": state.all(Side).get(side),
        "wanted": 100 * wanted,
        "suggestion": suggestion,
    }
    if suggestion:
        context["chance"] = 100 * suggestion.wins.share
        context["low"], context["high"] = (100 * each for each in suggestion.wins.interval)
        context["rows"] = [_row(state, *pair) for pair in suggestion.units]
    return context


def _row(state: State, old: Unit | None, new: Unit | None) -> Row:
    if new is None:
        return Row(pgettext("a unit of a force", "Remove"), old.name if old else "", None)
    roster = state.ruleset.roster
    change = pgettext("a unit of a force", "Weaken") if old else pgettext("a unit of a force", "Add")
    return Row(change, new.name, roster.card(roster.sheet(new.sheet), state.battle.house_rules))
