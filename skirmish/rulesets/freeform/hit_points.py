"""Wounds and healing, and what the log and the map tell of them."""

from dataclasses import replace

from skirmish.api import CommandContext, Effect, KnownState, Unit, Wording, _, ngettext, readers, viewpoints
from skirmish.rulesets.freeform.sheet import MAX_HP, sheet_of, with_sheet

HP_CHANGED = Wording(
    "freeform-hp",
    ngettext("%(unit)s goes from %(old)s to %(new)s hit point", "%(unit)s goes from %(old)s to %(new)s hit points", 0),
    effect=Effect(caption=_("−%(lost)s"), when="lost", otherwise=Effect(caption=_("+%(gained)s"), tone="safe")),
)
TEMP_HP_CHANGED = Wording(
    "freeform-temp-hp",
    _("%(unit)s goes from temporary hit points of %(old)s to %(new)s"),
    effect=Effect(caption=_("−%(lost)s"), tone="passing", when="lost"),
)
HURT = Wording("freeform-hurt", _("%(unit)s is wounded"), effect=Effect(caption=_("wounded"), tone="passing"))
DOWN = Wording("freeform-down", _("%(unit)s goes down"), effect=Effect(caption=_("falls")))


def change_hit_points(context: CommandContext, unit_id: str, by: int) -> None:
    """Wounds a unit, which loses its temporary hit points first, or heals it up to its full ones. Tells of it."""
    unit = context.state.units[unit_id]
    old = sheet_of(unit)
    absorbed = min(old.temp_hp, max(0, -by))
    hp = max(-MAX_HP, min(max(old.hp, old.max_hp), old.hp + by + absorbed))
    context.put(unit := with_sheet(unit, replace(old, hp=hp, temp_hp=old.temp_hp - absorbed)))
    if absorbed:
        new, told = old.temp_hp - absorbed, readers(context.state, unit)
        context.tell(TEMP_HP_CHANGED, to=told, unit=unit, old=old.temp_hp, new=new, lost=absorbed)
    if hp != old.hp:
        tell_of_hit_points(context, unit, old.hp)


def tell_of_hit_points(context: CommandContext, unit: Unit, old: int) -> None:
    """Those who read the sheet get the numbers. In play, the others who see the unit can tell that it is hit."""
    state, sheet, told = context.state, sheet_of(unit), readers(context.state, unit)
    new = sheet.hp
    lost, gained = max(0, old - new), max(0, new - old)
    context.tell(HP_CHANGED, to=told, unit=unit, old=old, new=new, count=abs(new), lost=lost, gained=gained)
    if not lost or new >= sheet.max_hp or state.turn.phase not in ("exploring", "play"):
        return
    if onlookers := [each for each in viewpoints(state) if each not in told and KnownState(state, each).sees(unit.id)]:
        context.tell(HURT, to=onlookers, unit=unit)
    if new <= 0 < old:
        context.tell(DOWN, unit=unit)
