"""The commands that put a named condition on units, and take it off."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.api import Choice, CommandContext, Flag, Malformed, NotYours, Refusal, Text, Unit, Whole, _
from skirmish.rulesets.freeform.commands.damage import ForUnits
from skirmish.rulesets.freeform.conditions import BEGAN, ENDED, KINDS, keep_conditions, known_conditions, tell_of
from skirmish.rulesets.freeform.sheet import Condition, ConditionKind, Moment, sheet_of

# Secret ones are counted apart, or a refusal would tell of them.
MAX_CONDITIONS = 12
MAX_TURNS = 1000
NAME_LENGTH = 40
MOMENTS = {"end": _("As its turn ends"), "start": _("As its turn starts")}


@dataclass(frozen=True, kw_only=True)
class AboutCondition(ForUnits):
    """The base of the commands that name a condition, by its kind and any name of its own."""

    kind: Annotated[ConditionKind, Choice(_("Condition"), {key: kind.label for key, kind in KINDS.items()})]
    name: Annotated[str, Text(_("A name of its own"), NAME_LENGTH, optional=True)] = ""

    def namesakes(self, context: CommandContext, unit: Unit) -> list[Condition]:
        """Those of the unit's conditions that the sender knows of, and means."""
        known = known_conditions(unit, is_gm=context.actor.is_gm)
        return [each for each in known if (each.kind, each.name.casefold()) == (self.kind, self.name.casefold())]

    def others(self, context: CommandContext, unit: Unit) -> list[Condition]:
        meant = self.namesakes(context, unit)
        return [each for each in sheet_of(unit).named_conditions if each not in meant]


@dataclass(frozen=True, kw_only=True)
class AddCondition(AboutCondition):
    """Given again, it replaces the condition. A turn that is under way does not count towards its `turns`."""

    verb = "add-condition"

    turns: Annotated[int | None, Whole(_("Turns"), 1, MAX_TURNS, optional=True, hint=_("Blank: until removed."))] = None
    moment: Annotated[Moment, Choice(_("Counts down"), MOMENTS)] = "end"
    secret: Annotated[bool, Flag(_("Only the GM knows"))] = False

    def check(self, context: CommandContext) -> None:
        super().check(context)
        if self.secret and not context.actor.is_gm:
            raise NotYours("gm-only", _("Only the GM can do that."), "secret")
        if self.kind == "other" and not self.name:
            raise Malformed("bad-field", _("Give this condition a name."), "name")

    def run(self, context: CommandContext) -> None:
        turn = context.state.turn
        for unit in self.chosen(context):
            others, new = self.others(context, unit), self.amend(Condition(self.kind))
            if sum(each.secret == self.secret for each in others) >= MAX_CONDITIONS:
                reason = _("%(unit)s can have at most %(limit)s conditions.", unit=unit.mention, limit=MAX_CONDITIONS)
                raise Refusal("limit", reason, "kind")
            if turn.phase == "play" and unit.id in turn.acting:
                new = replace(new, counted_round=turn.round)
            keep_conditions(context, unit, [*others, new])
            tell_of(context, BEGAN, unit, new)


@dataclass(frozen=True, kw_only=True)
class RemoveCondition(AboutCondition):
    verb = "remove-condition"

    def check(self, context: CommandContext) -> None:
        if not any(self.namesakes(context, unit) for unit in self.chosen(context)):
            raise Refusal("unknown-condition", _("There is no such condition to remove."))

    def run(self, context: CommandContext) -> None:
        for unit in self.chosen(context):
            keep_conditions(context, unit, self.others(context, unit))
            for condition in self.namesakes(context, unit):
                tell_of(context, ENDED, unit, condition)
