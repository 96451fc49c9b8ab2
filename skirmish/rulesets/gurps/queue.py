"""Turn order. The turn always goes to the first fighter in it who has not acted this second, so nobody is skipped."""

from dataclasses import dataclass, replace

from skirmish.api import (
    CommandContext,
    Procedure,
    Roll,
    Secret,
    State,
    TurnOrder,
    Unit,
    Wording,
    _,
    give_turn,
    in_the_order,
    next_round,
    to_json,
)
from skirmish.rulesets.gurps.combat.injury import suffer
from skirmish.rulesets.gurps.contests import contest
from skirmish.rulesets.gurps.contests.contest import able_fighters, placed_fighters
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.order import Order, Rank, order_of, update_contest, update_order
from skirmish.rulesets.gurps.rolls import awaited
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of, is_down, update_fighter
from skirmish.rulesets.gurps.turn import close_manoeuvre, restore_movement
from skirmish.rulesets.gurps.upkeep import open_turn, refresh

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


def end_turn(context: CommandContext, unit: Unit) -> None:
    order = order_of(context.state)
    update_fighter(context, close_manoeuvre(context, unit), shock=0, extra=0)
    if unit.id == order.interrupter:
        restore_movement(context, unit)
        update_order(context, interrupter="")
    else:
        update_order(context, acted=(*order.acted, unit.id), current="")


def stand_down(context: CommandContext) -> None:
    """Injury and unconsciousness outlast a fight. Stun, shock, aim and manoeuvres do not, and whoever can gets up."""
    state = context.state
    wounds = tuple(replace(wound, awaits=()) for wound in order_of(state).wounds)
    context.put(TurnOrder(data=to_json(Order(wounds=wounds))))
    for unit in state.units.values() if state.turn.phase != "deployment" else ():
        if unit.id not in state.out:
            was = fighter_of(unit)
            rested = Fighter(character=was.character, injury=was.injury, facing=was.facing)
            context.put(replace(unit, sheet=to_json(replace(rested, senseless=was.senseless, lying=was.senseless))))


def settle(context: CommandContext) -> None:
    if context.state.turn.phase == "play":
        _draw_lots(context)
        while _step(context):
            pass
    while context.state.turn.phase == "exploring" and _land_a_wound(context):
        pass
    acting = context.state.turn.acting
    if not {unit.id for unit in placed_fighters(context.state)}.issuperset(acting):
        give_turn(context)


def _step(context: CommandContext) -> bool:
    """Does the next thing that needs no one's word, and says whether there may be more."""
    if _land_a_wound(context):
        return True
    contest.advance(context)
    state, order = context.state, order_of(context.state)
    able = {unit.id for unit in able_fighters(state)}
    if not able.issuperset({order.current, order.interrupter} - {""}):
        order = update_order(
            context, **{role: "" for role in ("current", "interrupter") if getattr(order, role) not in able}
        )
    if holder := order.interrupter or order.current:
        return _hand_to(context, holder)
    if not able or awaited(state) or order.contest_at("declaring", "revealed", "rolling"):
        return _hand_to(context)
    waiting = [unit for unit in turn_order(state, order) if unit.id in able and unit.id not in order.acted]
    if waiting:
        _begin_turn(context, order, waiting[0])
    else:
        _next_second(context, order)
    return True


def _hand_to(context: CommandContext, *unit_ids: str) -> bool:
    if context.state.turn.acting != unit_ids:
        give_turn(context, *unit_ids)
    return False


def _begin_turn(context: CommandContext, order: Order, unit: Unit) -> None:
    """Begins a fighter's turn.

    Those tied in a contest all take up their manoeuvres at once, though they play them one by one.
    """
    playing = order.contest_at("acting")
    together = playing.tied_with(unit.id) if playing and unit.id in playing.entries else [unit.id]
    update_order(context, current=unit.id)
    give_turn(context, unit.id)
    for each in able_fighters(context.state):
        if each.id in together and each.id not in order.opened:
            open_turn(context, each)


def _next_second(context: CommandContext, order: Order) -> None:
    if order.contest_at("acting"):
        update_order(context, ranks=ranks_in_force(context.state, order))
        update_contest(context, stage="over")
    elif order.contest_at("called"):
        update_contest(context, stage="declaring")
    update_order(context, opened=(), acted=())
    next_round(context)
    for unit in context.state.fielded:
        if unit.hidden:
            refresh(context, unit)


def _land_a_wound(context: CommandContext) -> bool:
    """Applies a wound that is due. One at a time, since each may stop to ask for dice."""
    state, order = context.state, order_of(context.state)
    if not order.wounds:
        return False
    yet_to_act, busy = {unit.id for unit in able_fighters(state)}.difference(order.acted), awaited(state)
    for index, wound in enumerate(order.wounds):
        if wound.unit not in busy and yet_to_act.isdisjoint(wound.awaits):
            update_order(context, wounds=order.wounds[:index] + order.wounds[index + 1 :])
            if wound.unit in state.units and not state.units[wound.unit].fate:
                suffer(context, wound)
            return True
    return False


def _draw_lots(context: CommandContext) -> None:
    """Gives each newcomer what fixes his place for the fight."""
    state, order = context.state, order_of(context.state)
    present = in_the_order(state)
    if lots := {unit.id: context.chance.new_id() for unit in present if unit.id not in order.lots}:
        update_order(context, lots=order.lots | lots)
    if house_rules(state).roll_for_order:
        busy = awaited(state)
        for unit in present:
            if unit.id not in order.speed_dice and unit.id not in busy and not is_down(unit):
                context.start(SpeedRoll(unit=unit.id))


@dataclass(frozen=True, kw_only=True)
class SpeedRoll(Procedure):
    kind = "gurps-speed"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def waive(self, context: CommandContext) -> None:
        update_order(context, speed_dice=order_of(context.state).speed_dice | {self.unit: 0})
        context.tell(SPEED_WAIVED, unit=context.state.units[self.unit])

    def run(self, context: CommandContext) -> None:
        unit, purpose = context.state.units[self.unit], _("Turn order")
        throw = context.roll("turn order", 1, 6, purpose=purpose, by=unit)
        update_order(context, speed_dice=order_of(context.state).speed_dice | {unit.id: throw.total})
        speed = fighter_of(unit).character.basic_speed
        roll = Roll(throw=throw, purpose=purpose, unit=unit.mention, detail=_("Basic Speed +%(speed)s", speed=speed))
        context.tell(SPEED_ROLLED, rolls=[roll], unit=unit, total=Secret(unit.id, speed + throw.total))
