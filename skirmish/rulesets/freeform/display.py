"""What a viewpoint is shown: a unit's sheet, and the queue."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from skirmish.api import KnownState, QueueEntry, Side, Status, Unit, Value
from skirmish.rulesets.freeform import order
from skirmish.rulesets.freeform.conditions import KINDS, known_conditions, name_of
from skirmish.rulesets.freeform.sheet import Condition, Moment, Sheet, initiative_of, sheet_of


@dataclass(frozen=True)
class ShownCondition:
    """A named condition. `icon` is its static file."""

    name: Value
    icon: str
    turns: int | None
    moment: Moment
    secret: bool


@dataclass(frozen=True)
class ShownSheet:
    """A sheet as a viewpoint sees it.

    Anyone can tell that a unit is hurt or down, and what named conditions it has, but for the GM's secret ones.
    `numbers` are there only when its sheet is open.
    """

    is_hurt: bool
    is_down: bool
    numbers: Sheet | None
    named_conditions: tuple[ShownCondition, ...] = ()


def show_sheet(unit: Unit, *, is_open: bool, is_gm: bool = False) -> ShownSheet:
    sheet, conditions = sheet_of(unit), tuple(map(_shown, known_conditions(unit, is_gm=is_gm)))
    if sheet.named_conditions:
        sheet = replace(sheet, named_conditions=())
    return ShownSheet(sheet.hp < sheet.max_hp, sheet.hp <= 0, sheet if is_open else None, conditions)


def _shown(condition: Condition) -> ShownCondition:
    icon = f"vendor/game-icons/{KINDS[condition.kind].icon}.svg"
    return ShownCondition(name_of(condition), icon, condition.turns, condition.moment, condition.secret)


def queue(known: KnownState) -> Iterator[QueueEntry]:
    state, current = known.state, order.order_of(known.state)
    seen, readable = (
        {unit.id: unit for unit in known.units},
        set(filter(known.reads_sheets_of, state.all(Side))),
    )
    statuses: dict[str, Status] = dict.fromkeys(current.acted, "acted")
    if state.battle.skip_downed:
        statuses.update((unit.id, "acted") for unit in seen.values() if order.is_skipped(state, unit))
    statuses.update(dict.fromkeys(state.turn.acting, "acting"))
    for unit in filter(None, map(seen.get, current.units)):
        initiative = initiative_of(unit) if unit.side in readable else None
        note = "" if initiative is None else initiative
        yield QueueEntry(unit.id, unit.name, unit.side, statuses.get(unit.id, "waiting"), unit.id, note)
