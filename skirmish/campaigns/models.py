"""A campaign, its battles, members, party and handouts. All of it is outside any battle's history."""

from collections.abc import Iterable
from typing import ClassVar

from django.conf import settings
from django.db import models

from skirmish.accounts.tokens import new_token
from skirmish.battles.models import Battle, Seat
from skirmish.formats.records import VERSION, upgraded
from skirmish.rules.limits import FILE_NAME_LENGTH, HANDOUT_LENGTH, ID_LENGTH, NAME_LENGTH
from skirmish.rules.records.base import from_json, to_json
from skirmish.rules.records.forces import Unit

# The `side` of the party's members and units. Players who oppose the party have the name of their side there.
PARTY = ""
# The `fate` of a unit that was removed from its battle, merged into another, or given to the GM's side.
GONE = "gone"
# That of one whose arrival has been undone. It still goes where the group goes.
ABSENT = "absent"


class Campaign(models.Model):
    """A series of battles under one ruleset. Its two tokens are in the players' link and the TV's."""

    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="campaigns")
    name = models.CharField(max_length=NAME_LENGTH)
    ruleset = models.CharField(max_length=20)
    players_token = models.CharField(max_length=64, unique=True, default=new_token)
    tv_token = models.CharField(max_length=64, unique=True, default=new_token)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.name

    def current_chapter(self) -> "Chapter | None":
        """Where the group is. None before its first battle, and while that battle is in the bin."""
        return self.listed_chapters().filter(status=Chapter.Status.CURRENT).first()

    def listed_chapters(self) -> models.QuerySet["Chapter"]:
        """Those whose battles are not in the bin."""
        return self.chapters.filter(battle__deleted_at=None, battle__is_draft=False).select_related("battle")

    def lock(self) -> None:
        """Makes other changes to the campaign wait until this transaction ends."""
        Campaign.objects.select_for_update().get(pk=self.pk)


class Chapter(models.Model):
    """A battle's place in a campaign. `party_side` is the id of the side that the party plays there.

    Once its result is recorded it has `rounds`, and the name of any `winner`. If some members `joined_here`, by the
    battle's own links, their browsers may hold nothing but their seats in it.
    """

    class Status(models.TextChoices):
        PREPARED = "prepared"
        CURRENT = "current"
        LEFT = "left"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="chapters")
    battle = models.OneToOneField(Battle, models.CASCADE, related_name="chapter")
    status = models.CharField(max_length=10, choices=Status, default=Status.PREPARED)
    party_side = models.CharField(max_length=ID_LENGTH, blank=True)
    joined_here = models.BooleanField(default=False)
    # The revision at which the party last came.
    arrival = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(null=True, blank=True)
    winner = models.CharField(max_length=NAME_LENGTH, blank=True)
    # The ids of its units that have been struck off the roster, and must not rejoin it from here.
    struck_off = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ("id",)
        constraints: ClassVar = [
            models.UniqueConstraint(fields=("campaign",), condition=models.Q(status="current"), name="one_current")
        ]

    def __str__(self) -> str:
        return self.battle.name

    @property
    def sides_to_choose(self) -> Iterable[models.Model]:
        """Its sides, each with how many of its units would be `joining` a party that played it."""
        in_the_open = models.Q(units__hidden=False, units__fate="")
        return self.battle.sides.annotate(joining=models.Count("units", filter=in_the_open)).order_by("rank")

    @property
    def is_prepared(self) -> bool:
        """Whether the group has yet to come here. Until then, players must not learn even its name."""
        return self.status == self.Status.PREPARED

    @property
    def is_current(self) -> bool:
        return self.status == self.Status.CURRENT

    @property
    def is_left(self) -> bool:
        return self.status == self.Status.LEFT


class Member(models.Model):
    """A player, who has one ordinary seat in each battle that they have been brought to.

    Whoever holds the token, or one of those seats, is the member.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    name = models.CharField(max_length=NAME_LENGTH)
    side = models.CharField(max_length=NAME_LENGTH, blank=True, default=PARTY)
    token = models.CharField(max_length=64, unique=True, default=new_token)
    seats = models.ManyToManyField(Seat, related_name="members", blank=True)
    # The id of the last hero that they brought themselves.
    brought = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name


class SeatRequest(models.Model):
    """A browser's request to be let in as a member. It shows the `code`, by which the GM tells it from any other."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="requests")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    code = models.CharField(max_length=4)
    is_approved = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Request for the seat of {self.member}"


class RosterUnit(models.Model):
    """A hero or a squad that the campaign keeps. Its `uid` is its id in every battle.

    `chapter` is the battle that it was last brought to. That battle has the truth about it, and this row a copy, which
    `roster.record` renews. The `record` is its `Unit`, in the form that `formats.records` gives at `version`.

    A rest leaves a finished battle as it is. The copy is healed, while the wounds there are as in `sheet_before_rest`.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="units", db_index=False)
    uid = models.CharField(max_length=ID_LENGTH)
    chapter = models.ForeignKey(Chapter, models.SET_NULL, related_name="units", null=True, blank=True)
    member = models.ForeignKey(Member, models.SET_NULL, related_name="units", null=True, blank=True)
    side = models.CharField(max_length=NAME_LENGTH, blank=True, default=PARTY)
    fate = models.CharField(max_length=20, blank=True)
    stays_behind = models.BooleanField(default=False)
    # Whether it joined in its battle, by being on the players' side there, and has been to no other.
    is_newcomer = models.BooleanField(default=False)
    name = models.CharField(max_length=NAME_LENGTH)
    portrait = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    version = models.PositiveSmallIntegerField()
    record = models.JSONField()
    sheet_before_rest = models.JSONField(null=True, blank=True)

    class Meta:
        constraints: ClassVar = [models.UniqueConstraint(fields=("campaign", "uid"), name="roster_unit_uid")]

    def __str__(self) -> str:
        return self.name

    @property
    def unit(self) -> Unit:
        """Its side, seat and cell are those of the battle that it was copied from."""
        return from_json(upgraded("unit", self.record, self.version), Unit)

    @property
    def travels(self) -> bool:
        """Whether it goes where the group goes."""
        return self.fate in ("", "escaped", ABSENT) and not self.stays_behind

    @property
    def is_at_table(self) -> bool:
        """Whether it is in the battle that the group is in."""
        return bool(self.chapter and self.chapter.is_current) and self.fate not in (GONE, ABSENT)

    def copy_from(self, unit: Unit) -> None:
        self.uid, self.name, self.portrait, self.fate = unit.id, unit.name, unit.portrait, unit.fate
        self.version, self.record = VERSION, to_json(unit)


class Handout(models.Model):
    """A note, a picture or both, for one member or for everyone. Players get it once it has a `shown_at`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="handouts")
    uid = models.CharField(max_length=ID_LENGTH, unique=True)
    title = models.CharField(max_length=NAME_LENGTH)
    text = models.TextField(max_length=HANDOUT_LENGTH, blank=True)
    picture = models.CharField(max_length=FILE_NAME_LENGTH, blank=True)
    # A private one outlives its member, and is then the GM's alone.
    is_private = models.BooleanField(default=False)
    member = models.ForeignKey(Member, models.SET_NULL, related_name="handouts", null=True, blank=True)
    shown_at = models.DateTimeField(null=True, blank=True)
    is_on_show = models.BooleanField(default=False)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.title
