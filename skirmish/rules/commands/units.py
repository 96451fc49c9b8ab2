"""The GM's changes to a unit, apart from its sheet."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules import limits
from skirmish.rules.emblems import EMBLEM_CHOICES
from skirmish.rules.engine.command import KEEP, SIZE, Command, Keep, UnitId
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Text
from skirmish.rules.engine.placement import REVEALED, put_at
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.room import too_large
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import FATES, Fate, Unit
from skirmish.rules.words import Length, _

RULED = Wording("unit-ruled", _("Ruling: the GM changes %(unit)s"))
REMOVED = Wording("unit-removed", _("The GM removes %(unit)s"))
HIDDEN = Wording("unit-hidden", _("The GM hides %(unit)s"))


class LengthOrNone(Distance):
    """A length, where a blank is none."""

    blank = 0.0


CARRIED_LIGHT = LengthOrNone(
    _("Carried light"),
    *limits.LIGHT_M.in_forms,
    optional=True,
    hint=_("Bright this far, and dim twice as far. A torch is %(length)s.", length=Length(4)),
)
DARK_SIGHT = LengthOrNone(_("Dark sight"), *limits.LIGHT_M.in_forms, optional=True)


@dataclass(frozen=True, kw_only=True)
class EditUnit(Command):
    """The GM's ruling on a unit's name, emblem, size, side, seat, whereabouts, movement or light."""

    verb = "edit-unit"

    unit: UnitId
    name: Annotated[str | Keep, Text(_("Name"))] = KEEP
    emblem: Annotated[str | Keep, Choice(_("Emblem"), EMBLEM_CHOICES)] = KEEP
    size: Annotated[int | Keep, SIZE] = KEEP
    side: Annotated[str | Keep, Ref(_("Side"))] = KEEP
    seat: Annotated[str | Keep, Ref(_("Played by"), optional=True)] = KEEP
    hidden: Annotated[bool | Keep, Flag(_("Hidden"))] = KEEP
    fate: Annotated[Fate | Keep, Choice(_("Whereabouts"), FATES)] = KEEP
    spent_m: Annotated[float | Keep, Distance(_("Moved this round"), *limits.SPENT_M.in_forms)] = KEEP
    move_limit_m: Annotated[
        float | Keep | None,
        Distance(_("Own limit"), *limits.MOVE_M.in_forms, optional=True, hint=_("Blank uses the battle's.")),
    ] = KEEP
    light_m: Annotated[float | Keep, CARRIED_LIGHT] = KEEP
    light_lit: Annotated[bool | Keep, Flag(_("Its light is lit"))] = KEEP
    dark_sight_m: Annotated[float | Keep, DARK_SIGHT] = KEEP

    def run(self, context: CommandContext) -> None:
        state, before = context.state, context.own_unit(self.unit)
        unit = self.amend(before)
        if unit.light_m and not before.light_m and self.light_lit is KEEP:
            unit = replace(unit, light_lit=True)
        context.side(unit.side)
        if unit.fate or unit.side != before.side:
            unit = replace(unit, carrier="")
        context.put(unit)
        if not unit.fate and not unit.carrier and (before.fate or before.carrier):
            position = state.free_near(unit.position, unit.size)
            if position is None:
                raise Refusal("no-room", _("No free cell can be reached from there."))
            put_at(context, unit, position)
        elif unit.size != before.size and not (unit.fate or unit.carrier):
            _make_room(context, unit)

        if unit.hidden != before.hidden:
            context.put(
                *(replace(each, hidden=unit.hidden) for each in context.state.fielded if each.carrier == unit.id)
            )
        if unit.hidden and not before.hidden:
            context.tell(HIDDEN, to=ONLY_GM, unit=unit)
        elif state.turn.phase in ("exploring", "play") and unit != before:
            context.tell(REVEALED if before.hidden and not unit.hidden else RULED, unit=unit)


def _make_room(context: CommandContext, unit: Unit) -> None:
    """A unit that has changed size shifts if it must, but does not leave a room that is too small for it."""
    state, body = context.state, context.state.bodies(unit)
    if not any(map(body.fits, state.field.grid.anchors_over(unit.position, unit.size))):
        raise Refusal("too-large", too_large(state, unit.size).reason, "size")
    position = state.free_near(unit.position, unit.size, ignoring=unit.id, opens_doors=False)
    if position is None:
        raise Refusal("no-room", _("That would leave %(unit)s nowhere to stand.", unit=unit.mention), "size")
    put_at(context, unit, position)
    if position != unit.position:
        context.notice = _("%(unit)s is moved to the nearest place with room for it.", unit=unit.mention)


@dataclass(frozen=True, kw_only=True)
class RemoveUnit(Command):
    verb = "remove-unit"

    unit: UnitId

    def run(self, context: CommandContext) -> None:
        unit = context.own_unit(self.unit)
        context.drop(unit)
        context.tell(REMOVED, to=None if context.state.turn.phase == "play" else ONLY_GM, unit=unit)


COMMANDS = (EditUnit, RemoveUnit)
