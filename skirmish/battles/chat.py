"""Chat, free rolls and pings. None of them is part of history."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from skirmish.battles.cache import seats_of
from skirmish.battles.commands import CHANCE, KEY
from skirmish.battles.models import Battle, Message
from skirmish.battles.notify import notify_hubs
from skirmish.geometry.grid import GROUND
from skirmish.geometry.shapes import Point
from skirmish.rules import limits
from skirmish.rules.actor import GM, SPECTATORS, Actor
from skirmish.rules.engine.dice_notation import FreeRoll, roll_notation
from skirmish.rules.engine.execution import authorise
from skirmish.rules.engine.inputs import Outline, Text, Whole
from skirmish.rules.engine.refusals import Malformed, NotYours
from skirmish.rules.records.base import from_json, to_json
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State
from skirmish.rules.words import _

EVERYONE = ""
MESSAGES_SHOWN = 60
TEXT = Text(_("Message"), limits.NOTE_LENGTH)
LEVEL = Whole(_("Level"), limits.LEVEL.low, limits.LEVEL.high)
ROLL = re.compile(r"/(r|roll|\N{CYRILLIC SMALL LETTER ER}|gr|gmroll)(?![^\s0-9(])\s*(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class ChatItem:
    """A message as it is shown."""

    id: str
    revision: int
    name: str
    side: str
    to: str
    text: str
    roll: FreeRoll | None
    to_name: str = ""


@dataclass(frozen=True)
class Ping:
    """Someone pointing at the map. It is pushed and never stored."""

    point: Point
    name: str
    sender: str
    to: str
    level: int = GROUND
    is_whispered: bool = False
    # It points at nothing, and asks the TVs to play the recap.
    calls_recap: bool = False

    def reaches(self, actor: Actor) -> bool:
        is_addressed = self.to in (EVERYONE, actor.viewpoint, actor.sender)
        return is_addressed or self.sender == actor.sender or (actor.is_gm and not self.is_whispered)


def say(battle: Battle, state: State, actor: Actor, form: Mapping[str, str]) -> None:
    """Stores a message. `/roll` rolls for whoever it is to, and `/gmroll` for the sender and the GM alone."""
    to, to_name = _audience(battle, state, actor, form)
    text, key, roll = TEXT.read(form.get("text", "")), KEY.read(form.get("key", "")), None
    if asked := ROLL.fullmatch(text):
        roll, text = roll_notation(asked[2], CHANCE)
        if asked[1].lower().startswith("g"):
            to, to_name = GM, ""
    elif re.match(r"/\w", text):
        raise Malformed("unknown-command", _("The chat knows only /roll and /gmroll."), "text")
    with transaction.atomic():
        revision = Battle.objects.select_for_update().get(pk=battle.pk).revision
        names = {"sender_name": actor.name, "sender_side": actor.side, "to": to, "to_name": to_name}
        said = {"uid": CHANCE.new_id(), "revision": revision, "text": text, "roll": roll and to_json(roll)}
        battle.messages.get_or_create(sender=actor.sender, key=key, defaults={**names, **said})
        notify_hubs(battle.uid)


def ping(battle: Battle, state: State, actor: Actor, form: Mapping[str, str]) -> None:
    (to, to_name), points = _audience(battle, state, actor, form), Outline(_("Point")).read(form.get("point", ""))
    level = LEVEL.read(form.get("level") or str(GROUND))
    notify_hubs(battle.uid, to_json(Ping(points[0], actor.name, actor.sender, to, level, bool(to_name))))


def call_recap(battle: Battle) -> None:
    notify_hubs(battle.uid, to_json(Ping((0, 0), "", "", SPECTATORS, is_whispered=True, calls_recap=True)))


def messages_for(battle: Battle, actor: Actor, count: int = MESSAGES_SHOWN, before: str = "") -> list[ChatItem]:
    """The latest messages an actor may read, or the latest `before` one of them, newest first.

    The GM reads all but what one player whispers to another.
    """
    addressed = Q(to_name="") if actor.is_gm else Q(to__in=(EVERYONE, actor.viewpoint, actor.sender))
    messages = Message.objects.filter(addressed | Q(sender=actor.sender), battle=battle).order_by("-id")
    if before:
        messages = messages.filter(id__lt=messages.filter(uid=before).values("id")[:1])
    return [
        ChatItem(
            each.uid,
            each.revision,
            each.sender_name,
            each.sender_side,
            each.to,
            each.text,
            each.roll and from_json(each.roll, FreeRoll),
            each.to_name,
        )
        for each in messages[:count]
    ]


def latest_message(battle: Battle) -> int | None:
    return battle.messages.order_by("-id").values_list("id", flat=True).first()


def _audience(battle: Battle, state: State, actor: Actor, form: Mapping[str, str]) -> tuple[str, str]:
    """Whom a form is addressed to, and their name if that is one player."""
    authorise(actor, for_players=True)
    to = form.get("to", EVERYONE)
    if to in (EVERYONE, GM, *((side.id for side in state.sides) if actor.is_gm else [actor.side])):
        return to, ""
    if seat := next((each for each in seats_of(battle) if each.uid == to and each.side in state.all(Side)), None):
        return to, seat.name
    reason = _("You can speak to everyone, to your own side, to the GM or to one player who has a seat.")
    raise NotYours("not-yours", reason, "to")
