"""Groups, which share one initiative and one turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from skirmish.api import NAME_LENGTH, ONLY_GM, CommandContext, EndTurn, Listing, Refusal, Unit, Wording, _
from skirmish.rulesets.freeform.commands.damage import ForUnits
from skirmish.rulesets.freeform.order import give_initiative
from skirmish.rulesets.freeform.sheet import group_of, initiative_of, sheet_of, with_sheet

GROUPED = Wording("freeform-grouped", _("Now one group: %(units)s"))
UNGROUPED = Wording("freeform-ungrouped", _("No longer in a group: %(units)s"))


def form_group(context: CommandContext, units: Sequence[Unit]) -> None:
    """The group is named after its first unit, and takes the first initiative that any of them has."""
    ids, side = {unit.id for unit in units}, units[0].side
    taken = {group_of(unit) for unit in context.state.units.values() if unit.id not in ids}
    base = units[0].name.rstrip("0123456789 ")[: NAME_LENGTH - 5] or units[0].name
    names = (f"{base} {number}" if number > 1 else base for number in count(1))
    name = next(each for each in names if (side, each.casefold()) not in taken)
    context.put(*(with_sheet(unit, replace(sheet_of(unit), group=name)) for unit in units))
    give_initiative(context, units[0], next((each for each in map(initiative_of, units) if each is not None), None))


def _listed(units: Sequence[Unit]) -> Listing:
    return Listing(tuple(unit.mention for unit in units))


@dataclass(frozen=True, kw_only=True)
class Group(ForUnits):
    verb = "group"
    for_players = False

    def check(self, context: CommandContext) -> None:
        units = self.chosen(context)
        if len(units) < 2 or len({unit.side for unit in units}) > 1 or any(unit.fate for unit in units):
            raise Refusal("no-group", _("A group is two or more units of one side, all on the map."))

    def run(self, context: CommandContext) -> None:
        form_group(context, units := self.chosen(context))
        context.tell(GROUPED, to=ONLY_GM, units=_listed(units))


@dataclass(frozen=True, kw_only=True)
class Ungroup(ForUnits):
    """Each keeps the initiative that it has."""

    verb = "ungroup"
    for_players = False

    def check(self, context: CommandContext) -> None:
        if not any(sheet_of(unit).group for unit in self.chosen(context)):
            raise Refusal("no-group", _("None of them is in a group."))

    def run(self, context: CommandContext) -> None:
        units = [unit for unit in self.chosen(context) if sheet_of(unit).group]
        context.put(*(with_sheet(unit, replace(sheet_of(unit), group="")) for unit in units))
        context.tell(UNGROUPED, to=ONLY_GM, units=_listed(units))


@dataclass(frozen=True, kw_only=True)
class EndGroupTurn(EndTurn):
    """Ends the turn of all the sender's units that share it."""

    verb = "end-group-turn"

    def run(self, context: CommandContext) -> None:
        state = context.state
        for unit in [context.acting_unit(each) for each in state.turn.acting if context.actor.runs(state.units[each])]:
            EndTurn(unit=unit.id).run(context)
