"""What a viewpoint is shown: a unit's sheet, and the queue."""

from collections.abc import Iterator
from dataclasses import dataclass

from skirmish.api import KnownState, QueueEntry, Side, Status, Unit
from skirmish.rulesets.freeform import order
from skirmish.rulesets.freeform.sheet import Sheet, initiative_of, sheet_of


@dataclass(frozen=True)
class ShownSheet:
    """A sheet as a viewpoint sees it.

    Anyone can tell that a unit is hurt or down. `numbers` are there only when its sheet is open.
    """

    is_hurt: bool
    is_down: bool
    numbers: Sheet | None


def show_sheet(unit: Unit, *, is_open: bool) -> ShownSheet:
    sheet = sheet_of(unit)
    return ShownSheet(sheet.hp < sheet.max_hp, sheet.hp <= 0, sheet if is_open else None)


def queue(known: KnownState) -> Iterator[QueueEntry]:
    state, current = known.state, order.order_of(known.state)
    seen, readable = (
        {unit.id: unit for unit in known.units},
        set(filter(known.reads_sheets_of, state.all(Side))),
    )
    statuses: dict[str, Status] = dict.fromkeys(current.acted, "acted")
    statuses.update(dict.fromkeys(state.turn.acting, "acting"))
    for unit in filter(None, map(seen.get, current.units)):
        initiative = initiative_of(unit) if unit.side in readable else None
        note = "" if initiative is None else initiative
        yield QueueEntry(unit.id, unit.name, unit.side, statuses.get(unit.id, "waiting"), unit.id, note)
