"""Keeps every unit on a cell of its own where it can stand."""

from functools import reduce

from skirmish.geometry.grid import GROUND, ROOF, Position
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.placement import put_at, reveal
from skirmish.rules.engine.plan_footing import keep_on_floors, lean_ladders
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.floor_index import FloorIndex, towards_ground
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Floor, Opening
from skirmish.rules.records.state import State
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import Phrase, _

DISPLACED = Wording("displaced", _("%(unit)s had nowhere to stand, and is moved to the nearest free cell"))
FLOOR_GONE = Wording("floor-gone", _("The floor under %(unit)s is gone: it is moved to level “%(level)s”"))

NOTICE_SENTENCES = 4


def find_footing(before: State, context: CommandContext) -> None:
    """Moves units and things that have lost their place, after an edit of the plan and at the start.

    Until the start, a unit may be deployed on top of one it cannot see.
    """
    told = len(context.events)
    keep_on_floors(before, context)
    if context.state.geometry is not before.geometry:
        lean_ladders(before, context)
        _leave_lost_floors(before, context)
        for unit in _standing(context.state):
            if not context.state.field.steps.can_stand(unit.position):
                _displace(context, unit)
    if context.state.geometry is not before.geometry or not context.state.shares(before, Opening):
        for unit in context.state.fielded:
            if unit.size > 1 and not unit.carrier and not _has_room(before, context.state, unit):
                _displace(context, unit)
    if context.actor.is_gm and (side_effects := context.events[told:]):
        context.notice = _in_one_notice([event.phrase for event in side_effects])
    if before.turn.phase == "deployment" != context.state.turn.phase:
        _part_stacks(context)


def _in_one_notice(sentences: list[Phrase]) -> Phrase:
    """All that an edit did besides what was asked, or the start of it."""
    if len(sentences) > NOTICE_SENTENCES:
        sentences = [*sentences[: NOTICE_SENTENCES - 1], _("The log has the rest")]
    return reduce(lambda before, after: Phrase("%(before)s. %(after)s", {"before": before, "after": after}), sentences)


def _standing(state: State) -> list[Unit]:
    return [unit for unit in state.fielded if not unit.carrier]


def _has_room(before: State, state: State, unit: Unit) -> bool:
    """A large unit may have a wall or a shut door through it now. One that was squeezed may spread over another."""
    body, was = state.bodies(unit), before.units.get(unit.id)
    if not (body.can_stop(unit.position) and state.shut.isdisjoint(body.doors_across(unit.position))):
        return False
    gained = set(state.cells_of(unit)).difference(before.cells_of(was) if was else ())
    return all(gained.isdisjoint(state.cells_of(other)) for other in _standing(state) if other.id != unit.id)


def _displace(context: CommandContext, unit: Unit) -> None:
    position = context.state.free_near(unit.position, unit.size, ignoring=unit.id)
    if position is None:
        raise Refusal("no-room", _("That would leave %(unit)s nowhere to stand.", unit=unit.mention))
    put_at(context, unit, position)
    if unit.level in (position.level, GROUND, ROOF):
        context.tell(DISPLACED, unit=unit)
    else:
        context.tell(FLOOR_GONE, unit=unit, level=level_name(position.level))


def _leave_lost_floors(before: State, context: CommandContext) -> None:
    """A unit whose floor has been deleted goes to the next one towards the ground that lies under its cell."""
    lost = before.all(Floor).keys() - context.state.all(Floor).keys()
    was, now = FloorIndex(before), FloorIndex(context.state)
    for unit in _standing(before) if lost else ():
        point, level = before.battle.grid.centre(unit.position), unit.level
        floor = was.at(point, level)
        if floor and floor.id in lost and floor.level == level:
            while (level := towards_ground(level)) != GROUND and not now.at(point, level):
                pass
            position = context.state.free_near(unit.position.on(level), unit.size, ignoring=unit.id)
            if position is None:
                raise Refusal("no-room", _("That would leave %(unit)s nowhere to stand.", unit=unit.mention))
            put_at(context, unit, position)
            context.tell(FLOOR_GONE, unit=unit, level=level_name(position.level))


def _part_stacks(context: CommandContext) -> None:
    """Separates units that share a cell. A hidden one, or else the GM's, keeps the cell and is revealed."""
    state = context.state
    players = {side.id for side in state.sides if side.run_by_players}
    keepers: dict[Position, Unit] = {}
    for unit in sorted(_standing(state), key=lambda unit: (not unit.hidden, unit.side in players)):
        cells = state.cells_of(unit)
        in_the_way = sorted({keepers[cell].id for cell in cells if cell in keepers})
        for keeper in in_the_way:
            reveal(context, context.state.units[keeper])
        if not in_the_way:
            keepers.update(dict.fromkeys(cells, unit))
        else:
            _displace(context, unit)
