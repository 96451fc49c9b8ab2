"""Flood fills, for asking whether places are joined when the cheapest way does not matter."""

import heapq
from collections.abc import Callable, Iterable, Iterator

from skirmish.geometry.grid import Position


def flood(
    start: Position, onward: Callable[[Position], Iterable[Position]], rank: Callable[[Position], float]
) -> Iterator[Position]:
    """Every position that can be reached from the start. Of those found so far, the lowest in rank comes next."""
    found, frontier = {start}, [(0.0, start)]
    while frontier:
        _rank, position = heapq.heappop(frontier)
        yield position
        for each in onward(position):
            if each not in found:
                found.add(each)
                heapq.heappush(frontier, (round(rank(each), 6), each))
