"""What the log and the map tell of a change in hit points."""

from skirmish.api import CommandContext, Effect, KnownState, Unit, Wording, _, ngettext, readers, viewpoints
from skirmish.rulesets.freeform.sheet import sheet_of

HP_CHANGED = Wording(
    "freeform-hp",
    ngettext("%(unit)s goes from %(old)s to %(new)s hit point", "%(unit)s goes from %(old)s to %(new)s hit points", 0),
    effect=Effect(caption=_("−%(lost)s"), when="lost", otherwise=Effect(caption=_("+%(gained)s"), tone="safe")),
)
HURT = Wording("freeform-hurt", _("%(unit)s is wounded"), effect=Effect(caption=_("wounded"), tone="passing"))
DOWN = Wording("freeform-down", _("%(unit)s goes down"), effect=Effect(caption=_("falls")))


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
