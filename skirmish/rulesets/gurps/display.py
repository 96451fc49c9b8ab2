"""What a viewpoint is shown: a sheet, the queue, and the table of a contest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from skirmish.api import (
    GM,
    YARD_M,
    KnownState,
    Length,
    Link,
    Listing,
    Phrase,
    QueueEntry,
    Redactor,
    Side,
    State,
    Unit,
    Value,
    _,
    ngettext,
)
from skirmish.rulesets.gurps.characters.character import Character
from skirmish.rulesets.gurps.characters.weapons import ANY_RANGE, CARRIES, Weapon
from skirmish.rulesets.gurps.contests.contest import describe
from skirmish.rulesets.gurps.contests.scores import Chances, chances_to_go_first, contest_score
from skirmish.rulesets.gurps.dice import Score, percent, signed
from skirmish.rulesets.gurps.house_rules import house_rules
from skirmish.rulesets.gurps.manoeuvres import MANOEUVRES
from skirmish.rulesets.gurps.order import Contest, Contestant, Order, Stage, order_of
from skirmish.rulesets.gurps.queue import ordinary_speed, ranks_in_force, turn_order
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of, is_down


@dataclass(frozen=True)
class Numbers:
    """The part of a sheet that is closed to the enemy. It never says at whom he aims: the reader may not see them."""

    hp_left: int
    full_hp: int
    vitals: tuple[tuple[Phrase, float], ...]
    attributes: tuple[tuple[Phrase, int], ...]
    notes: tuple[Phrase, ...]
    traits: tuple[Phrase, ...]
    skills: tuple[tuple[str, int], ...]
    weapons: tuple[tuple[str, Phrase, Listing], ...]
    warnings: tuple[Phrase, ...]


@dataclass(frozen=True)
class ShownSheet:
    facing_degrees: int
    is_hurt: bool
    is_lying: bool
    is_stunned: bool
    is_down: bool
    manoeuvre: Phrase | None
    numbers: Numbers | None


def show_sheet(unit: Unit, *, is_open: bool) -> ShownSheet:
    fighter = fighter_of(unit)
    return ShownSheet(
        facing_degrees=60 * fighter.facing,
        is_hurt=fighter.injury > 0,
        is_lying=fighter.lying,
        is_stunned=fighter.stunned,
        is_down=fighter.senseless,
        manoeuvre=MANOEUVRES[fighter.manoeuvre].label if fighter.manoeuvre else None,
        numbers=open_numbers(fighter) if is_open else None,
    )


def open_numbers(fighter: Fighter) -> Numbers:
    sheet = fighter.character
    defences = [(_("Dodge"), fighter.dodge), (_("Block"), sheet.block_score), (_("DR"), sheet.dr)]
    mind = [(_("Per"), sheet.perception), (_("Will"), sheet.willpower)]
    traits = [
        (_("Combat Reflexes"), sheet.combat_reflexes),
        (_("Enhanced Time Sense"), sheet.enhanced_time_sense),
        (_("Altered Time Rate %(level)s", level=sheet.altered_time_rate), sheet.altered_time_rate),
        (_("High Pain Threshold"), sheet.high_pain_threshold),
    ]
    return Numbers(
        hp_left=fighter.hp_left,
        full_hp=sheet.full_hp,
        vitals=(
            (_("Speed"), sheet.basic_speed),
            (_("Move"), fighter.move),
            *((label, value) for label, value in defences if value is not None),
        ),
        attributes=((_("ST"), sheet.st), (_("DX"), sheet.dx), (_("IQ"), sheet.iq), (_("HT"), sheet.ht), *mind),
        notes=tuple(_notes(fighter)),
        traits=tuple(label for label, has in traits if has),
        skills=tuple(sorted(sheet.skills.items())),
        weapons=tuple((each.label, CARRIES[each.carry], Listing(tuple(_arms(sheet, each)))) for each in sheet.weapons),
        warnings=sheet.warnings,
    )


def _notes(fighter: Fighter) -> Iterator[Phrase]:
    if fighter.is_reeling:
        yield _("half Move and Dodge")
    if fighter.shock:
        yield _("shock %(amount)s", amount=-fighter.shock)
    if fighter.shock_due:
        yield _("shock %(amount)s next turn", amount=-fighter.shock_due)
    if fighter.aim:
        yield _("aimed %(seconds)s s", seconds=fighter.aim.seconds)
    if fighter.trigger:
        yield _("“%(words)s”", words=fighter.trigger)


def _arms(character: Character, weapon: Weapon) -> Iterator[Value]:
    yield _("skill %(level)s", level=weapon.skill)
    yield str(weapon.damage) if weapon.damage else _("special damage")
    reach = _("not limited") if weapon.reach == ANY_RANGE else Length(weapon.reach * YARD_M)
    if weapon.is_ranged:
        yield _("range %(length)s, Acc %(acc)s, Bulk %(bulk)s", length=reach, acc=weapon.acc, bulk=weapon.bulk)
    else:
        yield _("reach %(length)s", length=reach)
    if weapon.shots and weapon.shots_left is not None:
        yield ngettext(
            "%(left)s of %(count)s shot", "%(left)s of %(count)s shots", weapon.shots, left=weapon.shots_left
        )
    if (parry := character.parry_with(weapon)) is not None:
        yield _("Parry %(level)s", level=parry)
    if weapon.unbalanced:
        yield _("unbalanced")
    if weapon.defence_bonus:
        yield _("Defense Bonus %(bonus)s", bonus=signed(weapon.defence_bonus))
    if weapon.carry == "holstered" and (level := character.fast_draw_with(weapon)) is not None:
        yield _("Fast-Draw %(level)s", level=level)


def queue(known: KnownState) -> Iterator[QueueEntry]:
    state, order = known.state, order_of(known.state)
    for unit in turn_order(state, order):
        if known.sees(unit.id):
            status: Literal["acted", "acting", "waiting"] = "waiting"
            if unit.id in state.turn.acting:
                status = "acting"
            elif unit.id in order.acted or is_down(unit):
                status = "acted"
            yield QueueEntry(unit.id, unit.name, unit.side, status, unit.id, _queue_note(known, order, unit))


def _queue_note(known: KnownState, order: Order, unit: Unit) -> Value:
    state, is_open = known.state, known.reads_sheets_of(unit.side)
    contest = order.contest_at("declaring", "revealed", "rolling", "acting")
    entry = contest.entries.get(unit.id) if contest else None
    if entry and entry.score:
        dice = "+".join(map(str, entry.faces))
        if not is_open:
            return _("rolled %(dice)s", dice=dice)
        margin = entry.score.total - sum(entry.faces)
        return _("%(score)s − (%(dice)s) = %(margin)s", score=entry.score.total, dice=dice, margin=margin)
    if is_down(unit):
        return _("unconscious")
    if entry:
        return _("declared") if entry.declaration or not order.contest_at("declaring") else _("deciding")
    if not is_open:
        return ""
    if rank := ranks_in_force(state, order).get(unit.id):
        return _("margin %(margin)s", margin=rank[1])
    speed = ordinary_speed(state, order, unit)
    return speed if house_rules(state).roll_for_order else _("Speed %(speed)s", speed=speed)


def declared_links(state: State) -> Iterator[Link]:
    """Where each fighter means to go, and at whom, from the reveal until he has acted."""
    order = order_of(state)
    contest = order.contest_at("revealed", "rolling", "acting")
    for unit_id, entry in contest.entries.items() if contest else ():
        if unit_id not in order.acted and unit_id in state.standing and not fighter_of(state.units[unit_id]).done:
            stops = () if entry.moved else entry.declared.stops
            yield Link("path", unit_id, path=stops)
            if entry.declared.target:
                yield Link("aim", unit_id, entry.declared.target, stops)


@dataclass(frozen=True, kw_only=True)
class ContestRow:
    """One fighter's row in the table of a contest.

    Whatever the viewpoint may not know is empty. `place` counts only those it sees, and is shared in a tie.
    """

    unit: str
    name: str
    side_rank: int
    declaration: Value = ""
    score: int | None = None
    working: Value = ""
    dice: tuple[tuple[int, str], ...] = ()
    margin: str = ""
    place: int = 0
    is_tied: bool = False
    chance: Value = ""


@dataclass(frozen=True)
class ContestTable:
    stage: Stage
    rows: tuple[ContestRow, ...]

    @property
    def has_declarations(self) -> bool:
        return any(row.declaration for row in self.rows)


def contest_table(known: KnownState) -> ContestTable | None:
    """The table of the present contest.

    A whole side shares this table, so before the reveal it holds not even the side's own declarations.
    """
    state, contest = known.state, order_of(known.state).contest
    if contest is None:
        return None
    seen = {each: entry for each, entry in contest.entries.items() if known.sees(each)}
    chances: dict[str, Chances] = {}
    if known.viewpoint == GM and contest.stage in ("declaring", "revealed"):
        scores = {each: _score(state, each, entry).total for each, entry in seen.items()}
        chances = chances_to_go_first(scores, house_rules(state))
    rows = (_row(known, Contest(stage=contest.stage, entries=seen), each, chances.get(each)) for each in seen)
    return ContestTable(contest.stage, tuple(sorted(rows, key=lambda row: (row.place, row.name, row.unit))))


def _score(state: State, unit_id: str, entry: Contestant) -> Score:
    return entry.score or contest_score(state, state.units[unit_id], entry.declared)


def _row(known: KnownState, seen: Contest, unit_id: str, chances: Chances | None) -> ContestRow:
    state, unit, entry = known.state, known.state.units[unit_id], seen.entries[unit_id]
    is_early = seen.stage in ("called", "declaring")
    is_shown = not is_early or bool(entry.declaration and (known.viewpoint == GM or not house_rules(state).sealed))
    score = _score(state, unit_id, entry) if is_shown and known.reads_sheets_of(unit.side) else None
    ranks = [each.rank for each in seen.entries.values() if each.rank] if seen.stage in ("acting", "over") else []
    return ContestRow(
        unit=unit.id,
        name=unit.name,
        side_rank=state.all(Side)[unit.side].rank,
        declaration=Redactor(known).redact(describe(state, entry.declared)) if is_shown else "",
        score=score.total if score else None,
        working=Listing(score.lines) if score else "",
        dice=tuple((face, "") for face in entry.faces),
        margin=signed(score.total - sum(entry.faces)) if score and entry.faces else "",
        place=1 + sum(rank > entry.rank for rank in ranks) if ranks and entry.rank else 0,
        is_tied=sum(rank == entry.rank for rank in ranks) > 1,
        chance=_("first %(alone)s, tied first %(tied)s", alone=percent(chances.alone), tied=percent(chances.tied))
        if chances
        else "",
    )
