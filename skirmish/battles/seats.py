"""Who may sit and act in a battle: seats, links and the pause."""

import secrets
import unicodedata

from django.db import transaction

from skirmish.accounts.tokens import new_token
from skirmish.battles.commands import CHANCE
from skirmish.battles.models import Battle, Seat
from skirmish.battles.notify import notify_hubs
from skirmish.rules import limits
from skirmish.rules.commands.recruits import numbered
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _

MAX_SEATS = limits.SEATS
# In every language at once, since each viewer reads the chat in their own.
NAMES_OF_THE_GM = frozenset({"gm", "gamemaster", "mg", "mistrzgry", "мастер", "гм"})


def take_seat(battle: Battle, side: str, name: str) -> Seat:
    """Seats a player, always in a new seat: a name is no proof of who someone is."""
    with transaction.atomic():
        Battle.objects.select_for_update().get(pk=battle.pk)
        names = list(battle.seats.values_list("name", flat=True))
        if len(names) >= MAX_SEATS:
            raise Refusal("limit", _("A battle has at most %(limit)s seats.", limit=MAX_SEATS))
        _reseated(battle)
        return battle.seats.create(uid=CHANCE.new_id(), side=side, name=free_name(name, names))


@transaction.atomic
def rename_seat(battle: Battle, seat_id: str, name: str) -> None:
    Battle.objects.select_for_update().get(pk=battle.pk)
    others = list(battle.seats.exclude(uid=seat_id).values_list("name", flat=True))
    battle.seats.filter(uid=seat_id).update(name=free_name(name, others))
    _reseated(battle)


@transaction.atomic
def move_seat(battle: Battle, seat_id: str, side: str) -> None:
    battle.seats.filter(uid=seat_id).update(side=side)
    _reseated(battle)


def free_name(wanted: str, taken: list[str]) -> str:
    """The name wanted, with a number if it is already in use."""
    if "".join(filter(str.isalnum, unicodedata.normalize("NFKC", wanted).casefold())) in NAMES_OF_THE_GM:
        raise Refusal("reserved-name", _("That name is kept for the GM. Choose another."), "name")
    return next(each for each in numbered(wanted) if each not in taken)


@transaction.atomic
def remove_seat(battle: Battle, seat_id: str, *, with_link: bool = False) -> None:
    """Unseats a player. `with_link` replaces the side's link too, by which they could otherwise come back."""
    for seat in battle.seats.filter(uid=seat_id):
        seat.delete()
        if with_link:
            replace_link(battle, seat.side)
    _reseated(battle)


def replace_link(battle: Battle, viewpoint: str) -> None:
    """Gives a link a new token. Players keep their seats; spectators hold only the link, so they are turned out."""
    battle.links.filter(viewpoint=viewpoint).update(token=new_token())
    notify_hubs(battle.uid)


@transaction.atomic
def replace_personal_link(battle: Battle, seat_id: str) -> str:
    battle.seats.filter(uid=seat_id).update(token=(token := new_token()))
    _reseated(battle)
    return token


def pause(battle: Battle, *, paused: bool) -> None:
    """Pauses or resumes play. It is outside history, so that the GM can undo moves while the players wait."""
    Battle.objects.filter(pk=battle.pk).update(paused=paused)
    notify_hubs(battle.uid)


def _reseated(battle: Battle) -> None:
    """Voids every process's cached seats. It belongs in the transaction that changes them."""
    battle.seating = secrets.randbits(63)
    Battle.objects.filter(pk=battle.pk).update(seating=battle.seating)
    notify_hubs(battle.uid)
