"""Meeting the enemy: when the GM is offered a fight, who would take part in it, and who joins one later."""

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, replace

from skirmish.geometry.movement.paths import MoveConditions
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.party import leaders_of
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState
from skirmish.rules.visibility.redaction import mentions
from skirmish.rules.visibility.update import could_change_knowledge
from skirmish.rules.words import Listing, _

MET = Wording("met", _("Sighted by %(side)s: %(units)s"))
JOINED = Wording("joined-fight", _("%(unit)s joins the fight"))

# A unit that could walk this far to one that is in a fight, with no door to open, is drawn into it.
NEAR_M = 12.0


@dataclass(frozen=True)
class Lineup:
    """Who stays out of a fight, and who in it is surprised."""

    out: tuple[str, ...] = ()
    surprised: tuple[str, ...] = ()


def suggested_lineup(state: State) -> Lineup:
    """Those who have met fight, with whoever is near them or in their party. If nobody has met, everyone does.

    Those who fell in an earlier fight stay out of this one.
    """
    exploration, seeing = state.exploration, list(looks(state, state.fielded))
    alert = {*exploration.alert, *(unit.id for unit, _enemies in seeing)}
    met = {*alert, *exploration.sighted, *(enemy.id for _unit, enemies in seeing for enemy in enemies)}
    if met.isdisjoint(state.standing):
        return Lineup(out=tuple(unit.id for unit in state.fielded if unit.id not in state.standing))
    fighting = with_companions(state, met, state.fielded)
    alert.update(unit.id for unit in state.fielded if unit.carrier in alert)
    return Lineup(
        out=tuple(unit.id for unit in state.fielded if unit.id not in fighting),
        surprised=tuple(each for each in state.standing if each in fighting and each not in alert),
    )


def with_companions(state: State, met: Set[str], others: Collection[Unit]) -> set[str]:
    """The ids of some units, and of those of the others that are near one, in its party, or travelling with it."""
    units = [unit for unit in state.fielded if unit.id in met]
    drawn = {*met, *(other.id for other in others if other.id not in met and _is_near(state, other, units))}
    parties = {_head_of_party(state, unit) for unit in state.fielded if unit.id in drawn}
    drawn.update(other.id for other in others if _head_of_party(state, other) in parties)
    return drawn & state.standing.keys()


def _is_near(state: State, unit: Unit, others: Iterable[Unit]) -> bool:
    """Whether it is a short walk from any of the others, through no shut door."""
    near = (other for other in others if state.flat_distance(unit, other) <= NEAR_M)
    goals = frozenset(cell for other in near for cell in state.cells_of(other))
    conditions = MoveConditions(sealed=state.shut)
    return bool(goals) and not goals.isdisjoint(state.field.paths.reach(unit.position, conditions, NEAR_M))


def _head_of_party(state: State, unit: Unit) -> str:
    unit = state.units.get(unit.carrier, unit)
    return [unit, *leaders_of(state, unit)][-1].id


def looks(state: State, units: Iterable[Unit], among: Set[str] | None = None) -> Iterator[tuple[Unit, list[Unit]]]:
    """Each of the units that itself sees enemies on their feet, with those enemies. `among` narrows them."""
    standing = state.standing
    enemies = {
        side.id: [
            each
            for each in KnownState(state, side.id).units
            if each.side != side.id and each.id in standing and (among is None or each.id in among)
        ]
        for side in state.sides
    }
    for unit in units:
        if unit.id in standing and (seen := _seen_by(state, unit, enemies[unit.side])):
            yield unit, seen


def _seen_by(state: State, unit: Unit, others: Collection[Unit]) -> list[Unit]:
    """Tracing all the lines at once is quick, and leaves few pairs to ask the rules about."""
    cells, range_m = {cell for other in others for cell in state.cells_of(other)}, state.battle.sight_range_m
    eyes = state.cells_of(unit) if cells else ()
    in_line = {cell for eye in eyes for cell in state.field.sight.seen_from(eye, cells, state.shut, range_m)}
    return [other for other in others if not in_line.isdisjoint(state.cells_of(other)) and state.sees(unit, other)]


def note_meetings(before: State, context: CommandContext) -> None:
    """While exploring, notes the enemies that each side has newly seen, so that the GM is offered the fight."""
    state = context.state
    exploration = state.exploration
    sighted, alert = state.standing.keys() & exploration.sighted, set(exploration.alert)
    for side in state.sides if state.battle.fog else ():
        if new := list(_newly_sighted(before, context, side.id)):
            context.tell(MET, to=ONLY_GM, side=side.name, units=Listing(tuple(unit.mention for unit in new)))
            sighted.update(unit.id for unit in new)
    if sighted:
        alert.update(unit.id for unit, _enemies in looks(state, (u for u in state.fielded if u.id not in alert)))
        context.put(replace(exploration, sighted=tuple(sorted(sighted)), alert=tuple(sorted(alert))))
    elif exploration.sighted:
        context.put(replace(exploration, sighted=(), alert=()))


def _newly_sighted(before: State, context: CommandContext, side: str) -> Iterator[Unit]:
    """The rest of a party already in sight is no news. Nor is what only the fallen see, as under some rules they do."""
    state, glimpsed = context.state, context.glimpses[side].units
    was, now = KnownState(before, side), KnownState(state, side)
    standing = [unit for unit in state.fielded if unit.id in state.standing]
    own, enemies = [unit for unit in standing if unit.side == side], [unit for unit in standing if unit.side != side]
    known = {_head_of_party(state, unit) for unit in enemies if was.sees(unit.id)}
    has_moved = any(unit.position != before.units.get(unit.id, unit).position for unit in own)
    for enemy in enemies:
        if (now.sees(enemy.id) or enemy.id in glimpsed) and _head_of_party(state, enemy) not in known:
            places = {enemy.position, glimpsed.get(enemy.id, enemy.position)}
            if has_moved or any(state.sees(unit, enemy.at(place)) for unit in own for place in places):
                yield enemy


def newly_met(before: State, context: CommandContext) -> set[str]:
    """The units out of a fight that a command has brought into it, with their companions.

    One that the GM left out in plain sight stays out until it moves, or an enemy does something to it.
    """
    state = context.state
    met = {*_acted_on(context), *_risen_near_the_fight(before, state)}
    if could_change_knowledge(before, state) and (in_view := _in_view_of_the_fight(state)):
        left_out = _in_view_of_the_fight(before) & in_view
        met |= in_view - {each for each in left_out if before.units[each].position == state.units[each].position}
    return with_companions(state, met, [unit for unit in state.fielded if unit.id in state.out]) if met else met


def _risen_near_the_fight(before: State, state: State) -> Iterator[str]:
    fighting = [unit for unit in state.fielded if unit.id not in state.out]
    for each in state.out.intersection(state.standing).difference(before.standing):
        if _is_near(state, state.units[each], fighting):
            yield each


def _in_view_of_the_fight(state: State) -> set[str]:
    """Those out of the fight who see an enemy that is in it, or are seen by one."""
    out = [unit for unit in state.fielded if unit.id in state.out]
    fighting = [unit for unit in state.fielded if unit.id not in state.out]
    seeing = {unit.id for unit, _enemies in looks(state, out, {unit.id for unit in fighting})}
    return seeing | {enemy.id for _unit, enemies in looks(state, fighting, state.out) for enemy in enemies}


def _acted_on(context: CommandContext) -> Iterator[str]:
    """Those out of the fight whom an event names together with an enemy that is in it."""
    state = context.state
    for event in context.events:
        named = [state.units[each] for each in mentions(event.values.values()) if each in state.standing]
        sides = {unit.side for unit in named if unit.id not in state.out}
        yield from (unit.id for unit in named if unit.id in state.out and sides - {unit.side})


def join_fight(context: CommandContext, unit_ids: Set[str]) -> None:
    """Brings units into the fight, each with whoever shares its cell."""
    state = context.state
    bearers = {unit.carrier or unit.id for unit in state.fielded if unit.id in unit_ids}
    joining = [unit for unit in state.fielded if unit.id in state.out and (unit.carrier or unit.id) in bearers]
    joined = {unit.id for unit in joining}
    context.put(replace(state.exploration, out=tuple(each for each in state.exploration.out if each not in joined)))
    for unit in joining:
        context.tell(JOINED, unit=unit)
