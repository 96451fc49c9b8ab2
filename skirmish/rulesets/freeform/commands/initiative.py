"""The commands that roll initiative and change the order of play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import (
    KEEP,
    ONLY_GM,
    Command,
    CommandContext,
    DiceField,
    Keep,
    Malformed,
    Modifier,
    Procedure,
    Question,
    Ref,
    Refusal,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
    in_the_order,
    to_json,
)
from skirmish.rulesets.freeform.commands.sheets import MAX_INITIATIVE
from skirmish.rulesets.freeform.order import follow_order, give_initiative, keep_places, order_of, place_of, places
from skirmish.rulesets.freeform.rolls import roll_for
from skirmish.rulesets.freeform.sheet import HouseRules, group_of, house_rules, initiative_of, sheet_of

DELAYED = Wording("freeform-delayed", _("%(unit)s delays the turn"))
ROLLED = Wording("freeform-rolled", _("%(unit)s rolls for initiative"))
REORDERED = Wording("freeform-reordered", _("Ruling: the GM moves %(unit)s in the order"))
DICE_CHANGED = Wording("freeform-dice", _("Initiative is now rolled on %(dice)s"))


@dataclass(frozen=True, kw_only=True)
class RollInitiative(Command):
    """Rolls initiative.

    For one unit, or with none named for all the sender's units that lack one. Only the GM may roll again.
    A group rolls once.
    """

    verb = "roll-initiative"
    for_players = True

    unit: Annotated[str, Ref(_("Unit"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        context.require_unpaused()
        if not any(self._rolling(context)) or context.state.turn.phase == "over":
            raise Refusal("has-initiative", _("There is nobody left to roll initiative for."))

    def run(self, context: CommandContext) -> None:
        for unit in list(self._rolling(context)):
            context.start(InitiativeRoll(unit=unit.id))

    def _rolling(self, context: CommandContext) -> Iterator[Unit]:
        asked = {each for question in context.state.all(Question).values() for each in question.participants}
        units = [context.own_unit(self.unit)] if self.unit else filter(context.actor.runs, in_the_order(context.state))
        again = bool(self.unit) and context.actor.is_gm
        busy = {group_of(context.state.units[each]) for each in asked if each in context.state.units}
        for unit in units:
            if group_of(unit) not in busy and (again or initiative_of(unit) is None):
                busy.add(group_of(unit))
                yield unit


@dataclass(frozen=True, kw_only=True)
class InitiativeRoll(Procedure):
    kind = "initiative"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        unit, dice = context.state.units[self.unit], house_rules(context.state).notation
        sheet, (rolled, roll) = sheet_of(unit), roll_for(context, unit, dice, "initiative", _("Initiative"))
        total = max(-MAX_INITIATIVE, min(MAX_INITIATIVE, rolled + sheet.initiative_bonus))
        give_initiative(context, unit, float(total))
        roll = replace(
            roll,
            purpose=_("Initiative on %(dice)s", dice=dice),
            modifiers=(Modifier(_("bonus"), sheet.initiative_bonus),) if sheet.initiative_bonus else (),
            detail=_("%(total)s in all", total=total),
        )
        context.tell(ROLLED, rolls=[roll], unit=unit)


@dataclass(frozen=True, kw_only=True)
class Reorder(Command):
    """Moves a unit so many places later in the order, or with a negative number earlier.

    The acting unit, moved later, delays: it acts when the order comes to it again.
    """

    verb = "reorder"

    unit: UnitId
    by: Annotated[int, Whole(_("Places"), -1000, 1000)]

    def check(self, context: CommandContext) -> None:
        unit, units = context.unit(self.unit), order_of(context.state).units
        if unit.id not in units:
            raise Refusal("not-in-order", _("%(unit)s has no place in the order.", unit=unit.mention))
        if not 0 <= place_of(all_places := places(context.state), unit.id) + self.by < len(all_places):
            raise Refusal("end-of-order", _("%(unit)s can go no further in the order.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        all_places = places(context.state)
        index = place_of(all_places, self.unit)
        all_places.insert(index + self.by, all_places.pop(index))
        keep_places(context, all_places)
        unit, turn = context.unit(self.unit), context.state.turn
        context.tell(REORDERED, to=ONLY_GM, unit=unit)
        if self.by > 0 and turn.phase == "play" and unit.id in turn.acting:
            follow_order(context)
            if unit.id not in context.state.turn.acting:
                context.tell(DELAYED, unit=unit)


@dataclass(frozen=True, kw_only=True)
class Delay(Command):
    """The acting unit, with its group, acts `after` another that is waiting, or else last. It keeps that place."""

    verb = "delay"
    for_players = True

    unit: UnitId
    after: Annotated[str, Ref(_("Act after"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        unit, state = context.acting_unit(self.unit), context.state
        if unit.id not in state.turn.acting:
            raise Refusal("not-your-turn", _("It is not the turn of %(unit)s.", unit=unit.mention))
        for each in state.turn.acting:
            context.own_unit(each)
        if self.after and context.unit(self.after).id not in set(order_of(state).waiting) - set(state.turn.acting):
            reason = _("%(unit)s is not waiting for a turn.", unit=context.unit(self.after).mention)
            raise Refusal("not-waiting", reason, "after")

    def run(self, context: CommandContext) -> None:
        all_places = places(context.state)
        own = all_places.pop(place_of(all_places, self.unit))
        all_places.insert(place_of(all_places, self.after) + 1 if self.after else len(all_places), own)
        keep_places(context, all_places)
        follow_order(context)
        context.tell(DELAYED, unit=context.state.units[self.unit])


@dataclass(frozen=True, kw_only=True)
class SetInitiativeDice(Command):
    """Sets the dice for initiative. Takes `initiative_dice` as in the chat, or a number of dice and their sides."""

    verb = "house-rules"

    die_count: Annotated[int | Keep, Whole(_("Number of dice"), 1, 10)] = KEEP
    die_sides: Annotated[int | Keep, Whole(_("Sides of each"), 2, 100)] = KEEP
    initiative_dice: Annotated[str | Keep, DiceField(_("Dice"), hint=_("Such as 1d20, 2d6+1 or 2d20kh1."))] = KEEP

    def check(self, context: CommandContext) -> None:
        if self.initiative_dice is KEEP and KEEP in (self.die_count, self.die_sides):
            raise Malformed("bad-field", _("Say which dice to roll."), "initiative_dice")

    def run(self, context: CommandContext) -> None:
        rules = self.amend(HouseRules(dash=house_rules(context.state).dash))
        context.put(replace(context.state.battle, house_rules=to_json(rules)))
        context.tell(DICE_CHANGED, dice=rules.notation)
