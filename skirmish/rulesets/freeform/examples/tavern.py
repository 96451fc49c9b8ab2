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
    stage = Stage(Battle(name=say(_("Trouble at the Crooked Lantern")), cols=42, rows=32, sheets_open=True), chance)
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
    stage.prop(say(_("Cart")), 26.5, 18.5, blocks=True)
    stage.prop(say(_("Well")), 14.5, 10.5, blocks=True)
    stage.prop(say(pgettext("furniture", "Table")), 19.5, 9.5, blocks=True)
    stage.prop(say(pgettext("furniture", "Table")), 23.5, 8.5, blocks=True)
    stage.do(AddLabel(points=((37, 17),), text=say(_("Harbour Road"))))

    for name, side, col, row, hp, initiative in (
        (say(pgettext("adventurer", "Fighter")), party, 11, 16, 24, 18),
        (say(_("Ranger")), party, 8, 18, 18, 14),
        (say(pgettext("adventurer", "Priest")), party, 7, 15, 16, 9),
        (say(_("Doorman")), gang, 22, 14, 20, 15),
        (say(_("Lookout")), gang, 29, 17, 10, 12),
        (say(_("Boss")), gang, 21, 7, 30, 7),
    ):
        stage.do(AddUnit(name=name, side=side, col=col, row=row, max_hp=hp, initiative=initiative))
    stage.do(
        AddUnit(name=say(_("Cutthroat")), side=gang, col=37, row=8, max_hp=12, initiative=11, hidden=True), Start()
    )
    return stage


TAVERN = Example(
    "tavern", _("Tavern"), _("Three adventurers call on the gang that holds the Crooked Lantern."), stage_tavern, rank=1
)
