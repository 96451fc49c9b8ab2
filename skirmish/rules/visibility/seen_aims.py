"""The battle's aims, and how far each has got, as one viewpoint knows them."""

from collections.abc import Iterable
from typing import NamedTuple

from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import TOLERANCE_M
from skirmish.rules.actor import GM
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.forces import Side, Unit
from skirmish.rules.records.state import State
from skirmish.rules.visibility.known_state import KnownState, sides_behind
from skirmish.rules.visibility.redaction import Redactor
from skirmish.rules.words import Phrase, Value, _, ngettext


class SeenAim(NamedTuple):
    """`counted` is None where the viewpoint cannot tell, and `place` where it has not explored."""

    id: str
    side: str
    words: Value
    place: Position | None
    radius_m: float
    rounds: int
    counted: int | None
    is_met: bool
    is_secret: bool


def seen_aims(known: KnownState) -> tuple[SeenAim, ...]:
    state, sides = known.state, known.state.all(Side)
    aims = sorted(state.all(BattleAim).values(), key=lambda aim: (sides[aim.side].rank, aim.kind, aim.name, aim.id))
    return tuple(_seen(known, aim) for aim in aims if knows_of(known, aim))


def _seen(known: KnownState, aim: BattleAim) -> SeenAim:
    is_known = knows_progress(known, aim)
    return SeenAim(
        id=aim.id,
        side=aim.side,
        words=Redactor(known).redact(described(known.state, aim)),
        place=aim.place if aim.place and known.has_explored(aim.place) else None,
        radius_m=aim.radius_m,
        rounds=0 if aim.kind == "escape" else aim.rounds,
        counted=aim.counted if is_known else None,
        is_met=aim.is_met and is_known,
        is_secret=aim.secret,
    )


def knows_of(known: KnownState, aim: BattleAim) -> bool:
    return not aim.secret or known.viewpoint == GM or known.side == aim.side


def knows_progress(known: KnownState, aim: BattleAim) -> bool:
    """Others know it only while they see someone of that side at it, or it would tell them where he is."""
    state = known.state
    if not knows_of(known, aim):
        return False
    if known.side == aim.side or not sides_behind(state, known.viewpoint) or state.turn.winner == aim.side:
        return True
    theirs = [unit for unit in known.units if unit.side == aim.side and unit.id in state.standing]
    if aim.kind == "escape":
        gone = (each for each, count in known.knowledge.last_seen.items() if count.fate == "escaped")
        return any(aim.unit in ("", each) and known.knowledge.last_seen[each].side == aim.side for each in gone)
    return bool(holders(state, aim, theirs) if aim.kind == "hold" else theirs)


def holders(state: State, aim: BattleAim, units: Iterable[Unit]) -> list[Unit]:
    """Those of some units that stand within an aim's radius, with no wall or shut door between them and its middle."""
    place, field = aim.place, state.field
    if place is None:
        return []

    def is_there(unit: Unit) -> bool:
        cells = (cell for cell in state.cells_of(unit) if cell.level == place.level)
        near = [cell for cell in cells if field.grid.distance_m(cell, place) <= aim.radius_m + TOLERANCE_M]
        return place in near or bool(near and field.sight.seen_from(place, near, state.shut))

    return [unit for unit in units if unit.id in state.standing and not unit.hidden and is_there(unit)]


def described(state: State, aim: BattleAim) -> Phrase:
    if aim.kind == "escape":
        unit = state.units.get(aim.unit)
        return _("get out: %(unit)s", unit=unit.mention) if unit else _("get anyone out")
    if aim.kind == "last":
        return ngettext("last for %(count)s round", "last for %(count)s rounds", aim.rounds)
    place = aim.name or _("the marked place")
    return ngettext(
        "hold for %(count)s round: %(place)s", "hold for %(count)s rounds: %(place)s", aim.rounds, place=place
    )
