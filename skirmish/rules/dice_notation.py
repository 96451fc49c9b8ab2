"""Dice as people write them: `3d20+2`, `d6`, `2k6 - 1 for the sabre`."""

import re
from dataclasses import dataclass

from skirmish.rules import limits
from skirmish.rules.chance import Chance
from skirmish.rules.refusals import Malformed, Refusal
from skirmish.rules.words import _

# Polish writes k for a die, and Russian к or д.
TERM = re.compile(r"\s*([+−-]?)\s*(?:([0-9]{0,9})[dkкд]([0-9]{1,9})|([0-9]{1,9}))(?![^\s+−-])", re.IGNORECASE)
MOST_SIDES = 1000


@dataclass(frozen=True)
class FreeRoll:
    notation: str
    faces: tuple[int, ...]
    total: int


def roll_notation(text: str, chance: Chance) -> tuple[FreeRoll, str]:
    """Rolls the dice at the start of the text. The rest is returned as a comment."""
    terms: list[re.Match[str]] = []
    end = 0
    while (term := TERM.match(text, end)) and (term[1] or not terms):
        terms.append(term)
        end = term.end()
    comment = text[end:].strip()
    dice = [(int(term[2] or 1), int(term[3])) for term in terms if term[3]]
    if not dice or comment.startswith(("+", "-", "−")) or not all(count and sides > 1 for count, sides in dice):
        raise Malformed("bad-dice", _("Write dice like this: /roll 3d20+2"), "text")
    if sum(count for count, _sides in dice) > limits.DICE:
        raise Refusal("limit", _("One roll has at most %(limit)s dice.", limit=limits.DICE), "text")
    if max(sides for _count, sides in dice) > MOST_SIDES:
        raise Refusal("limit", _("A die has at most %(limit)s sides.", limit=MOST_SIDES), "text")

    faces, total = [], 0
    for term in terms:
        thrown = [chance.die(int(term[3])) for _die in range(int(term[2] or 1))] if term[3] else []
        faces += thrown
        total += (sum(thrown) if thrown else int(term[4])) * (1 if term[1] in ("", "+") else -1)
    return FreeRoll("".join(text[:end].split()), tuple(faces), total), comment
