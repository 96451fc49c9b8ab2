"""What the templates are given: a unit's sheet, and the panel under the queue."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from skirmish.api import GM, KnownState, Link, Mention, Phrase, Side, State, Unit, _
from skirmish.rulesets.monastyr.commands import deployment, duels
from skirmish.rulesets.monastyr.commands.melee import names
from skirmish.rulesets.monastyr.commands.morale import composure_test
from skirmish.rulesets.monastyr.contact import clashes, melees
from skirmish.rulesets.monastyr.dice import percent
from skirmish.rulesets.monastyr.house_rules import house_rules
from skirmish.rulesets.monastyr.order import order_of
from skirmish.rulesets.monastyr.pools import melee_odds
from skirmish.rulesets.monastyr.sheet import (
    ATTRIBUTES,
    FIREARMS,
    PROFESSIONS,
    Hero,
    hero_of,
    is_hero,
    on_field,
    squad_of,
)

Box = Literal["fresh", "wounded", "out"]

MAX_PIPS, PIP_RING, PIP_STEP = 10, 16, math.radians(22)


@dataclass(frozen=True)
class Stat:
    key: str
    name: Phrase
    value: int
    bonus: int = 0


@dataclass(frozen=True)
class ShownSheet:
    """A sheet as a viewpoint sees it.

    Anyone can count a squad's boxes and tell that a hero is hurt. The rest is there only on an open sheet.
    """

    is_hero: bool
    kind: Phrase
    boxes: tuple[Box, ...] = ()
    is_hurt: bool = False
    stats: tuple[Stat, ...] = ()
    arms: Phrase | None = None
    remarks: tuple[Phrase, ...] = ()
    warning: Phrase | None = None

    @property
    def standing(self) -> int:
        return len(self.boxes) - self.boxes.count("out")

    @property
    def wounded(self) -> int:
        return self.boxes.count("wounded")

    @property
    def pips(self) -> list[tuple[float, float, Box]]:
        """Where each box goes along the token's lower rim, in a cell 40 wide. Too many for that get none."""
        count = len(self.boxes)
        angles = [(index - (count - 1) / 2) * PIP_STEP for index in range(count if count <= MAX_PIPS else 0)]
        return [
            (round(PIP_RING * math.sin(angle), 1), round(PIP_RING * math.cos(angle), 1), box)
            for angle, box in zip(angles, self.boxes, strict=False)
        ]


def show_sheet(state: State, unit: Unit, *, is_open: bool) -> ShownSheet:
    if is_hero(unit):
        return _hero_sheet(state, hero_of(unit), is_open=is_open)
    squad = squad_of(unit)
    counts: dict[Box, int] = {"fresh": squad.fresh, "wounded": squad.wounded, "out": squad.out}
    boxes = tuple(box for box, count in counts.items() for _man in range(count))
    if not is_open:
        return ShownSheet(False, squad.troops.name, boxes)
    bonus = order_of(state).bonuses.get(unit.id, 0)
    stats = tuple(
        Stat(key, ATTRIBUTES[key], getattr(squad, key), bonus * (key in ("fencing", "shooting")))
        for key in ("fencing", "shooting", "endurance", "composure")
    )
    arms = {"pistol": _("pistols"), "musket": _("muskets")}.get(squad.firearm)
    warning = (
        None
        if squad.rally is None or house_rules(state).no_morale
        else _(
            "Wavering: held to the end of round %(round)s, then Authority at difficulty %(difficulty)s.",
            round=squad.rally.last_round,
            difficulty=squad.rally.difficulty,
        )
    )
    return ShownSheet(False, squad.troops.name, boxes, False, stats, arms, tuple(_remarks(state, unit)), warning)


def _remarks(state: State, unit: Unit) -> Iterator[Phrase]:
    squad, rules = squad_of(unit), house_rules(state)
    yield from squad.traits(rules)
    if not rules.no_morale and not unit.fate:
        yield _("If its Composure is tested it holds %(chance)s.", chance=percent(composure_test(rules, unit).chance))
    if squad.commander_name and unit.seat in ("", squad.commander):
        yield _("%(name)s has the last word.", name=squad.commander_name)


def _hero_sheet(state: State, hero: Hero, *, is_open: bool) -> ShownSheet:
    if not is_open:
        return ShownSheet(True, _("Hero"), is_hurt=bool(hero.wounds))
    arms = None
    if hero.firearm != "none":
        skill = hero.pistol_skill if hero.firearm == "pistol" else hero.musket_skill
        loaded = _("loaded") if hero.loaded else _("not loaded")
        arms = _("%(firearm)s, skill %(skill)s, %(loaded)s", firearm=FIREARMS[hero.firearm], skill=skill, loaded=loaded)
    rules = house_rules(state)
    if rules.ignore_wound_penalties:
        wounds = _("Wounds: %(total)s, out at %(most)s.", total=hero.wounds, most=rules.hero_out_at)
    else:
        wounds = _("Wounds: difficulty %(total)s, out at %(most)s.", total=hero.wounds, most=rules.hero_out_at)
    return ShownSheet(
        is_hero=True,
        kind=_("Hero") if hero.profession == "other" else PROFESSIONS[hero.profession],
        is_hurt=bool(hero.wounds),
        stats=tuple(Stat(key, name, getattr(hero, key)) for key, name in ATTRIBUTES.items()),
        arms=arms,
        remarks=(_("Has “Ucz się pan!”, and so acts first."),) * hero.goes_first,
        warning=wounds if hero.wounds else None,
    )


def links(state: State) -> list[Link]:
    order = order_of(state)
    return [*(Link("melee", *pair) for pair in order.engagements), *(Link("duel", *duel.pair) for duel in order.duels)]


@dataclass(frozen=True)
class Fight:
    parties: Phrase
    odds: Phrase | None = None


@dataclass(frozen=True)
class Panel:
    """What is shown under the queue.

    `to_pick` are the squads among which the viewpoint may choose for the present slot.
    """

    placing: Phrase | None
    to_pick: tuple[Mention, ...]
    fights: tuple[Fight, ...]


def show_panel(known: KnownState) -> Panel:
    state, turn = known.state, known.state.turn
    if turn.phase != "play":
        return Panel(deployment.described(state) if turn.phase == "deployment" else None, (), ())
    own = [unit.mention for unit in on_field(state, turn.acting) if known.viewpoint in (GM, unit.side)]
    order = order_of(state)
    seen = melees(pair for pair in clashes(state, order) if all(map(known.sees, pair)))
    fights = [_fight(known, on_field(state, each)) for each in seen]
    fights += [Fight(duels.described(state, duel)) for duel in order.duels if all(map(known.sees, duel.pair))]
    return Panel(None, tuple(own) if len(own) > 1 else (), tuple(fights))


def _fight(known: KnownState, squads: list[Unit]) -> Fight:
    """One melee, for the panel. Told from the viewpoint's own side, if it is in it."""
    side = known.side if any(each.side == known.side for each in squads) else squads[0].side
    ours, theirs = [each for each in squads if each.side == side], [each for each in squads if each.side != side]
    parties = _("%(unit)s against %(other)s", unit=names(ours), other=names(theirs))
    odds = melee_odds(known, order_of(known.state), squads)
    if odds is None:
        return Fight(parties)
    chances = _(
        "%(side)s: wins %(wins)s, loses %(loses)s",
        side=known.state.all(Side)[side].name,
        wins=percent(odds.wins[side]),
        loses=percent(sum(odds.wins.values()) - odds.wins[side]),
    )
    return Fight(parties, chances)
