"""The attacks that a sheet keeps: saving them, and rolling one against a defence."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from skirmish.api import (
    FURTHEST_M,
    Choice,
    Command,
    CommandContext,
    Distance,
    Option,
    Preview,
    Procedure,
    Question,
    Ref,
    Refusal,
    Roll,
    Secret,
    Text,
    Unit,
    UnitId,
    Wording,
    _,
    flash,
    make_noise,
    pgettext,
    readers,
    reveal,
)
from skirmish.rulesets.freeform.amounts import Amount, ToHit
from skirmish.rulesets.freeform.commands.attacks import Against, drawn, is_ranged, odds
from skirmish.rulesets.freeform.hit_points import change_hit_points
from skirmish.rulesets.freeform.order import keep, order_of
from skirmish.rulesets.freeform.rolls import chance_of_at_least, roll_amount, roll_for
from skirmish.rulesets.freeform.sheet import SavedAttack, sheet_of, with_sheet

SAVED = Wording("freeform-attack-saved", _("%(unit)s has the attack %(attack)s"))
REMOVED = Wording("freeform-attack-removed", _("%(unit)s no longer has the attack %(attack)s"))
USED = Wording(
    "freeform-attack-used",
    _("%(unit)s attacks %(target)s (%(attack)s): %(total)s"),
    effect=drawn(_("rolled %(total)s"), "passing"),
)
HIT = Wording(
    "freeform-attack-hit",
    _("%(unit)s hits %(target)s (%(attack)s): %(total)s, needing %(needs)s"),
    closed=_("%(unit)s hits %(target)s (%(attack)s): %(total)s"),
    effect=drawn(_("hit"), "passing"),
)
MISSED = Wording(
    "freeform-attack-missed",
    _("%(unit)s misses %(target)s (%(attack)s): %(total)s, needing %(needs)s"),
    closed=_("%(unit)s misses %(target)s (%(attack)s): %(total)s"),
    effect=drawn(_("missed"), "safe"),
)
DAMAGE_OFFERED = Wording("freeform-damage-offered", _("Damage to %(unit)s (%(attack)s): %(total)s"))

MAX_ATTACKS = 12
# Of one unit's attacks, how many may wait at once for their dice, or for their damage to be taken.
MAX_WAITING = 12

Advantage = Literal["none", "advantage", "disadvantage"]
ADVANTAGES = {
    "none": pgettext("advantage", "None"),
    "advantage": _("Advantage: the better of two rolls"),
    "disadvantage": _("Disadvantage: the worse of two rolls"),
}
ATTACK_NAME = Text(pgettext("saved attack", "Attack"))
AttackName = Annotated[str, Ref(ATTACK_NAME.label)]
TO_HIT = ToHit(_("To hit"), hint=_("Such as +5 or 2d6+1."))
RANGE = Distance(
    pgettext("of an attack", "Range"),
    0,
    FURTHEST_M,
    optional=True,
    hint=_("Blank for a blow. The autopilot and the danger overlay go by it."),
)
DAMAGE = Amount(_("Damage"), optional=True, hint=_("Such as 1d8+3."))


def with_attack(attacks: tuple[SavedAttack, ...], new: SavedAttack) -> tuple[SavedAttack, ...]:
    """The new one takes the place of any of its name."""
    by_name = {each.name.casefold(): each for each in (*attacks, new)}
    if len(by_name) > max(MAX_ATTACKS, len(attacks)):
        raise Refusal("limit", _("A sheet holds at most %(limit)s attacks.", limit=MAX_ATTACKS), "attack")
    return tuple(by_name.values())


def _attack_of(unit: Unit, name: str) -> SavedAttack:
    for attack in sheet_of(unit).attacks:
        if attack.name.casefold() == name.casefold():
            return attack
    raise Refusal("unknown-attack", _("%(unit)s has no such attack.", unit=unit.mention), "attack")


@dataclass(frozen=True, kw_only=True)
class SaveAttack(Command):
    verb = "save-attack"
    for_players = True

    unit: UnitId
    attack: Annotated[str, ATTACK_NAME]
    to_hit: Annotated[str, TO_HIT] = SavedAttack.to_hit
    damage: Annotated[str | None, DAMAGE] = None
    range_m: Annotated[float | None, RANGE] = None

    def check(self, context: CommandContext) -> None:
        context.own_unit(self.unit)

    def run(self, context: CommandContext) -> None:
        unit, new = context.own_unit(self.unit), SavedAttack(self.attack, self.to_hit, self.damage or "", self.range_m)
        sheet = sheet_of(unit)
        context.put(with_sheet(unit, replace(sheet, attacks=with_attack(sheet.attacks, new))))
        context.tell(SAVED, to=readers(context.state, unit), unit=unit, attack=new.summary)


@dataclass(frozen=True, kw_only=True)
class RemoveAttack(Command):
    verb = "remove-attack"
    for_players = True

    unit: UnitId
    attack: AttackName

    def check(self, context: CommandContext) -> None:
        _attack_of(context.own_unit(self.unit), self.attack)

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        sheet, removed = sheet_of(unit), _attack_of(unit, self.attack)
        context.put(with_sheet(unit, replace(sheet, attacks=tuple(each for each in sheet.attacks if each != removed))))
        context.tell(REMOVED, to=readers(context.state, unit), unit=unit, attack=removed.name)


@dataclass(frozen=True, kw_only=True)
class UseAttack(Against):
    """Rolls a saved attack against the target's defence. Unless it misses, it offers its damage."""

    verb = "use-attack"

    attack: AttackName
    advantage: Annotated[Advantage, Choice(_("Advantage"), ADVANTAGES)] = "none"

    def check(self, context: CommandContext) -> None:
        unit, _target = self.parties(context)
        _attack_of(unit, self.attack)
        waiting = (each for each in context.state.all(Question).values() if each.procedure == SavedAttackRoll.kind)
        if sum(each.arguments["unit"] == unit.id for each in waiting) >= MAX_WAITING:
            raise Refusal(
                "limit", _("At most %(limit)s of a unit's attacks can wait for an answer.", limit=MAX_WAITING)
            )

    def preview(self, context: CommandContext) -> Preview:
        self.check(context)
        unit, target = context.state.units[self.unit], context.state.units[self.target]
        if not context.known.reads_sheets_of(target.side):
            return Preview()
        if (defence := sheet_of(target).defence) is None:
            return Preview((_("It has no defence on its sheet, so you judge the roll."),))
        chance = chance_of_at_least(_attack_of(unit, self.attack).to_hit, defence)
        if chance is not None and self.advantage != "none":
            chance = 1 - (1 - chance) ** 2 if self.advantage == "advantage" else chance**2
        return Preview((_("Defence %(defence)s", defence=defence), *odds(chance)))

    def run(self, context: CommandContext) -> None:
        reveal(context, context.state.units[self.unit])
        unit, target = context.state.units[self.unit], context.state.units[self.target]
        if unit.id not in (order := order_of(context.state)).attacked:
            keep(context, replace(order, attacked=(*order.attacked, unit.id)))
        make_noise(context, "fight", unit)
        if ranged := is_ranged(context.state, unit, target):
            flash(context, unit)
        attack, defence = _attack_of(unit, self.attack), sheet_of(target).defence
        context.start(
            SavedAttackRoll(
                unit=unit.id, target=target.id, attack=attack, advantage=self.advantage, defence=defence, ranged=ranged
            )
        )


@dataclass(frozen=True, kw_only=True)
class SavedAttackRoll(Procedure):
    """It carries all that the blow depends on, so play goes on while its damage waits to be taken."""

    kind = "saved-attack-roll"

    unit: str
    target: str
    attack: SavedAttack
    advantage: Advantage
    defence: int | None
    ranged: bool

    def participants(self) -> tuple[str, ...]:
        return ()

    def run(self, context: CommandContext) -> None:
        unit, target = context.state.units.get(self.unit), context.state.units.get(self.target)
        if unit is None or target is None or target.fate:
            return
        total, rolls = self._roll_to_hit(context, unit)
        outcome = USED if self.defence is None else HIT if total >= self.defence else MISSED
        context.tell(
            outcome,
            rolls=rolls,
            unit=unit,
            target=target,
            attack=self.attack.name,
            total=total,
            ranged=int(self.ranged),
            needs="" if self.defence is None else Secret(target.id, self.defence),
        )
        if self.attack.damage and outcome is not MISSED:
            self._offer_damage(context, unit, target)

    def _roll_to_hit(self, context: CommandContext, unit: Unit) -> tuple[int, list[Roll]]:
        tries = [
            roll_for(context, unit, self.attack.to_hit, "attack", _("To hit"))
            for _try in range(1 if self.advantage == "none" else 2)
        ]
        total, kept = (min if self.advantage == "disadvantage" else max)(tries, key=lambda each: each[0])
        rolls = (roll for _total, roll in tries)
        return total, [each if each is kept else replace(each, outcome=_("does not count")) for each in rolls]

    def _offer_damage(self, context: CommandContext, unit: Unit, target: Unit) -> None:
        """Whoever runs the target decides, since only they know what it resists."""
        total, rolls = roll_amount(context, unit, self.attack.damage, _("Damage"))
        if not total:
            return
        told = sorted({*readers(context.state, unit), *readers(context.state, target)})
        context.tell(DAMAGE_OFFERED, to=told, rolls=rolls, unit=target, attack=self.attack.name, total=total)
        shares = {"all": total, "half": total // 2, "double": total * 2, "none": 0}
        options = [
            Option("all", _("Take %(number)s", number=total)),
            Option("half", _("Half: %(number)s", number=shares["half"])),
            Option("double", _("Double: %(number)s", number=shares["double"])),
            Option("none", _("No damage")),
        ]
        prompt = _(
            "Damage to %(unit)s (%(attack)s): %(total)s", unit=target.mention, attack=self.attack.name, total=total
        )
        change_hit_points(context, target.id, -shares[context.ask("damage", prompt, options, of=target)])
