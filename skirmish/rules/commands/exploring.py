"""Exploring: the walk before a fight and after it, the party, and the GM's rulings on who fights."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.rules.actor import GM
from skirmish.rules.engine.command import Command, Preview, UnitId
from skirmish.rules.engine.context import ONLY_GM, CommandContext
from skirmish.rules.engine.inputs import Flag, Ref, Refs
from skirmish.rules.engine.meetings import NEAR_M, join_fight
from skirmish.rules.engine.party import can_follow, follow, leader_of, leaders_of, stop_following
from skirmish.rules.engine.pending_questions import interrupt
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.exploring import LEFT_PARTY
from skirmish.rules.records.events import Wording
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Question
from skirmish.rules.words import Length, Listing, _

EXPLORING = Wording("exploring", _("Exploring begins"))
FIGHT_OVER = Wording("fight-over", _("The fight is over"))
WALKED_ON = Wording("walked-on", _("Ruling: there is no fight, and exploring goes on"))
FOLLOWS = Wording("follows", _("%(unit)s now follows %(leader)s"))
SURPRISED = Wording("ruled-surprised", _("Ruling: %(unit)s is surprised"))
NOT_SURPRISED = Wording("ruled-alert", _("Ruling: %(unit)s is not surprised"))


@dataclass(frozen=True, kw_only=True)
class Explore(Command):
    """The GM lets everyone walk freely. It ends any fight; wounds and losses stay."""

    verb = "explore"

    def check(self, context: CommandContext) -> None:
        if context.state.turn.phase == "exploring":
            raise Refusal("exploring", _("Exploring has already begun."))

    def run(self, context: CommandContext) -> None:
        for question in context.state.all(Question).values():
            interrupt(context, question)
        if context.state.turn.phase == "play":
            context.tell(FIGHT_OVER)
        context.state.ruleset.stand_down(context)
        state = context.state
        context.put(
            replace(state.turn, phase="exploring", acting=(), number=state.turn.number + 1, winner=""),
            replace(state.battle, round_limit_m=None),
            Exploration(following=state.exploration.following),
            *(unit.with_movement_restored() for unit in state.units.values()),
        )
        context.tell(EXPLORING)


@dataclass(frozen=True, kw_only=True)
class DeclineFight(Command):
    """The GM lets those who have met walk on. He is offered the fight again when another enemy is sighted."""

    verb = "decline-fight"

    def check(self, context: CommandContext) -> None:
        if context.state.turn.phase != "exploring" or not context.state.exploration.sighted:
            raise Refusal("no-meeting", _("Nobody has met an enemy."))

    def run(self, context: CommandContext) -> None:
        context.put(replace(context.state.exploration, sighted=(), alert=()))
        context.tell(WALKED_ON, to=ONLY_GM)


@dataclass(frozen=True, kw_only=True)
class JoinFight(Command):
    """The GM brings in units that stayed out of the fight."""

    verb = "join-fight"

    units: Annotated[tuple[str, ...], Refs(_("Units"))]

    def check(self, context: CommandContext) -> None:
        _require_fight(context)
        for unit in map(context.unit, self.units):
            if unit.fate:
                raise Refusal("gone", _("%(unit)s has left the battle.", unit=unit.mention), "units")
            if unit.id not in context.state.out:
                raise Refusal("in-fight", _("%(unit)s is already in the fight.", unit=unit.mention), "units")

    def run(self, context: CommandContext) -> None:
        join_fight(context, set(self.units))


@dataclass(frozen=True, kw_only=True)
class RuleSurprise(Command):
    """In a fight's first round, the GM changes whether a unit loses its turn when that comes."""

    verb = "surprise"

    unit: UnitId
    surprised: Annotated[bool, Flag(_("Surprised"))] = True

    def check(self, context: CommandContext) -> None:
        state, unit = context.state, context.unit(self.unit)
        _require_fight(context)
        if state.turn.round != state.exploration.first_round:
            raise Refusal("too-late", _("Surprise lasts only for the first round of a fight met while exploring."))
        if unit.fate or unit.id in state.out:
            raise Refusal("not-in-fight", _("%(unit)s is not in the fight.", unit=unit.mention))

    def run(self, context: CommandContext) -> None:
        exploration = context.state.exploration
        others = tuple(each for each in exploration.surprised if each != self.unit)
        context.put(replace(exploration, surprised=(*others, self.unit) if self.surprised else others))
        context.tell(SURPRISED if self.surprised else NOT_SURPRISED, unit=context.unit(self.unit))


def _require_fight(context: CommandContext) -> None:
    if context.state.turn.phase != "play":
        raise Refusal("not-in-play", _("The battle is not in play."))


@dataclass(frozen=True, kw_only=True)
class Lead(Command):
    """The sender's units near one of them follow it. With `leads` off, those that the sender runs stop following it.

    A unit tied to another player's seat follows only by that player's own `follow`, or the GM's.
    """

    verb = "lead"
    for_players = True

    unit: UnitId
    leads: Annotated[bool, Flag(_("Lead the party"))] = True

    def check(self, context: CommandContext) -> None:
        self._party(context)

    def preview(self, context: CommandContext) -> Preview:
        return Preview((_("With %(units)s", units=Listing(tuple(each.mention for each in self._party(context)))),))

    def run(self, context: CommandContext) -> None:
        leader, party = context.unit(self.unit), self._party(context)
        if self.leads:
            stop_following(context, leader)
            follow(context, party, leader)
        else:
            stop_following(context, *party)
        for unit in party:
            context.tell(FOLLOWS if self.leads else LEFT_PARTY, to=(GM, unit.side), unit=unit, leader=leader)

    def _party(self, context: CommandContext) -> list[Unit]:
        state, leader = context.state, _walker(context, self.unit)
        own = [unit for unit in state.fielded if unit.side == leader.side and context.actor.runs(unit)]
        following = [unit for unit in own if leader_of(state, unit) == leader]
        if not self.leads:
            if not following:
                raise Refusal("no-party", _("None of your units follows %(unit)s.", unit=leader.mention))
            return following
        party = [
            unit
            for unit in own
            if unit not in (leader, *following)
            and unit.seat in ("", leader.seat, context.actor.seat)
            and unit.hidden == leader.hidden
            and can_follow(state, unit)
            and state.distance(unit, leader) <= NEAR_M
        ]
        if not party:
            reason = _("Nobody else of yours is within %(length)s and free to follow.", length=Length(NEAR_M))
            raise Refusal("no-party", reason)
        return party


@dataclass(frozen=True, kw_only=True)
class Follow(Command):
    """A unit follows another of its side, whoever runs that one. With no `leader`, it stops."""

    verb = "follow"
    for_players = True

    unit: UnitId
    leader: Annotated[str, Ref(_("Leader"), optional=True)] = ""

    def check(self, context: CommandContext) -> None:
        unit = _walker(context, self.unit)
        if not self.leader:
            if not leader_of(context.state, unit):
                raise Refusal("no-leader", _("%(unit)s follows nobody.", unit=unit.mention))
            return
        leader = context.unit(self.leader)
        if leader.side != unit.side or leader.fate or leader.carrier or leader == unit:
            raise Refusal("bad-leader", _("A leader must be another unit of the same side, on the map."), "leader")
        if unit in leaders_of(context.state, leader):
            reason = _("%(unit)s already follows %(leader)s.", unit=leader.mention, leader=unit.mention)
            raise Refusal("bad-leader", reason, "leader")

    def run(self, context: CommandContext) -> None:
        unit = context.unit(self.unit)
        if self.leader:
            follow(context, [unit], leader := context.unit(self.leader))
            context.tell(FOLLOWS, to=(GM, unit.side), unit=unit, leader=leader)
        elif former := leader_of(context.state, unit):
            stop_following(context, unit)
            context.tell(LEFT_PARTY, to=(GM, unit.side), unit=unit, leader=former)


def _walker(context: CommandContext, unit_id: str) -> Unit:
    unit = context.own_unit(unit_id)
    if not context.state.explores(unit):
        raise Refusal("not-exploring", _("A party follows its leader only while exploring."))
    if unit.carrier:
        raise Refusal("carried", _("%(unit)s moves with the unit it has joined.", unit=unit.mention))
    return context.moving_unit(unit_id)


COMMANDS = (Explore, DeclineFight, JoinFight, RuleSurprise, Lead, Follow)
