"""The opening of a fighter's turn."""

from dataclasses import dataclass

from skirmish.rules.events import Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import note, order_of
from skirmish.rules.gurps.fighter import change, fighter_of
from skirmish.rules.gurps.house_rules import house_rules
from skirmish.rules.gurps.injury import roll_to_recover, roll_to_stay_conscious
from skirmish.rules.gurps.manoeuvres import ACTIONS
from skirmish.rules.gurps.turn import entry_in_play
from skirmish.rules.memory import Option
from skirmish.rules.procedure import Procedure
from skirmish.rules.table import Table
from skirmish.rules.words import _

GOES_ON = Wording("gurps-goes-on", _("Ruling: though injured, %(unit)s may still act as declared"))
FOILED = Wording("gurps-foiled", _("Ruling: the injury stops %(unit)s from acting as declared"))


def refresh(table: Table, unit: Unit) -> Unit:
    """Last turn's manoeuvre lapses, and the shock of wounds taken since sets in."""
    fighter = fighter_of(unit)
    return change(
        table,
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


def open_turn(table: Table, unit: Unit) -> None:
    order = order_of(table.state)
    note(table, opened=(*order.opened, unit.id))
    unit = refresh(table, unit)
    entry = entry_in_play(table.state, unit)
    if entry and not fighter_of(unit).done:
        change(table, unit, manoeuvre=ACTIONS[entry.declared.action].manoeuvre)
    in_doubt = bool(entry and entry.injured and entry.declared.action != "do-nothing")
    table.start(Upkeep(unit=unit.id, in_doubt=in_doubt and house_rules(table.state).ask_when_injured))


@dataclass(frozen=True, kw_only=True)
class Upkeep(Procedure):
    """If it is called off, the turn goes on without it. A declared action is `in_doubt` after an injury."""

    kind = "gurps-upkeep"

    unit: str
    in_doubt: bool

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, table: Table) -> None:
        unit = table.state.units[self.unit]
        fighter = fighter_of(unit)
        if fighter.hp_left <= 0 and not roll_to_stay_conscious(table, unit):
            return
        if fighter.stunned:
            roll_to_recover(table, unit)
        elif self.in_doubt:
            self._ask_the_gm(table, unit)

    def _ask_the_gm(self, table: Table, unit: Unit) -> None:
        prompt = _("%(unit)s was injured before acting. Does the declared action still happen?", unit=unit.mention)
        options = [Option("yes", _("It still happens")), Option("no", _("The injury stops it"))]
        if table.ask("still acts", prompt, options, of=None) == "yes":
            table.tell(GOES_ON, unit=unit)
        else:
            change(table, unit, manoeuvre="do-nothing", done=True)
            table.tell(FOILED, unit=unit)
