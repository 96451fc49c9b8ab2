"""The opening of a fighter's turn."""

from dataclasses import dataclass

from skirmish.api import CommandContext, Option, Procedure, Unit, Wording, _
from skirmish.rulesets.gurps.combat.injury import roll_to_recover, roll_to_stay_conscious
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import order_of, update_order
from skirmish.rulesets.gurps.sheet import fighter_of, update_fighter
from skirmish.rulesets.gurps.turn import entry_in_play

GOES_ON = Wording("gurps-goes-on", _("Ruling: though injured, %(unit)s may still act as declared"))
FOILED = Wording("gurps-foiled", _("Ruling: the injury stops %(unit)s from acting as declared"))


def refresh(context: CommandContext, unit: Unit) -> Unit:
    """Last turn's manoeuvre lapses, and the shock of wounds taken since sets in."""
    fighter = fighter_of(unit)
    return update_fighter(
        context,
        unit,
        manoeuvre="do-nothing" if fighter.stunned else "",
        done=fighter.stunned,
        earlier=(),
        extra=0 if fighter.stunned else fighter.character.altered_time_rate,
        trigger="",
        blocked_with=(),
        attacked_with=(),
        shock=fighter.shock_due,
        shock_due=0,
    )


def open_turn(context: CommandContext, unit: Unit) -> None:
    order = order_of(context.state)
    update_order(context, opened=(*order.opened, unit.id))
    unit = refresh(context, unit)
    entry = entry_in_play(context.state, unit)
    if entry and not fighter_of(unit).done:
        update_fighter(context, unit, manoeuvre=ACTIONS[entry.declared.action].manoeuvre)
    in_doubt = bool(entry and entry.injured and entry.declared.action != "do-nothing")
    context.start(Upkeep(unit=unit.id, in_doubt=in_doubt and house_rules(context.state).ask_when_injured))


@dataclass(frozen=True, kw_only=True)
class Upkeep(Procedure):
    """The rolls that open a fighter's turn.

    If it is called off, the turn goes on without it. A declared action is `in_doubt` after an injury.
    """

    kind = "gurps-upkeep"

    unit: str
    in_doubt: bool

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        fighter = fighter_of(unit)
        if fighter.hp_left <= 0 and not roll_to_stay_conscious(context, unit):
            return
        if fighter.stunned:
            roll_to_recover(context, unit)
        elif self.in_doubt:
            self._ask_the_gm(context, unit)

    def _ask_the_gm(self, context: CommandContext, unit: Unit) -> None:
        prompt = _("%(unit)s was injured before acting. Does the declared action still happen?", unit=unit.mention)
        options = [Option("yes", _("It still happens")), Option("no", _("The injury stops it"))]
        if context.ask("still acts", prompt, options, of=None) == "yes":
            context.tell(GOES_ON, unit=unit)
        else:
            update_fighter(context, unit, manoeuvre="do-nothing", done=True)
            context.tell(FOILED, unit=unit)
