"""Objects: their drawings, their sizes and turns, and the cells that they block."""

from typing import get_args

import pytest
from django.template.loader import render_to_string

from skirmish.geometry.grid import Position
from skirmish.rules.records.drawings import DRAWINGS, DrawingKind
from skirmish.rules.records.plan import Prop
from tests.support.scenes import Scene


def with_cart(points="4,3.5", grid_kind="square", **fields):
    scene = Scene(cols=10, rows=10, grid_kind=grid_kind)
    scene.do("add-object", **{"points": points, "drawing": "cart", "blocks": 1, "length_cells": 2} | fields)
    return scene, scene.only(Prop).id


def blocked(scene):
    can_stand = scene.state.field.steps.can_stand
    return [(col, row) for col in range(10) for row in range(10) if not can_stand(Position(col, row))]


def test_every_drawing_has_a_title_and_a_symbol():
    symbols = render_to_string("map/drawings.html")
    assert tuple(DRAWINGS) == get_args(DrawingKind)
    assert [kind for kind in DRAWINGS if f'id="drawn-{kind}"' not in symbols] == [""]


@pytest.mark.parametrize(
    ("fields", "cells"),
    [
        ({}, [(3, 3), (4, 3)]),
        ({"blocks": 0}, []),
        ({"points": "4.5,3.5", "length_cells": 1.9}, [(4, 3)]),
        ({"points": "4.5,3.5"}, [(4, 3), (5, 3)]),
        ({"points": "4,3", "width_cells": 0.25}, [(3, 3), (4, 3)]),
        ({"points": "4.5,3.5", "length_cells": 3, "degrees": 45}, [(3, 2), (4, 3), (5, 4)]),
        ({"points": "0,0", "length_cells": 4}, [(0, 0), (1, 0)]),
    ],
)
def test_it_blocks_the_cells_whose_centres_it_covers(fields, cells):
    assert blocked(with_cart(**fields)[0]) == cells


def test_an_object_of_one_cell_blocks_one_hex_even_between_two():
    assert len(blocked(with_cart("4.25,2.75", "hex", length_cells=1)[0])) == 1


def test_turned_it_stays_on_whole_cells_and_a_copy_is_turned_too():
    scene, cart = with_cart()
    before = scene.only(Prop)
    scene.do("rotate-things", things=cart, degrees=90)
    assert (scene.only(Prop).points, blocked(scene)) == (((4.5, 3),), [(4, 2), (4, 3)])
    scene.do("duplicate-things", things=cart, dx=2, dy=0)
    assert blocked(scene) == [(4, 2), (4, 3), (6, 2), (6, 3)]
    scene.do("rotate-things", things=cart, degrees=-90)
    assert scene.state.thing(cart) == before


def test_it_grows_from_its_first_corner_and_a_unit_makes_room():
    scene, cart = with_cart()
    scene.add("Scout", "blue", 5, 4)
    scene.do("edit-things", things=cart, length_cells=3, width_cells=2)
    assert blocked(scene) == [(col, row) for col in (3, 4, 5) for row in (3, 4)]
    assert scene["Scout"].position[:2] not in blocked(scene)


def test_four_corners_give_its_place_size_and_turn():
    scene, cart = with_cart()
    scene.do("reshape-thing", thing=cart, points="2,5 2,2 4,2 4,5")
    prop = scene.only(Prop)
    assert (prop.points, prop.length_cells, prop.width_cells, prop.degrees) == (((3, 3.5),), 3, 2, 270)
    assert scene.refusal("reshape-thing", thing=cart, points="0,0 21,0 21,1 0,1").code == "bad-field"


def test_another_drawing_keeps_the_geometry():
    scene, cart = with_cart()
    field = scene.state.field
    scene.do("edit-things", things=cart, drawing="table")
    assert (scene.only(Prop).drawing, scene.state.field) == ("table", field)
