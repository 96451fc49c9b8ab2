"""The one source of dice and ids, handed to the rules from outside."""

from typing import Protocol

ID_LETTERS = "abcdefghijkmnpqrstuvwxyz"
ID_LENGTH = 10


class Source(Protocol):
    """A random number generator, such as `random.Random`."""

    def randint(self, a: int, b: int, /) -> int: ...


class Chance:
    """Rolls dice and makes ids."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def die(self, sides: int) -> int:
        return self._source.randint(1, sides)

    def new_id(self) -> str:
        return "".join(ID_LETTERS[self._source.randint(0, len(ID_LETTERS) - 1)] for _ in range(ID_LENGTH))
