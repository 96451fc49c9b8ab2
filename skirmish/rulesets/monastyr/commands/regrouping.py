"""Splitting and merging squads."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    Command,
    CommandContext,
    Orders,
    Phrase,
    Position,
    Preview,
    Refusal,
    Route,
    State,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
    enlist,
    reach,
    readers,
)
from skirmish.rulesets.monastyr.commands.base import (
    TargetId,
    approach,
    friendly_squad,
    require_present,
    require_squad,
    walk_lines,
)
from skirmish.rulesets.monastyr.commands.carry_over import inherit
from skirmish.rulesets.monastyr.contact import PARTED
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import keep, order_of, update_order
from skirmish.rulesets.monastyr.sheet import MAX_MEN, Men, Rally, Squad, on_field, squad_of, with_sheet

SPLIT = Wording("monastyr-split", _("Ruling: %(new)s splits off from %(unit)s"))
MERGED = Wording("monastyr-merged", _("Ruling: %(other)s merges into %(unit)s"))
UNSETTLED = Wording("monastyr-unsettled", _("%(unit)s now wavers too, and is held to the end of round %(round)s"))

# Far enough to walk round an enemy to his other side.
FLANKING_CELLS = 6


@dataclass(frozen=True, kw_only=True)
class SplitSquad(Command):
    """Splits a squad in two.

    The new squad takes its share of the wounded and of the losses, and the old one's part in the round.
    """

    verb = "split"

    unit: UnitId
    men: Annotated[int, Whole(_("Men to split off"), 1, MAX_MEN - 1)]

    def check(self, context: CommandContext) -> None:
        unit = require_squad(require_present(context.own_unit(self.unit)))
        most = min(len(order_of(context.state).free_men(unit)), squad_of(unit).standing - 1)
        if self.men > most:
            raise Refusal("too-many", _("%(unit)s can spare at most %(most)s.", unit=unit.mention, most=most), "men")

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        unit = context.state.units[self.unit]
        if unit.id in order_of(context.state).engaged and _place_in_the_fight(context.state, unit) is None:
            return Preview((_("No cell in contact is free, so the new squad will be out of the fight"),))
        return Preview()

    def run(self, context: CommandContext) -> None:
        unit, order = context.state.units[self.unit], order_of(context.state)
        squad, free = squad_of(unit), order.free_men(unit)
        wounded = free.wounded * self.men // len(free)
        men, out = Men(self.men - wounded, wounded), squad.out * self.men // squad.standing
        near = _place_in_the_fight(context.state, unit) or unit.position
        context.put(with_sheet(unit, _manned(squad, squad.men - men, squad.out - out)))
        new = enlist(
            context,
            unit.name,
            unit.side,
            near,
            replace(_manned(squad, men, out), absent=0),
            hidden=unit.hidden,
            portrait=unit.portrait,
            emblem=unit.emblem,
            size=unit.size,
        )
        context.put(replace(new, spent_m=unit.spent_m, move_limit_m=unit.move_limit_m, seat=unit.seat))
        if orders := context.state.all(Orders).get(unit.id):
            context.put(replace(orders, id=new.id))
        context.tell(SPLIT, unit=unit, new=new)
        inherit(context, new, unit)
        if unit.id in order.charging:
            update_order(context, charging=(*order.charging, new.id))


def _place_in_the_fight(state: State, squad: Unit) -> Position | None:
    """The free cell near it that touches most of the squads it is fighting."""
    foes = on_field(state, order_of(state).foes_of(squad))
    spots = reach(state, squad, FLANKING_CELLS * state.battle.cell_m) if foes else {}
    ranked = (
        (-touched, cost_m, spot)
        for spot, cost_m in spots.items()
        if state.occupants.keys().isdisjoint(state.cells_of(squad.at(spot)))
        and (touched := sum(state.in_contact(squad.at(spot), foe) for foe in foes))
    )
    return next((spot for _touched, _cost_m, spot in sorted(ranked)), None)


@dataclass(frozen=True, kw_only=True)
class MergeSquads(Command):
    """Merges two squads. The target's men, boxes and heroes walk over to the unit, and take its statistics."""

    verb = "merge"

    unit: UnitId
    target: TargetId

    def check(self, context: CommandContext) -> None:
        self._plan(context)

    def preview(self, context: CommandContext) -> Preview:
        unit, other, route = self._plan(context)
        return Preview((*walk_lines(route), *_warnings(context.state, unit, other)), route)

    def run(self, context: CommandContext) -> None:
        state, (unit, other, route) = context.state, self._plan(context)
        merged = with_sheet(unit, _merged(squad_of(unit), squad_of(other)))
        walked_m = route.cost_m if state.turn.phase == "play" else 0.0
        context.put(replace(merged, spent_m=max(unit.spent_m, other.spent_m + walked_m)))
        context.put(
            *(replace(each, carrier=unit.id).at(unit.position) for each in state.fielded if each.carrier == other.id)
        )
        for foe in _left_behind(state, unit, other):
            context.tell(PARTED, unit=other, other=foe)
        context.tell(MERGED, unit=unit, other=other)
        if rally := _countdown_brought(state, unit, other):
            context.tell(UNSETTLED, to=readers(state, unit), unit=unit, round=rally.last_round)
        inherit(context, unit, other)
        order = order_of(context.state)
        charging = tuple(each for each in order.charging if each != unit.id or other.id in order.charging)
        heroes = [duel.hero for duel in order.duels_of(other) if state.in_contact(unit, state.units[duel.hero])]
        keep(context, replace(order.with_duels_passed(other, unit, heroes), charging=charging))
        context.drop(other)

    def _plan(self, context: CommandContext) -> tuple[Unit, Unit, Route]:
        unit = require_squad(require_present(context.own_unit(self.unit)))
        other = friendly_squad(context, unit, self.target)
        if other.id == unit.id or other.hidden != unit.hidden or squad_of(other).kind != squad_of(unit).kind:
            raise Refusal("unlike", _("Only two squads of one kind, both hidden or neither, can merge."), "target")
        if squad_of(unit).size + squad_of(other).size > MAX_MEN:
            raise Refusal("limit", _("A squad has at most %(limit)s boxes.", limit=MAX_MEN), "target")
        return unit, other, approach(context.state, other, unit)


def _warnings(state: State, unit: Unit, other: Unit) -> Iterator[Phrase]:
    for foe in _left_behind(state, unit, other):
        yield _("%(unit)s will leave its fight with %(other)s", unit=other.mention, other=foe.mention)
    if rally := _countdown_brought(state, unit, other):
        yield _("The merged squad will waver, held to the end of round %(round)s", round=rally.last_round)
    if len({unit.id, other.id}.intersection(order_of(state).charging)) == 1:
        yield _("Only one of them is charging, so the charge will be lost")


def _left_behind(state: State, unit: Unit, other: Unit) -> list[Unit]:
    """Those whom the other squad is fighting or duelling, and who do not touch the one it merges into."""
    order = order_of(state)
    foes = on_field(state, [*order.foes_of(other), *(duel.hero for duel in order.duels_of(other))])
    return [foe for foe in foes if not state.in_contact(unit, foe)]


def _countdown_brought(state: State, unit: Unit, other: Unit) -> Rally | None:
    squad = squad_of(unit)
    rally = _merged(squad, squad_of(other)).rally
    return None if rally == squad.rally or house_rules(state).no_morale else rally


def _merged(squad: Squad, other: Squad) -> Squad:
    """The sheet of two merged squads. Of two countdowns to a rout, the shorter runs on."""
    rallies = [each.rally for each in (squad, other) if each.rally]
    return replace(
        _manned(squad, squad.men + other.men, squad.out + other.out),
        absent=min(MAX_MEN, squad.absent + other.absent),
        has_fought=squad.has_fought or other.has_fought,
        was_tested=squad.was_tested or other.was_tested,
        rally=min(rallies, key=lambda rally: (rally.last_round, -rally.difficulty), default=None),
    )


def _manned(squad: Squad, men: Men, out: int) -> Squad:
    return replace(squad, fresh=men.fresh, wounded=men.wounded, out=out)
