"""The story of a battle: its turning point, and the main moments that a recap plays."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from skirmish.battles.log_item import LogItem
from skirmish.rules.commands.play import ESCAPED, SURRENDERED, WON
from skirmish.rules.engine.aims import MET
from skirmish.rules.engine.noise import ALARM
from skirmish.rules.records.events import Event
from skirmish.rules.visibility.losses import LossLedger
from skirmish.rules.visibility.seen import SeenSide
from skirmish.rules.words import Phrase, _

MAX_MOMENTS = 14
# A result is shown with the blow that it came of, if that was no more steps before it than this.
MAX_STEPS_TO_RESULT = 4
MILESTONES = {each.kind for each in (ESCAPED, SURRENDERED, WON, MET, ALARM)}

Chances = Mapping[int, Mapping[str, float]]


def turn_by_chance(chances: Chances, sides: Mapping[str, SeenSide]) -> Phrase | None:
    """The round that did most for the chance of the side that won, or that leads."""
    last = chances[max(chances)] if chances else {}
    leader = max((each for each in last if each in sides), key=last.__getitem__, default="")
    course = {number: each.get(leader, 0.0) for number, each in chances.items()}
    if not (leader and (turn := _steepest(course))):
        return None
    before, after = (_("%(number)s%%", number=round(100 * course[each])) for each in turn)
    return _(
        "The turning point was round %(round)s. %(side)s: the chance of winning rose from %(before)s to %(after)s.",
        round=turn[1],
        side=sides[leader].name,
        before=before,
        after=after,
    )


def turn_by_strength(ledger: LossLedger, sides: Iterable[SeenSide], winner: SeenSide | None) -> Phrase | None:
    """The round in which the others lost the most men, less those of the side that won or has lost the fewest."""
    sides = list(sides)
    lost = {
        side.id: [sum(each.out for each in tallies.values() if each.side == side.id) for tallies in ledger.rounds]
        for side in sides
    }
    if len(sides) < 2 or not ledger.rounds:
        return None
    leader = winner if winner in sides else min(sides, key=lambda side: lost[side.id][-1])
    ours = lost.pop(leader.id)
    theirs = [sum(column) for column in zip(*lost.values(), strict=True)]
    if not (turn := _steepest({number: theirs[number] - ours[number] for number in range(ledger.since, len(ours))})):
        return None
    return _(
        "The turning point was round %(round)s. %(side)s lost %(ours)s, and the enemy %(theirs)s.",
        round=turn[1],
        side=leader.name,
        ours=ours[turn[1]] - ours[turn[0]],
        theirs=theirs[turn[1]] - theirs[turn[0]],
    )


def _steepest(course: Mapping[int, float]) -> tuple[int, int] | None:
    """The two rounds between which a figure rose the most, if it ever rose."""
    rises = {pair: course[pair[1]] - course[pair[0]] for pair in pairwise(sorted(course))}
    return max((pair for pair, rise in rises.items() if rise > 0), key=rises.__getitem__, default=None)


class Moment(NamedTuple):
    """Some steps of history, from the one before them."""

    since: int
    until: int
    weight: int


def main_moments(log: Sequence[LogItem], first: int, last: int) -> list[Moment]:
    """The first blow, the weightiest moments after it, and the end, in order. `log` is a viewpoint's, newest first."""
    told = (item for item in reversed(log) if item.revision > first and not item.is_undone)
    moments: list[Moment] = []
    for revision, items in groupby(told, attrgetter("revision")):
        events = [item.event for item in items]
        if not (weight := sum(map(_weight, events))):
            continue
        is_result = not any(event.effect and event.effect.by for event in events)
        if is_result and moments and revision - moments[-1].since <= MAX_STEPS_TO_RESULT:
            moments[-1] = Moment(moments[-1].since, revision, moments[-1].weight + weight)
        else:
            moments.append(Moment(revision - 1, revision, weight))
    chosen = sorted({*moments[:1], *moments[-1:], *nlargest(MAX_MOMENTS - 2, moments[1:-1], key=attrgetter("weight"))})
    return [*chosen, Moment(last, last, 0)]


def _weight(event: Event) -> int:
    if event.kind in MILESTONES:
        return 6
    effect = event.effect
    if effect is None or effect.shape in ("call", "aim"):
        return 0
    return 3 if effect.caption and effect.tone == "harm" else 1 if effect.by else 0
