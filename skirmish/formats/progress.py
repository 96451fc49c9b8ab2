"""How a long job tells whoever is waiting for it how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# It is called with the share that is done, from 0 to 1.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress of a job that nobody is watching."""


def counted(items: Iterable[T], total: int, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, start=1):
        yield item
        progress(done / total)
