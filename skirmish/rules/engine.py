"""Carries out one command: a state goes in, and a new state with its events comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from skirmish.rules.actor import Actor
from skirmish.rules.chance import Chance
from skirmish.rules.command import Command, Preview
from skirmish.rules.commands import COMMANDS
from skirmish.rules.events import Event
from skirmish.rules.footing import find_footing
from skirmish.rules.knowledge import Outlook, viewpoints
from skirmish.rules.learning import is_news, learn
from skirmish.rules.memory import Knowledge, LastMove
from skirmish.rules.pending import interrupt_disturbed, revise_outdated
from skirmish.rules.record import Record
from skirmish.rules.refusals import Malformed, NotYours
from skirmish.rules.state import State
from skirmish.rules.table import Table
from skirmish.rules.witness import Witness, addressed
from skirmish.rules.words import Phrase, _


@dataclass(frozen=True)
class Outcome:
    """`notice` is something the sender should be told at once, such as why a move stopped short."""

    state: State
    events: tuple[Event, ...] = ()
    notice: Phrase | None = None


def read_command(state: State, actor: Actor, form: Mapping[str, str]) -> Command:
    verb = form.get("command", "")
    kind = next((each for each in (*COMMANDS, *state.ruleset.commands) if each.verb == verb), None)
    if kind is None:
        raise Malformed("unknown-command", _("There is no command called “%(verb)s”.", verb=verb[:40]), "command")
    authorise(actor, for_players=kind.for_players)
    return kind.read(form)


def authorise(actor: Actor, *, for_players: bool) -> None:
    if actor.role == "spectator":
        raise NotYours("spectator", _("Spectators only watch."))
    if not (actor.is_gm or for_players):
        raise NotYours("gm-only", _("Only the GM can do that."))


def preview(state: State, actor: Actor, command: Command) -> Preview:
    authorise(actor, for_players=command.for_players)
    return command.preview(Table(state, actor))


def execute(
    state: State,
    actor: Actor,
    command: Command,
    chance: Chance,
    changed_since_seen: Callable[[Record], bool] = lambda record: False,
) -> Outcome:
    authorise(actor, for_players=command.for_players)
    table = Table(state, actor, chance, changed_since_seen)
    table.require_unpaused()
    command.check(table)
    command.run(table)
    return conclude(state, table)


def conclude(before: State, table: Table) -> Outcome:
    """Draws the consequences that every change has, whichever command made it."""
    find_footing(before, table)
    _set_down_passengers(table)
    interrupt_disturbed(before, table)
    table.state.ruleset.settle(table)
    while revise_outdated(before, table):
        table.state.ruleset.settle(table)
    table.put(*learn(before, table.state, table.glimpses))

    witnesses = [
        Witness(Outlook(before, each), Outlook(table.state, each), glimpsed=table.glimpses[each].units)
        for each in viewpoints(table.state)
    ]
    events = addressed(table.events, witnesses)
    _age_last_moves(before, table, events)
    return Outcome(table.state, tuple(events), table.notice)


def _set_down_passengers(table: Table) -> None:
    """Whoever travelled with a unit that has gone stays on its cell, or beside it."""
    for unit in [each for each in table.state.fielded if each.carrier]:
        state = table.state
        carrier = state.units.get(unit.carrier)
        if carrier is None or carrier.fate:
            position = state.free_near(unit.position) or unit.position
            table.put(replace(unit, carrier="").at(position))


def _age_last_moves(before: State, table: Table, events: list[Event]) -> None:
    """A move can be taken back only within its turn, and until its side sees dice rolled or learns something."""
    state = table.state
    for move in state.all(LastMove).values():
        if move.after.turn.number != state.turn.number or move.id not in state.units:
            table.drop(move)
        elif move.spoiled_by:
            continue
        elif any(event.rolls and move.side in (event.audience or ()) for event in events):
            table.put(replace(move, spoiled_by="dice"))
        elif is_news(
            Outlook(before, move.side).knowledge, state.all(Knowledge)[move.side], table.glimpses[move.side].units
        ):
            table.put(replace(move, spoiled_by="discovery"))
