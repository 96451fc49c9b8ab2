"""The order of a round: officers with Ucz się pan!, the other heroes, then slots that the sides take in turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from skirmish.api import CommandContext, KnownState, Procedure, QueueEntry, Side, State, Unit, Value, Wording, _
from skirmish.rulesets.monastyr.dice import attribute_test
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import Order, order_of, update_order
from skirmish.rulesets.monastyr.sheet import hero_of, is_hero, on_field

REFLEX = Wording("monastyr-reflex", _("%(unit)s tests Reflex"))


@dataclass(frozen=True, kw_only=True)
class ReflexTest(Procedure):
    kind = "reflex"

    hero: str

    def participants(self) -> tuple[str, ...]:
        return (self.hero,)

    def run(self, context: CommandContext) -> None:
        ranks = order_of(context.state).ranks
        for hero in on_field(context.state, ranks.keys() & {self.hero}):
            margin, roll = attribute_test(house_rules(context.state), hero, "reflex").roll(context)
            update_order(context, ranks=ranks | {hero.id: replace(ranks[hero.id], margin=margin)})
            context.tell(REFLEX, rolls=[roll], unit=hero)


def ranked_heroes(order: Order, units: Sequence[Unit]) -> list[Unit]:
    def key(unit: Unit) -> tuple[bool, float, int, str]:
        hero, rank = hero_of(unit), order.ranks.get(unit.id)
        if rank is None or rank.margin is None:
            return not hero.goes_first, float("inf"), 0, unit.name
        return not hero.goes_first, -rank.margin, -hero.reflex, rank.lot

    return sorted(filter(is_hero, units), key=key)


def waiting_squads(order: Order, units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if not is_hero(unit) and not order.has_had_turn(unit)]


def slots(state: State, order: Order, heroes: Sequence[Unit], squads: Sequence[Unit]) -> Iterator[Side]:
    """The sides in the order that they will pick these squads."""
    ids = [side.id for side in state.sides]
    first = ids.index(order.slot) + 1 if order.slot in ids else ids.index(heroes[0].side) if heroes else 0
    left = Counter(squad.side for squad in squads)
    for side in cycle(state.sides[first:] + state.sides[:first]):
        if not left.total():
            return
        if left[side.id]:
            left[side.id] -= 1
            yield side


def places(known: KnownState) -> Iterator[QueueEntry]:
    """The rows of the queue.

    Worked out from the units in sight alone, so that an unseen one adds no slot and shifts none.
    """
    state, order = known.state, order_of(known.state)
    units = [unit for unit in known.units if not unit.hidden and unit.id not in state.out]
    heroes = ranked_heroes(order, units)
    for hero in heroes:
        yield _place(state, order, hero, _hero_note(known, order, hero))
    squads = {unit.id: unit for unit in units if not is_hero(unit)}
    for squad in (squads[each] for each in dict.fromkeys((*order.acted, *order.caught)) if each in squads):
        yield _place(state, order, squad, _("drawn into a fight") if squad.id in order.caught else "")
    yield from _slot_places(state, order, heroes, waiting_squads(order, units))
    if any(all(map(known.sees, pair)) for pair in (*order.engagements, *(duel.pair for duel in order.duels))):
        label = _("Melees") if house_rules(state).no_morale else _("Melees, then morale")
        yield QueueEntry("melees", label, "", "waiting" if order.stage == "turns" else "acting")


def _slot_places(state: State, order: Order, heroes: list[Unit], waiting: list[Unit]) -> Iterator[QueueEntry]:
    acting = [squad for squad in waiting if squad.id in state.turn.acting]
    if len(acting) == 1:
        yield _place(state, order, acting[0])
        waiting = [squad for squad in waiting if squad is not acting[0]]
    elif acting:
        side = state.all(Side)[acting[0].side]
        yield QueueEntry("slot", _("%(side)s: pick a squad", side=side.name), side.id, "acting")
    unslotted = [squad for squad in waiting if not acting or squad is not acting[0]]
    for number, side in enumerate(slots(state, order, heroes, unslotted)):
        squads = [squad for squad in waiting if squad.side == side.id]
        if len(squads) == 1:
            yield _place(state, order, squads[0])
        else:
            yield QueueEntry(f"slot-{number}", _("%(side)s: a squad", side=side.name), side.id, "waiting")


def _place(state: State, order: Order, unit: Unit, remark: Value = "") -> QueueEntry:
    if unit.id in state.turn.acting:
        return QueueEntry(unit.id, unit.name, unit.side, "acting", unit.id, remark)
    return QueueEntry(
        unit.id, unit.name, unit.side, "acted" if order.has_had_turn(unit) else "waiting", unit.id, remark
    )


def _hero_note(known: KnownState, order: Order, hero: Unit) -> Value:
    rank = order.ranks.get(hero.id)
    if not known.reads_sheets_of(hero.side):
        return ""
    if hero_of(hero).goes_first:
        return _("officer")
    if rank is None or rank.margin is None:
        return ""
    return _("Reflex %(margin)s", margin=f"{rank.margin:+}".replace("-", "−"))
