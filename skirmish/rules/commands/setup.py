"""The battle's settings and the size of its map."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.bodies import bodies, room_near
from skirmish.geometry.grid import Position
from skirmish.rules import limits
from skirmish.rules.engine.command import KEEP, Command, Keep
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Text, Whole
from skirmish.rules.engine.placement import put_at
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.battle import FULL_VIEW, SHARED_VIEW, Daylight, Diagonals, GridKind, GroundKind, LengthUnit
from skirmish.rules.records.events import Wording
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.visibility.exploration import regridded
from skirmish.rules.words import Length, Phrase, _, pgettext

LIMIT_CHANGED = Wording("limit-changed", _("Ruling: the movement limit is now %(length)s"))
ROUND_LIMIT_CHANGED = Wording("round-limit-changed", _("Ruling: this round the movement limit is %(length)s"))
CONFIGURED = Wording("configured", _("The GM changes the settings"))
LIGHT_CHANGED = Wording("light-changed", _("The light changes: %(light)s"))
DIAGONALS_CHANGED = Wording("diagonals-changed", _("Ruling: a diagonal step now counts as: %(rule)s"))
RESIZED = Wording("resized", _("The GM changes the grid"))

DAYLIGHTS: dict[Daylight, Phrase] = {
    "day": pgettext("time of day", "Day"),
    "dusk": pgettext("time of day", "Dusk"),
    "dark": pgettext("time of day", "Dark"),
}

NAME = Text(pgettext("of a thing", "Name"))
MOVE_LIMIT = Distance(
    _("Movement limit"),
    *limits.MOVE_M.in_forms,
    hint=_("%(low)s to %(high)s a round.", low=Length(limits.MOVE_M.low), high=Length(limits.MOVE_M.high)),
)
COLS = Whole(_("Width in cells"), *limits.MAP_SIZE.in_forms)
ROWS = Whole(_("Height in cells"), *limits.MAP_SIZE.in_forms)
CELL = Distance(_("Cell size"), *limits.CELL_M.in_forms)
GRID_KIND = Choice(_("Grid"), {"square": _("Squares"), "hex": _("Hexes")})
LENGTH_UNIT = Choice(_("Lengths in"), {"": _("As in the rules"), "m": _("Metres"), "ft": _("Feet"), "yd": _("Yards")})
DIAGONAL_RULES: dict[Diagonals, Phrase] = {
    "true": _("True length"),
    "equal": _("One square"),
    "alternating": _("One, then two"),
}
DIAGONALS = Choice(_("Diagonals"), DIAGONAL_RULES)
SKIP_DOWNED = Flag(_("Downed enemies lose their turns, and the downed can be walked over"))
NOISE = Flag(_("Noise: shots, fights and forced doors are heard"))
GROUND = Choice(_("Open ground"), {"earth": _("Earth"), "grass": _("Grass"), "flagstones": _("Flagstones")})


@dataclass(frozen=True, kw_only=True)
class Configure(Command):
    """Changes the battle's settings."""

    verb = "configure"

    name: Annotated[str | Keep, NAME] = KEEP
    length_unit: Annotated[LengthUnit | Keep, LENGTH_UNIT] = KEEP
    diagonals: Annotated[Diagonals | Keep, DIAGONALS] = KEEP
    move_limit_m: Annotated[float | Keep, MOVE_LIMIT] = KEEP
    round_limit_m: Annotated[
        float | Keep | None, replace(MOVE_LIMIT, label=_("This round only"), optional=True, hint=None)
    ] = KEEP
    fog: Annotated[bool | Keep, Flag(_("Fog: each side sees only what its units see"))] = KEEP
    sight_range_m: Annotated[
        float | Keep | None,
        Distance(_("Range of sight"), *limits.SIGHT_M.in_forms, optional=True, hint=_("For night or mist.")),
    ] = KEEP
    light: Annotated[Daylight | Keep, Choice(_("Time of day"), DAYLIGHTS)] = KEEP
    unexplored: Annotated[bool | Keep, Flag(_("Unexplored: each side knows only the ground it has seen"))] = KEEP
    interiors_unexplored: Annotated[bool | Keep, Flag(_("What is under roofs is unknown until seen"))] = KEEP
    sheets_open: Annotated[bool | Keep, Flag(_("Enemy sheets are open to all"))] = KEEP
    spectators_see: Annotated[str | Keep, Ref(_("Spectators see"))] = KEEP
    real_dice: Annotated[bool | Keep, Flag(_("Everyone rolls real dice and types them in"))] = KEEP
    ground: Annotated[GroundKind | Keep, GROUND] = KEEP
    skip_downed: Annotated[bool | Keep, SKIP_DOWNED] = KEEP
    noise: Annotated[bool | Keep, NOISE] = KEEP

    def run(self, context: CommandContext) -> None:
        before = context.state.battle
        battle = self.amend(before)
        if battle.spectators_see not in (SHARED_VIEW, FULL_VIEW):
            context.side(battle.spectators_see)
        context.put(battle)
        if battle.move_limit_m != before.move_limit_m:
            context.tell(LIMIT_CHANGED, length=Length(battle.move_limit_m))
        if battle.round_limit_m != before.round_limit_m:
            context.tell(ROUND_LIMIT_CHANGED, length=Length(battle.round_limit_m or battle.move_limit_m))
        if battle.diagonals != before.diagonals:
            context.tell(DIAGONALS_CHANGED, rule=DIAGONAL_RULES[battle.diagonals])
        if battle.light != before.light:
            context.tell(LIGHT_CHANGED, light=DAYLIGHTS[battle.light])
        if battle != before and not context.events:
            context.tell(CONFIGURED, to=ONLY_GM)


@dataclass(frozen=True, kw_only=True)
class ResizeMap(Command):
    """Changes the map's size or its grid.

    The plan stays where it is, in metres, even off the map. Units keep their spots as nearly as they can.
    """

    verb = "resize-map"

    cols: Annotated[int | Keep, COLS] = KEEP
    rows: Annotated[int | Keep, ROWS] = KEEP
    cell_m: Annotated[float | Keep, CELL] = KEEP
    grid_kind: Annotated[GridKind | Keep, GRID_KIND] = KEEP

    def run(self, context: CommandContext) -> None:
        state = context.state
        old, battle = state.battle.grid, state.ruleset.fit(self.amend(state.battle))
        context.put(battle, *regridded(state, battle.grid))
        context.tell(RESIZED, to=ONLY_GM)
        if (type(old), old.cell_m) == (type(battle.grid), battle.cell_m):
            return
        context.drop(*state.all(LastMove).values())
        context.put(*(replace(each, markers=(), fallen=(), in_sight=()) for each in state.all(Knowledge).values()))
        taken: set[Position] = set()
        field = context.state.field
        for unit in {each.id: each for each in state.occupants.values()}.values():
            spot = battle.grid.cell_at(old.centre(unit.position)).on(unit.level)
            found = room_near(field, spot, unit.size, taken, state.shut, frozenset())
            if found is None:
                raise Refusal("no-room", _("That would leave %(unit)s nowhere to stand.", unit=unit.mention))
            taken.update(bodies(field, unit.size).cells(found))
            put_at(context, unit, found)


COMMANDS = (Configure, ResizeMap)
