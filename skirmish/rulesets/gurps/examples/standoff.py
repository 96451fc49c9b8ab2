"""A GURPS standoff: two runners hold an agent at gunpoint, and a technician eyes the alarm switch."""

from skirmish.api import AddLabel, Battle, Chance, DrawWall, Example, GiveOrders, Position, Say, Stage, _, rectangle
from skirmish.rulesets.gurps.characters.weapons import Carry, Damage
from skirmish.rulesets.gurps.commands.contests import CallContest
from skirmish.rulesets.gurps.commands.manoeuvres import Face
from skirmish.rulesets.gurps.commands.rulings import ModifyRoll, PresetAim
from skirmish.rulesets.gurps.commands.sheets import AddFighter, EditWeapon

EAST, SOUTH_WEST, WEST = 0, 2, 3


def stage_standoff(chance: Chance, say: Say) -> Stage:
    """Sets the standoff up. The sheets are open, so that everyone can see why one fighter beat another."""
    battle = Battle(
        name=say(_("Standoff at the Loading Dock")),
        ruleset="gurps",
        cols=22,
        rows=18,
        sheets_open=True,
        ground="flagstones",
    )
    stage = Stage(battle, chance)
    runners, security = stage.side(say(_("Runners"))), stage.side(say(_("Security")))
    _draw_the_dock(stage, say)

    gunner = stage.unit(
        AddFighter(
            name=say(_("Gunner")),
            side=runners,
            col=6,
            row=7,
            st=11,
            dx=14,
            ht=12,
            dr=2,
            combat_reflexes=True,
            emblem="pistol",
        )
    )
    driver = stage.unit(
        AddFighter(
            name=say(_("Driver")), side=runners, col=7, row=10, st=12, dx=11, ht=10, per=13, dr=2, emblem="wheel"
        )
    )
    agent = stage.unit(
        AddFighter(
            name=say(_("Agent")),
            side=security,
            col=11,
            row=8,
            st=12,
            dx=12,
            ht=12,
            dr=4,
            skills={"Fast-Draw": 14},
            emblem="spy",
        )
    )
    technician = stage.unit(
        AddFighter(
            name=say(_("Technician")), side=security, col=12, row=5, dx=13, iq=12, ht=11, speed=8.0, emblem="spanner"
        )
    )
    stage.do(
        _pistol(gunner, say(_("Pistol")), 14, Damage(2, 2, "pi"), 15),
        _pistol(driver, say(_("Revolver")), 12, Damage(2, -1, "pi+"), 6),
        _pistol(agent, say(_("Service pistol")), 14, Damage(2, 2, "pi"), 12, "holstered"),
        EditWeapon(unit=gunner, name=say(_("Knife")), skill=13, damage=Damage(1, -1, "imp"), carry="holstered"),
        EditWeapon(unit=technician, name=say(_("Wrench")), skill=11, damage=Damage(1, 1, "cr")),
        Face(unit=gunner, facing=EAST),
        Face(unit=driver, facing=EAST),
        Face(unit=agent, facing=WEST),
        Face(unit=technician, facing=SOUTH_WEST),
        PresetAim(unit=gunner, target=agent, seconds=2),
        PresetAim(unit=driver, target=agent, seconds=1),
        ModifyRoll(unit=agent, roll="contest", amount=2, label=say(_("quick-draw holster"))),
        GiveOrders(to=technician, kind="reach", col=16, row=5),
        CallContest(),
    )
    return stage


def _draw_the_dock(stage: Stage, say: Say) -> None:
    centre = stage.state.battle.grid.centre
    stage.ground("road", *rectangle(0, 12.4, 20.5, 14.5))
    stage.house(say(_("Warehouse")), (2.1, 1.7, 16.7, 11.2), 6, doors=((5.5, 11.2), (16.7, 8.4)), windows=((10, 11.2),))
    stage.do(DrawWall(points=((11.2, 9.6), (14.8, 9.6)), height_m=1.1))
    stage.prop(say(_("Alarm switch")), *centre(Position(16, 5)), drawing="lever")
    for col, row in ((4, 3), (3, 5), (4, 11)):
        stage.prop(say(_("Crates")), *centre(Position(col, row)), blocks=True, drawing="crate")
    stage.prop("", *centre(Position(4, 16)), blocks=True, drawing="van", length_cells=1.9, width_cells=1.2)
    stage.furnish("shelves", (3.4, 2.25), (13.4, 2.25), (2.65, 6, 270))
    stage.furnish("barrel", (16.1, 2.3), (15.3, 2.3), (17.3, 10.6), scale=0.85)
    stage.furnish("sacks", (2.7, 8.2), (14.4, 10.6, 60))
    stage.furnish("bush", (0.9, 1), (19, 2), (19.3, 3.1, 50), scale=1.3)
    stage.do(AddLabel(points=((12, 13.5),), text=say(_("Dock Road"))))


def _pistol(unit: str, name: str, skill: int, damage: Damage, shots: int, carry: Carry = "ready") -> EditWeapon:
    return EditWeapon(
        unit=unit,
        name=name,
        kind="gun",
        skill=skill,
        damage=damage,
        reach=1500,
        acc=2,
        bulk=-2,
        shots=shots,
        carry=carry,
    )


STANDOFF = Example(
    "standoff",
    _("Standoff"),
    _("GURPS: two runners hold an agent at gunpoint, and a technician is four yards from the alarm."),
    stage_standoff,
    rank=4,
)
