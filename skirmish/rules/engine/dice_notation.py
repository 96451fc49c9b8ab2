"""Dice as people write them: `3d20+2`, `2d20kh1`, `3d`, `d%`, `(2k6 - 1) x 10, for the sabre`."""

# ruff: noqa: RUF001 (Russian letters, dashes and the sign of multiplication are meant)

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from skirmish.rules import limits
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.inputs import Input
from skirmish.rules.engine.refusals import Malformed, Refusal
from skirmish.rules.records.events import Mark
from skirmish.rules.words import _

MAX_SIDES = 1000
MAX_TOTAL = 10**12
MAX_CHARACTERS = 200

# Polish writes k for a die, and Russian к or д.
DIE = "[dkкд]"
SIGN = "[-+−–—‐‑]"
DICE = re.compile(
    rf"\s*(?:(?P<count>[0-9]+)?\s*{DIE}(?P<sides>[0-9]+|%)|(?P<sixes>[0-9]+){DIE})"
    r"(?:(?P<rule>\s*[kd][hl](?![^\W\dx])|[kd](?=[0-9]))(?P<picked>[0-9]*))?",
    re.IGNORECASE,
)
NUMBER = re.compile(r"\s*([0-9]+)")
PLUS_OR_MINUS = re.compile(rf"\s*({SIGN})")
TIMES_OR_OVER = re.compile(rf"\s*([*×·/÷]|[xх](?=\s*(?:[0-9(]|{DIE}[0-9%])))", re.IGNORECASE)
OPENING, CLOSING = re.compile(r"\s*\("), re.compile(r"\s*\)")

# A comment is set off from the dice by a space or by punctuation. After a # it may say anything.
COMMENT = re.compile(r"\s*#\s*(?P<free>.*)|(?:\s*[,;:](?![0-9])\s*|\s+|$)(?P<plain>.*)")
ARITHMETIC = re.compile(
    rf"""^(?: [<>=!^%)*×·/÷] | {SIGN} | [xх]\b | [0-9.,\s]+$ | [0-9]*{DIE}[0-9%]
            | [kd][hl]\b | (?:[kd]?[hl]|r[or]?|c[sf]|e|min|max)[<>=]*[0-9]
            | (?:keep|drop)\s+(?:the\s+)?(?:[0-9]|high|low|best|worst) )
        | \b (?:plus|minus|times|razy|плюс|минус) \s+ {DIE}?[0-9]
        | (?:^|[\s(\[]) (?:{SIGN}|[*×·/÷xх]) \s* {DIE}?[0-9]
        | {SIGN} [0-9]*{DIE}[0-9]""",
    re.IGNORECASE | re.VERBOSE,
)
# Chat bots take this word for an order to keep one die, so as a comment it would hide a wrong total.
ADVANTAGE = re.compile(r"(?:with\s+)?(?:dis|(?:dis)?adv(?:antage)?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Dice:
    """Dice of one kind, of which the `kept` highest or lowest count."""

    count: int
    sides: int
    kept: int
    keeps_highest: bool = True

    def dropped(self, faces: Sequence[int]) -> list[int]:
        """The places, among the faces, of those that do not count."""
        return sorted(sorted(range(self.count), key=faces.__getitem__, reverse=self.keeps_highest)[self.kept :])


@dataclass(frozen=True)
class Operation:
    """Two expressions, added, subtracted or multiplied."""

    apply: Callable[[int, int], int]
    left: "Expression"
    right: "Expression"


Expression = int | Dice | Operation


@dataclass(frozen=True)
class FreeRoll:
    """A roll made outside the rules, as in chat.

    `dropped` has the places, among the faces, of the dice that did not count.
    """

    notation: str
    faces: tuple[int, ...]
    total: int
    dropped: tuple[int, ...] = ()

    @property
    def dice(self) -> list[tuple[int, Mark]]:
        return [(face, "dropped" if place in self.dropped else "") for place, face in enumerate(self.faces)]


@dataclass(frozen=True)
class Notation:
    """A parsed dice expression, with the text it was read from."""

    text: str
    expression: Expression

    def roll(self, throw: Callable[[Dice], Sequence[int]]) -> FreeRoll:
        """`throw` gives the faces of each group of dice, from left to right."""
        faces: list[int] = []
        dropped: list[int] = []

        def value(expression: Expression) -> int:
            if isinstance(expression, Operation):
                return expression.apply(value(expression.left), value(expression.right))
            if isinstance(expression, int):
                return expression
            thrown = throw(expression)
            unused = expression.dropped(thrown)
            dropped.extend(len(faces) + place for place in unused)
            faces.extend(thrown)
            return sum(thrown) - sum(thrown[place] for place in unused)

        total = value(self.expression)
        return FreeRoll(self.text, tuple(faces), total, tuple(dropped))


class DiceField(Input):
    """A command's field that holds dice and no comment."""

    def parse(self, text: str) -> str:
        try:
            notation, comment = read_notation(text)
        except Refusal as refusal:
            raise Malformed("bad-field", refusal.reason) from None
        if comment:
            raise self.fault(_("“%(text)s” is not part of a roll", text=comment[:20]))
        return notation.text

    def admits(self, value: object) -> bool:
        """Whether a stored value is blank, or could have been typed."""
        try:
            return isinstance(value, str) and (not value or bool(self.read(value)))
        except Malformed:
            return False


def roll_notation(text: str, chance: Chance) -> tuple[FreeRoll, str]:
    """Rolls the dice at the start of the text. The rest is returned as a comment."""
    notation, comment = read_notation(text)
    return notation.roll(lambda dice: [chance.die(dice.sides) for _die in range(dice.count)]), comment


def read_notation(text: str) -> tuple[Notation, str]:
    """The dice at the start of the text, and the comment after them."""
    parser = Parser(text)
    expression = parser.sum()
    _require_within_limits(expression)
    written, rest = text[: parser.position], text[parser.position :]
    comment = COMMENT.fullmatch(rest)
    if not comment or ARITHMETIC.search(comment["plain"] or ""):
        reason = _("“%(text)s” cannot be rolled. If it is a comment, put # before it.", text=rest.strip()[:40])
        raise Malformed("bad-dice", reason, "text")
    if ADVANTAGE.match(comment["plain"] or "") and all(dice.kept == dice.count for dice in _groups(expression)):
        raise Malformed("bad-dice", _("Write 2d20kh1 for advantage, and 2d20kl1 for disadvantage."), "text")
    return Notation("".join(written.split()), expression), (comment["free"] or comment["plain"] or "").strip()


class Parser:
    """Recursive descent over the start of a text. It stops where the arithmetic does."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.position = 0

    def sum(self) -> Expression:
        result = self._product()
        while sign := self._take(PLUS_OR_MINUS):
            result = _signed(result, sign[1], self._product())
        return result

    def _product(self) -> Expression:
        result = self._operand()
        while sign := self._take(TIMES_OR_OVER):
            operand, divides = self._operand(), sign[1] in "/÷"
            if divides and not (isinstance(operand, int) and operand):
                raise Malformed("bad-dice", _("A roll can be divided only by a whole number above 0."), "text")
            result = Operation(operator.floordiv if divides else operator.mul, result, operand)
        return result

    def _operand(self) -> Expression:
        if sign := self._take(PLUS_OR_MINUS):
            return _signed(0, sign[1], self._operand())
        if dice := self._take(DICE):
            return _dice(dice)
        if number := self._take(NUMBER):
            return int(number[1])
        if self._take(OPENING):
            inner = self.sum()
            if self._take(CLOSING):
                return inner
        raise _not_dice()

    def _take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if found := token.match(self._text, self.position):
            self.position = found.end()
        if self.position > MAX_CHARACTERS:
            raise Refusal(
                "limit", _("A roll is written in at most %(limit)s characters.", limit=MAX_CHARACTERS), "text"
            )
        return found


def _signed(left: Expression, sign: str, right: Expression) -> Operation:
    return Operation(operator.add if sign == "+" else operator.sub, left, right)


def _dice(found: re.Match[str]) -> Dice:
    """The dice in one term. A bare k keeps the highest and a bare d drops the lowest, as in `4d6k3` and `4d6d1`."""
    count = int(found["count"] or found["sixes"] or 1)
    sides = 100 if found["sides"] == "%" else int(found["sides"] or 6)
    if not count or sides < 2:
        raise _not_dice()
    if not found["rule"]:
        return Dice(count, sides, count)
    rule, picked = found["rule"].strip().lower(), int(found["picked"] or 1)
    kept = picked if rule.startswith("k") else count - picked
    if not 0 < kept <= count:
        reason = _("%(dice)s would keep no dice, or more than it rolls.", dice=found[0].strip())
        raise Malformed("bad-dice", reason, "text")
    return Dice(count, sides, kept, keeps_highest=rule not in ("kl", "dh"))


def _not_dice() -> Malformed:
    return Malformed("bad-dice", _("Write dice like this: 3d20+2, 2d20kh1 or 2d6 x 10."), "text")


def _require_within_limits(expression: Expression) -> None:
    groups = list(_groups(expression))
    if not groups:
        raise _not_dice()
    if sum(dice.count for dice in groups) > limits.DICE:
        raise Refusal("limit", _("One roll has at most %(limit)s dice.", limit=limits.DICE), "text")
    if max(dice.sides for dice in groups) > MAX_SIDES:
        raise Refusal("limit", _("A die has at most %(limit)s sides.", limit=MAX_SIDES), "text")
    if _bound(expression) > MAX_TOTAL:
        raise Refusal("limit", _("A roll may come to at most %(limit)s.", limit=MAX_TOTAL), "text")


def _groups(expression: Expression) -> Iterator[Dice]:
    if isinstance(expression, Operation):
        yield from _groups(expression.left)
        yield from _groups(expression.right)
    elif isinstance(expression, Dice):
        yield expression


def _bound(expression: Expression) -> int:
    """No result is further from 0 than this."""
    if isinstance(expression, Operation):
        left, right = _bound(expression.left), _bound(expression.right)
        return left * right if expression.apply is operator.mul else left + right
    return expression if isinstance(expression, int) else expression.kept * expression.sides
