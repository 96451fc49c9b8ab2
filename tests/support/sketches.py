"""Battlefields drawn in text.

Cells are at even columns and rows, and what lies between two cells is between them:

    . open ground    ~ water    # impassable    T woods    a-m a blue unit    n-z a red unit
    | - wall    : = low wall    D closed door    O open    L locked    S secret    W window    + no wall
"""

from textwrap import dedent

from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.base import to_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.plan import Building, Opening, Terrain, Wall
from skirmish.rulesets.freeform.sheet import Sheet
from tests.support.scenes import Scene

GROUND = {"~": "water", "#": "impassable", "T": "woods"}
OPENINGS = {"D": "closed", "O": "open", "L": "locked", "S": "secret", "W": "open"}


def sketch(text, *records, start=True, **settings):
    """A Freeform scene, in which the units act in alphabetical order."""
    lines = dedent(text).strip("\n").splitlines()
    marks = {(x, y): mark for y, line in enumerate(lines) for x, mark in enumerate(line) if mark not in " .+"}
    things, units = list(records), {}
    for (x, y), mark in marks.items():
        name = f"{mark}{x}_{y}"
        if x % 2 != y % 2:
            middle_x, middle_y = (x + 1) / 2, (y + 1) / 2
            dx, dy = (0, 0.5) if x % 2 else (0.5, 0)
            ends = (middle_x - dx, middle_y - dy), (middle_x + dx, middle_y + dy)
            things.append(Wall(id=f"wall{x}_{y}", points=ends, height_m=1 if mark in ":=" else 3))
            if mark in OPENINGS:
                kind = "window" if mark == "W" else "door"
                things.append(Opening(id=name, host=f"wall{x}_{y}", kind=kind, state=OPENINGS[mark]))
        elif mark in GROUND:
            things.append(Terrain(id=name, points=rectangle(x / 2, y / 2, x / 2 + 1, y / 2 + 1), kind=GROUND[mark]))
        elif mark.islower():
            units[mark] = x // 2, y // 2
    scene = Scene(*things, **{"cols": max(map(len, lines)) // 2 + 1, "rows": len(lines) // 2 + 1, **settings})
    for name, cell in sorted(units.items()):
        scene.add(name, "blue" if name < "n" else "red", *cell)
    return scene.start() if start and units else scene


def house(name, left, top, right, bottom, height_m):
    return Building(id=name, name=name, points=rectangle(left, top, right, bottom), roof_height_m=height_m)


def unit(name, side, col, row, initiative):
    return Unit(id=name, name=name, side=side, col=col, row=row, sheet=to_json(Sheet(initiative=initiative)))
