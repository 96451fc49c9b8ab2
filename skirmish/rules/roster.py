"""A ruleset's sheets outside a battle: as rows of a roster, as printed cards, and between two battles."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from skirmish.rules.cards import Card, Casualties
from skirmish.rules.engine.command import SIZE
from skirmish.rules.engine.inputs import Choice, Flag, Input, Number, Text, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase, _, in_english

S = TypeVar("S")

# What the cells of one row hold, by column key. Blank cells are left out.
Cells = Mapping[str, Any]

THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
SCIENTIFIC = re.compile(r"[+-]?\d([.,]\d{1,15})?E[+-]0\d", re.IGNORECASE)
SPACE_IN_NUMBER = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
REMARK = re.compile(r"(?<=\d)\s*(\([^()]*\)|\[[^][]*\]|\*+)$")


def folded(text: str) -> str:
    """Without case, accents, spaces or punctuation: `Wytrzymałość:` and `WYTRZYMALOSC` are one word."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))
    return "".join(filter(str.isalnum, letters))


def spellings(names: str) -> set[str]:
    return {folded(name) for name in names.split(",")} - {""}


YES = spellings("yes, y, true, on, 1, x, tak, t, prawda, да, истина")
NO = spellings("no, n, false, off, 0, nie, fałsz, нет, ложь")
NOTHING = {"-", "–", "—", "n/a", "nie dotyczy"}


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a roster.

    `headings` are its names, with commas between; the first is the one exported. `words` name a choice's options.

    One that `repeats` may be filled again on further rows with no name, as for a second weapon.
    `loosely` are names that mean this column only if no title names it better, the likeliest first.
    `printed` reads a cell as books print it, such as `7/12`, into one column or several. It returns None for any other.
    `if_signed` is the key of the column that this one really is when its numbers are written as `+2`.
    Numbers above `usual` suggest that the roster is another game's.
    One that `is_extra` has no say in whose roster it is, and a cell of it that cannot be read is only warned of.
    """

    key: str
    input: Input
    headings: str
    words: Mapping[str, str] = field(default_factory=dict)
    repeats: bool = False
    loosely: str = ""
    printed: "Callable[[Column, str], Cells | None] | None" = None
    if_signed: str = ""
    usual: float | None = None
    is_extra: bool = False

    @property
    def heading(self) -> str:
        return self.headings.partition(",")[0]

    @cached_property
    def names(self) -> set[str]:
        return spellings(self.headings) | {folded(self.key), folded(in_english(self.input.label))}

    def is_blank(self, text: str) -> bool:
        return not text or (text.casefold() in NOTHING and not isinstance(self.input, Text))

    def fits(self, texts: Sequence[str]) -> bool:
        """Whether at least half of these cells hold what is usual in this column."""
        filled = [text for text in texts if not self.is_blank(text)]
        return 2 * sum(map(self._is_usual, filled)) >= len(filled)

    def _is_usual(self, text: str) -> bool:
        try:
            cells = self.cells(text)
        except Refusal:
            return False
        return self.usual is None or cells[self.key] <= self.usual

    def cells(self, text: str) -> Cells:
        """What a cell says, by column key."""
        text = unicodedata.normalize("NFC", text)
        printed = self.printed(self, text.replace("−", "-").replace("–", "-")) if self.printed else None
        return {self.key: self.read(text)} if printed is None else printed

    def read(self, text: str) -> Any:
        kind, word = self.input, folded(text)
        if isinstance(kind, Number):
            text = REMARK.sub("", text)
        if isinstance(kind, Flag) and word in YES | NO:
            return word in YES
        if isinstance(kind, Choice):
            for option, label in kind.options.items():
                if word in spellings(f"{option},{in_english(label)},{self.words.get(option, '')}"):
                    return option
        if isinstance(kind, Whole) and THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise kind.fault(_("“%(text)s” could be thousands or decimals, so write it in digits alone", text=text))
        if isinstance(kind, Number) and SCIENTIFIC.fullmatch(text):
            return kind.read(f"{float(text.replace(',', '.')):f}")
        return kind.read(SPACE_IN_NUMBER.sub("", text) if isinstance(kind, Number) else text)

    def show(self, value: Any) -> str:
        if value is None:
            return ""
        return ("yes" if value else "no") if isinstance(self.input, Flag) else self.input.show(value)


NAME = Column(
    "name",
    Text(_("Name")),
    "Name, Nazwa, Imię, Имя, Название",
    loosely="Character name, Unit name, Monster name, Creature name, NPC name, Character, Unit, Monster, Creature, "
    "Combatant, NPC, Enemy, Fighter, Squad, Postać, Oddział, Jednostka, Potwór, Stwór, Przeciwnik, Персонаж, Отряд, "
    "Юнит, Монстр, Существо, Противник, Player, Gracz, Игрок",
)


# The words of monster lists, by the first few letters that every form of them has.
SIZE_WORDS = {
    1: "tiny, small, medium, malut, mal, sredn, крошеч, мал, небольш, средн",
    2: "large, big, duz, больш, крупн",
    3: "huge, wielk, ogromn, огромн",
    4: "gargant, coloss, giganty, olbrzym, kolos, громадн, исполин, гигант, колосс",
}
SIZE_LETTERS = {"t": 1, "s": 1, "m": 1, "l": 2, "h": 3, "g": 4}


def _size(column: Column, text: str) -> Cells | None:
    """`Large`, `L` and `2x2` are all 2."""
    word = folded(text)
    if square := re.fullmatch(r"(\d)\s?[x×х]\s?\1", text, re.IGNORECASE):  # noqa: RUF001 (Cyrillic too)
        return {column.key: column.read(square[1])}
    named = (size for size, stems in SIZE_WORDS.items() if word.startswith(tuple(spellings(stems))))
    size = SIZE_LETTERS.get(word) or next(named, None)
    return {column.key: size} if size else None


# A roster may list it among its `columns`. It is the unit's and not the sheet's, so `read` and `write` never meet it.
UNIT_SIZE = Column("unit_size", replace(SIZE, optional=True), "Size, Rozmiar, Размер", printed=_size, is_extra=True)


class Roster(ABC, Generic[S]):
    """How a ruleset reads, writes, prints and rests its sheets. `S` is its sheet's class."""

    columns: ClassVar[tuple[Column, ...]]
    # What a new unit in the library can start from, by a key for the address.
    starters: ClassVar[Mapping[str, tuple[Phrase, Cells]]] = {"unit": (_("New unit"), {})}
    # Headings, with commas between, that are not read but show that a roster is for this ruleset.
    hallmarks: ClassVar[str] = ""
    # The figures whose absence from a row earns a warning, each as the keys of the columns that can give it.
    essentials: ClassVar[tuple[tuple[str, ...], ...]] = ()

    @abstractmethod
    def sheet(self, data: Json) -> S:
        """A stored sheet as the other methods take it."""

    @abstractmethod
    def read(self, cells: Cells) -> S:
        """The sheet in a row. A refusal's `field` is the key of the column at fault."""

    def extend(self, sheet: S, cells: Cells) -> S:
        """The sheet with what one row has in the columns that repeat."""
        return sheet

    def doubts(self, sheet: S) -> Sequence[Phrase]:
        """What `read` and `extend` had to assume."""
        return ()

    @abstractmethod
    def write(self, sheet: S) -> Cells:
        """The columns that apply to this sheet and do not repeat."""

    def extensions(self, sheet: S) -> list[Cells]:
        """What `extend` would add again, row by row."""
        return []

    def is_manned(self, sheet: S) -> bool:
        """Whether `rested` would have anyone to bring along."""
        return True

    @abstractmethod
    def rested(self, sheet: S) -> S:
        """As it would enter another battle: with its wounds, and nothing else of this one."""

    @abstractmethod
    def healed(self, sheet: S) -> S:
        """Rested, unhurt and at full strength."""

    @abstractmethod
    def casualties(self, sheet: S) -> Casualties:
        """No more than anyone who sees the unit can tell."""

    @abstractmethod
    def card(self, sheet: S, house_rules: Json) -> Card:
        """What is printed of an open sheet."""
