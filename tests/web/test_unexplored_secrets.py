"""Twin battles that differ only in unexplored ground, or in a torch that lights nothing seen, send the same bytes."""

from dataclasses import dataclass, replace

import pytest

from skirmish.geometry.shapes import rectangle
from skirmish.rules.records.plan import Building, Floor, Label, Light, Opening, Prop, Stairs, Terrain, Wall
from tests.support.sketches import house
from tests.web.test_secrets import ROUTES, Battle

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_heartbeat")]


@dataclass(frozen=True)
class Twins:
    """Two plans, and the command that gives their difference away."""

    settings: dict
    plain: tuple
    secret: tuple
    lifted: tuple[str, dict] = ("reveal-level", {})


def furnished(building, outline):
    """What the secret twin has behind the wall."""
    return (
        Wall(id="partition", points=((10, 0), (10, 6))),
        Opening(id="inner-door", host="partition"),
        Opening(id="secret-door", host="partition", along=0.2, state="secret"),
        Prop(id="hoard", points=((12.5, 4.5),), name="Hoard", drawing="chest", blocks=True),
        Label(id="motto", points=((8.5, 5.5),), text="Treasury"),
        Terrain(id="pool", points=rectangle(11, 1, 14, 3), kind="water"),
        Floor(id="cellar", building=building, level=-1, points=outline),
        Stairs(id="steps", points=((13.5, 5.5),), to_level=-1),
    )


# The scout stands in a hall south of y = 6. The vault's south wall is part of the hall's north wall.
def dungeon(vault, west_wall, stream_from):
    return (
        Building(id="vault", name="Vault", points=vault, roofed=False),
        Wall(id="west", points=west_wall),
        Wall(id="north", points=((1, 6), (5, 6))),
        Wall(id="east", points=((15, 6), (15, 14))),
        Opening(id="gate", host="north"),
        Terrain(id="stream", points=rectangle(3, stream_from, 5, 14), kind="water"),
    )


SMALL, LARGE = rectangle(5, 0, 15, 6), ((5, 0), (18, 0), (18, 6), (5, 6))
BARN = house("barn", 5, 0, 15, 6, 4)
LAMP = Light(id="lamp", points=((4.5, 10.5),), bright_m=6, dim_m=12)
TWINS = {
    "dungeon": Twins(
        {"unexplored": True},
        dungeon(SMALL, ((1, 14), (1, 6)), 6),
        (*dungeon(LARGE, ((1, 14), (1, 1), (4, 1)), 2), *furnished("vault", LARGE)),
    ),
    "town": Twins(
        {"interiors_unexplored": True},
        (BARN,),
        (BARN, *furnished("barn", SMALL), Floor(id="loft", building="barn", level=2, points=SMALL)),
    ),
    "torch": Twins(
        {"light": "dark"},
        (BARN, LAMP),
        (BARN, LAMP, Light(id="torch", points=((8.5, 4.5),))),
        lifted=("add-window", {"points": "7.5,6", "width_m": 4}),
    ),
}


def received(twins, plan, ruleset="freeform", **options):
    return Battle(ruleset, True, {}, plan=plan, **twins.settings, **options).received


@pytest.mark.parametrize(
    ("name", "ruleset", "grid", "moment"),
    [
        ("dungeon", "freeform", "square", "play"),
        ("dungeon", "gurps", "hex", "end"),
        ("town", "monastyr", "square", "play"),
        ("torch", "freeform", "square", "prowler's turn"),
    ],
)
def test_what_is_not_seen_leaves_no_trace(name, ruleset, grid, moment):
    twins = TWINS[name]
    twins = replace(twins, settings=twins.settings | {"grid_kind": grid})
    kept, plain = (received(twins, each, ruleset, until=moment) for each in (twins.secret, twins.plain))
    assert kept.keys() == plain.keys()
    differences = {where: set(lines) ^ set(kept[where]) for where, lines in plain.items() if lines != kept[where]}
    assert not differences, "\n".join(f"{where}: {sorted(lines)[:4]}" for where, lines in differences.items())


@pytest.mark.parametrize(
    ("name", "routes"),
    [
        ("dungeon", ["", "state.json", "units/", "plan.svg", "print/"]),
        ("town", ["", "state.json", "units/", "plan.svg", "print/"]),
        ("torch", [""]),
    ],
)
def test_control_the_difference_is_noticed_once_it_is_seen(name, routes):
    twins = TWINS[name]
    options = {"routes": {route: ROUTES[route] for route in routes}, "lifted": twins.lifted, "until": "play"}
    given, plain = (received(twins, each, **options) for each in (twins.secret, twins.plain))
    assert {route for moment, route in plain if given[moment, route] != plain[moment, route]} >= {*routes, "pushes"}
