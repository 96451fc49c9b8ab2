"""A Monastyr mass battle: orcs and wolves at a breached wall, with knights riding to the relief."""

from skirmish.api import (
    ROOF,
    AddDoor,
    AddLabel,
    AddLadder,
    Battle,
    Chance,
    DrawWall,
    Example,
    Say,
    Stage,
    Start,
    _,
    pgettext,
    rectangle,
    to_json,
)
from skirmish.rulesets.monastyr.commands.muster import AddHero, AddSquad
from skirmish.rulesets.monastyr.house_rules import HouseRules


def stage_siege(chance: Chance, say: Say) -> Stage:
    rules = to_json(HouseRules(mass_battle=True, ask_morale=False))
    battle = Battle(
        name=say(_("The Breach")),
        ruleset="monastyr",
        cols=52,
        rows=40,
        sheets_open=True,
        house_rules=rules,
        ground="grass",
    )
    stage = Stage(battle, chance)
    garrison, horde = stage.side(say(_("Garrison"))), stage.side(say(_("Horde")))
    _draw_fort(stage, say)
    _furnish(stage, say)

    stage.do(
        AddHero(
            name=say(_("The Colonel")),
            side=garrison,
            col=13,
            row=22,
            profession="officer",
            drilled=True,
            authority=16,
            emblem="crown",
        ),
        AddHero(
            name=say(_("The Almoner")),
            side=garrison,
            col=12,
            row=28,
            profession="priest",
            firearm="none",
            authority=15,
            emblem="priest",
        ),
        AddHero(
            name=say(_("The Warlord")),
            side=horde,
            col=44,
            row=24,
            firearm="none",
            fencing=17,
            endurance=18,
            emblem="ogre",
        ),
    )
    for name, (col, row) in _numbered(say(_("Pikes")), (17, 24), (17, 28), (15, 17), (9, 24)):
        stage.do(AddSquad(name=name, side=garrison, col=col, row=row, men=20, grade="high", emblem="pike"))
    for name, (col, row) in _numbered(say(_("Muskets")), (22, 14), (22, 31)):
        stage.do(
            AddSquad(
                name=name,
                side=garrison,
                col=col,
                row=row,
                level=ROOF,
                men=15,
                grade="high",
                firearm="musket",
                emblem="musket",
            )
        )
    stage.do(
        AddSquad(name=say(_("Knights")), side=garrison, col=30, row=3, men=20, kind="knights", grade="high"),
        AddSquad(
            name=say(_("Dragoons")),
            side=garrison,
            col=26,
            row=5,
            men=20,
            kind="cavalry",
            grade="high",
            firearm="pistol",
        ),
    )
    for name, (col, row) in _numbered(say(_("Orcs")), (36, 26), (39, 19), (42, 29), (47, 20)):
        stage.do(AddSquad(name=name, side=horde, col=col, row=row, men=15, kind="orcs", grade="low"))
    for name, (col, row) in _numbered(say(_("Wolves")), (36, 33), (45, 13)):
        stage.do(AddSquad(name=name, side=horde, col=col, row=row, men=10, kind="wolves"))
    stage.do(Start())
    return stage


def _numbered(name: str, *cells: tuple[int, int]) -> list[tuple[str, tuple[int, int]]]:
    return [(f"{name} {number}", cell) for number, cell in enumerate(cells, 1)]


def _draw_fort(stage: Stage, say: Say) -> None:
    stage.ground("road", *rectangle(0, 17, 52, 20))
    stage.ground("road", *rectangle(28, 0, 31, 17))
    stage.ground("water", (23, 31), (25, 30.5), (26, 33), (26, 40), (23, 40))
    stage.ground("rough", (19, 24), (22, 23), (24, 25), (24, 28), (22, 30), (19, 29))
    for x, y, radius_m in ((40, 3, 2), (44, 5, 2.4), (49, 3, 2.2), (49.5, 8.5, 1.6), (48, 36, 2.2), (43, 38, 1.5)):
        stage.tree(x, y, radius_m)
    stage.house(say(_("Tower")), (17, 9, 23, 15), 6, doors=((17, 11.5),))
    stage.house(say(pgettext("castle", "Keep")), (17, 31, 23, 37), 6, doors=((17, 34.5),))
    stage.do(AddLadder(points=((16.5, 13.5),)), AddLadder(points=((16.5, 32.5),)))
    for start, end in (((0, 9), (17, 9)), ((21, 15), (21, 24)), ((21, 29), (21, 31)), ((0, 37), (17, 37))):
        stage.do(DrawWall(points=(start, end), height_m=4))
    stage.do(AddDoor(points=((21, 18.5),), width_m=3), AddLabel(points=((27, 26.5),), text=say(_("The breach"))))
    stage.house(say(_("Barracks")), (2, 11, 12, 16), 4, doors=((6.5, 16),), windows=((3.5, 16), (10.5, 16)))
    stage.house(say(_("Chapel")), (2, 28, 10, 35), 8, doors=((10, 31.5),), windows=((5.5, 28),))
    stage.house(say(_("Mill")), (33, 8, 38, 13), 5, doors=((33, 10.5),))


def _furnish(stage: Stage, say: Say) -> None:
    stage.prop("", 5.5, 23.5, blocks=True, drawing="well", length_cells=1.4, width_cells=1.4)
    stage.prop(say(_("Ram")), 32.5, 21.5, blocks=True, drawing="logs", length_cells=1.9)
    stage.furnish("bed", *((x, y, turn) for x, turn in ((3.2, 0), (10.8, 180)) for y in (13.2, 14.7)))
    stage.furnish("bench", *((x, y, 90) for x in (6.3, 8) for y in (30.4, 33.3)))
    stage.furnish("rug", (4, 31.5))
    stage.furnish("barrel", (22.3, 11.5), (22.3, 12.4), (12.7, 11.5), (12.7, 12.4), (22.3, 36.3), scale=0.9)
    stage.furnish("sacks", (37.2, 12.2, 70), (32.4, 12.4, 20), (14, 36.3))
    stage.furnish("hay", (11.5, 35.8), (12.7, 36, 80), (39, 12, 30), scale=1.3)
    stage.furnish("rock", (21, 24.5), (22.4, 26, 70), (20.3, 27.4, 160), (21.3, 28.6, 220), (23.2, 27.6), scale=0.8)
    stage.furnish("campfire", (11.5, 21.5), (48.5, 26.5), (46.5, 31.5), scale=1.2)
    stage.furnish("bush", (4, 4), (5.3, 4.8, 40), (14, 2), (22, 3), (30, 36), (38, 37.5), (35, 2), scale=1.5)


SIEGE = Example(
    "siege",
    _("Siege"),
    _("A mass battle of 230: orcs and wolves storm a breach as the cavalry arrives."),
    stage_siege,
    rank=3,
)
