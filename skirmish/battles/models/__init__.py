from skirmish.battles.models.access import Link, Seat, SignInToken
from skirmish.battles.models.battle import Battle
from skirmish.battles.models.chat import Message
from skirmish.battles.models.history import Entry, LogLine
from skirmish.battles.models.library import LibraryUnit
from skirmish.battles.models.rows import ROW_MODELS, Row
from skirmish.battles.models.submission import Submission

__all__ = [
    "ROW_MODELS",
    "Battle",
    "Entry",
    "LibraryUnit",
    "Link",
    "LogLine",
    "Message",
    "Row",
    "Seat",
    "SignInToken",
    "Submission",
]
