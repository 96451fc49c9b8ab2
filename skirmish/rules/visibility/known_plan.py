"""The plan cut down to explored ground, and kept so from step to step by cutting only what lies near a change."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from skirmish.geometry.caching import cached_method, cached_property
from skirmish.geometry.grid import GROUND
from skirmish.rules.records.paint_order import PaintOrder
from skirmish.rules.records.plan import TERRAIN_KINDS, Building, Floor, Label, Ladder, Prop, Stairs, Terrain, Wall, Zone
from skirmish.rules.records.state import State
from skirmish.rules.visibility.explored_ground import ExploredGround
from skirmish.rules.visibility.pieces import Cutter, Piece, Whole, box_of, shows_on
from skirmish.rules.visibility.seen import Fragment, SeenOpening, SeenPlan

CACHED_OPENINGS = 2_000
BY_ID = attrgetter("id")


class PlanIndex:
    """The things of the whole plan, by where they lie."""

    def __init__(self, plan: SeenPlan) -> None:
        shapes = plan.buildings, plan.floors, plan.walls, plan.terrain, plan.zones
        things: Iterable[Whole] = chain(*shapes, plan.openings, plan.ladders, plan.stairs, plan.props, plan.labels)
        self.plan = plan
        self.things = {each.id: each for each in things}
        self.indoors = {each.id for each in plan.paint_order.indoors}

    def after(self, plan: SeenPlan, cell_m: float) -> "PlanIndex":
        """Opening a door moves nothing, so the tree is kept."""
        later = PlanIndex(plan)
        changed = later.changes_since(self)
        if later.things.keys() == self.things.keys() and all(
            box_of(self.things[each], cell_m) == box_of(later.things[each], cell_m) for each in changed
        ):
            later._trees = self._trees
        return later

    def changes_since(self, before: "PlanIndex") -> set[str]:
        old = before.things
        changed = {key for key, each in self.things.items() if old.get(key) is not each and old.get(key) != each}
        return changed | (self.indoors ^ before.indoors)

    def meeting(self, changes: list[tuple[int, BaseGeometry]], cell_m: float) -> set[str]:
        if not (changes and self.things):
            return set()
        if cell_m not in self._trees:
            outlines = [shapely.box(*box_of(each, cell_m)) for each in self.things.values()]
            self._trees[cell_m] = list(self.things), shapely.STRtree(outlines)
        ids, tree = self._trees[cell_m]
        levels, areas = zip(*changes, strict=True)
        found = ((levels[change], ids[thing]) for change, thing in tree.query(areas, "intersects").T.tolist())
        return {key for level, key in found if shows_on(self.things[key], level)}

    @cached_property
    def _trees(self) -> dict[float, tuple[list[str], shapely.STRtree]]:
        return {}


@dataclass(frozen=True, eq=False)
class PiecesInOrder:
    """The pieces of one kind, by id. They are counted, since two houses may both give the wall between them."""

    pieces: tuple[Any, ...] = ()
    counts: Counter[str] = field(default_factory=Counter)

    def revised(self, gone: Iterable[Piece], come: Iterable[Piece]) -> "PiecesInOrder":
        pieces, counts = list(self.pieces), self.counts.copy()
        for piece in gone:
            counts[piece.id] -= 1
            if not counts[piece.id]:
                del pieces[bisect_left(pieces, piece.id, key=BY_ID)], counts[piece.id]
        for piece in come:
            counts[piece.id] += 1
            if counts[piece.id] == 1:
                insort(pieces, piece, key=BY_ID)
        return PiecesInOrder(tuple(pieces), counts)


class KnownPlan:
    """What is known of each thing. It keeps nothing of the one that it starts from but the pieces."""

    def __init__(self, state: State, whole: SeenPlan, ground: ExploredGround, before: "KnownPlan | None") -> None:
        self._setting = state.battle.grid, state.battle.unexplored
        before = before if before and before._setting == self._setting else None
        cutter, cell_m = Cutter(state, ground), state.battle.cell_m
        self.areas = cutter.areas
        self._pieces: dict[str, tuple[Piece, ...]] = {}
        if before is None:
            self._index = PlanIndex(whole)
            stale = self._index.meeting(cutter.changes_since({}), cell_m)
        else:
            self._index = before._index if whole is before._index.plan else before._index.after(whole, cell_m)
            stale = self._index.meeting(cutter.changes_since(before.areas), cell_m)
            if self._index is not before._index:
                stale |= self._index.changes_since(before._index) | (before._pieces.keys() - self._index.things.keys())
            self._pieces = before._pieces.copy()
        self._by_kind: dict[type, PiecesInOrder] = defaultdict(PiecesInOrder, before._by_kind if before else {})
        has_changed = self._cut_again(stale, cutter)
        is_same = before and not has_changed and self._index.indoors == before._index.indoors
        self.plan: SeenPlan = before.plan if before and is_same else self._gathered()

    def _cut_again(self, ids: Iterable[str], cutter: Cutter) -> bool:
        """Says whether any piece has changed."""
        gone, come, things = list[Piece](), list[Piece](), self._index.things
        for key in ids:
            old, new = self._pieces.pop(key, ()), tuple(cutter.pieces(things[key])) if key in things else ()
            if new:
                self._pieces[key] = new
            if old != new:
                gone += old
                come += new
        for kind in set(map(type, gone + come)):
            of_kind = ([each for each in pieces if type(each) is kind] for pieces in (gone, come))
            self._by_kind[kind] = self._by_kind[kind].revised(*of_kind)
        return bool(gone or come)

    def _gathered(self) -> SeenPlan:
        def every(kind: type) -> tuple[Any, ...]:
            return self._by_kind[kind].pieces

        return replace(
            self._index.plan,
            buildings=every(Building),
            floors=every(Floor),
            walls=every(Wall),
            openings=_in_known_hosts(self._by_kind[SeenOpening], self._by_kind[Building], self._by_kind[Floor]),
            terrain=every(Terrain),
            ladders=every(Ladder),
            stairs=every(Stairs),
            props=every(Prop),
            labels=every(Label),
            zones=every(Zone),
            fragments=every(Fragment),
            paint_order=self._paint_order(every(Terrain)),
        )

    def _paint_order(self, terrain: Iterable[Terrain]) -> PaintOrder:
        kinds = list(TERRAIN_KINDS)
        patches = sorted((each for each in terrain if each.level == GROUND), key=lambda each: kinds.index(each.kind))
        indoors = set(map(BY_ID, self._pieces_of(self._index.indoors)))
        return PaintOrder(
            outdoors=tuple(each for each in patches if each.kind != "smoke" and each.id not in indoors),
            indoors=tuple(each for each in patches if each.id in indoors),
            smoke=tuple(each for each in patches if each.kind == "smoke"),
        )

    def _pieces_of(self, ids: Iterable[str]) -> Iterator[Piece]:
        return chain.from_iterable(self._pieces.get(each, ()) for each in ids)


@cached_method(1)
def _in_known_hosts(
    openings: PiecesInOrder, buildings: PiecesInOrder, floors: PiecesInOrder
) -> tuple[SeenOpening, ...]:
    """An opening names its building or floor only once that is known whole."""
    hosts = {each.id for each in buildings.pieces} | {each.id for each in floors.pieces if each.building}
    return tuple([each if each.host in hosts else _hostless(each) for each in openings.pieces])


@lru_cache(CACHED_OPENINGS)  # So that a rendering finds the very same one again.
def _hostless(opening: SeenOpening) -> SeenOpening:
    return replace(opening, host="")
