"""Files as Watabou's Dwellings writes them, made from drawings in which each letter is a room."""

from skirmish.geometry.movement.paths import MoveAbilities, MoveConditions
from skirmish.geometry.shapes import encloses
from skirmish.rules.records.plan import Label

NAMES = {"h": "Hall", "k": "Kitchen", "b": "Bedroom", "c": "Cellar", "a": "Attic", "t": "Tower"}
BY_DOORS = MoveConditions(abilities=MoveAbilities(uses_windows=False))


def edge(row, col, heading):
    return {"cell": {"i": row, "j": col}, "dir": heading}


def door(row, col, heading, kind="REGULAR"):
    return {"edge": edge(row, col, heading), **({"type": kind} if kind else {})}


def up(row, col, heading="n"):
    return {**edge(row, col, heading), "up": True}


def down(row, col, heading="n"):
    return {**edge(row, col, heading), "up": False}


def floor(level, drawing, **lists):
    cells = {}
    for i, row in enumerate(drawing.split()):
        for j, letter in enumerate(row):
            if letter != ".":
                cells.setdefault(letter, []).append({"i": i, "j": j})
    rooms = [{"cells": each, **({"name": NAMES[letter]} if letter in NAMES else {})} for letter, each in cells.items()]
    return {"level": level, "rooms": rooms, **lists}


def house(*floors, **fields):
    return {"floors": list(floors), "exit": edge(0, 0, "w"), **fields}


def manor(**fields):
    """Three storeys, each smaller than the last, and a cellar. One stairwell joins them."""
    return house(
        floor(
            0,
            "hhkk hhkk ..s.",
            doors=[door(0, 1, "e"), door(2, 2, "n", "NULL")],
            windows=[edge(0, 3, "n"), edge(1, 0, "s")],
            stairs=[up(2, 2), down(2, 2)],
        ),
        floor(
            1,
            ".bbb .bbb ..s.",
            doors=[door(2, 2, "n", None)],
            windows=[edge(0, 1, "w")],
            stairs=[down(2, 2), up(2, 2)],
        ),
        floor(2, ".... ..a. ..a.", stairs=[down(2, 2, "DIRECTION_TYPE_UNSPECIFIED")]),
        floor(-1, ".... .cc. ..s.", doors=[door(1, 2, "s", "DOORWAY")], stairs=[up(2, 2)]),
        **fields,
    )


def rooms_reached(state, start):
    """The names of the rooms whose label can be walked to from a point outside, by real routes."""
    field, grid = state.field, state.battle.grid
    assert not any(encloses(each.points, start) for each in state.hosts if each.record_kind == "building")

    def is_reached(label):
        cells = (cell.on(label.level) for cell in grid.around(label.points[0], 1))
        goal = next(filter(field.steps.can_stand, cells))
        return field.paths.route(grid.cell_at(start), [goal], BY_DOORS, 1000)

    return sorted(label.text for label in state.all(Label).values() if is_reached(label))
