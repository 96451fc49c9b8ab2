"""Import options: what a map file cannot say, and the GM is asked."""

from dataclasses import dataclass, field, replace
from typing import Literal

from skirmish.rules import limits
from skirmish.rules.commands import drawing, setup
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Input, Number, Text
from skirmish.rules.records.battle import Daylight, GridKind
from skirmish.rules.registry import RULESETS, TITLES
from skirmish.rules.words import _, pgettext

WIDEST_M = limits.MAP_CELLS * limits.CELL_M.high


@dataclass(frozen=True, kw_only=True)
class Options:
    """The GM's answers. `QUESTIONS` has the field that each is read from."""

    name: str = ""
    ruleset: str = field(default_factory=lambda: next(iter(RULESETS)))
    grid_kind: GridKind = "square"
    light: Daylight = "day"
    unexplored: bool = False
    square_m: float = 1.5
    clear_portals: Literal["window", "door"] = "window"
    objects: bool = True
    roof_height_m: float = 6.0
    house_doors: bool = True
    part_m: float | None = None
    part_across: float = 50.0
    part_down: float = 50.0
    picture_width_m: float = 40.0
    # For a map of several floors, each one's level, or None to leave it out. `floor_levels` has the field.
    levels: tuple[int | None, ...] = ()


# Every map is asked these. Each kind adds its own.
ALWAYS_ASKED = ("name", "ruleset", "grid_kind", "light", "unexplored")

QUESTIONS: dict[str, Input] = {
    "name": Text(pgettext("of a thing", "Name")),
    "ruleset": Choice(_("Rules"), TITLES),
    "grid_kind": replace(setup.GRID_KIND, hint=_("Some rules insist on their own.")),
    "light": Choice(_("Time of day"), setup.DAYLIGHTS),
    "unexplored": Flag(_("Unexplored: players get only the ground that they have seen")),
    "square_m": Distance(_("One square is"), *limits.CELL_M.in_forms, hint=_("5 feet is 1.5 m, and 10 feet is 3 m.")),
    "clear_portals": Choice(
        _("Openings that let light through"),
        {"window": _("Windows"), "door": _("Open doors")},
        hint=_("The file does not tell the two apart. Each can be changed later."),
    ),
    "objects": Flag(_("Pillars and furniture block the way and the view")),
    "roof_height_m": drawing.ROOF_HEIGHT,
    "house_doors": Flag(_("Give each house a door toward the road")),
    "part_m": Distance(_("Only a part, this wide"), 20, WIDEST_M, optional=True, hint=_("Blank for the whole town.")),
    "part_across": Number(_("Its middle, from the left (%%)"), 0, 100),
    "part_down": Number(_("Its middle, from the top (%%)"), 0, 100),
    "picture_width_m": Distance(
        _("Width of the picture"),
        2,
        WIDEST_M,
        hint=_("A guess will do: you can align it in the battle's settings."),
    ),
}
