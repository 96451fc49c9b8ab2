"""A Freeform brawl: three adventurers, the gang that holds the tavern, and a knife in the stable."""

from skirmish.api import (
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
)
from skirmish.rulesets.freeform.commands.sheets import AddUnit


def stage_tavern(chance: Chance, say: Say) -> Stage:
    battle = Battle(name=say(_("Trouble at the Crooked Lantern")), cols=42, rows=32, sheets_open=True, ground="grass")
    stage = Stage(battle, chance)
    party, gang = stage.side(say(_("Adventurers"))), stage.side(say(_("Lantern Gang")))

    stage.ground("road", *rectangle(0, 14, 42, 20))
    stage.ground("road", *rectangle(12, 20, 16, 32))
    stage.ground("water", (31, 32), (32, 29.5), (34, 27.5), (37, 26.5), (40, 25), (42, 23.5), (42, 32))
    stage.ground("rough", (27, 21), (31, 21), (32, 24), (30, 27), (27, 26))
    for x, y, radius_m in ((2.5, 3, 1.6), (13, 2.5, 1.3), (36, 22.5, 1.2), (39, 21.8, 0.9), (19, 30, 1.2)):
        stage.tree(x, y, radius_m)

    stage.house(
        say(_("The Crooked Lantern")),
        (16, 3, 30, 13),
        6,
        doors=((21.5, 13), (30, 5.5)),
        windows=((18.5, 13), (24.5, 13), (27.5, 13), (16, 8.5)),
    )
    stage.do(DrawWall(points=((27, 3), (27, 8), (30, 8))), AddDoor(points=((28.5, 8),)))
    stage.do(DrawWall(points=((18, 5), (24, 5)), height_m=1.1), AddLadder(points=((29.5, 3.5),)))
    stage.house(say(_("Stable")), (33, 5, 40, 12), 3, doors=((35.5, 12), (33, 7.5)))
    stage.house(say(_("Smithy")), (4, 6, 12, 13), 4, doors=((7.5, 13),), windows=((10.5, 13),))
    stage.house(say(_("Bakery")), (2, 21, 11, 28), 5, doors=((6.5, 21),), windows=((3.5, 21), (11, 24.5)))
    stage.house(say(_("Toll house")), (17, 21, 25, 27), 3, doors=((20.5, 21),), windows=((23.5, 21),))
    stage.do(AddLadder(points=((16.5, 23.5),)), DrawWall(points=((30, 13), (33, 13), (33, 12)), height_m=1))
    _furnish(stage)
    stage.do(AddLabel(points=((37, 17),), text=say(_("Harbour Road"))))

    for name, side, col, row, hp, initiative, emblem in (
        (say(pgettext("adventurer", "Fighter")), party, 11, 16, 24, 18, "warrior"),
        (say(_("Ranger")), party, 8, 18, 18, 14, "bow"),
        (say(pgettext("adventurer", "Priest")), party, 7, 15, 16, 9, "priest"),
        (say(_("Doorman")), gang, 22, 14, 20, 15, "mace"),
        (say(_("Lookout")), gang, 29, 17, 10, 12, "bandit"),
        (say(_("Boss")), gang, 21, 7, 30, 7, "crown"),
    ):
        stage.do(AddUnit(name=name, side=side, col=col, row=row, max_hp=hp, initiative=initiative, emblem=emblem))
    stage.do(
        AddUnit(
            name=say(_("Cutthroat")), side=gang, col=37, row=8, max_hp=12, initiative=11, hidden=True, emblem="dagger"
        ),
        Start(),
    )
    return stage


def _furnish(stage: Stage) -> None:
    stage.prop("", 26.5, 18.5, blocks=True, drawing="cart", length_cells=1.9, width_cells=1.1, degrees=350)
    stage.prop("", 14.5, 10.5, blocks=True, drawing="well", length_cells=1.4, width_cells=1.4)
    for x, y in ((19.5, 9.5), (23.5, 8.5)):
        stage.prop("", x, y, blocks=True, drawing="round-table", length_cells=1.3, width_cells=1.3)
        stage.furnish("chair", (x - 1, y, 270), (x + 1, y, 90), (x, y + 1, 180))
    stage.furnish("hearth", (16.6, 11, 270), (4.6, 10, 270), (2.6, 26, 270))
    stage.furnish("rug", (27, 10.5), (21, 24))
    stage.furnish("shelves", (18.5, 3.6), (16.6, 5.5, 270), (8, 27.4, 180))
    stage.furnish("bench", (29.5, 10.5, 90), (26, 13.5), (19, 26.5))
    stage.furnish("bed", (27.6, 4.2, 90), (24.4, 25.8, 270))
    stage.furnish("chest", (29.4, 7.3, 90), (17.6, 24.6, 270))
    stage.furnish("barrel", (26.4, 5.5), (26.4, 6.4), (30.6, 9.5), (30.6, 10.4), (11.4, 9), scale=0.9)
    stage.furnish("sacks", (16.7, 3.7), (10.3, 27.3), (8.5, 20.5, 40))
    stage.furnish("hay", (39, 9.7), (37.8, 11.1, 70), (39, 11, 150), (40.8, 11, 30), scale=1.3)
    stage.furnish("logs", (3.4, 9, 90))
    stage.furnish("boat", (37, 29, 335))
    stage.furnish("bush", (1, 12.5), (6, 2), (34, 2), (35.2, 2.6, 60), (26, 30), (1, 30, 20), scale=1.3)


TAVERN = Example(
    "tavern", _("Tavern"), _("Three adventurers call on the gang that holds the Crooked Lantern."), stage_tavern, rank=1
)
