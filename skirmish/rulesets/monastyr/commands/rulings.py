"""The GM's direct changes to any number, box or state."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Self

from skirmish.api import (
    KEEP,
    Choice,
    Command,
    CommandContext,
    Flag,
    Keep,
    Listing,
    Procedure,
    Ref,
    Refusal,
    State,
    Unit,
    UnitId,
    Value,
    Whole,
    Wording,
    _,
    inputs_of,
    readers,
)
from skirmish.rulesets.monastyr.commands import muster as forms
from skirmish.rulesets.monastyr.commands.base import (
    TargetId,
    is_waited_on,
    require_free_men,
    require_hero,
    require_play,
    require_present,
    require_squad,
)
from skirmish.rulesets.monastyr.commands.duels import rewrite_duel
from skirmish.rulesets.monastyr.commands.melee import engaging
from skirmish.rulesets.monastyr.commands.morale import RALLY_DIFFICULTY
from skirmish.rulesets.monastyr.order import Rank, keep, order_of, schedule, update_order
from skirmish.rulesets.monastyr.sheet import (
    MAX_MEN,
    WOUNDS,
    Firearm,
    Profession,
    Rally,
    Wound,
    hero_of,
    is_hero,
    on_field,
    sheet_of,
    squad_of,
    with_sheet,
)
from skirmish.rulesets.monastyr.troops import Kind
from skirmish.rulesets.monastyr.wounds import wound_hero, wound_men

EDITED = Wording("monastyr-edited", _("Ruling: the GM changes %(unit)s. %(changes)s"))
WOUNDED = Wording("monastyr-wounded", _("Ruling: %(unit)s takes a wound (%(wound)s)"))
FIGHT_BEGUN = Wording("monastyr-fight-begun", _("Ruling: %(unit)s is fighting %(other)s"))
FIGHT_ENDED = Wording("monastyr-fight-ended", _("Ruling: %(unit)s is no longer fighting %(other)s"))


@dataclass(frozen=True, kw_only=True)
class EditSheet(Command):
    """What heroes and squads have in common. The changes are logged for those who may read the sheet."""

    unit: UnitId
    fencing: Annotated[int | Keep, forms.FENCING] = KEEP
    shooting: Annotated[int | Keep, forms.SHOOTING] = KEEP
    endurance: Annotated[int | Keep, forms.ENDURANCE] = KEEP
    composure: Annotated[int | Keep, forms.COMPOSURE] = KEEP
    firearm: Annotated[Firearm | Keep, forms.FIREARM] = KEEP
    has_acted: Annotated[bool | Keep, Flag(_("Has had its turn this round"))] = KEEP

    @classmethod
    def as_it_stands(cls, state: State, unit: Unit) -> Self:
        has_acted = order_of(state).has_had_turn(unit)
        return cls.describing(sheet_of(unit), unit=unit.id, has_acted=has_acted, **cls.standing(state, unit))

    @classmethod
    def standing(cls, state: State, unit: Unit) -> dict[str, Any]:
        """The values of the fields that are not plainly on the sheet."""
        raise NotImplementedError

    def apply(self, context: CommandContext, unit: Unit) -> None:
        """Called with every field filled in."""
        raise NotImplementedError

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        old = self.as_it_stands(context.state, unit)
        new = self.amend(old)
        changed = [each.name for each in fields(new) if getattr(new, each.name) != getattr(old, each.name)]
        if not changed:
            return
        new.apply(context, unit)
        if "has_acted" in changed:
            order = order_of(context.state)
            acted = (*order.acted, unit.id) if new.has_acted else tuple(each for each in order.acted if each != unit.id)
            update_order(context, acted=acted, caught=tuple(each for each in order.caught if each != unit.id))
        changes = Listing(tuple(map(new._said, changed)))
        context.tell(EDITED, to=readers(context.known.state, unit), unit=unit, changes=changes)

    def _said(self, name: str) -> Value:
        kind, value = inputs_of(type(self))[name], getattr(self, name)
        if isinstance(kind, Choice):
            value = kind.options[value]
        elif isinstance(kind, Flag):
            value = _("yes") if value else _("no")
        return _("%(rule)s: %(value)s", rule=kind.label, value="–" if value is None else value)


@dataclass(frozen=True, kw_only=True)
class EditSquad(EditSheet):
    verb = "edit-squad"

    kind: Annotated[Kind | Keep, forms.KIND] = KEEP
    fresh: Annotated[int | Keep, Whole(_("Unhurt"), 0, MAX_MEN)] = KEEP
    wounded: Annotated[int | Keep, Whole(_("Wounded"), 0, MAX_MEN)] = KEEP
    out: Annotated[int | Keep, Whole(_("Out"), 0, MAX_MEN)] = KEEP
    bonus: Annotated[int | Keep, Whole(_("Command bonus"), 0, 20)] = KEEP
    rallied_until: Annotated[
        int | Keep | None, Whole(_("Rallied to the end of round"), 0, 10_000, optional=True, hint=_("Blank is steady."))
    ] = KEEP
    rally_difficulty: Annotated[int | Keep, Whole(_("Next Authority difficulty"), 0, 200)] = KEEP
    was_tested: Annotated[bool | Keep, Flag(_("Has tested Composure"))] = KEEP
    has_fought: Annotated[bool | Keep, Flag(_("Has fought a melee"))] = KEEP

    def check(self, context: CommandContext) -> None:
        squad = self.amend(squad_of(require_squad(context.own_unit(self.unit))))
        forms.require_fit_firearm(squad)
        if not 1 <= squad.size <= MAX_MEN:
            raise Refusal("limit", _("A squad has from 1 to %(limit)s boxes.", limit=MAX_MEN), "fresh")

    @classmethod
    def standing(cls, state: State, unit: Unit) -> dict[str, Any]:
        rally = squad_of(unit).rally
        return {
            "bonus": order_of(state).bonuses.get(unit.id, 0),
            "rallied_until": rally.last_round if rally else None,
            "rally_difficulty": rally.difficulty if rally else RALLY_DIFFICULTY,
        }

    def apply(self, context: CommandContext, unit: Unit) -> None:
        squad, given = self.amend(squad_of(unit)), self.given()
        by_ruling = squad.rally.by_ruling if squad.rally else True
        last_round = given["rallied_until"]
        rally = None if last_round is None else Rally(given["rally_difficulty"], last_round, by_ruling)
        context.put(with_sheet(unit, replace(squad, rally=rally)))
        update_order(context, bonuses=order_of(context.state).bonuses | {unit.id: self.bonus})


@dataclass(frozen=True, kw_only=True)
class EditHero(EditSheet):
    verb = "edit-hero"

    profession: Annotated[Profession | Keep, forms.PROFESSION] = KEEP
    reflex: Annotated[int | Keep, forms.REFLEX] = KEEP
    authority: Annotated[int | Keep, forms.AUTHORITY] = KEEP
    pistol_skill: Annotated[int | Keep, forms.PISTOL_SKILL] = KEEP
    musket_skill: Annotated[int | Keep, forms.MUSKET_SKILL] = KEEP
    wounds: Annotated[int | Keep, Whole(_("Wounds in all"), 0, 100)] = KEEP
    reflex_result: Annotated[int | Keep | None, Whole(_("Reflex test's margin"), -200, 100, optional=True)] = KEEP
    loaded: Annotated[bool | Keep, Flag(_("Loaded"))] = KEEP
    drilled: Annotated[bool | Keep, forms.DRILLED] = KEEP
    commands_afar: Annotated[bool | Keep, Flag(_("An Inquisitor or Priest who commands at earshot"))] = KEEP

    def check(self, context: CommandContext) -> None:
        require_hero(context.own_unit(self.unit))

    @classmethod
    def standing(cls, state: State, unit: Unit) -> dict[str, Any]:
        rank = order_of(state).ranks.get(unit.id)
        return {"reflex_result": rank.margin if rank else None}

    def apply(self, context: CommandContext, unit: Unit) -> None:
        context.put(with_sheet(unit, self.amend(hero_of(unit))))
        ranks, margin = order_of(context.state).ranks, self.given()["reflex_result"]
        if unit.id in ranks or margin is not None:
            lot = ranks[unit.id].lot if unit.id in ranks else context.chance.new_id()
            update_order(context, ranks=ranks | {unit.id: Rank(lot, margin)})


@dataclass(frozen=True, kw_only=True)
class RecordWound(Command):
    """A wound from a duel played by the rulebook, a fall or a fire. Endurance is tested as usual."""

    verb = "wound"

    unit: UnitId
    wound: Annotated[Wound, Choice(_("Wound"), WOUNDS)] = "light"
    duel: Annotated[str, Ref(_("Who takes it"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        unit = require_present(context.own_unit(self.unit))
        if context.state.turn.phase == "over":
            require_play(context)
        if self.duel and not order_of(context.state).duel_between(unit.id, self.duel):
            raise Refusal("no-duel", _("There is no duel between them."), "duel")
        if not self.duel:
            require_free_men(context.state, unit)

    def run(self, context: CommandContext) -> None:
        context.tell(WOUNDED, unit=context.unit(self.unit), wound=WOUNDS[self.wound])
        wound = TakeWound(unit=self.unit, wound=self.wound, duel=self.duel)
        # At once, even while a duel's prompt is waiting, unless the unit is itself in a question.
        if is_waited_on(context.state, context.unit(self.unit)):
            schedule(context, wound)
        else:
            context.start(wound)


@dataclass(frozen=True, kw_only=True)
class TakeWound(Procedure):
    """The procedure of taking one wound.

    `duel` names the hero whose opponents take it, when it is not for the squad at large.
    """

    kind = "wound"

    unit: str
    wound: Wound
    duel: str = ""

    def participants(self) -> tuple[str, ...]:
        return (self.unit,)

    def run(self, context: CommandContext) -> None:
        order = order_of(context.state)
        for unit in on_field(context.state, [self.unit]):
            if is_hero(unit):
                wound_hero(context, unit, self.wound)
            elif duel := order.duel_between(unit.id, self.duel):
                rewrite_duel(context, duel, replace(duel, men=wound_men(context, unit, duel.men, [self.wound])))
            else:
                wound_men(context, unit, order.free_men(unit), [self.wound])


@dataclass(frozen=True, kw_only=True)
class RuleFight(Command):
    """Engages two squads in contact, or parts them, whoever's turn it is."""

    verb = "rule-fight"

    unit: UnitId
    target: TargetId
    fighting: Annotated[bool, Flag(_("Fighting"))]

    def check(self, context: CommandContext) -> None:
        require_play(context)
        unit, other = (require_squad(require_present(context.unit(each))) for each in (self.unit, self.target))
        if unit.side == other.side or unit.hidden or other.hidden or not context.state.in_contact(unit, other):
            raise Refusal("no-contact", _("Only enemy squads in contact, and not hidden, can fight."))

    def run(self, context: CommandContext) -> None:
        order, unit, other = order_of(context.state), context.unit(self.unit), context.unit(self.target)
        if self.fighting:
            keep(context, engaging(engaging(order, unit, other), other, unit))
        else:
            update_order(
                context, engagements=tuple(pair for pair in order.engagements if set(pair) != {unit.id, other.id})
            )
        context.tell(FIGHT_BEGUN if self.fighting else FIGHT_ENDED, unit=unit, other=other)
