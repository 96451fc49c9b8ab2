"""The models of a battle. Read them freely, but change its records only through `battles.commands`."""

from skirmish.battles.models.access import Link, Seat
from skirmish.battles.models.battle import Battle, Row
from skirmish.battles.models.chat import Message
from skirmish.battles.models.forces import Side, Unit
from skirmish.battles.models.history import Entry, LogLine
from skirmish.battles.models.plan import (
    Building,
    Door,
    Floor,
    Label,
    Ladder,
    Light,
    Opening,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Window,
    Zone,
)
from skirmish.battles.models.play import PlayRecord
from skirmish.battles.models.submission import Submission

__all__ = [
    "ROW_MODELS",
    "Battle",
    "Building",
    "Door",
    "Entry",
    "Floor",
    "Label",
    "Ladder",
    "Light",
    "Link",
    "LogLine",
    "Message",
    "Opening",
    "PlayRecord",
    "Prop",
    "Row",
    "Seat",
    "Side",
    "Stairs",
    "Submission",
    "Terrain",
    "Unit",
    "Wall",
    "Window",
    "Zone",
]

# By the kind of record that each holds.
ROW_MODELS: dict[str, type[Row]] = {
    model.__name__.lower(): model
    for model in (Side, Unit, Building, Floor, Wall, Opening, Terrain, Ladder, Stairs, Prop, Light, Label, Zone)
}
