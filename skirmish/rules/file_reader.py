"""A ruleset's reader for a kind of JSON file that is its own, such as a character sheet."""

from collections.abc import Callable
from dataclasses import dataclass

from skirmish.rules.records.base import Json
from skirmish.rules.words import Phrase


@dataclass(frozen=True, kw_only=True)
class FileReader:
    # What an `Upload` field gives as its `reader`.
    key: str
    # One such file and several, for the messages that list what can be read.
    name: Phrase
    plural_name: Phrase
    # What to tell someone who offers one as a map.
    where_to_import: Phrase
    # From a file's bytes and name to the `Upload` field's value. It may raise a refusal.
    read: Callable[[bytes, str], object]
    # Whether a document is of this kind, and what `skirmish inspect` prints of it.
    recognises: Callable[[Json], bool]
    describe: Callable[[Json], Json]
    # Raises a refusal with advice for a file of this kind that is too old to be JSON.
    refuse_outdated: Callable[[bytes], None] = lambda data: None


@dataclass(frozen=True, kw_only=True)
class WithPortrait:
    """A base for what a reader makes of a file that may hold a portrait.

    The reader gives the `picture`. Before the command runs, the server stores it and names it in `portrait`, or says in
    `portrait_fault` why it would not do.
    """

    picture: bytes = b""
    portrait: str = ""
    portrait_fault: Phrase | None = None
