"""The opening contest between commands: who is still in it, the dice, and the step from rolling to acting."""

from dataclasses import dataclass

from skirmish.rules.events import Roll, Wording
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.agenda import UNDER_WAY, Declaration, note, note_contest, note_entry, order_of
from skirmish.rules.gurps.fighter import is_down
from skirmish.rules.gurps.halfway import meet_halfway
from skirmish.rules.gurps.house_rules import house_rules
from skirmish.rules.gurps.manoeuvres import ACTIONS
from skirmish.rules.gurps.rolling import awaited, clear_rulings, throw_for
from skirmish.rules.gurps.scores import contest_score, rank_of
from skirmish.rules.plan import Prop
from skirmish.rules.procedure import Procedure
from skirmish.rules.refusals import Refusal
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.words import Listing, Secret, Value, _, ngettext

ROLLED = Wording(
    "gurps-contest-rolled", _("%(unit)s has a margin of %(margin)s"), closed=_("%(unit)s rolls for turn order")
)
LEFT = Wording("gurps-contest-left", _("%(unit)s does not roll, and acts after the contest"))
CALLED_OFF = Wording("gurps-contest-called-off", _("The contest is called off"))


def placed_fighters(state: State) -> list[Unit]:
    """Those with a place in this second's order. A hidden one has a place only in a contest."""
    if not any(unit.hidden for unit in state.fielded):
        return state.fielded
    contest = order_of(state).contest_at(*UNDER_WAY)
    return [unit for unit in state.fielded if not unit.hidden or (contest and unit.id in contest.entries)]


def able_fighters(state: State) -> list[Unit]:
    return [unit for unit in placed_fighters(state) if not is_down(unit)]


def possible_entrants(state: State) -> list[Unit]:
    return [unit for unit in state.fielded if not is_down(unit)]


def describe(state: State, declaration: Declaration) -> Value:
    """A declaration in words, naming its target whether or not the reader sees it: pass it by a witness."""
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


def advance(table: Table) -> None:
    """Drops whoever can no longer take part or means to stay in hiding, and asks for each die that is missing."""
    contest = order_of(table.state).contest_at("called", "declaring", "revealed", "rolling")
    if contest is None:
        return
    able, is_open = {unit.id: unit for unit in possible_entrants(table.state)}, contest.stage in ("called", "declaring")
    entries = {
        each: entry
        for each, entry in contest.entries.items()
        if each in able and (is_open or not (able[each].hidden and entry.is_idle))
    }
    if not entries:
        note(table, contest=None)
        table.tell(CALLED_OFF)
        return
    if entries != contest.entries:
        note_contest(table, entries=entries)
    if contest.stage != "rolling":
        return
    for unit_id, entry in entries.items():
        if entry.rank is None and unit_id not in awaited(table.state):
            table.start(ContestRoll(unit=unit_id))
    rolled = order_of(table.state).contest
    if rolled and all(entry.rank for entry in rolled.entries.values()):
        note_contest(table, stage="acting")
        if house_rules(table.state).meet_halfway:
            meet_halfway(table, rolled)


@dataclass(frozen=True, kw_only=True)
class ContestRoll(Procedure):
    kind = "gurps-contest"

    unit: str

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def waive(self, table: Table) -> None:
        if contest := order_of(table.state).contest_at("rolling"):
            note_contest(table, entries={each: entry for each, entry in contest.entries.items() if each != self.unit})
            table.tell(LEFT, unit=table.state.units[self.unit])

    def run(self, table: Table) -> None:
        state, unit = table.state, table.state.units[self.unit]
        contest = order_of(state).contest_at("rolling")
        if contest is None or unit.id not in contest.entries:
            raise Refusal("no-contest", _("There is no contest to roll for."))
        score = contest_score(state, unit, contest.entries[unit.id].declared)
        clear_rulings(table, unit, "contest")
        throw = throw_for(table, unit, "contest", _("Turn order"))
        rank = rank_of(score.total, throw.total, house_rules(state))
        note_entry(table, unit.id, score=score, faces=throw.faces, rank=rank)
        roll = Roll(
            throw=throw,
            purpose=score.label,
            unit=unit.mention,
            base=score.base,
            modifiers=score.modifiers,
            target=score.total,
        )
        table.tell(ROLLED, rolls=[roll], unit=unit, margin=Secret(unit.id, score.total - throw.total))
