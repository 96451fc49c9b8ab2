"""The installed rulesets, found through the entry-point group `skirmish.rulesets`."""

import inspect
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from skirmish.rules.commands import COMMANDS, PROCEDURES
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.file_reader import FileReader
from skirmish.rules.records.events import DuplicateWording
from skirmish.rules.ruleset import Ruleset
from skirmish.rules.words import Phrase, _

logger = logging.getLogger(__name__)

GROUP = "skirmish.rulesets"
# It is stored with each battle, and is part of addresses and file names.
KEY = re.compile(r"[\w-]{1,20}", re.ASCII)
# The write path answers these itself, before any ruleset is asked.
HISTORY_VERBS = ("undo", "redo", "rewind")


class RulesetError(Exception):
    """A fault that stops start-up: there is no ruleset, or a name is claimed twice and battles could be misread."""


class RulesetUnavailable(Refusal, KeyError):
    """The refusal of whatever needs a ruleset that is not installed, or that failed to load."""


class Registry(MutableMapping[str, Ruleset]):
    """Rulesets by key, in the order that they are offered. The first is the default for a new battle.

    They are loaded on first use, because each imports `skirmish.api`, which imports this.
    """

    def __init__(self) -> None:
        self._failed: set[str] = set()

    @cached_property
    def _rulesets(self) -> dict[str, Ruleset]:
        found: dict[str, tuple[EntryPoint, Ruleset]] = {}
        for entry in entry_points(group=GROUP):
            if ruleset := self._load(entry):
                first, _ruleset = found.setdefault(ruleset.key, (entry, ruleset))
                if first is not entry:
                    raise RulesetError(
                        f"Two rulesets have the key {ruleset.key!r}: {first.value} and {entry.value}. Uninstall one."
                    )
                _check_names(ruleset)
        if not found:
            raise RulesetError("No ruleset could be loaded. Install Skirmish again, as its README says.")
        rulesets = (ruleset for _entry, ruleset in found.values())
        return {each.key: each for each in sorted(rulesets, key=lambda each: (each.rank, each.key))}

    def _load(self, entry: EntryPoint) -> Ruleset | None:
        try:
            return _complete(entry.load()())
        except DuplicateWording as error:
            raise RulesetError(f"The ruleset {entry.name!r} clashes with other rules. {error}") from None
        except Exception as error:
            logger.warning("The ruleset %r (%s) failed to load, and is left out: %r", entry.name, entry.value, error)
            self._failed.add(entry.name)
            return None

    def __getitem__(self, key: str) -> Ruleset:
        if key in self._rulesets:
            return self._rulesets[key]
        raise RulesetUnavailable("ruleset-unavailable", self.why_unavailable(key))

    def why_unavailable(self, key: str) -> Phrase:
        if key in self._failed:
            return _("The ruleset “%(key)s” is installed, but failed to load. The server's log says why.", key=key)
        return _("The ruleset “%(key)s” is not installed. Install it, and start Skirmish again.", key=key[:40])

    def __setitem__(self, key: str, ruleset: Ruleset) -> None:
        _check_names(ruleset)
        self._rulesets[key] = ruleset

    def __delitem__(self, key: str) -> None:
        del self._rulesets[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rulesets)

    def __len__(self) -> int:
        return len(self._rulesets)

    def folders(self, name: str) -> list[Path]:
        """The folders of this name, such as `templates`, that lie beside the modules which define the rulesets."""
        beside = (Path(inspect.getfile(type(ruleset))).with_name(name) for ruleset in self.values())
        return [folder for folder in dict.fromkeys(beside) if folder.is_dir()]

    def file_readers(self) -> list[FileReader]:
        return [reader for ruleset in self.values() for reader in ruleset.file_readers]


def _complete(ruleset: object) -> Ruleset:
    """The ruleset, if it has all that the pages shared by every battle will ask of it."""
    if not isinstance(ruleset, Ruleset):
        raise TypeError("the entry point must name a subclass of Ruleset")
    if missing := [name for name in ("key", "title", "summary", "roster", "tactics") if not hasattr(ruleset, name)]:
        raise TypeError(f"it has no {', '.join(missing)}")
    if not KEY.fullmatch(ruleset.key):
        raise ValueError("its key must be 1 to 20 letters, digits, hyphens or underscores")
    # These fail for a command, procedure, example or reader that has no name.
    _names = ruleset.verbs, ruleset.procedure_kinds, [each.key for each in (*ruleset.examples, *ruleset.file_readers)]
    return ruleset


def _check_names(ruleset: Ruleset) -> None:
    verbs = (*HISTORY_VERBS, *(each.verb for each in (*COMMANDS, *ruleset.commands)))
    _require_distinct(ruleset, "verb", verbs)
    _require_distinct(ruleset, "procedure kind", (each.kind for each in (*PROCEDURES, *ruleset.procedures)))


def _require_distinct(ruleset: Ruleset, what: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise RulesetError(
                f"The ruleset {ruleset.key!r} hides the {what} {name!r}, which is already in use. Rename it there."
            )


class Titles(Mapping[str, Phrase]):
    """The rulesets' titles by key, as the options of a field that is declared before they are loaded."""

    def __getitem__(self, key: str) -> Phrase:
        return RULESETS[key].title

    def __iter__(self) -> Iterator[str]:
        return iter(RULESETS)

    def __len__(self) -> int:
        return len(RULESETS)


RULESETS = Registry()
TITLES = Titles()
