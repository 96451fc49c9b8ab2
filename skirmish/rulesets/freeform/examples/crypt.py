"""A Freeform dungeon to explore by torchlight, with two encounters and a vault behind a secret door."""

from dataclasses import replace

from skirmish.api import (
    AddDoor,
    AddLabel,
    Battle,
    Chance,
    DrawWall,
    Example,
    Explore,
    GiveOrders,
    Points,
    Say,
    Stage,
    _,
    circle,
    pgettext,
    rectangle,
)
from skirmish.rulesets.freeform.commands.saved_attacks import SaveAttack
from skirmish.rulesets.freeform.commands.sheets import AddUnit

ROOMS: tuple[Points, ...] = (
    # The way in, and the porch at its end.
    rectangle(1, 15, 6, 18),
    ((8, 12), (13, 12), (15, 14), (15, 19), (13, 21), (8, 21), (6, 19), (6, 14)),
    # The ossuary and its niches.
    rectangle(5, 3, 18, 8),
    *(rectangle(x, 2, x + 1, 3) for x in range(6, 18, 2)),
    # The chapel and its apse.
    rectangle(19, 12, 32, 21),
    circle(32, 16.5, 3.5),
    # The cistern, the abbot's tomb and the vault.
    rectangle(5, 25, 16, 32),
    circle(37.5, 27.5, 5),
    rectangle(34, 2, 42, 9),
)
PASSAGES: tuple[Points, ...] = (
    rectangle(9, 8, 12, 25),
    rectangle(15, 15, 19, 18),
    rectangle(18, 4, 23, 7),
    rectangle(20, 7, 23, 12),
    rectangle(23, 21, 26, 26),
    rectangle(16, 26, 33, 29),
    rectangle(29, 5, 30, 12),
    rectangle(30, 5, 34, 6),
)
# Each is the two ends of a wall across a passage, with a door in its middle.
DOORS = ((9, 10), (12, 10)), ((17, 15), (17, 18)), ((20, 10), (23, 10)), ((23, 23), (26, 23)), ((31, 26), (31, 29))
SECRET_DOOR = (29, 12), (30, 12)
# By emblem: a defence, and an attack's name, bonus, damage and range.
ARMS = {
    "warrior": (16, pgettext("weapon", "Sword"), 5, "1d8+3", None),
    "priest": (15, pgettext("weapon", "Mace"), 3, "1d6+2", None),
    "bow": (13, pgettext("weapon", "Bow"), 5, "1d8+2", 30),
    "dwarf": (16, pgettext("weapon", "Axe"), 4, "1d8+3", None),
    "skull": (12, pgettext("weapon", "Sword"), 3, "1d6+1", None),
    "crown": (14, pgettext("weapon", "Mace"), 5, "2d6+2", None),
    "goblin": (12, pgettext("weapon", "Claws"), 4, "2d4+1", None),
}


def stage_crypt(chance: Chance, say: Say) -> Stage:
    name = say(_("The Crypt of Saint Orrin"))
    battle = Battle(name=name, cols=44, rows=34, ground="flagstones", light="dark", unexplored=True, noise=True)
    stage = Stage(battle, chance)
    party, dead = stage.side(say(_("Adventurers"))), stage.side(say(_("The Dead")), run_by_players=False)
    stage.dig(*ROOMS, *PASSAGES, secret_doors=[SECRET_DOOR])
    for a, b in DOORS:
        stage.do(DrawWall(points=(a, b)), AddDoor(points=(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2),)))
    _furnish(stage, say)
    _write_notes(stage, say)
    _muster(stage, say, party, dead)
    stage.do(Explore())
    return stage


def _furnish(stage: Stage, say: Say) -> None:
    stage.ground("rough", (1, 15), (3, 15), (2.4, 16.4), (3, 18), (1, 18))
    stage.ground("water", (5, 27), (8, 26.6), (11, 27.5), (13, 29.4), (13.6, 32), (5, 32))
    stage.ground("rough", (18, 26), (22, 26), (21.4, 27.6), (19, 28))
    columns = [(x, y) for x in (21.5, 24.5, 27.5, 30.5) for y in (14.5, 18.5)]
    for x, y in (*columns, (7.5, 28.5), (10.5, 29.5), (35.5, 24.5), (39.5, 24.5), (35.5, 30.5), (39.5, 30.5)):
        stage.prop("", x, y, blocks=True, drawing="pillar")
    stage.prop("", 10.5, 16.5, blocks=True, drawing="well", length_cells=1.4, width_cells=1.4)
    stage.prop(say(_("Altar")), 33.5, 16.5, blocks=True, drawing="table", length_cells=2, degrees=90)
    for x, y, length in ((38.5, 27.5, 2.8), (6, 4.5, 2), (6, 6.5, 2), (15, 6.5, 2)):
        stage.prop(say(_("Tomb")), x, y, blocks=True, drawing="pillar", length_cells=length, width_cells=length / 2.2)
    stage.furnish("rug", (22.5, 16.5), (25.3, 16.5), (28.1, 16.5), (30.9, 16.5), (38, 5.5))
    stage.furnish("bench", *((x, y, 90) for x in (23, 26) for y in (13.4, 19.6)))
    stage.furnish("barrel", *((x + 0.5, 2.5) for x in range(6, 18, 2)), (15.4, 31.4), (14.5, 31.4), scale=0.7)
    stage.furnish("rock", (1.6, 15.7), (1.8, 17.3, 80), (19.2, 26.6, 30), (20.5, 26.7, 200), (13.6, 14.2), scale=0.8)
    stage.furnish("chest", (41.3, 4.5, 90), (41.3, 6.5, 90), (38, 2.7), (38, 8.3, 180))
    stage.furnish("sacks", (41.2, 2.8), (40.2, 2.7, 70), (41.2, 8.2, 140), (34.8, 8.2))
    stage.light("torch", (5.5, 15.3))
    stage.light("candle", (34.5, 15.3), (34.5, 17.7), (28.5, 12.4), (36.5, 26.2), (40.5, 28.8))
    stage.light("torch", (19.4, 14.5), (19.4, 18.5), lit=False)
    stage.light("lantern", (38, 5.5))


def _write_notes(stage: Stage, say: Say) -> None:
    for x, y, name in (
        (11.5, 4, _("Ossuary")),
        (25.5, 17.9, _("Chapel")),
        (10.5, 26, _("Cistern")),
        (38, 4, _("Treasure vault")),
    ):
        stage.do(AddLabel(points=((x, y),), text=say(name)))
    for x, y, note in (
        (10.5, 19.5, _("Carved on the well: “My wealth lies where the flame bows.”")),
        (11.5, 0.9, _("The bones rise when a light comes in. They do not leave the ossuary.")),
        (27, 10.8, _("A secret door, whose draught bends the flame. Once found, set it to Closed in the Draw tab.")),
        (37.5, 33.2, _("The abbot asks who sent them, and attacks at any answer. He wears the key to the chests.")),
        (38, 0.9, _("The saint's lamp has never gone out. The chests hold 900 crowns and his silver hand.")),
    ):
        stage.do(AddLabel(points=((x, y),), text=say(note), secret=True))


def _muster(stage: Stage, say: Say, party: str, dead: str) -> None:
    for name, col, row, hp, bonus, emblem, light_m, dark_sight_m in (
        (pgettext("adventurer", "Fighter"), 7, 16, 24, 1, "warrior", 4, 0),
        (pgettext("adventurer", "Priest"), 5, 17, 16, 0, "priest", 4, 0),
        (_("Ranger"), 4, 16, 18, 3, "bow", 0, 0),
        (pgettext("emblem", "Dwarf"), 6, 15, 22, 0, "dwarf", 0, 12),
    ):
        adding = AddUnit(name=say(name), side=party, col=col, row=row, max_hp=hp, initiative_bonus=bonus, emblem=emblem)
        stage.equip(_armed(stage, say, adding), light_m=light_m, dark_sight_m=dark_sight_m)
    for name, col, row, hp, emblem in (
        (_("Skeleton"), 8, 4, 8, "skull"),
        (_("Skeleton"), 12, 5, 8, "skull"),
        (_("Skeleton"), 15, 4, 8, "skull"),
        (_("The Abbot"), 40, 25, 30, "crown"),
        (_("Ghoul"), 36, 25, 14, "goblin"),
        (_("Ghoul"), 36, 28, 14, "goblin"),
    ):
        adding = AddUnit(name=say(name), side=dead, col=col, row=row, max_hp=hp, emblem=emblem)
        stage.equip(_armed(stage, say, adding), dark_sight_m=12)
    stage.instruct(GiveOrders(to=dead, kind="attack"))


def _armed(stage: Stage, say: Say, adding: AddUnit) -> str:
    defence, name, bonus, damage, range_m = ARMS[adding.emblem]
    unit = stage.unit(replace(adding, defence=defence))
    stage.do(SaveAttack(unit=unit, attack=say(name), to_hit=f"1d20+{bonus}", damage=damage, range_m=range_m))
    return unit


CRYPT = Example(
    "crypt",
    _("Crypt"),
    _("Four adventurers explore a dark crypt, room by room, by the light of their torches."),
    stage_crypt,
    rank=6,
)
