"""Which level each of a map's floors is on: the first guess, and the check of the GM's answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from skirmish.formats.files import bad_file
from skirmish.geometry.grid import GROUND, ROOF
from skirmish.geometry.levels import above, below, from_the_bottom, is_cellar, is_upstairs
from skirmish.rules import limits
from skirmish.rules.engine.inputs import Choice
from skirmish.rules.records.storeys import level_name
from skirmish.rules.words import _

# A level for each floor, or None for one that is left out.
Levels = tuple[int | None, ...]

LEFT_OUT = "none"
_ALL_LEVELS = from_the_bottom(range(int(limits.LEVEL.low), int(limits.LEVEL.high) + 1))
LEVEL = Choice(_("Level"), {**{level: level_name(level) for level in _ALL_LEVELS}, LEFT_OUT: _("Leave out")})

ATTIC, ROOFTOP = 500, 1000
# Just above a floor that is called the ground, and below one that is called the first.
UNNAMED = 0.25
CELLAR_WORDS = re.compile(r"cellar|basement|underground|undercroft|crypt|dungeon|\bb\b|piwnic|подвал")
HEIGHTS = {
    r"roof|dach|крыш": ROOFTOP,
    r"attic|loft|\btop\b|strych|poddasz|чердак": ATTIC,
    r"ground|\bgf?\b|\bmain\b|\bbase\b|downstairs|parter": 0,
    r"upper|upstairs|piętro$|pietro$": 100,
    r"\blower\b": -0.5,
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def as_levels(answers: Iterable[Any]) -> Levels:
    """From what `LEVEL` read for each floor."""
    return tuple(None if answer == LEFT_OUT else answer for answer in answers)


def heights_from_names(names: Sequence[str]) -> list[float]:
    """Numbers that put floors in order, and are negative for cellars. Words that all the names share say nothing."""
    words = [_words(name) for name in names]
    shared = Counter(words[0])
    for each in words:
        shared &= Counter(each)
    return [_height(list((Counter(each) - shared).elements())) for each in words]


def is_roof(name: str) -> bool:
    return _height(_words(name)) == ROOFTOP


def levels_from_heights(heights: Sequence[float], *, has_roof: bool) -> Levels:
    """The lowest floor that is not a cellar is the ground. Floors past the limits are left out."""
    order = sorted(range(len(heights)), key=heights.__getitem__)
    ground = min(sum(height < 0 for height in heights), len(order) - 1)
    levels: dict[int, int | None] = {}
    for steps, index in enumerate(order, -ground):
        level = steps + 1 if steps > 0 else steps
        is_top = has_roof and steps > 0 and index == order[-1]
        levels[index] = (ROOF if is_top else level) if limits.LEVEL.admits(level) else None
    return tuple(levels[index] for index in range(len(heights)))


def floors_by_level(levels: Levels) -> dict[int, int]:
    """The index of the floor on each level. A roof is one more upper floor, so that it can have its picture."""
    floors = {level: index for index, level in enumerate(levels) if level is not None}
    for level in floors:
        if levels.count(level) > 1:
            raise bad_file("levels", _("Two floors are on the same level: %(level)s.", level=level_name(level)))
    needed = [GROUND, *map(below, filter(is_upstairs, floors)), *map(above, filter(is_cellar, floors))]
    for level in needed:
        if level not in floors:
            raise bad_file("levels", _("No floor is on this level: %(level)s.", level=level_name(level)))
    if ROOF in floors:
        roof = floors.pop(ROOF)
        if not limits.LEVEL.admits(top := above(max(floors))):
            reason = _(
                "A building has at most %(limit)s storeys, and this roof counts as one.", limit=limits.STOREYS.high
            )
            raise bad_file("limit", reason)
        floors[top] = roof
    return floors


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    # Not a size such as 30x40. A dash is a minus only where it joins nothing.
    return re.findall(r"(?<![^\s_])-\d{1,3}|\d{1,3}|[^\W\d_]+", re.sub(r"\d+ ?x ?\d+", " ", spaced))


def _height(words: list[str]) -> float:
    text = " ".join(words)
    numbers = [int(each) for each in re.findall(r"-?\d+", text)]
    numbers += [ORDINALS.index(word) + 1 for word in words if word in ORDINALS]
    if CELLAR_WORDS.search(text):
        return -max(1, abs(numbers[-1]) if numbers else 1) - bool({"sub", "lower", "deep"} & set(words))
    for pattern, height in HEIGHTS.items():
        if re.search(pattern, text):
            return height + (numbers[-1] / 100 if numbers and height != ROOFTOP else 0)
    return numbers[-1] if numbers else UNNAMED
