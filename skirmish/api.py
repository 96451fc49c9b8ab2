"""All that a ruleset or a script may import. It needs no Django set up. docs/api.md is its guide."""

from typing import TYPE_CHECKING

from skirmish.autopilot.ground import fall_back, take_cover
from skirmish.autopilot.movement import advance, follow, furthest_stop, move_along, move_to, way_to_anyone
from skirmish.autopilot.situation import Situation
from skirmish.autopilot.tactics import Tactics
from skirmish.examples import EXAMPLES
from skirmish.examples.staging import Example, Stage
from skirmish.formats.battle_file import BattleFile, read_battle_file, write_battle_file
from skirmish.formats.files import bad_file, read_json
from skirmish.formats.history import BattleHistory, HistoryEntry
from skirmish.geometry.area_shapes import Aim
from skirmish.geometry.grid import GROUND, ROOF, HexGrid, Position, SquareGrid
from skirmish.geometry.lighting import Brightness, Lighting, LightSource
from skirmish.geometry.movement.paths import TOLERANCE_M, MoveAbilities, MoveConditions, Paths, Route
from skirmish.geometry.shapes import Point, Points, circle, rectangle
from skirmish.rules import limits
from skirmish.rules.actions.seat_actions import SeatActions
from skirmish.rules.actor import GM, SPECTATORS, THE_GM, Actor
from skirmish.rules.cards import Box, Card, Casualties, Track
from skirmish.rules.commands.aims import AddAim
from skirmish.rules.commands.answers import Answer
from skirmish.rules.commands.areas import AddArea, area_form, area_preview, caught_on, lay_area
from skirmish.rules.commands.doors import UseDoor
from skirmish.rules.commands.drawing import (
    AddDoor,
    AddLabel,
    AddLadder,
    AddProp,
    AddStairs,
    AddWindow,
    DrawBuilding,
    DrawTerrain,
    DrawWall,
    DrawZone,
)
from skirmish.rules.commands.exploring import Explore
from skirmish.rules.commands.floor_copies import CopyFloor
from skirmish.rules.commands.lights import AddLight, UseLight
from skirmish.rules.commands.moves import Move
from skirmish.rules.commands.orders import GiveOrders, SetTactics
from skirmish.rules.commands.play import EndTurn, Finish, Start
from skirmish.rules.commands.recruits import Recruit, enlist
from skirmish.rules.commands.sides import AddSide
from skirmish.rules.display import FEET, METRES, YARD_M, YARDS, Health, Measure, QueueEntry, Status, WaitingFor
from skirmish.rules.emblems import EMBLEMS, emblem_for_name
from skirmish.rules.engine.action import Action, allowed, offer, side_options
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import KEEP, Col, Command, Keep, Level, Preview, Row, Size, UnitId, inputs_of
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.dice_notation import Dice, DiceField, read_notation
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.execution import Outcome, execute, preview, read_command
from skirmish.rules.engine.flashes import flash
from skirmish.rules.engine.inputs import (
    FURTHEST_M,
    Choice,
    Flag,
    Input,
    Number,
    Ref,
    Refs,
    Text,
    Upload,
    Waypoints,
    Whole,
    one_line,
)
from skirmish.rules.engine.noise import make_noise
from skirmish.rules.engine.pending_questions import cancel, interrupt, resume
from skirmish.rules.engine.placement import reveal
from skirmish.rules.engine.procedure import Procedure
from skirmish.rules.engine.refusals import Malformed, NotYours, Refusal, Stale
from skirmish.rules.engine.turns import give_turn, in_the_order, next_round
from skirmish.rules.file_reader import FileReader, WithPortrait
from skirmish.rules.limits import NAME_LENGTH
from skirmish.rules.movement.planning import (
    OVERSHOOT_CELLS,
    move_conditions,
    paths_of,
    plan_route,
    reach,
    stop_clear,
    way_into_contact,
)
from skirmish.rules.movement.room import destination, known_destination, places_in_contact, places_taken, require_room
from skirmish.rules.movement.walking import STOPPED, walk_route
from skirmish.rules.new_battle import new_battle, opposing_sides
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.base import Json, Record, Versioned, from_json, to_json
from skirmish.rules.records.battle import Battle
from skirmish.rules.records.effects import Effect, Link
from skirmish.rules.records.events import Event, Mark, Modifier, Roll, Throw, Wording
from skirmish.rules.records.forces import Fate, Side, Unit
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.plan import (
    Building,
    Floor,
    Label,
    Ladder,
    Light,
    Opening,
    Prop,
    Stairs,
    Terrain,
    Wall,
    Zone,
)
from skirmish.rules.records.questions import Option, Question
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.records.threats import Threat
from skirmish.rules.records.turn import Turn, TurnOrder
from skirmish.rules.registry import RULESETS
from skirmish.rules.roster import NO, UNIT_SIZE, Cells, Column, Roster, folded
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.visibility.in_sight import InSight
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.perspective import Perspective
from skirmish.rules.visibility.redaction import Redactor, readers
from skirmish.rules.visibility.update import updated_knowledge
from skirmish.rules.words import Length, Listing, Mention, Phrase, Say, Secret, Value, _, in_english, ngettext, pgettext

if TYPE_CHECKING:
    from skirmish.battles.stored_battles import StoredBattles

__all__ = [  # noqa: RUF022
    # Records: what a battle is made of
    "GROUND", "ROOF", "Position", "HexGrid", "SquareGrid", "Point", "Points", "rectangle", "Json", "Record",
    "from_json", "to_json", "Battle", "Fate", "Side", "Unit", "Building", "Label", "Ladder", "Opening", "Prop",
    "Terrain", "Wall", "Zone", "Option", "Question", "State", "move_left_m", "Turn", "TurnOrder", "Versioned",
    "Floor", "Stairs", "circle", "Light", "Brightness", "Lighting", "LightSource",
    # Making a battle and playing it
    "GM", "SPECTATORS", "THE_GM", "Actor", "Chance", "Outcome", "execute", "preview", "read_command", "Malformed",
    "NotYours", "Refusal", "Stale", "new_battle", "opposing_sides", "RULESETS", "Example", "Stage", "EXAMPLES",
    # The commands common to all rulesets
    "Answer", "UseDoor", "AddDoor", "AddLabel", "AddLadder", "AddProp", "AddWindow", "DrawBuilding", "DrawTerrain",
    "DrawWall", "DrawZone", "Move", "EndTurn", "Finish", "Start", "AddSide", "AddStairs", "CopyFloor", "AddLight",
    "UseLight",
    "Explore",
    # What a viewpoint knows
    "Perspective", "SeatActions", "InSight", "KnownState", "viewpoints", "Redactor", "readers", "updated_knowledge",
    "known_destination",
    # A ruleset, and what it shows
    "Ruleset", "limits", "NAME_LENGTH", "METRES", "YARD_M", "YARDS", "Measure", "QueueEntry", "Status", "WaitingFor",
    "FEET",
    "Action", "allowed", "offer", "side_options", "Health", "EMBLEMS", "emblem_for_name",
    # Writing commands and procedures
    "KEEP", "Col", "Command", "Keep", "Level", "Preview", "Row", "UnitId", "inputs_of", "ONLY_GM", "CommandContext",
    "Recruit", "enlist", "Procedure", "cancel", "interrupt", "resume", "reveal", "give_turn", "in_the_order",
    "next_round", "Size", "flash",
    # A command's fields
    "FURTHEST_M", "Choice", "Flag", "Input", "Number", "Ref", "Refs", "Text", "Upload", "Waypoints", "Whole",
    "Distance", "one_line", "Dice", "DiceField", "read_notation",
    # Words and the log
    "Length", "Listing", "Mention", "Phrase", "Say", "Secret", "Value", "_", "in_english", "ngettext", "pgettext",
    "Event", "Mark", "Modifier", "Roll", "Throw", "Wording", "Effect", "Link",
    # Movement
    "TOLERANCE_M", "MoveAbilities", "MoveConditions", "Paths", "Route", "OVERSHOOT_CELLS", "destination",
    "move_conditions", "plan_route", "reach", "require_room", "STOPPED", "walk_route", "paths_of", "stop_clear",
    "way_into_contact", "places_in_contact", "places_taken",
    # Areas and lasting effects
    "Aim", "AddArea", "Area", "area_form", "area_preview", "caught_on", "lay_area",
    # Rosters and cards
    "NO", "UNIT_SIZE", "Cells", "Column", "Roster", "folded", "Box", "Card", "Casualties", "Track",
    # The autopilot
    "Tactics", "Situation", "advance", "follow", "furthest_stop", "move_to", "way_to_anyone", "move_along",
    "fall_back", "take_cover", "Threat", "Orders", "GiveOrders", "SetTactics", "BattleAim", "AddAim", "make_noise",
    # Files
    "BattleFile", "read_battle_file", "write_battle_file", "BattleHistory", "HistoryEntry", "FileReader", "bad_file",
    "read_json", "WithPortrait",
    # Stored battles
    "open_data_folder",
]  # fmt: skip


def open_data_folder() -> "StoredBattles":
    """The owner's battles in the folder that SKIRMISH_DATA names. This alone sets Django up, and it is for scripts."""
    from skirmish.cli.startup import start_django

    start_django()

    from skirmish.accounts.sign_in import owner
    from skirmish.battles.stored_battles import StoredBattles

    return StoredBattles(owner())
