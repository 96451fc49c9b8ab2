"""The opening contest between commands: who is still in it, the dice, and the step from rolling to acting."""

from dataclasses import dataclass

from skirmish.api import (
    CommandContext,
    Listing,
    Procedure,
    Prop,
    Refusal,
    Roll,
    Secret,
    State,
    Unit,
    Value,
    Wording,
    _,
    ngettext,
)
from skirmish.rulesets.gurps.contests.halfway import meet_halfway
from skirmish.rulesets.gurps.contests.scores import contest_score, rank_of
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import ACTIONS
from skirmish.rulesets.gurps.order import UNDER_WAY, Declaration, order_of, update_contest, update_entry, update_order
from skirmish.rulesets.gurps.rolls import awaited, clear_rulings, throw_for
from skirmish.rulesets.gurps.sheet import is_down

ROLLED = Wording(
    "gurps-contest-rolled", _("%(unit)s has a margin of %(margin)s"), closed=_("%(unit)s rolls for turn order")
)
LEFT = Wording("gurps-contest-left", _("%(unit)s does not roll, and acts after the contest"))
CALLED_OFF = Wording("gurps-contest-called-off", _("The contest is called off"))


def placed_fighters(state: State) -> list[Unit]:
    """Those with a place in this second's order. A hidden one has a place only in a contest."""
    fighting = [unit for unit in state.fielded if unit.id not in state.out] if state.out else state.fielded
    if not any(unit.hidden for unit in fighting):
        return fighting
    contest = order_of(state).contest_at(*UNDER_WAY)
    return [unit for unit in fighting if not unit.hidden or (contest and unit.id in contest.entries)]


def able_fighters(state: State) -> list[Unit]:
    return [unit for unit in placed_fighters(state) if not is_down(unit)]


def possible_entrants(state: State) -> list[Unit]:
    """A surprised fighter has no turn to contest."""
    left_out = state.out.union(state.exploration.surprised)
    return [unit for unit in state.fielded if not is_down(unit) and unit.id not in left_out]


def describe(state: State, declaration: Declaration) -> Value:
    """A declaration in words, naming its target whether or not the reader sees it: pass it through a `Redactor`."""
    parts: list[Value] = [ACTIONS[declaration.action].label]
    if declaration.hexes:
        parts.append(ngettext("%(count)s hex", "%(count)s hexes", declaration.hexes))
    if declaration.weapon:
        parts.append(declaration.weapon)
    if target := state.units.get(declaration.target):
        parts.append(_("at %(target)s", target=target.mention))
    elif prop := state.all(Prop).get(declaration.target):
        parts.append(_("at %(target)s", target=prop.name or prop.title))
    if declaration.words:
        parts.append(_("“%(words)s”", words=declaration.words))
    return Listing(tuple(parts))


def advance(context: CommandContext) -> None:
    """Drops whoever can no longer take part or means to stay in hiding, and asks for each die that is missing."""
    contest = order_of(context.state).contest_at("called", "declaring", "revealed", "rolling")
    if contest is None:
        return
    able, is_open = (
        {unit.id: unit for unit in possible_entrants(context.state)},
        contest.stage in ("called", "declaring"),
    )
    entries = {
        each: entry
        for each, entry in contest.entries.items()
        if each in able and (is_open or not (able[each].hidden and entry.is_idle))
    }
    if not entries:
        update_order(context, contest=None)
        context.tell(CALLED_OFF)
        return
    if entries != contest.entries:
        update_contest(context, entries=entries)
    if contest.stage != "rolling":
        return
    for unit_id, entry in entries.items():
        if entry.rank is None and unit_id not in awaited(context.state):
            context.start(ContestRoll(unit=unit_id))
    rolled = order_of(context.state).contest
    if rolled and all(entry.rank for entry in rolled.entries.values()):
        update_contest(context, stage="acting")
        if house_rules(context.state).meet_halfway:
            meet_halfway(context, rolled)


@dataclass(frozen=True, kw_only=True)
class ContestRoll(Procedure):
    kind = "gurps-contest"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def waive(self, context: CommandContext) -> None:
        if contest := order_of(context.state).contest_at("rolling"):
            update_contest(
                context, entries={each: entry for each, entry in contest.entries.items() if each != self.unit}
            )
            context.tell(LEFT, unit=context.state.units[self.unit])

    def run(self, context: CommandContext) -> None:
        state, unit = context.state, context.state.units[self.unit]
        contest = order_of(state).contest_at("rolling")
        if contest is None or unit.id not in contest.entries:
            raise Refusal("no-contest", _("There is no contest to roll for."))
        score = contest_score(state, unit, contest.entries[unit.id].declared)
        clear_rulings(context, unit, "contest")
        throw = throw_for(context, unit, "contest", _("Turn order"))
        rank = rank_of(score.total, throw.total, house_rules(state))
        update_entry(context, unit.id, score=score, faces=throw.faces, rank=rank)
        roll = Roll(
            throw=throw,
            purpose=score.label,
            unit=unit.mention,
            base=score.base,
            modifiers=score.modifiers,
            target=score.total,
        )
        context.tell(ROLLED, rolls=[roll], unit=unit, margin=Secret(unit.id, score.total - throw.total))
