"""What a fighter can do with a second: the manoeuvres of a turn, and the actions declared in a contest."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from skirmish.api import Phrase, _

Pace = Literal["none", "step", "half", "full"]
Deed = Literal["", "attack", "aim", "draw", "words"]


@dataclass(frozen=True)
class Manoeuvre:
    """A manoeuvre of an ordinary turn. `guards` names the defence that it raises."""

    label: Phrase
    pace: Pace
    guards: str = ""


MANOEUVRES = {
    "move": Manoeuvre(_("Move"), "full"),
    "attack": Manoeuvre(_("Attack"), "step"),
    "all-out-attack": Manoeuvre(_("All-Out Attack"), "half"),
    "move-and-attack": Manoeuvre(_("Move and Attack"), "full"),
    "aim": Manoeuvre(_("Aim"), "step"),
    "ready": Manoeuvre(_("Ready"), "step"),
    "all-out-ready": Manoeuvre(_("All-Out Ready"), "half"),
    "all-out-dodge": Manoeuvre(_("All-Out Defense: Dodge"), "half", "dodge"),
    "all-out-parry": Manoeuvre(_("All-Out Defense: Parry"), "step", "parry"),
    "all-out-block": Manoeuvre(_("All-Out Defense: Block"), "step", "block"),
    "wait": Manoeuvre(_("Wait"), "none"),
    "change-posture": Manoeuvre(_("Change Posture"), "none"),
    "other": Manoeuvre(_("Something else"), "step"),
    "do-nothing": Manoeuvre(_("Do Nothing"), "none"),
}
# As it is stored: one of those, or blank.
ManoeuvreKey = Annotated[str, Meta(pattern=f"^({'|'.join(MANOEUVRES)})?$")]
ATTACKS = ("attack", "all-out-attack", "move-and-attack")
INTERRUPTIONS = ("attack", "all-out-attack", "ready")
DEFENCELESS = frozenset({"all-out-attack", "all-out-ready"})
# All-Out Ready exists only to be declared.
TURN_MANOEUVRES = {key: each.label for key, each in MANOEUVRES.items() if key != "all-out-ready"}


@dataclass(frozen=True)
class DeclaredAction:
    """Something to declare: the manoeuvre it is played as, how far it may move, and what is done on arriving."""

    label: Phrase
    manoeuvre: str
    pace: Pace
    deed: Deed = ""


def _declared(manoeuvre: str, deed: Deed = "") -> DeclaredAction:
    """Builds a declared action. Nobody gets further than half his Move in the second that a contest decides."""
    played = MANOEUVRES[manoeuvre]
    return DeclaredAction(played.label, manoeuvre, "half" if played.pace == "full" else played.pace, deed)


ACTIONS = {
    "attack": _declared("attack", "attack"),
    "all-out-attack": _declared("all-out-attack", "attack"),
    "move-and-attack": _declared("move-and-attack", "attack"),
    "fast-draw": DeclaredAction(_("Fast-Draw and attack"), "attack", "step", "attack"),
    "draw": DeclaredAction(_("Draw a weapon"), "ready", "step", "draw"),
    "ready": _declared("ready", "words"),
    "all-out-ready": _declared("all-out-ready", "words"),
    "move": _declared("move"),
    "aim": _declared("aim", "aim"),
    "all-out-dodge": _declared("all-out-dodge"),
    "all-out-parry": _declared("all-out-parry"),
    "all-out-block": _declared("all-out-block"),
    "do-nothing": _declared("do-nothing"),
}


def hexes_at(pace: Pace, move: int) -> int:
    """How many hexes a pace allows. Half Move and a step both round up."""
    return {"none": 0, "step": -(-move // 10), "half": -(-move // 2), "full": move}[pace]
