"""Placing lights, and lighting them or putting them out."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules import limits
from skirmish.rules.commands.drawing import Draw
from skirmish.rules.commands.plan_checks import DREW, commit
from skirmish.rules.engine.command import Command, UnitId
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Ref
from skirmish.rules.engine.refusals import Malformed, Refusal
from skirmish.rules.records.events import Wording
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.light_sources import BRIGHT_M, DIM_REACH, cell_of_light
from skirmish.rules.records.plan import LIGHT_KINDS, Light, LightKind
from skirmish.rules.records.state import State
from skirmish.rules.words import _, pgettext

LIT_OWN = Wording("own-light-lit", _("%(unit)s strikes a light"))
PUT_OUT_OWN = Wording("own-light-put-out", _("%(unit)s puts out the light in hand"))
LIT_FIXED = Wording("light-lit", _("%(unit)s lights a light"))
PUT_OUT_FIXED = Wording("light-put-out", _("%(unit)s puts out a light"))

BRIGHT = Distance(_("Bright radius"), *limits.LIGHT_M.in_forms)
DIM = Distance(_("Dim radius"), *limits.LIGHT_M.in_forms, hint=_("From the light, so at least the bright radius."))
LIT = Flag(_("Lit"))

# A light further off than this, on a unit's own level, is on no cell beside it.
NEAR_CELLS = 3


@dataclass(frozen=True, kw_only=True)
class AddLight(Draw):
    """Places a light. Its kind gives the radii if both are left out, and either gives the other."""

    verb = "add-light"

    kind: Annotated[LightKind, Choice(_("Kind"), LIGHT_KINDS)] = Light.kind
    bright_m: Annotated[float | None, replace(BRIGHT, optional=True)] = None
    dim_m: Annotated[float | None, replace(DIM, optional=True)] = None
    lit: Annotated[bool, LIT] = True

    def run(self, context: CommandContext) -> None:
        bright_m, dim_m = self.bright_m, self.dim_m
        if bright_m is None:
            bright_m = BRIGHT_M[self.kind] if dim_m is None else dim_m / DIM_REACH
        light = self.amend(Light(id=context.chance.new_id(), points=()))
        light = replace(light, bright_m=bright_m, dim_m=_usual_dim_m(bright_m) if dim_m is None else dim_m)
        _require_radii(light)
        commit(context, DREW, [light])


def with_radii_in_step(before: Light, light: Light) -> Light:
    """An edited light. Radii that were its kind's follow a new kind, and a dim radius makes way for a bright one."""
    radii, usual_m = (light.bright_m, light.dim_m), BRIGHT_M[before.kind]
    if radii == (before.bright_m, before.dim_m) == (usual_m, _usual_dim_m(usual_m)):
        return replace(light, bright_m=BRIGHT_M[light.kind], dim_m=_usual_dim_m(BRIGHT_M[light.kind]))
    if light.bright_m > light.dim_m == before.dim_m:
        return replace(light, dim_m=_usual_dim_m(light.bright_m))
    _require_radii(light)
    return light


def _usual_dim_m(bright_m: float) -> float:
    return min(bright_m * DIM_REACH, limits.LIGHT_M.high)


def _require_radii(light: Light) -> None:
    if light.dim_m < light.bright_m:
        reason = _("The dim radius is measured from the light, so it cannot be less than the bright one.")
        raise Malformed("bad-field", reason, "dim_m")


def lights_beside(state: State, unit: Unit) -> list[Light]:
    """The fixed lights on a unit's cells, and on those next to them with nothing shut between."""
    field, own = state.field, state.cells_of(unit)
    middle, near_m = state.middle_of(unit), (NEAR_CELLS + unit.size) * field.grid.cell_m

    def is_beside(light: Light) -> bool:
        cell = cell_of_light(field, light)
        next_to = [each for each in own if cell in field.grid.neighbours(each)]
        return cell in own or bool(next_to and field.sight.seen_from(cell, next_to, state.shut))

    near = (each for each in state.all(Light).values() if math.dist(each.points[0], middle) <= near_m)
    return sorted(filter(is_beside, near), key=lambda light: light.id)


@dataclass(frozen=True, kw_only=True)
class UseLight(Command):
    """A unit lights or puts out a fixed `light` beside it, or with none named the one that it carries."""

    verb = "use-light"
    for_players = True

    unit: UnitId
    light: Annotated[str, Ref(pgettext("source of light", "Light"), optional=True)] = ""
    lit: Annotated[bool, LIT]

    def check(self, context: CommandContext) -> None:
        state, unit = context.state, self._user(context)
        if self.light:
            light = next((each for each in lights_beside(state, unit) if each.id == self.light), None)
            if light is None:
                raise Refusal("no-light", _("%(unit)s is not beside such a light.", unit=unit.mention))
        elif not unit.light_m:
            raise Refusal("no-light", _("%(unit)s carries no light.", unit=unit.mention))
        if self.lit == (state.all(Light)[self.light].lit if self.light else unit.light_lit):
            raise Refusal("light-state", _("It is already lit.") if self.lit else _("It is already out."))

    def run(self, context: CommandContext) -> None:
        unit = context.state.units[self.unit]
        if self.light:
            context.put(replace(context.state.all(Light)[self.light], lit=self.lit))
            wording = LIT_FIXED if self.lit else PUT_OUT_FIXED
        else:
            context.put(replace(unit, light_lit=self.lit))
            wording = LIT_OWN if self.lit else PUT_OUT_OWN
        context.tell(wording, unit=unit)

    def _user(self, context: CommandContext) -> Unit:
        """In a fight it must be the unit's turn. While deploying, it can see to its own light alone."""
        state, unit = context.state, context.own_unit(self.unit)
        if not state.explores(unit) and (self.light or state.turn.phase != "deployment"):
            context.acting_unit(unit.id)
        if unit.fate:
            raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention))
        if state.ruleset.is_down(unit):
            raise Refusal("down", _("%(unit)s is down.", unit=unit.mention))
        return unit


COMMANDS = (AddLight, UseLight)
