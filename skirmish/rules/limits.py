"""How large things may get. Past a limit the answer is a refusal that names it."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    """The values that a record's field may hold, ends included. Its model, input and validation all use this.

    Forms may take less than that, as `form_low` and `form_high` say: an imported map can have a narrower door than
    anyone would draw.
    """

    low: float
    high: float = math.inf
    form_low: float | None = None
    form_high: float | None = None

    def admits(self, number: float | None) -> bool:
        return number is None or self.low <= number <= self.high

    @property
    def in_forms(self) -> tuple[float, float]:
        return self.form_low or self.low, self.form_high or self.high


MAP_CELLS = 500
WALL_SEGMENTS = 20_000
UNITS = 1_000
LIGHTS = 1_000
AREAS = 100
AREA_CELLS = 3_000
AIMS = 12
SIDES = 8
ID_LENGTH = 32
NAME_LENGTH = 80
FILE_NAME_LENGTH = 40
NOTE_LENGTH = 2_000
DICE = 200
WAYPOINTS = 20

ABOVE_ZERO = math.ulp(0)
MAP_SIZE = Range(1, MAP_CELLS, form_low=2)
CELL_INDEX = Range(0, MAP_CELLS - 1)
CELL_M = Range(0.5, 5.0)
FURTHEST_M = 2 * MAP_CELLS * CELL_M.high
STOREYS = Range(1, 8)
CELLARS = Range(0, 3)
LEVEL = Range(-CELLARS.high, STOREYS.high)
UNIT_SIZE = Range(1, 4)
SIDE_RANK = Range(0, SIDES - 1)
MOVE_M = Range(10.0, 20.0)
DEFAULT_MOVE_M = 15.0
SPEED_M = Range(0, 60.0)
SPENT_M = Range(0, form_high=1000)
SIGHT_M = Range(0, form_low=2, form_high=FURTHEST_M)
ROOF_HEIGHT_M = Range(ABOVE_ZERO, 100.0, form_low=2.0)
FLOOR_HEIGHT_M = Range(ABOVE_ZERO, 100.0, form_low=2.0)
WALL_HEIGHT_M = Range(ABOVE_ZERO, 100.0, form_low=0.1)
OPENING_WIDTH_M = Range(ABOVE_ZERO, form_low=0.3, form_high=50)
LIGHT_M = Range(0, 200)
AREA_M = Range(0.3, 300)
AREA_ROUNDS = Range(1, 1000)
AIM_RADIUS_M = Range(0, 50)
AIM_ROUNDS = Range(1, 1000)
OBJECT_CELLS = Range(0.25, 20)
DEGREES = Range(0, 360)
BAR_SIDE = Range(-1, 1)

BODY_BYTES = 1024 * 1024
UPLOAD_BYTES = 100 * 1024 * 1024
BATTLE_FILE_BYTES = 1024 * 1024 * 1024
PICTURE_PIXELS = 150_000_000

# Of one campaign.
CAMPAIGN_BATTLES = 500
CAMPAIGN_UNITS = 2_000
HANDOUTS = 500
HANDOUT_LENGTH = 10_000
SEATS = 200
