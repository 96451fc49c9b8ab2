"""Carries out one command: a state goes in, and a new state with its events comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from skirmish.rules.actor import Actor
from skirmish.rules.display import TRUE_FEET
from skirmish.rules.engine.aims import count_aims
from skirmish.rules.engine.chance import Chance
from skirmish.rules.engine.command import Command, Preview, inputs_of
from skirmish.rules.engine.context import CommandContext, StandIn
from skirmish.rules.engine.distances import with_true_feet
from skirmish.rules.engine.footing import find_footing
from skirmish.rules.engine.lasting_effects import count_down, has_seen_more, learn_of_areas
from skirmish.rules.engine.meetings import join_fight, newly_met, note_meetings
from skirmish.rules.engine.noise import forget_noises, raise_alarms, spread_noises
from skirmish.rules.engine.orders import update_orders
from skirmish.rules.engine.pending_questions import interrupt_disturbed, revise_outdated
from skirmish.rules.engine.refusals import Malformed, NotYours
from skirmish.rules.engine.surprise import pass_surprised_turn
from skirmish.rules.records.aims import BattleAim
from skirmish.rules.records.areas import Area
from skirmish.rules.records.base import Record
from skirmish.rules.records.events import Event
from skirmish.rules.records.explored import Explored
from skirmish.rules.records.knowledge import Knowledge
from skirmish.rules.records.last_move import LastMove
from skirmish.rules.records.noises import Heard
from skirmish.rules.records.orders import Orders
from skirmish.rules.records.state import State
from skirmish.rules.visibility.exploration import has_uncovered, with_ground_explored
from skirmish.rules.visibility.known_state import KnownState, viewpoints
from skirmish.rules.visibility.redaction import Redactor, redact_for_each
from skirmish.rules.visibility.strength import with_last_seen
from skirmish.rules.visibility.update import could_change_knowledge, has_learned, updated_knowledge
from skirmish.rules.words import Phrase, _


@dataclass(frozen=True)
class Outcome:
    """The state and the events that a command led to.

    `notice` is something the sender should be told at once, such as why a move stopped short.
    """

    state: State
    events: tuple[Event, ...] = ()
    notice: Phrase | None = None


def read_command(state: State, actor: Actor, form: Mapping[str, str]) -> Command:
    """The command that a form names, if the actor may send it."""
    verb = form.get("command", "")
    kind: type[Command] | None = state.ruleset.verbs.get(verb)
    if kind is None:
        raise Malformed("unknown-command", _("There is no command called “%(verb)s”.", verb=verb[:40]), "command")
    authorise(actor, for_players=kind.for_players)
    return kind.read(with_true_feet(form, inputs_of(kind)) if state.battle.feet is TRUE_FEET else form)


def authorise(actor: Actor, *, for_players: bool) -> None:
    if actor.role == "spectator":
        raise NotYours("spectator", _("Spectators only watch."))
    if not (actor.is_gm or for_players):
        raise NotYours("gm-only", _("Only the GM can do that."))


def preview(state: State, actor: Actor, command: Command) -> Preview:
    authorise(actor, for_players=command.for_players)
    return command.preview(CommandContext(state, actor))


def execute(
    state: State,
    actor: Actor,
    command: Command,
    chance: Chance,
    changed_since_seen: Callable[[Record], bool] = lambda record: False,
) -> Outcome:
    """Checks and runs a command.

    `changed_since_seen` says whether a record has changed since the sender last saw it.
    """
    context = CommandContext(state, actor, chance, changed_since_seen)
    authorise(actor, for_players=command.for_players)
    context.require_unpaused()
    command.check(context)
    command.run(context)
    return conclude(state, context)


def execute_unwatched(state: State, actor: Actor, command: Command, chance: Chance, stand_in: StandIn) -> State:
    """As `execute`, for a command that is known to pass its check, in a battle that nobody watches.

    No events are told, no question waits for its answer, and no move is marked as past taking back.
    """
    context = CommandContext(state, actor, chance)
    context.stand_in = stand_in
    command.run(context)
    _draw_consequences(state, context)
    return context.state


def conclude(before: State, context: CommandContext) -> Outcome:
    """Draws the consequences that every change has, whichever command made it, and tells each viewpoint."""
    _draw_consequences(before, context)
    redactors = (
        Redactor(KnownState(before, each), KnownState(context.state, each), glimpsed=context.glimpses[each].units)
        for each in viewpoints(context.state)
    )
    events = redact_for_each(context.events, redactors) if context.events else []
    _spoil_last_moves(before, context, events)
    return Outcome(context.state, tuple(events), context.notice)


def _draw_consequences(before: State, context: CommandContext) -> None:
    find_footing(before, context)
    _set_down_passengers(context)
    interrupt_disturbed(before, context)
    context.state.ruleset.settle(context)
    while revise_outdated(before, context) or pass_surprised_turn(context):
        context.state.ruleset.settle(context)
    if context.state.all(Area):
        count_down(before, context)
    if context.glimpses or could_change_knowledge(before, context.state) or not context.state.shares(before, Explored):
        context.put(*updated_knowledge(before, context.state, context.glimpses))
        context.put(*with_last_seen(before, context.state))
        context.state = with_ground_explored(before, context.state, context.glimpses)
        if context.state.all(Area):
            learn_of_areas(context)
    _expire_last_moves(context)
    if context.state.all(BattleAim):
        count_aims(before, context)
    _meet(before, context)
    if context.sounds or any(context.state.records[kind] for kind in (Orders, Heard)):
        _listen(before, context)


def _listen(before: State, context: CommandContext) -> None:
    """Guards raise the alarm and noises are heard. Either may bring more units into the fight."""
    update_orders(before, context)
    forget_noises(before, context)
    state = context.state
    if state.turn.phase in ("exploring", "play") and could_change_knowledge(before, state):
        raise_alarms(context)
    spread_noises(context)
    if context.state.out != state.out:
        _draw_consequences(state, context)


def _meet(before: State, context: CommandContext) -> None:
    """Meeting an enemy offers the GM a fight, or brings a unit into the one that it had stayed out of."""
    state = context.state
    if before.turn.phase == state.turn.phase == "exploring":
        note_meetings(before, context)
    elif state.out and before.turn.phase == state.turn.phase == "play" and (met := newly_met(before, context)):
        join_fight(context, met)
        if context.state is not state:
            _draw_consequences(state, context)


def _set_down_passengers(context: CommandContext) -> None:
    """Whoever travelled with a unit that has gone stays on its cell, or beside it."""
    for unit in [each for each in context.state.fielded if each.carrier]:
        state = context.state
        carrier = state.units.get(unit.carrier)
        if carrier is None or carrier.fate:
            position = state.free_near(unit.position, unit.size) or unit.position
            context.put(replace(unit, carrier="").at(position))


def _expire_last_moves(context: CommandContext) -> None:
    """A move can be taken back only within its turn."""
    state = context.state
    for move in state.all(LastMove).values():
        if move.after.turn.number != state.turn.number or move.id not in state.units:
            context.drop(move)


def _spoil_last_moves(before: State, context: CommandContext, events: list[Event]) -> None:
    """A move cannot be taken back once its side sees dice rolled, or learns something."""
    state = context.state
    for move in state.all(LastMove).values():
        if move.spoiled_by:
            continue
        if any(event.rolls and move.side in (event.audience or ()) for event in events):
            context.put(replace(move, spoiled_by="dice"))
        elif _has_discovered(before, context, move.side):
            context.put(replace(move, spoiled_by="discovery"))


def _has_discovered(before: State, context: CommandContext, side: str) -> bool:
    state, knew = context.state, KnownState(before, side).knowledge
    return (
        has_uncovered(before, state, side)
        or has_seen_more(before, state, side)
        or has_learned(knew, state.all(Knowledge)[side], context.glimpses[side].units)
    )
