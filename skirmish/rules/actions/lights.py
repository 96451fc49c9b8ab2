"""The buttons on a unit's card that light and put out lights."""

from collections.abc import Iterator

from skirmish.rules.commands.lights import UseLight, lights_beside
from skirmish.rules.engine.action import Action, offer
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.forces import Unit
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
