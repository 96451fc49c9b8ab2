"""The editor's tools."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from skirmish.rules.engine.action import Action
from skirmish.rules.words import Phrase, _, pgettext


@dataclass(frozen=True)
class Tool:
    """A tool in the Draw tab. `gesture` is how the map gathers the points. `name` is also that of its icon."""

    name: str
    key: str
    gesture: Literal["select", "area", "line", "wall-point", "cell-point", "flight", "cell", "brush"]
    title: Phrase
    hint: Phrase
    verb: str = ""
    preset: tuple[tuple[str, str], ...] = ()
    # Shown in place of its form on any other level than the ground.
    hint_off_ground: Phrase | None = None

    def form(self, actions: Mapping[str, Action]) -> Action | None:
        if not self.verb:
            return None
        offer = actions[self.verb]
        fields = tuple(blank for blank in offer.fields if blank.name not in dict(self.preset))
        return replace(offer, fixed=offer.fixed + self.preset, fields=fields)


AREA = _("Drag a rectangle, or click corner by corner and close the outline.")
BRUSH = _("Click a room, or drag the brush. With the keyboard, Enter takes a room and Shift+Enter dabs the brush.")

TOOLS = (
    Tool(
        "select",
        "V",
        "select",
        _("Select"),
        _("Click a thing, or drag a box round several. Drag to move; drag a corner to reshape. Shift adds."),
    ),
    Tool(
        "building",
        "B",
        "area",
        _("Building"),
        AREA,
        "draw-building",
        hint_off_ground=_(
            "On this level, it gives the floor of the building there a new outline. Draw new buildings on the ground."
        ),
    ),
    Tool(
        "wall", "W", "line", _("Wall"), _("Drag a straight wall, or click point by point and press Enter."), "draw-wall"
    ),
    Tool("door", "D", "wall-point", _("Door"), _("Click on a wall."), "add-door"),
    Tool("window", "N", "wall-point", _("Window"), _("Click on a wall."), "add-window"),
    Tool("ladder", "L", "cell-point", _("Ladder"), _("Click a cell inside a building, or beside one."), "add-ladder"),
    Tool(
        "stairs",
        "S",
        "flight",
        _("Stairs"),
        _("Click a cell, or drag from one end to the other. They lead to the next level there."),
        "add-stairs",
    ),
    Tool("terrain", "T", "area", _("Terrain"), AREA, "draw-terrain"),
    Tool("smoke", "K", "area", _("Smoke"), AREA, "draw-terrain", (("kind", "smoke"),)),
    Tool("object", "O", "cell-point", _("Object"), _("Click where the lever, barrel or cart stands."), "add-object"),
    Tool(
        "light",
        "I",
        "cell-point",
        pgettext("source of light", "Light"),
        _("Choose its kind, then click where it burns."),
        "add-light",
    ),
    Tool("label", "A", "cell-point", _("Label"), _("Type the text, then click where it goes."), "add-label"),
    Tool("zone", "Z", "area", _("Deploy zone"), AREA, "draw-zone"),
    Tool("unit", "U", "cell", _("Unit"), _("Fill in the form, then click a cell for each unit.")),
    Tool("reveal", "H", "brush", _("Reveal"), BRUSH, "reveal-ground"),
    Tool("forget", "X", "brush", _("Forget"), BRUSH, "forget-ground"),
)
