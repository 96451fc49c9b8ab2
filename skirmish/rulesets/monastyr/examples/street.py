"""A Monastyr street fight: a smuggler's crew against the watch, its muskets on a roof and its reserve in hiding."""

from skirmish.api import (
    ROOF,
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
from skirmish.rulesets.monastyr.commands.muster import AddHero, AddSquad


def stage_street(chance: Chance, say: Say) -> Stage:
    battle = Battle(name=say(_("Ambush at the Customs House")), ruleset="monastyr", cols=44, rows=34, sheets_open=True)
    stage = Stage(battle, chance)
    crew, patrol = say(_("Smugglers")), say(pgettext("town guard", "Watch"))
    smugglers, watch = stage.side(crew), stage.side(patrol)
    _draw_town(stage, say)
    _furnish(stage)
    _build_upstairs(stage)

    # The only hero with Ucz się pan! goes first whatever the dice.
    stage.do(
        AddHero(
            name=say(_("The Captain")),
            side=smugglers,
            col=12,
            row=15,
            profession="officer",
            drilled=True,
            reflex=13,
            authority=14,
            fencing=15,
            shooting=13,
            pistol_skill=3,
            emblem="captain",
        ),
        AddHero(
            name=say(_("The Sergeant")),
            side=watch,
            col=30,
            row=18,
            profession="soldier",
            authority=13,
            fencing=14,
            emblem="warrior",
        ),
    )
    for name, col, row in ((f"{crew} I", 13, 17), (f"{crew} II", 9, 19), (f"{crew} III", 6, 15)):
        stage.do(
            AddSquad(
                name=name,
                side=smugglers,
                col=col,
                row=row,
                firearm="pistol",
                fencing=14,
                composure=14,
                emblem="flintlock",
            )
        )
    stage.do(
        AddSquad(name=f"{crew} IV", side=smugglers, col=8, row=25, fencing=14, composure=14),
        AddSquad(name=f"{patrol} A", side=watch, col=25, row=18, fencing=13, composure=13, emblem="pike"),
        AddSquad(name=f"{patrol} B", side=watch, col=29, row=15, fencing=13, composure=13, emblem="pike"),
        AddSquad(
            name=say(_("Musketeers")),
            side=watch,
            col=32,
            row=23,
            level=ROOF,
            firearm="musket",
            shooting=14,
            emblem="musket",
        ),
        AddSquad(name=say(_("Reserve")), side=watch, col=34, row=9, fencing=14, composure=13, hidden=True),
        Start(),
    )
    return stage


def _draw_town(stage: Stage, say: Say) -> None:
    stage.ground("road", *rectangle(0, 13, 44, 21))
    stage.ground("road", *rectangle(23, 0, 27, 13))
    stage.ground("road", *rectangle(26, 21, 29, 34))
    stage.ground("water", (33, 34), (34, 32), (36, 30.5), (39, 29.5), (42, 28), (44, 26), (44, 34))
    for x, y, radius_m in ((41, 16, 1.1), (42.5, 19, 0.9), (16.5, 31.5, 1.2), (3, 32.5, 1), (13.5, 1.5, 1)):
        stage.tree(x, y, radius_m)
    stage.house(say(_("Granary")), (2, 3, 11, 11), 7, doors=((6.5, 11),))
    stage.house(say(_("Notary")), (14, 3, 22, 10), 2.5, doors=((17.5, 10),), windows=((20.5, 10),))
    stage.house(
        say(_("Customs house")), (28, 3, 41, 12), 4.5, doors=((34.5, 12), (28, 7.5)), windows=((31.5, 12), (38.5, 12))
    )
    stage.house(
        say(_("The Drowned Rat")), (2, 22, 14, 30), 4, doors=((9.5, 22), (14, 26.5)), windows=((4.5, 22), (12.5, 22))
    )
    stage.house(say(_("Chandler")), (18, 25, 26, 33), 3, doors=((21.5, 25),))
    stage.house(say(_("Stable")), (31, 22, 38, 28), 3, doors=((35.5, 22),))
    stage.do(AddLadder(points=((30.5, 25.5),)), AddLadder(points=((2.5, 29.5),)))
    stage.do(
        DrawWall(points=((21, 14), (21, 17)), height_m=1), AddLabel(points=((36, 17),), text=say(_("Quay Street")))
    )


def _build_upstairs(stage: Stage) -> None:
    stage.upper_floor((14, 3, 22, 10), 2.5, stairs=((17.5, 3.5), (20.5, 3.5)), windows=((16.5, 10), (19.5, 10)))
    stage.upper_floor(
        (28, 3, 41, 12), 4.5, stairs=((33.5, 3.5), (37.5, 3.5)), windows=((30.5, 12), (34.5, 12), (38.5, 12), (28, 9.5))
    )
    stage.upper_floor((18, 25, 26, 33), 3, stairs=((25.5, 28.5), (25.5, 31.5)), windows=((19.5, 25), (23.5, 25)))
    stage.furnish("bed", (15.1, 3.7), (19.1, 32.3), level=2)
    stage.furnish("table", (18, 7), (34.5, 8), level=2)
    stage.furnish("chest", (21.3, 7, 90), (40.3, 7, 90), (18.6, 29, 270), level=2)


def _furnish(stage: Stage) -> None:
    stage.prop("", 17.5, 20.5, blocks=True, drawing="cart", length_cells=1.9, width_cells=1.1, degrees=15)
    stage.prop("", 12.5, 11.5, blocks=True, drawing="barrel", length_cells=1.2, width_cells=1.2)
    stage.furnish("sacks", (3, 9), (4, 10, 80), (3, 10.2, 200), (10, 7), (8.3, 11.6, 30), (40, 11), (19, 32))
    stage.furnish("crate", (40.3, 3.7), (39.3, 3.7), (40.3, 4.7, 10), (41.6, 11.3), (40, 28, 25), scale=0.9)
    stage.furnish("barrel", (11.6, 10.4), (13.3, 29.3), (12.4, 29.3), (17.4, 26), (39, 28.6), scale=0.9)
    stage.furnish("rug", (18, 6.5), (34.5, 6.5))
    stage.furnish("shelves", (14.6, 6, 270), (14.6, 8, 270), (29.5, 3.6), (40.4, 8, 90), (23, 32.4, 180))
    stage.furnish("hearth", (7, 29.4, 180))
    stage.furnish("bench", (2.5, 25, 90), (6.5, 21.5), (36.5, 12.5))
    stage.furnish("chest", (21.3, 6, 90), (28.6, 10.5, 270))
    stage.furnish("hay", (37, 27), (35.7, 27.1, 60), (38.8, 23, 140), scale=1.3)
    stage.furnish("stall", (16, 11.6), (21, 22.6, 180))
    stage.furnish("boat", (40, 31.5, 330))
    stage.furnish("bush", (0.9, 1.2), (42.6, 2), (31, 32), (30.2, 30.8, 50), (9, 32.5), (43, 23), scale=1.3)


STREET = Example(
    "street",
    _("Street"),
    _("A smuggler captain and his crew meet the town watch, twenty against twenty."),
    stage_street,
    rank=2,
)
