"""Setting the sides' aims."""

from dataclasses import dataclass, replace
from typing import Annotated

from skirmish.geometry.movement.paths import Route
from skirmish.rules import limits
from skirmish.rules.commands.orders import OptionalCol, OptionalRow, place_named
from skirmish.rules.commands.sides import SideId
from skirmish.rules.engine.aims import DROPPED
from skirmish.rules.engine.command import Command, Level, Preview
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.distances import Distance
from skirmish.rules.engine.inputs import Choice, Flag, Ref, Text, Whole
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.room import require_footing
from skirmish.rules.records.aims import AimKind, BattleAim
from skirmish.rules.records.events import Wording
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.seen_aims import described, knows_of
from skirmish.rules.words import Phrase, _, pgettext

SET = Wording("aim-set", _("A new aim. %(side)s: %(aim)s"))

AIM_KINDS: dict[AimKind, Phrase] = {
    "hold": _("Hold a place"),
    "escape": _("Get someone out"),
    "last": _("Last some rounds"),
}


@dataclass(frozen=True, kw_only=True)
class AddAim(Command):
    """Gives a side another way to win. Fields that its kind has no use for are ignored."""

    verb = "add-aim"

    side: SideId
    kind: Annotated[AimKind, Choice(_("Kind"), AIM_KINDS)]
    name: Annotated[str, Text(_("The place's name"), optional=True)] = ""
    col: OptionalCol = None
    row: OptionalRow = None
    level: Level = None
    radius_m: Annotated[float, Distance(_("Radius"), *limits.AIM_RADIUS_M.in_forms)] = 3.0
    who: Annotated[str, Ref(_("Who"), optional=True)] = ""
    rounds: Annotated[int, Whole(_("Rounds"), *limits.AIM_ROUNDS.in_forms)] = 3
    secret: Annotated[bool, Flag(_("Kept from the other sides"))] = False

    def check(self, context: CommandContext) -> None:
        self._aim(context)

    def preview(self, context: CommandContext) -> Preview:
        aim = self._aim(context)
        return Preview((described(context.state, aim),), aim.place and Route(aim.place))

    def run(self, context: CommandContext) -> None:
        context.put(aim := replace(self._aim(context), id=context.chance.new_id()))
        _announce(context, SET, aim)

    def _aim(self, context: CommandContext) -> BattleAim:
        state = context.state
        aim = self._of_its_kind(context, BattleAim(id="", side=context.side(self.side).id, kind=self.kind))
        aim = replace(aim, secret=self.secret)
        if any(replace(each, id="", counted=0, is_met=False) == aim for each in state.all(BattleAim).values()):
            raise Refusal("same-aim", _("That side has this aim already."))
        if len(state.all(BattleAim)) >= limits.AIMS:
            raise Refusal("limit", _("A battle has at most %(limit)s aims.", limit=limits.AIMS))
        return aim

    def _of_its_kind(self, context: CommandContext, aim: BattleAim) -> BattleAim:
        if self.kind == "last":
            return replace(aim, rounds=self.rounds)
        if self.kind == "escape":
            if self.who and (unit := context.unit(self.who)).side != self.side:
                raise Refusal("enemy", _("%(unit)s is on another side.", unit=unit.mention), "who")
            return replace(aim, unit=self.who)
        place = place_named(context.state, self.col, self.row, self.level)
        if place is None:
            raise Refusal("no-place", _("Pick the place on the map."))
        require_footing(context.state, place)
        return replace(aim, name=self.name, place=place, radius_m=self.radius_m, rounds=self.rounds)


@dataclass(frozen=True, kw_only=True)
class RemoveAim(Command):
    verb = "remove-aim"

    aim: Annotated[str, Ref(pgettext("way to win", "Aim"))]

    def check(self, context: CommandContext) -> None:
        if self.aim not in context.state.all(BattleAim):
            raise Refusal("unknown-aim", _("There is no such aim."), "aim")

    def run(self, context: CommandContext) -> None:
        aim = context.state.all(BattleAim)[self.aim]
        _announce(context, DROPPED, aim)
        context.drop(aim)


def _announce(context: CommandContext, wording: Wording, aim: BattleAim) -> None:
    state = context.state
    if state.turn.phase != "deployment":
        told = (each for each in viewpoints(state) if knows_of(KnownState(state, each), aim))
        context.tell(wording, to=told, side=context.side(aim.side).name, aim=described(state, aim))


COMMANDS = (AddAim, RemoveAim)
