"""Each side's strength as one viewpoint knows it: the men in its sight, and the rest as it last saw them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from skirmish.rules.actor import GM
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.knowledge import Headcount, Knowledge
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.seen import SeenSide

Headcounts = Mapping[str, Headcount]


@dataclass(frozen=True)
class Strength:
    """One side's men. Unless it `is_whole`, there may be more that were never seen."""

    side: SeenSide
    is_whole: bool
    standing: int
    wounded: int
    fallen: int
    fled: int
    captured: int

    @property
    def unhurt(self) -> int:
        return max(0, self.standing - self.wounded)

    @property
    def men(self) -> int:
        return self.standing + self.fallen + self.fled + self.captured


def headcount(state: State, unit: Unit) -> Headcount:
    roster = state.ruleset.roster
    standing, (wounded, out) = state.ruleset.strength(unit), roster.casualties(roster.sheet(unit.sheet))
    if unit.fate == "fallen":
        standing, wounded, out = 0, 0, max(1, standing + out)
    return Headcount(unit.side, standing, wounded, out, unit.fate)


def recounted(counts: Headcounts, before: State, state: State) -> Headcounts:
    """Every unit's headcount, from those of an earlier state. They are the same object if none was touched."""
    changed = (change.record.id for change in state.changes_since(before, Unit))
    touched = {each for each in changed if _counted_from(before, each) != _counted_from(state, each)}
    if not touched:
        return counts
    kept = {unit_id: count for unit_id, count in counts.items() if unit_id not in touched}
    return kept | {each: headcount(state, state.units[each]) for each in touched if each in state.units}


def _counted_from(state: State, unit_id: str) -> object:
    unit = state.units.get(unit_id)
    return unit and (unit.side, unit.fate, unit.sheet)


def strengths(known: KnownState, counts: Headcounts, sides: Iterable[SeenSide]) -> tuple[Strength, ...]:
    """Of each side that the viewpoint has seen anyone of. `counts` are the true ones, of every unit."""
    # One out of sight counts as it was last seen, or the bars would tell when it joined the fight.
    in_the_fight = (count for each, count in counts.items() if known.sees(each) and each not in known.state.out)
    seen = [*known.knowledge.last_seen.values(), *in_the_fight]
    totals = (_strength(side, known, [count for count in seen if count.side == side.id]) for side in sides)
    return tuple(each for each in totals if each.men)


def _strength(side: SeenSide, known: KnownState, counts: list[Headcount]) -> Strength:
    return Strength(
        side=side,
        is_whole=known.viewpoint == GM or side.id == known.side,
        standing=sum(each.standing for each in counts if not each.fate),
        wounded=sum(each.wounded for each in counts if not each.fate),
        fallen=sum(each.out for each in counts),
        fled=sum(each.standing for each in counts if each.fate in ("escaped", "scattered")),
        captured=sum(each.standing for each in counts if each.fate == "captured"),
    )


def with_last_seen(before: State, state: State) -> list[Knowledge]:
    """The knowledge of each viewpoint that has lost sight of a unit or found one, with its headcounts put right."""
    removed = before.units.keys() - state.units.keys()
    learned = []
    for viewpoint in viewpoints(state):
        was, now = KnownState(before, viewpoint), KnownState(state, viewpoint)
        lost = (was.knowledge.in_sight_set - now.knowledge.in_sight_set) | removed
        counts = was.knowledge.last_seen | {
            each: _parting(before, state, each) for each in sorted(lost) if was.sees(each)
        }
        last_seen = {each: count for each, count in counts.items() if not now.sees(each)}
        if state.turn.phase != "deployment" and last_seen != now.knowledge.last_seen:
            learned.append(replace(now.knowledge, last_seen=last_seen))
    return learned


def _parting(before: State, state: State, unit_id: str) -> Headcount:
    """What those who lose sight of a unit remember. They see it meet its fate, but not what befalls it elsewhere."""
    unit = state.units.get(unit_id)
    if unit and unit.fate and not unit.hidden:
        return headcount(state, unit)
    count = headcount(before, before.units[unit_id])
    # A token cleared away once it is down is still a loss. One removed on its feet was merged, or a mistake.
    return Headcount(count.side) if unit is None and count.standing and not count.fate else count
