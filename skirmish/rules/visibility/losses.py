"""The count of losses that one viewpoint could have kept, step by step through a battle."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

from skirmish.rules.actor import GM
from skirmish.rules.records.base import differing
from skirmish.rules.records.forces import Fate, Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.visibility.strength import headcount


@dataclass(frozen=True)
class Tally:
    """One unit's men as last seen. `standing` includes the `wounded`, wherever its fate has taken them."""

    name: str
    side: str
    fate: Fate
    standing: int
    wounded: int
    out: int
    lost_from_sight_in: int | None = None
    is_removed: bool = False

    @property
    def on_field(self) -> int:
        return 0 if self.fate or self.is_removed else self.standing


Tallies = Mapping[str, Tally]
# All of a unit that its tally depends on. A move changes none of it.
TALLIED = attrgetter("name", "side", "fate", "hidden", "sheet")


@dataclass(frozen=True)
class LossLedger:
    """One viewpoint's tallies, round by round.

    `rounds` holds the tallies at the start, and then at the end of each round so far.

    A copy made in mid-battle has no history of the rounds up to `since`, which all hold its first tallies.
    """

    rounds: tuple[Tallies, ...] = ()
    since: int = 0

    @property
    def latest(self) -> Tallies:
        return self.rounds[-1] if self.rounds else {}

    def strengths(self, side: str) -> list[int]:
        return [sum(each.on_field for each in tallies.values() if each.side == side) for tallies in self.rounds]

    def after(self, before: State | None, state: State, viewpoint: str) -> "LossLedger":
        """The ledger after one more command. One that ends a round, and the melees it settles, count in that round."""
        now = state.turn.round
        if not now:
            return LossLedger()
        was = min((before or state).turn.round, now) if self.rounds else 0
        so_far = self.rounds[min(was, len(self.rounds) - 1)] if self.rounds else {}
        earlier = KnownState(before, viewpoint) if before else None
        known = KnownState(state, viewpoint)
        is_up_to_date = len(self.rounds) == was + 1
        units = _stirred(earlier, known) if earlier and is_up_to_date else state.units.values()
        changed = dict(_changed_tallies(so_far, earlier, known, units))
        tallies = {**so_far, **changed} if any(so_far.get(key) != each for key, each in changed.items()) else so_far
        kept = self.rounds[:was]
        return LossLedger(
            (*kept, *[tallies] * (now + 1 - len(kept))), min(self.since, now - 1) if self.rounds else now - 1
        )

    def wound_back(self, state: State, viewpoint: str) -> "LossLedger":
        """Forgets the round returned to and all later ones, then looks again."""
        return LossLedger(self.rounds[: state.turn.round], self.since).after(None, state, viewpoint)


def _stirred(was: KnownState, now: KnownState) -> Iterable[Unit]:
    """The units whose tallies one command may have changed."""
    units = now.state.units
    if was.side != now.side:
        return units.values()
    ids = {*was.knowledge.in_sight}.symmetric_difference(now.knowledge.in_sight)
    earlier = was.state.units
    ids.update(
        each
        for each in differing(earlier, units)
        if each not in earlier or TALLIED(earlier[each]) != TALLIED(units[each])
    )
    return [units[each] for each in sorted(ids) if each in units]


def _changed_tallies(
    so_far: Tallies, was: KnownState | None, now: KnownState, units: Iterable[Unit]
) -> Iterable[tuple[str, Tally]]:
    state = now.state
    for unit in units:
        last = so_far.get(unit.id)
        watched = last is not None and last.lost_from_sight_in is None and not last.is_removed
        if now.sees(unit.id):
            if not (watched and was) or unit is not was.state.units.get(unit.id):
                yield unit.id, _tally(state, unit)
        elif last and watched and unit.fate and not unit.hidden and was and was.sees(unit.id):
            yield unit.id, _tally(state, unit)
        elif last and watched and not last.fate:
            yield unit.id, replace(last, lost_from_sight_in=state.turn.round)
    # A token that is cleared away once it is down, or has left the field, is still a loss.
    for unit_id in so_far.keys() - state.units.keys():
        gone = so_far[unit_id]
        noticed = was.sees(unit_id) if was else now.viewpoint == GM or gone.side == now.side
        if noticed and gone.standing and not gone.fate:
            yield unit_id, replace(gone, is_removed=True)


def _tally(state: State, unit: Unit) -> Tally:
    count = headcount(state, unit)
    return Tally(unit.name, unit.side, unit.fate, count.standing, count.wounded, count.out)
