"""A Monastyr night raid on an inn of two storeys and a cellar, with muskets upstairs and an ogre in the street."""

from dataclasses import replace

from skirmish.api import (
    AddAim,
    AddDoor,
    AddLabel,
    AddLadder,
    AddStairs,
    AddWindow,
    Battle,
    Chance,
    DrawBuilding,
    DrawWall,
    Example,
    GiveOrders,
    Position,
    Say,
    Stage,
    Start,
    _,
    rectangle,
)
from skirmish.rulesets.monastyr.commands.muster import AddHero, AddSquad

UPSTAIRS, CELLAR = 2, -1


def stage_inn(chance: Chance, say: Say) -> Stage:
    name = say(_("Raid on the Three Herons"))
    battle = Battle(name=name, ruleset="monastyr", cols=38, rows=32, sheets_open=True, ground="grass", light="dark")
    stage = Stage(replace(battle, noise=True), chance)
    raiders, household = stage.side(say(_("Raiders"))), stage.side(say(_("Household")))
    for draw in (_draw_ground_floor, _draw_upstairs, _draw_cellar, _draw_yard, _draw_street):
        draw(stage, say)
    stage.do(
        AddStairs(points=((9.5, 12.5), (9.5, 9.5)), to_level=UPSTAIRS),
        AddStairs(points=((9.5, 8.5), (12.5, 8.5)), to_level=CELLAR),
        AddStairs(points=((18.5, 6.5),), to_level=CELLAR, kind="trapdoor"),
    )
    _place_lights(stage)
    _muster_raiders(stage, say, raiders)
    _muster_household(stage, say, household)
    hold = AddAim(side=raiders, kind="hold", name=say(_("Strongroom")), col=16, row=13, level=CELLAR, rounds=2)
    stage.instruct(hold)
    stage.do(Start())
    return stage


def _draw_ground_floor(stage: Stage, say: Say) -> None:
    windows = ((6.5, 20), (10.5, 20), (16.5, 20), (18.5, 20), (4, 17.5), (20, 17.5), (7.5, 5))
    stage.house(say(_("The Three Herons")), (4, 5, 20, 20), 3.2, doors=((4, 7.5),), windows=windows)
    stage.do(
        AddDoor(points=((13, 20),), width_m=2),
        AddDoor(points=((20, 14),), width_m=2),
        DrawWall(points=((4, 9), (20, 9))),
        DrawWall(points=((13, 5), (13, 9))),
        DrawWall(points=((4, 15), (9, 15), (9, 20))),
        *(AddDoor(points=(point,)) for point in ((6.5, 9), (17.5, 9), (13, 7.5), (9, 16.5))),
        DrawWall(points=((14, 9), (14, 11), (19, 11)), height_m=1.1),
    )
    for x, y in ((11.5, 14.5), (16.5, 17.5)):
        stage.prop("", x, y, blocks=True, drawing="round-table", length_cells=1.3, width_cells=1.3)
        stage.furnish("chair", (x - 1, y, 270), (x + 1, y, 90), (x, y + 1, 180))
    stage.furnish("chair", (15.5, 11.6, 180), (16.7, 11.6, 180), (17.9, 11.6, 180))
    stage.furnish("hearth", (4.6, 12, 270), (5.6, 5.6))
    stage.furnish("rug", (6.6, 12, 90), (6.5, 17.5))
    stage.furnish("table", (6.5, 17.5), (8, 7.3))
    stage.furnish("bench", (6.5, 18.5), (6.5, 16.5), (10.4, 19.4))
    stage.furnish("shelves", (15.5, 9.6), (15, 8.4, 180))
    stage.furnish("barrel", (19.4, 9.6), (19.4, 8.4), (19.4, 7.5), scale=0.9)
    stage.furnish("sacks", (19.3, 5.6), (4.7, 8.4, 70))


def _draw_upstairs(stage: Stage, say: Say) -> None:
    """It leaves out the kitchen, whose roof can be reached from the landing's window."""
    walls = (
        ((4, 14), (9, 14), (9, 9)),
        ((13, 9), (13, 14), (20, 14)),
        ((4, 16), (20, 16)),
        ((9, 16), (9, 20)),
        ((15, 16), (15, 20)),
    )
    doors = (7.5, 14), (14.5, 14), (7.5, 16), (11.5, 16), (16.5, 16)
    over_the_street = (6.5, 20), (10.5, 20), (13.5, 20), (17.5, 20)
    over_the_yard = (20, 11.5), (20, 14.5), (20, 17.5)
    stage.do(
        DrawBuilding(points=rectangle(4, 9, 20, 20), level=UPSTAIRS, roof_height_m=3),
        *(DrawWall(points=points, level=UPSTAIRS) for points in walls),
        *(AddDoor(points=(point,), level=UPSTAIRS) for point in doors),
        *(AddWindow(points=(at,), level=UPSTAIRS) for at in (*over_the_street, *over_the_yard, (11.5, 9), (4, 11.5))),
        AddLabel(points=((16.5, 15.3),), text=say(_("Guest rooms")), level=UPSTAIRS),
    )
    beds = (5.1, 9.7), (5.1, 13.3), (14.1, 9.7), (16.9, 9.7, 180), (5.1, 16.7), (13.9, 16.7, 180), (18.9, 16.7, 180)
    stage.furnish("bed", *beds, level=UPSTAIRS)
    stage.furnish("rug", (7, 11.5, 90), (16.5, 12), (12, 18.3), (6.8, 18.3), level=UPSTAIRS)
    stage.furnish("chest", (8.3, 9.6), (19.3, 9.6), (4.6, 19.3, 270), (9.6, 18, 270), level=UPSTAIRS)
    stage.furnish("round-table", (15.7, 19.2), (19.2, 13.2), level=UPSTAIRS)
    stage.furnish("chair", (15.7, 18.2), (18.2, 13.2, 270), level=UPSTAIRS)
    stage.furnish("shelves", (12.4, 12, 90), (4.6, 15, 270), level=UPSTAIRS)


def _draw_cellar(stage: Stage, say: Say) -> None:
    stage.do(
        DrawBuilding(points=rectangle(7, 5, 20, 16), level=CELLAR, roof_height_m=2.5),
        DrawWall(points=((13, 16), (13, 11), (20, 11)), level=CELLAR),
        AddDoor(points=((16.5, 11),), level=CELLAR),
        AddLabel(points=((16.5, 12.7),), text=say(_("Strongroom")), level=CELLAR),
    )
    for x, y in ((10.5, 6.5), (16.5, 8.5), (10.5, 12.5)):
        stage.prop("", x, y, blocks=True, drawing="pillar", level=CELLAR)
    stage.furnish("barrel", *((7.7, y + 0.6) for y in range(9, 16)), (8.7, 15.4), (9.7, 15.4), level=CELLAR)
    stage.furnish("shelves", (14, 5.6), (16, 5.6), (12.4, 14.5, 90), level=CELLAR)
    stage.furnish("sacks", (19.3, 10.2), (18.4, 10.3, 60), (19.3, 9.3, 140), level=CELLAR)
    stage.furnish("crate", (13.7, 15.3), (14.7, 15.3, 8), (13.7, 14.3), scale=0.9, level=CELLAR)
    stage.furnish("chest", (18.8, 15.3, 180), (19.3, 12.2, 90), level=CELLAR)
    stage.prop(say(_("The pay chest")), 16.5, 14.5, drawing="chest", level=CELLAR)
    goal = _("The raiders have come for the pay chest. The kitchen door is unwatched, but one shot wakes the house.")
    stage.do(AddLabel(points=((12.5, 10.3),), text=say(goal), secret=True, level=CELLAR))


def _draw_yard(stage: Stage, say: Say) -> None:
    stage.ground("road", *rectangle(20, 8, 34, 21))
    stage.house(say(_("Stable")), (25, 2, 34, 8), 3, doors=((28.5, 8),), windows=((31.5, 8),))
    stage.do(
        DrawWall(points=((20, 20), (34, 20), (34, 8)), height_m=2),
        AddDoor(points=((27.5, 20),), width_m=3, state="open"),
        DrawWall(points=((20, 5), (25, 5)), height_m=2),
        AddLadder(points=((24.5, 6.5),)),
    )
    stage.prop("", 25.5, 12.5, blocks=True, drawing="well", length_cells=1.4, width_cells=1.4)
    stage.prop("", 31.5, 15.5, blocks=True, drawing="cart", length_cells=2.2, width_cells=1.2, degrees=75)
    stage.furnish("hay", (33, 3), (31.7, 2.9, 70), (33, 4.3, 150), (33, 9, 30), scale=1.3)
    stage.furnish("logs", (20.6, 7, 90))
    stage.furnish("barrel", (20.6, 19.3), (21.6, 19.3), (33.3, 19.3), scale=0.9)


def _draw_street(stage: Stage, say: Say) -> None:
    stage.ground("road", *rectangle(0, 21, 38, 26))
    stage.ground("road", *rectangle(12, 20, 14, 21))
    stage.ground("road", *rectangle(15, 26, 18, 32))
    stage.ground("water", (0, 0), (13, 0), (11, 1.8), (7, 2.6), (3, 2.4), (0, 3.6))
    for x, y, radius_m in ((17, 2.2, 1.5), (21.5, 2, 1.2), (1.6, 14, 1.3), (36.2, 12, 1.3), (33, 29.5, 1.7)):
        stage.tree(x, y, radius_m)
    stage.house(say(_("Smithy")), (5, 27, 13, 31), 3, doors=((9.5, 27),), windows=((6.5, 27),))
    stage.house(say(_("Chandler")), (20, 27, 28, 31), 4, doors=((22.5, 27),), windows=((25.5, 27),))
    stage.do(AddLabel(points=((30, 24),), text=say(_("Post Road"))))
    stage.furnish("bench", (8.5, 20.5), (17.5, 20.5))
    stage.furnish("bush", (2, 19), (1.2, 8, 40), (36, 18), (36.4, 4, 70), (2, 29.5), (30, 28, 20), scale=1.3)


def _place_lights(stage: Stage) -> None:
    """The street's west end, the parlour, the pantry and the back of the yard stay dark."""
    stage.light("hearth", (4.8, 12))
    stage.light("hearth", (5.6, 5.8), bright_m=1.5, dim_m=4)
    stage.light("lantern", (14.6, 20.4), (25.4, 20.4), bright_m=3.5)
    stage.light("lantern", (16.5, 10.5), (27.4, 8.4), bright_m=3)
    stage.light("candle", (16.5, 17.5), (25.5, 28.5))
    stage.light("candle", (15.7, 19.2), (19.2, 13.2), (11.5, 14.5), (8.3, 9.6), level=UPSTAIRS)
    stage.light("lantern", (14.5, 9.5), level=CELLAR, bright_m=2.5)
    stage.light("candle", (17.5, 14.5), level=CELLAR)


def _muster_raiders(stage: Stage, say: Say, side: str) -> None:
    # The only hero with Ucz się pan! goes first whatever the dice.
    captain = stage.unit(
        AddHero(
            name=say(_("The Captain")),
            side=side,
            col=3,
            row=24,
            profession="officer",
            drilled=True,
            authority=14,
            fencing=15,
            emblem="captain",
        )
    )
    # His lantern is shuttered, so that the raiders come up the street unseen.
    stage.equip(captain, light_m=4, light_lit=False)
    ogre = AddHero(name=say(_("Ogre")), side=side, col=6, row=22, size=2, firearm="none", endurance=18, emblem="ogre")
    stage.equip(stage.unit(ogre), dark_sight_m=6)
    stage.do(
        AddSquad(name=say(_("Cutthroats")), side=side, col=2, row=22, fencing=14, composure=14, emblem="dagger"),
        AddSquad(name=say(_("Deserters")), side=side, col=16, row=29, firearm="pistol", emblem="flintlock"),
    )


def _muster_household(stage: Stage, say: Say, side: str) -> None:
    recruits = (
        AddHero(name=say(_("Innkeeper")), side=side, col=16, row=10, profession="soldier", fencing=14, emblem="mace"),
        AddSquad(
            name=say(_("Musketeers")),
            side=side,
            col=13,
            row=19,
            level=UPSTAIRS,
            men=3,
            firearm="musket",
            shooting=13,
            emblem="musket",
        ),
        AddSquad(name=say(_("Grooms")), side=side, col=27, row=16, fencing=13, composure=14, emblem="pike"),
        AddSquad(name=say(_("Porters")), side=side, col=17, row=13, level=CELLAR, fencing=14, composure=14),
    )
    innkeeper, musketeers, grooms, porters = map(stage.unit, recruits)
    stage.instruct(
        GiveOrders(to=innkeeper, kind="guard"),
        GiveOrders(to=musketeers, kind="guard"),
        GiveOrders(to=grooms, kind="patrol", via=(Position(27, 23),), col=18, row=22),
        GiveOrders(to=porters, kind="guard"),
    )


INN = Example(
    "inn",
    _("Inn"),
    _("By night, raiders and their ogre storm an inn for the pay chest in its cellar."),
    stage_inn,
    rank=5,
)
