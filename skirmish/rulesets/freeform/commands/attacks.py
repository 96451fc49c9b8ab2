"""Walking up to another unit, and rolling to attack it. What a hit does is left to the game being played."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Literal

from skirmish.api import (
    Command,
    CommandContext,
    DiceField,
    Effect,
    KnownState,
    Length,
    Move,
    Phrase,
    Preview,
    Procedure,
    Ref,
    Refusal,
    State,
    Unit,
    UnitId,
    Whole,
    Wording,
    _,
    flash,
    make_noise,
    move_left_m,
    reveal,
    way_into_contact,
)
from skirmish.rulesets.freeform.rolls import chance_of_at_least, roll_for


def drawn(caption: Phrase, tone: Literal["safe", "passing"]) -> Effect:
    """A blow between neighbours, and a shot from further off."""
    blow = Effect("blow", by="unit", at="target", caption=caption, tone=tone)
    return replace(blow, shape="shot", when="ranged", otherwise=blow)


ATTACKED = Wording(
    "freeform-attack", _("%(unit)s attacks %(target)s: %(total)s"), effect=drawn(_("rolled %(total)s"), "passing")
)
HIT = Wording(
    "freeform-hit", _("%(unit)s hits %(target)s: %(total)s, needing %(needs)s"), effect=drawn(_("hit"), "passing")
)
MISSED = Wording(
    "freeform-missed", _("%(unit)s misses %(target)s: %(total)s, needing %(needs)s"), effect=drawn(_("missed"), "safe")
)

# No step into contact is longer than a diagonal.
DIAGONAL_CELLS = 1.5


def is_ranged(state: State, unit: Unit, target: Unit) -> bool:
    return state.distance(unit, target) > DIAGONAL_CELLS * state.battle.cell_m and not state.in_contact(unit, target)


def odds(chance: Fraction | None) -> tuple[Phrase, ...]:
    """The line for a preview, if the chance is known. Only what is certain reads as 0 or 100."""
    if chance is None:
        return ()
    percent = min(99, max(1, round(100 * chance))) if 0 < chance < 1 else int(100 * chance)
    return (_("Hits %(percent)s%% of the time", percent=percent),)


@dataclass(frozen=True, kw_only=True)
class Against(Command):
    """The base of what the acting unit does to another."""

    for_players = True

    unit: UnitId
    target: Annotated[str, Ref(_("Target"))]

    def parties(self, context: CommandContext) -> tuple[Unit, Unit]:
        unit, target = context.acting_unit(self.unit), context.unit(self.target)
        if target.fate:
            raise Refusal("gone", _("%(unit)s has left the battle.", unit=target.mention))
        if target.id == unit.id:
            raise Refusal("own-target", _("%(unit)s cannot be its own target.", unit=unit.mention))
        if not KnownState(context.state, unit.side).sees(target.id):
            raise Refusal("unseen", _("Nobody on that side can see %(unit)s.", unit=target.mention))
        return unit, target


@dataclass(frozen=True, kw_only=True)
class CloseIn(Against):
    """A move into contact, by the cheapest way that the unit's side knows of."""

    verb = "close-in"

    def check(self, context: CommandContext) -> None:
        self._move(context).check(context)

    def preview(self, context: CommandContext) -> Preview:
        return self._move(context).preview(context)

    def run(self, context: CommandContext) -> None:
        self._move(context).run(context)

    def _move(self, context: CommandContext) -> Move:
        state, (unit, target) = context.state, self.parties(context)
        known, left_m = KnownState(state, unit.side), move_left_m(state, unit)
        if not state.touching(unit, known.shut, known.field).isdisjoint(state.cells_of(target)):
            raise Refusal("in-contact", _("Already in contact."))
        route = way_into_contact(state, unit, target, left_m)
        if route is None:
            reason = _("Out of reach: there is no way into contact within %(left)s.", left=Length(left_m))
            raise Refusal("out-of-reach", reason)
        return Move(unit=unit.id, col=route.end.col, row=route.end.row, level=route.end.level)


@dataclass(frozen=True, kw_only=True)
class Attack(Against):
    """Rolls any dice against a target. Given the total that it `needs`, it has odds, and hits or misses."""

    verb = "attack"

    dice: Annotated[str, DiceField(_("Dice"))] = "1d20"
    needs: Annotated[int | None, Whole(_("Needs at least"), -1000, 1000, optional=True)] = None

    def check(self, context: CommandContext) -> None:
        self.parties(context)

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        return Preview(odds(None if self.needs is None else chance_of_at_least(self.dice, self.needs)))

    def run(self, context: CommandContext) -> None:
        reveal(context, context.state.units[self.unit])
        context.start(AttackRoll(unit=self.unit, target=self.target, dice=self.dice, needs=self.needs))


@dataclass(frozen=True, kw_only=True)
class AttackRoll(Procedure):
    kind = "attack-roll"

    unit: str
    target: str
    dice: Annotated[str, DiceField(_("Dice"))]
    needs: int | None

    def participants(self) -> tuple[str, ...]:
        return self.unit, self.target

    def run(self, context: CommandContext) -> None:
        unit, target = context.state.units[self.unit], context.state.units[self.target]
        total, roll = roll_for(context, unit, self.dice, "attack", _("Attack on %(dice)s", dice=self.dice))
        ranged = int(is_ranged(context.state, unit, target))
        make_noise(context, "fight", unit)
        if ranged:
            flash(context, unit)
        if self.needs is None:
            context.tell(ATTACKED, rolls=[roll], unit=unit, target=target, total=total, ranged=ranged)
        else:
            outcome = HIT if total >= self.needs else MISSED
            context.tell(outcome, rolls=[roll], unit=unit, target=target, total=total, needs=self.needs, ranged=ranged)
