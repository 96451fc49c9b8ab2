"""Turn order. The turn always goes to the first fighter in it who has not acted this second, so nobody is skipped."""

from dataclasses import dataclass

from skirmish.rules.events import Roll, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps import contest
from skirmish.rules.gurps.agenda import Order, Rank, note, note_contest, order_of
from skirmish.rules.gurps.contest import able_fighters, placed_fighters
from skirmish.rules.gurps.fighter import change, fighter_of, is_down
from skirmish.rules.gurps.house_rules import house_rules
from skirmish.rules.gurps.injury import suffer
from skirmish.rules.gurps.rolling import awaited
from skirmish.rules.gurps.turn import close_manoeuvre, restore_movement
from skirmish.rules.gurps.upkeep import open_turn, refresh
from skirmish.rules.procedure import Procedure
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.turns import give_turn, in_the_order, next_round
from skirmish.rules.words import Secret, _

SPEED_ROLLED = Wording(
    "gurps-speed-rolled", _("%(unit)s has %(total)s for turn order"), closed=_("%(unit)s rolls for turn order")
)
SPEED_WAIVED = Wording("gurps-speed-waived", _("%(unit)s does not roll, and goes by Basic Speed alone"))


def ordinary_speed(state: State, order: Order, unit: Unit) -> float:
    die = order.speed_dice.get(unit.id, 0) if house_rules(state).roll_for_order else 0
    return fighter_of(unit).character.basic_speed + die


def ranks_in_force(state: State, order: Order) -> dict[str, Rank]:
    """Those who go ahead of the ordinary order this second."""
    if playing := order.contest_at("acting"):
        return {each: entry.rank for each, entry in playing.entries.items() if entry.rank}
    if gathering := order.contest_at("declaring", "revealed", "rolling"):
        return dict.fromkeys(gathering.entries, (0, 0))
    return order.ranks if house_rules(state).afterwards == "contest" else {}


def turn_order(state: State, order: Order) -> list[Unit]:
    ranks = ranks_in_force(state, order)

    def precedence(unit: Unit) -> tuple[bool, Rank, bool, float, int, str]:
        """In a tie the hidden go first, so that nobody is seen to wait for them."""
        speed, dx = ordinary_speed(state, order, unit), fighter_of(unit).character.dx
        return unit.id in ranks, ranks.get(unit.id, (0, 0)), unit.hidden, speed, dx, order.lots.get(unit.id, "")

    return sorted(placed_fighters(state), key=precedence, reverse=True)


def end_turn(table: Table, unit: Unit) -> None:
    order = order_of(table.state)
    change(table, close_manoeuvre(table, unit), shock=0, extra=0)
    if unit.id == order.interrupter:
        restore_movement(table, unit)
        note(table, interrupter="")
    else:
        note(table, acted=(*order.acted, unit.id), current="")


def settle(table: Table) -> None:
    if table.state.turn.phase == "play":
        _draw_lots(table)
        while _step(table):
            pass
    acting = table.state.turn.acting
    if not {unit.id for unit in placed_fighters(table.state)}.issuperset(acting):
        give_turn(table)


def _step(table: Table) -> bool:
    """Does the next thing that needs no one's word, and says whether there may be more."""
    if _land_a_wound(table):
        return True
    contest.advance(table)
    state, order = table.state, order_of(table.state)
    able = {unit.id for unit in able_fighters(state)}
    if not able.issuperset({order.current, order.interrupter} - {""}):
        order = note(table, **{role: "" for role in ("current", "interrupter") if getattr(order, role) not in able})
    if holder := order.interrupter or order.current:
        return _hand_to(table, holder)
    if not able or awaited(state) or order.contest_at("declaring", "revealed", "rolling"):
        return _hand_to(table)
    waiting = [unit for unit in turn_order(state, order) if unit.id in able and unit.id not in order.acted]
    if waiting:
        _begin_turn(table, order, waiting[0])
    else:
        _next_second(table, order)
    return True


def _hand_to(table: Table, *unit_ids: str) -> bool:
    if table.state.turn.acting != unit_ids:
        give_turn(table, *unit_ids)
    return False


def _begin_turn(table: Table, order: Order, unit: Unit) -> None:
    """Those tied in a contest all take up their manoeuvres at once, though they play them one by one."""
    playing = order.contest_at("acting")
    together = playing.tied_with(unit.id) if playing and unit.id in playing.entries else [unit.id]
    note(table, current=unit.id)
    give_turn(table, unit.id)
    for each in able_fighters(table.state):
        if each.id in together and each.id not in order.opened:
            open_turn(table, each)


def _next_second(table: Table, order: Order) -> None:
    if order.contest_at("acting"):
        note(table, ranks=ranks_in_force(table.state, order))
        note_contest(table, stage="over")
    elif order.contest_at("called"):
        note_contest(table, stage="declaring")
    note(table, opened=(), acted=())
    next_round(table)
    for unit in table.state.fielded:
        if unit.hidden:
            refresh(table, unit)


def _land_a_wound(table: Table) -> bool:
    """One at a time, since each may stop to ask for dice."""
    state, order = table.state, order_of(table.state)
    if not order.wounds:
        return False
    yet_to_act, busy = {unit.id for unit in able_fighters(state)}.difference(order.acted), awaited(state)
    for index, wound in enumerate(order.wounds):
        if wound.unit not in busy and yet_to_act.isdisjoint(wound.awaits):
            note(table, wounds=order.wounds[:index] + order.wounds[index + 1 :])
            if wound.unit in state.units and not state.units[wound.unit].fate:
                suffer(table, wound)
            return True
    return False


def _draw_lots(table: Table) -> None:
    """Gives each newcomer what fixes his place for the fight."""
    state, order = table.state, order_of(table.state)
    present = in_the_order(state)
    if lots := {unit.id: table.chance.new_id() for unit in present if unit.id not in order.lots}:
        note(table, lots=order.lots | lots)
    if house_rules(state).roll_for_order:
        busy = awaited(state)
        for unit in present:
            if unit.id not in order.speed_dice and unit.id not in busy and not is_down(unit):
                table.start(SpeedRoll(unit=unit.id))


@dataclass(frozen=True, kw_only=True)
class SpeedRoll(Procedure):
    kind = "gurps-speed"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def waive(self, table: Table) -> None:
        note(table, speed_dice=order_of(table.state).speed_dice | {self.unit: 0})
        table.tell(SPEED_WAIVED, unit=table.state.units[self.unit])

    def run(self, table: Table) -> None:
        unit, purpose = table.state.units[self.unit], _("Turn order")
        throw = table.roll("turn order", 1, 6, purpose=purpose, by=unit)
        note(table, speed_dice=order_of(table.state).speed_dice | {unit.id: throw.total})
        speed = fighter_of(unit).character.basic_speed
        roll = Roll(throw=throw, purpose=purpose, unit=unit.mention, detail=_("Basic Speed +%(speed)s", speed=speed))
        table.tell(SPEED_ROLLED, rolls=[roll], unit=unit, total=Secret(unit.id, speed + throw.total))
