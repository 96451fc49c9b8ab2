"""Who touches whom, and the engagements and duels that last only while they do."""

from collections.abc import Iterable

from skirmish.api import CommandContext, KnownState, State, Unit, Wording, _
from skirmish.rulesets.monastyr.order import Duel, Order, order_of, update_order
from skirmish.rulesets.monastyr.sheet import Men, is_hero, on_field, squad_of

PARTED = Wording("monastyr-parted", _("%(unit)s and %(other)s break contact"))


def faces_enemy(state: State, unit: Unit) -> bool:
    """Whether it is engaged, or in contact with an enemy its side knows of."""
    known = KnownState(state, unit.side)
    touching = state.touching(unit, known.shut)
    return unit.id in order_of(state).engaged or any(
        other.side != unit.side and not touching.isdisjoint(state.cells_of(other)) for other in known.units
    )


def clashes(state: State, order: Order) -> list[tuple[str, str]]:
    """The engagements that are rolled: those in which both squads have men who are in no duel."""
    return [pair for pair in order.engagements if all(order.free_men(squad) for squad in on_field(state, pair))]


def melees(engagements: Iterable[tuple[str, str]]) -> list[tuple[str, ...]]:
    """The groups of squads linked by engagements."""
    groups: list[tuple[str, ...]] = []
    for pair in engagements:
        linked = [group for group in groups if not set(pair).isdisjoint(group)]
        merged = dict.fromkeys(each for group in (*linked, pair) for each in group)
        groups = [*(group for group in groups if group not in linked), tuple(merged)]
    return groups


def part_fighters(context: CommandContext) -> None:
    """Ends each engagement and duel whose parties have gone, been hidden, changed sides or moved apart."""
    state, order = context.state, order_of(context.state)
    pairs = dict.fromkeys([*order.engagements, *(duel.pair for duel in order.duels)])
    if not pairs and not order.pinned:
        return
    lasting = set()
    for pair in pairs:
        one, other = map(state.units.get, pair)
        if not (one and other) or one.fate or other.fate or one.hidden or other.hidden or one.side == other.side:
            continue
        if state.in_contact(one, other):
            lasting.add(pair)
        else:
            context.tell(PARTED, unit=one, other=other)
    engagements = tuple(pair for pair in order.engagements if pair in lasting)
    # A squad whose enemy has gone is free again. One that withdraws by itself has spent its turn on that.
    held = {order.chosen}.union(*engagements)
    update_order(
        context,
        engagements=engagements,
        duels=_manned(state, [duel for duel in order.duels if duel.pair in lasting]),
        pinned=tuple(each for each in order.pinned if each in held),
    )


def _manned(state: State, duels: list[Duel]) -> tuple[Duel, ...]:
    """The duels with no more men in them than their squads still have, since a ruling may change any box."""
    left: dict[str, Men] = {}
    kept = []
    for duel in duels:
        if is_hero(foe := state.units[duel.foe]):
            kept.append(duel)
            continue
        free = left.get(foe.id, squad_of(foe).men)
        men = Men(min(duel.men.fresh, free.fresh), min(duel.men.wounded, free.wounded))
        if men != duel.men:
            men += (free - men).fittest(len(duel.men) - len(men))
        left[foe.id] = free - men
        if men:
            kept.append(Duel(duel.hero, duel.foe, men))
    return tuple(kept)
