"""Named conditions: their kinds, who is told of them, and how they count down. They have no effect on the rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from skirmish.api import ONLY_GM, CommandContext, Effect, Phrase, Unit, Value, Wording, _, pgettext
from skirmish.rulesets.freeform.sheet import Condition, ConditionKind, Moment, sheet_of, with_sheet

BEGAN = Wording(
    "freeform-condition-began",
    _("%(unit)s gains a condition: %(condition)s"),
    effect=Effect(caption=Phrase("%(condition)s"), tone="passing"),
)
ENDED = Wording("freeform-condition-ended", _("%(unit)s loses a condition: %(condition)s"))


class Kind(NamedTuple):
    """`icon` is a file in `static/vendor/game-icons/`."""

    icon: str
    label: Phrase


KINDS: dict[ConditionKind, Kind] = {
    "prone": Kind("falling", pgettext("condition", "Prone")),
    "stunned": Kind("knocked-out-stars", pgettext("condition", "Stunned")),
    "poisoned": Kind("poison", pgettext("condition", "Poisoned")),
    "burning": Kind("fire", pgettext("condition", "Burning")),
    "bleeding": Kind("drop", pgettext("condition", "Bleeding")),
    "blinded": Kind("sight-disabled", pgettext("condition", "Blinded")),
    "frightened": Kind("screaming", pgettext("condition", "Frightened")),
    "charmed": Kind("charm", pgettext("condition", "Charmed")),
    "held": Kind("grab", pgettext("condition", "Held")),
    "asleep": Kind("sleepy", pgettext("condition", "Asleep")),
    "slowed": Kind("snail", pgettext("condition", "Slowed")),
    "hastened": Kind("sprint", pgettext("condition", "Hastened")),
    "invisible": Kind("invisible", pgettext("condition", "Invisible")),
    "shielded": Kind("shield", pgettext("condition", "Shielded")),
    "blessed": Kind("angel-wings", pgettext("condition", "Blessed")),
    "cursed": Kind("cursed-star", pgettext("condition", "Cursed")),
    "concentrating": Kind("meditation", pgettext("condition", "Concentrating")),
    "other": Kind("flying-flag", pgettext("condition", "Other")),
}


def name_of(condition: Condition) -> Value:
    return condition.name or KINDS[condition.kind].label


def known_conditions(unit: Unit, *, is_gm: bool) -> list[Condition]:
    return [each for each in sheet_of(unit).named_conditions if is_gm or not each.secret]


def keep_conditions(context: CommandContext, unit: Unit, conditions: Iterable[Condition]) -> None:
    context.put(with_sheet(unit, replace(sheet_of(unit), named_conditions=tuple(conditions))))


def tell_of(context: CommandContext, wording: Wording, unit: Unit, condition: Condition) -> None:
    context.tell(wording, to=ONLY_GM if condition.secret else None, unit=unit, condition=name_of(condition))


def count_down(context: CommandContext, unit_ids: Iterable[str], moment: Moment) -> None:
    """That moment of these units' turns has come. It counts once a round, however often a turn is handed back."""
    for unit in map(context.state.units.__getitem__, unit_ids):
        if unit.sheet.get("named_conditions"):
            _count_down(context, unit, moment)


def _count_down(context: CommandContext, unit: Unit, moment: Moment) -> None:
    this_round, before, lasting = context.state.turn.round, sheet_of(unit).named_conditions, []
    for condition in before:
        if condition.turns is None or condition.moment != moment or condition.counted_round == this_round:
            lasting.append(condition)
        elif condition.turns > 1:
            lasting.append(replace(condition, turns=condition.turns - 1, counted_round=this_round))
        else:
            tell_of(context, ENDED, unit, condition)
    if tuple(lasting) != before:
        keep_conditions(context, unit, lasting)
