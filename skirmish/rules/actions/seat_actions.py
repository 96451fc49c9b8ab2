"""What one actor can do now. It is the part of a perspective that differs from seat to seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skirmish.geometry.caching import cached_property
from skirmish.geometry.grid import Position
from skirmish.geometry.movement.paths import Reach
from skirmish.geometry.shapes import between
from skirmish.rules.actions.areas import removal_actions
from skirmish.rules.actions.ending import ending_actions
from skirmish.rules.actions.exploring import fight_offers, latecomer_offers, lineup_actions, party_actions
from skirmish.rules.actions.lights import hand_light_action, light_actions
from skirmish.rules.actor import Actor
from skirmish.rules.commands.answers import may_answer
from skirmish.rules.commands.doors import DOOR_ACTIONS, UseDoor, doors_beside
from skirmish.rules.commands.exploring import Explore
from skirmish.rules.commands.moves import TakeBack, movable_unit
from skirmish.rules.commands.play import EndTurn, Escape, Finish, Start, Surrender
from skirmish.rules.commands.portraits import RemovePortrait
from skirmish.rules.commands.sides import UseRealDice
from skirmish.rules.commands.units import EditUnit, RemoveUnit
from skirmish.rules.display import WaitingFor
from skirmish.rules.engine.action import Action, allowed, offer, side_options
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.movement.danger import Danger
from skirmish.rules.movement.exploring import READY_ROUTE_CELLS
from skirmish.rules.movement.planning import in_contact, stops, ways
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.plan import Opening
from skirmish.rules.records.questions import Option, Question
from skirmish.rules.records.state import State, move_left_m
from skirmish.rules.ruleset import ruleset_of
from skirmish.rules.visibility.redaction import Redactor
from skirmish.rules.words import Mention, Phrase, Value, _


@dataclass(frozen=True)
class SeenQuestion:
    """A question this actor may answer. `for_side` is empty when it is the GM's own."""

    id: str
    prompt: Value
    options: tuple[Option, ...]
    default: str
    dice: int
    for_side: str


class SeatActions:
    """One actor's buttons, forms, questions and movable units in one state."""

    def __init__(self, state: State, actor: Actor) -> None:
        self._state = state
        self._context = CommandContext(state, actor)
        self.actor = actor

    @cached_property
    def movable(self) -> tuple[str, ...]:
        turn, units, sees = self._state.turn, self._state.fielded, self._context.known.sees
        if turn.phase not in ("deployment", "exploring"):
            free = {*turn.acting, *(self._state.out if turn.phase == "play" else ())}
            units = [unit for unit in units if unit.hidden or unit.id in free]
        return tuple(unit.id for unit in units if sees(unit.id) and self.why_not_move(unit.id) is None)

    @cached_property
    def to_act(self) -> tuple[str, ...]:
        """The actor's units whose turn it is."""
        turn = self._state.turn
        acting = (self._state.units[each] for each in turn.acting) if turn.phase == "play" else ()
        return tuple(unit.id for unit in acting if self.actor.runs(unit))

    @cached_property
    def questions(self) -> tuple[SeenQuestion, ...]:
        redact = Redactor(self._context.known).redact
        return tuple(
            SeenQuestion(
                id=question.id,
                prompt=redact(query.prompt),
                options=tuple(Option(each.value, redact(each.label)) for each in query.options),
                default=query.default,
                dice=query.dice,
                for_side=query.side,
            )
            for _id, question in sorted(self._state.all(Question).items())
            if may_answer(self.actor, query := question.query)
        )

    @property
    def waiting_for(self) -> WaitingFor | None:
        if self.actor.is_gm and self._state.turn.phase == "exploring" and self._state.exploration.sighted:
            return WaitingFor(_("Enemies have met: fight, or walk on?"), is_yours=True)
        return ruleset_of(self._state).waiting_for(self._context) if self._state.turn.phase == "play" else None

    def why_not_move(self, unit_id: str) -> Phrase | None:
        if self.actor.role == "spectator":
            return _("Spectators only watch.")
        try:
            movable_unit(self._context, unit_id)
        except Refusal as refusal:
            return refusal.reason
        return None

    def runs(self, unit_id: str) -> bool:
        return self.actor.runs(self._context.unit(unit_id))

    def explores(self, unit_id: str) -> bool:
        return self._state.explores(self._context.unit(unit_id))

    def reach(self, unit_id: str) -> dict[Position, float]:
        return self.stops(unit_id, within) if (within := self.ways(unit_id)) else {}

    def ways(self, unit_id: str) -> Reach | None:
        """The routes of a unit that the actor may move now. While it explores, only the short ones."""
        state = self._state
        if state.turn.phase == "deployment" or self.why_not_move(unit_id):
            return None
        unit = state.units[unit_id]
        return ways(
            state, unit, READY_ROUTE_CELLS * state.battle.cell_m if state.explores(unit) else move_left_m(state, unit)
        )

    def stops(self, unit_id: str, within: Reach) -> dict[Position, float]:
        return stops(self._state, self._state.units[unit_id], within)

    def danger(self, unit_id: str, at: Position | None = None) -> Danger | None:
        """To a unit that the actor may move now: at one stop, or else wherever it is and all over its reach."""
        if self._state.turn.phase == "deployment" or self.why_not_move(unit_id):
            return None
        unit = self._state.units[unit_id]
        return Danger(self._state, unit, [at] if at else [*self.reach(unit_id)])

    def distance_m(self, a: Position, b: Position) -> float:
        return self._state.ruleset.distance_m(self._state, a, b)

    def contacts(self, unit_id: str) -> tuple[Mention, ...]:
        """The enemies in sight that a unit in sight touches."""
        unit, sees = self._context.unit(unit_id), self._context.known.sees
        touched = () if unit.fate else in_contact(self._state, unit)
        return tuple(other.mention for other in touched if other.side != unit.side and sees(other.id))

    def general_actions(self) -> Iterator[Action]:
        context, state = self._context, self._state
        if self.actor.role == "spectator":
            return
        yield from ruleset_of(state).general_actions(context)
        if self.actor.is_gm:
            yield from self._opening_actions()
            yield from ending_actions(context)
            yield from removal_actions(context)

    @property
    def can_move_together(self) -> bool:
        """Whether a group has the turn."""
        return self._state.ruleset.has_groups and len(self.to_act) > 1

    def actions_for_several(self, unit_ids: Sequence[str]) -> list[Action]:
        units = [self._context.unit(each) for each in unit_ids]
        return list(ruleset_of(self._state).actions_for_several(self._context, units)) if units else []

    def area_action(self) -> Action:
        return ruleset_of(self._state).area_action(self._context)

    def _opening_actions(self) -> Iterator[Action]:
        context = self._context
        match self._state.turn.phase:
            case "deployment":
                yield offer(context, Start(), _("Start the battle"), primary=True)
                if self._state.battle.unexplored:
                    yield offer(context, Explore(), _("Start exploring"))
            case "exploring":
                yield from fight_offers(context)
            case "play":
                yield from latecomer_offers(context)
            case "over":
                yield offer(context, Start(), _("Fight on"))

    def own_actions(self) -> list[Action]:
        """The actor's less usual choices, kept in a menu."""
        context, actor = self._context, self.actor
        if actor.is_gm:
            return allowed(
                [offer(context, Explore(), _("Explore, with no turns")), offer(context, Finish(), _("End the battle"))]
            )
        if not actor.seat:
            return []
        real = actor.seat in context.side(actor.side).real_dice_seats
        return [
            offer(
                context,
                UseRealDice(real=not real),
                _("Let the server roll my dice") if real else _("I will roll real dice"),
            )
        ]

    def unit_actions(self, unit_id: str) -> Iterator[Action]:
        context, unit = self._context, self._context.unit(unit_id)
        if not self.actor.runs(unit):
            return
        yield from allowed([offer(context, EndTurn(unit=unit.id), _("End turn"), primary=True)])
        if unit.id in self._state.all(LastMove) and self._state.turn.phase in ("exploring", "play"):
            yield offer(context, TakeBack(unit=unit.id), _("Take back"))
        if not unit.fate:
            yield from allowed(self._door_actions(unit))
        yield from allowed(light_actions(context, unit))
        yield from allowed([offer(context, Escape(unit=unit.id), _("Escape"))])
        yield from party_actions(context, unit)
        yield from ruleset_of(self._state).unit_actions(context, unit)
        yield from lineup_actions(context, unit)

    def rare_unit_actions(self, unit_id: str, seats: Sequence[Option]) -> Iterator[Action]:
        """Surrender and the GM's rulings. `seats` are those of the unit's side."""
        context, unit = self._context, self._context.unit(unit_id)
        if self.actor.runs(unit):
            yield from allowed([offer(context, Surrender(unit=unit.id), _("Surrender"))])
            yield from ruleset_of(self._state).rare_unit_actions(context, unit)
            if unit.portrait:
                yield offer(context, RemovePortrait(unit=unit.id), _("Remove the portrait"))
        if not self.actor.is_gm:
            return
        yield offer(context, EditUnit(unit=unit.id, hidden=not unit.hidden), _("Reveal") if unit.hidden else _("Hide"))
        yield offer(context, RemoveUnit(unit=unit.id), _("Remove"))
        if self._state.battle.light != "day":
            yield hand_light_action(context, unit)
        ask = ["name", "emblem", "size", "side", "seat", "fate", "spent_m"]
        ask += ["move_limit_m"] * self._state.ruleset.has_move_limit
        ask += ["light_m", "dark_sight_m"]
        command = EditUnit(unit=unit.id, **{name: getattr(unit, name) for name in ask})
        options = {"side": side_options(context), "seat": [Option("", _("Anyone on the side")), *seats]}
        yield offer(context, command, _("Edit unit"), ask=ask, options=options)

    def _door_actions(self, unit: Unit) -> Iterator[Action]:
        doors = doors_beside(self._state, unit)
        for door in doors:
            for deed, effect in DOOR_ACTIONS.items():
                label = effect.label
                if len(doors) > 1:
                    label = _("%(deed)s (%(where)s)", deed=label, where=self._bearing(unit, door))
                yield offer(self._context, UseDoor(unit=unit.id, door=door.id, deed=deed), label)

    def _bearing(self, unit: Unit, door: Opening) -> Phrase:
        (x, y), (door_x, door_y) = (
            self._state.middle_of(unit),
            between(*self._state.span_of(door), 0.5),
        )
        if abs(door_x - x) > abs(door_y - y):
            return _("east") if door_x > x else _("west")
        return _("south") if door_y > y else _("north")
