"""Splitting and merging squads."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.command import Command, UnitId
from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.inputs import Whole
from skirmish.rules.monastyr.acting import TargetId, friendly_squad, require_present, require_squad
from skirmish.rules.monastyr.order import note, order_of
from skirmish.rules.monastyr.sheets import (
    MOST_MEN,
    Men,
    Squad,
    squad_of,
    with_sheet,
)
from skirmish.rules.recruiting import enlist
from skirmish.rules.refusals import Refusal
from skirmish.rules.table import Table
from skirmish.rules.words import _

SPLIT = Wording("monastyr-split", _("Ruling: %(new)s splits off from %(unit)s"))
MERGED = Wording("monastyr-merged", _("Ruling: %(other)s merges into %(unit)s"))


@dataclass(frozen=True, kw_only=True)
class SplitSquad(Command):
    """The new squad takes its share of the wounded and of the losses, and the old one's place in the round."""

    verb = "split"

    unit: UnitId
    men: Annotated[int, Whole(_("Men to split off"), 1, MOST_MEN - 1)]

    def check(self, table: Table) -> None:
        unit = require_squad(require_present(table.own_unit(self.unit)))
        most = min(len(order_of(table.state).free_men(unit)), squad_of(unit).standing - 1)
        if self.men > most:
            raise Refusal("too-many", _("%(unit)s can spare at most %(most)s.", unit=unit.mention, most=most), "men")

    def run(self, table: Table) -> None:
        unit, order = table.state.units[self.unit], order_of(table.state)
        squad, free = squad_of(unit), order.free_men(unit)
        wounded = free.wounded * self.men // len(free)
        men, out = Men(self.men - wounded, wounded), squad.out * self.men // squad.standing
        table.put(with_sheet(unit, _manned(squad, squad.men - men, squad.out - out)))
        new = enlist(table, unit.name, unit.side, unit.position, _manned(squad, men, out), hidden=unit.hidden)
        table.put(replace(new, spent_m=unit.spent_m, move_limit_m=unit.move_limit_m, seat=unit.seat))
        _inherit(table, new, unit)
        table.tell(SPLIT, unit=unit, new=new)


@dataclass(frozen=True, kw_only=True)
class MergeSquads(Command):
    """The target's men, boxes and heroes go over to the unit, and take its statistics."""

    verb = "merge"

    unit: UnitId
    target: TargetId

    def check(self, table: Table) -> None:
        unit = require_squad(require_present(table.own_unit(self.unit)))
        other = friendly_squad(table, unit, self.target)
        if other.id == unit.id or other.hidden != unit.hidden or squad_of(other).kind != squad_of(unit).kind:
            raise Refusal("unlike", _("Only two squads of one kind, both hidden or neither, can merge."), "target")
        if squad_of(unit).size + squad_of(other).size > MOST_MEN:
            raise Refusal("limit", _("A squad has at most %(limit)s boxes.", limit=MOST_MEN), "target")

    def run(self, table: Table) -> None:
        state = table.state
        unit, other = state.units[self.unit], state.units[self.target]
        squad, theirs = squad_of(unit), squad_of(other)
        merged = with_sheet(unit, _manned(squad, squad.men + theirs.men, squad.out + theirs.out))
        table.put(replace(merged, spent_m=max(unit.spent_m, other.spent_m)))
        table.put(
            *(replace(each, carrier=unit.id).at(unit.position) for each in state.fielded if each.carrier == other.id)
        )
        _inherit(table, unit, other)
        table.drop(other)
        table.tell(MERGED, unit=unit, other=other)


def _manned(squad: Squad, men: Men, out: int) -> Squad:
    return replace(squad, fresh=men.fresh, wounded=men.wounded, out=out)


def _inherit(table: Table, heir: Unit, source: Unit) -> None:
    """Men who have had their turn get no second one in another squad, and stay in the fights they still touch."""
    order = order_of(table.state)

    def extended(squads: tuple[str, ...]) -> tuple[str, ...]:
        return (*squads, heir.id) if source.id in squads and not order.has_had_turn(heir) else squads

    foes = [each for pair in order.engagements if source.id in pair for each in pair if each != source.id]
    fights = [(heir.id, foe) for foe in foes if {heir.id, foe} not in map(set, order.engagements)]
    bonuses = {heir.id: order.bonuses[source.id]} if source.id in order.bonuses else {}
    note(
        table,
        acted=extended(order.acted),
        caught=extended(order.caught),
        pinned=extended(order.pinned),
        engagements=(*order.engagements, *fights),
        bonuses=bonuses | order.bonuses,
    )
