"""The buttons on a unit's card that light and put out lights."""

from collections.abc import Iterator
from dataclasses import replace

from skirmish.rules.commands.lights import UseLight, lights_beside
from skirmish.rules.commands.units import EditUnit
from skirmish.rules.engine.action import Action, offer
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.inputs import Choice
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import BRIGHT_M
from skirmish.rules.records.plan import LIGHT_KINDS
from skirmish.rules.records.questions import Option
from skirmish.rules.words import _


def light_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    """By day there are none, since a light then changes nothing."""
    if context.state.battle.light == "day" or unit.fate:
        return
    if unit.light_m:
        label = _("Put out your light") if unit.light_lit else _("Light your light")
        yield offer(context, UseLight(unit=unit.id, lit=not unit.light_lit), label)
    for light in lights_beside(context.state, unit):
        label = _("Put out: %(light)s", light=light.title) if light.lit else _("Light: %(light)s", light=light.title)
        yield offer(context, UseLight(unit=unit.id, light=light.id, lit=not light.lit), label)


def hand_light_action(context: CommandContext, unit: Unit) -> Action:
    """The GM's choice among the usual kinds of light. Any other radius is typed in Edit unit."""
    kinds = {f"{BRIGHT_M[kind]:g}": name for kind, name in LIGHT_KINDS.items() if kind != "hearth"}
    kinds["0"] = _("No light")
    command = EditUnit(unit=unit.id, light_m=unit.light_m or BRIGHT_M["torch"], light_lit=True)
    options = {"light_m": [Option(radius, name) for radius, name in kinds.items()]}
    action = offer(context, command, _("Hand a light"), ask=["light_m"], options=options)
    (field,) = action.fields
    return replace(action, fields=(replace(field, input=Choice(_("Kind"), kinds)),))
