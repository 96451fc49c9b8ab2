"""Seeded random battlefields, untidy on purpose: walls at any angle, through cell centres, meeting at joints."""

from skirmish.geometry.shapes import rectangle, turned
from skirmish.rules.records.plan import Building, Ladder, Opening, Terrain, Wall
from tests.support.scenes import Scene

SIZE = 12


def random_scene(rng, grid_kind, **settings):
    def point():
        step = rng.choice([1, 0.5, 0.001])
        return tuple(round(rng.uniform(0, SIZE * 0.85) / step) * step for _ in "xy")

    def box():
        x, y = point()
        corners = rectangle(x, y, x + rng.randint(2, 4), y + rng.randint(2, 4))
        degrees = rng.choice([0, 0, 45, rng.uniform(0, 90)])
        return tuple(turned(corner, (x, y), degrees) for corner in corners)

    things = []
    for number in range(2):
        things.append(house := Building(id=f"house{number}", points=box(), roof_height_m=rng.choice([2, 3, 4, 9])))
        things.append(Ladder(id=f"ladder{number}", points=house.points[:1], building=house.id))
    for number in range(4):
        points = tuple(dict.fromkeys(point() for _ in range(3)))
        things.append(Wall(id=f"wall{number}", points=points, height_m=rng.choice([1, 2, 3, 3])))
    for host in [thing for thing in things if isinstance(thing, Building | Wall)]:
        kind = rng.choice(["door", "door", "window"])
        state = rng.choice(["open", "closed", "locked"] if kind == "door" else ["open", "barred"])
        things.append(Opening(id=f"in-{host.id}", host=host.id, along=rng.random(), kind=kind, state=state))
    things.append(Terrain(id="ground", points=box(), kind=rng.choice(["woods", "water", "impassable", "smoke"])))
    return Scene(*things, cols=SIZE, rows=SIZE, grid_kind=grid_kind, seed=rng.random(), **settings)
