"""The fields in which hit points, damage and attack dice are typed."""

# ruff: noqa: RUF001 (the dashes are those that people type for a minus)

import re
from typing import NamedTuple

from skirmish.api import DiceField, Input, Malformed, Whole, _
from skirmish.rulesets.freeform.sheet import MAX_HP

SIGNED = re.compile(r"(?P<sign>[-+−–—‐‑]?)\s*(?P<rest>.*)")
WHOLE = re.compile(r"[0-9]{1,12}")
HAS_DICE = re.compile(r"[dkкд][0-9%]|[0-9][dkкд]\b", re.IGNORECASE)


def _split_sign(text: str) -> tuple[str, str]:
    """`+`, `-` or nothing, and what follows it."""
    match = SIGNED.fullmatch(text)
    assert match, "a field's text is one line"
    return "-" if match["sign"] not in ("", "+") else match["sign"], match["rest"]


class Amount(DiceField):
    """So many hit points: a whole number, or dice."""

    def parse(self, text: str) -> str:
        if WHOLE.fullmatch(text):
            return str(Whole(self.label, 0, MAX_HP).parse(text))
        if _split_sign(text)[0] or not HAS_DICE.search(text):
            raise self.not_understood()
        return super().parse(text)

    def not_understood(self) -> Malformed:
        return self.fault(_("type a whole number, or dice such as 2d6+3"))


class SignedAmount(Amount):
    """A wound or, after a plus, healing. The sign is that of the whole: `-2d6+3` is a wound of 2d6+3."""

    def parse(self, text: str) -> str:
        sign, rest = _split_sign(text)
        return (sign or "-") + super().parse(rest)

    def not_understood(self) -> Malformed:
        return self.fault(_("type -8 to wound, +5 to heal, or dice such as -2d6"))


class ToHit(DiceField):
    """Dice, or only the bonus to a d20."""

    def parse(self, text: str) -> str:
        sign, rest = _split_sign(text)
        return super().parse(f"1d20{sign or '+'}{rest}" if WHOLE.fullmatch(rest) else text)


class HitPoints(NamedTuple):
    """What a unit has, or a change to that."""

    number: int
    is_change: bool = False


class HitPointsField(Input):
    """`12` is what a unit has, and `-8` or `+5` a change. So a total below 0 is written `=-3`."""

    widget = "signed"

    def parse(self, text: str) -> HitPoints:
        sign, rest = _split_sign(text.removeprefix("=").lstrip())
        number = Whole(self.label, -MAX_HP, MAX_HP).parse(sign + rest)
        return HitPoints(number, is_change=bool(sign) and not text.startswith("="))

    def show(self, value: HitPoints) -> str:
        if value.is_change:
            return f"{value.number:+}"
        return f"={value.number}" if value.number < 0 else str(value.number)
