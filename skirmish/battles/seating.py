"""Who may sit and act at a table: seats, links and the pause."""

from django.db import transaction

from skirmish.battles.announcing import announce
from skirmish.battles.models import Battle, Seat
from skirmish.battles.models.access import new_token
from skirmish.battles.writing import CHANCE
from skirmish.rules.recruiting import numbered
from skirmish.rules.refusals import Refusal
from skirmish.rules.words import _

MOST_SEATS = 200


def take_seat(battle: Battle, side: str, name: str) -> Seat:
    """Always a new seat: a name is no proof of who someone is, so one already in use gets a number."""
    with transaction.atomic():
        Battle.objects.select_for_update().get(pk=battle.pk)
        names = list(battle.seats.values_list("name", flat=True))
        if len(names) >= MOST_SEATS:
            raise Refusal("limit", _("A battle has at most %(limit)s seats.", limit=MOST_SEATS))
        name = next(each for each in numbered(name) if each not in names)
        announce(battle.uid)
        return battle.seats.create(uid=CHANCE.new_id(), side=side, name=name)


def remove_seat(battle: Battle, seat_id: str) -> None:
    battle.seats.filter(uid=seat_id).delete()
    announce(battle.uid)


def replace_link(battle: Battle, viewpoint: str) -> None:
    """Players keep the seats they have. Spectators hold nothing but the link, so they are turned out."""
    battle.links.filter(viewpoint=viewpoint).update(token=new_token())
    announce(battle.uid)


def replace_personal_link(battle: Battle, seat_id: str) -> str:
    battle.seats.filter(uid=seat_id).update(token=(token := new_token()))
    announce(battle.uid)
    return token


def pause(battle: Battle, *, paused: bool) -> None:
    """Outside history, so that the GM can undo moves while the players wait."""
    Battle.objects.filter(pk=battle.pk).update(paused=paused)
    announce(battle.uid)
