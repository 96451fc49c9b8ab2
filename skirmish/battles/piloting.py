"""The autopilot at a live table. It plays one step when asked, so it runs only while the GM's page keeps asking."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from django.core.cache import cache

from skirmish.battles.loading import Current, load
from skirmish.battles.models import Battle
from skirmish.battles.writing import REVISION, perform
from skirmish.rules.actor import GM, Actor
from skirmish.rules.autopilot.pilot import Pilot, is_decided, strengths
from skirmish.rules.command import Command
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.forces import Unit
from skirmish.rules.inputs import Ref, Refs
from skirmish.rules.memory import Question
from skirmish.rules.refusals import Stale
from skirmish.rules.state import State
from skirmish.rules.words import Phrase, _

# As history names the sender.
NAME = "Autopilot"

RETRACINGS = ("undo", "rewind", "take-back")
SIDES = Refs(_("Sides"), optional=True)
UNIT = Ref(_("Unit"), optional=True)

# So that a page left open does not fill the history of a battle that cannot end.
MOST_STEPS = 2000
SEARCH_KEPT_SECONDS = 6 * 60 * 60


@dataclass(frozen=True)
class Progress:
    """When it is `waiting` there is nothing to play until the battle changes. `unit` is whose one turn it plays."""

    status: Literal["played", "waiting", "done"]
    revision: int
    notice: Phrase | None = None
    unit: str = ""


def play_step(battle: Battle, current: Current, gm: Actor, form: Mapping[str, str]) -> Progress:
    """For the form's `sides`, or else for one turn: its `unit`'s, or with none named that of whoever is due.

    Of several due, the `picked` one is preferred. `since` is the revision at which the autopilot was switched on.
    """
    state, since = current.state, int(REVISION.read(form.get("since", "")))
    sides, unit_id = frozenset(SIDES.read(form.get("sides", "")) or ()), UNIT.read(form.get("unit", ""))
    if reason := _why_stop(battle, current, since, sides):
        return Progress("done", current.revision, reason)
    unit = None if sides else _unit_due(state, unit_id, form.get("picked", ""))
    if not (sides or unit):
        return Progress("done", current.revision, None if unit_id else _("No unit has a turn to play just now."))

    waiting = Progress("waiting", current.revision, unit=unit.id if unit else "")
    command = None if battle.paused else _choose(battle, state, sides, unit)
    if command is None:
        return waiting
    try:
        envelope = {"key": form.get("key", ""), "revision": str(current.revision)}
        receipt = perform(battle, replace(gm, name=NAME), envelope, command)
    except Stale:
        return waiting  # Whatever got there first is on its way to the page, which will then ask again.
    battle.refresh_from_db(fields=["revision"])
    is_done = unit is not None and _has_had_turn(unit, command, state, load(battle).state)
    return replace(waiting, status="done" if is_done else "played", revision=receipt.revision)


def _why_stop(battle: Battle, current: Current, since: int, sides: frozenset[str]) -> Phrase | None:
    state = current.state
    if state.turn.phase != "play":
        return _("The battle is not in play.")
    if battle.entries.filter(revision__gt=since, sender=GM, command__command__in=RETRACINGS).exists():
        return _("The autopilot has stopped, so as not to play over an undo.")
    if sides and state.ruleset.tactics.fights and is_decided(state):
        return _("The autopilot has stopped: there is nobody left to fight.")
    if state.ruleset.tactics.fights and _only_hunts_its_own_hidden_units(state, sides):
        return _("The autopilot has stopped: only hidden units are left to fight. Reveal them, or end the battle.")
    if current.revision - since >= MOST_STEPS:
        return _("The autopilot has stopped after %(limit)s steps. Switch it on to go on.", limit=MOST_STEPS)
    return None


def _only_hunts_its_own_hidden_units(state: State, sides: frozenset[str]) -> bool:
    in_the_open = {unit.side for unit in state.fielded if not unit.hidden and state.ruleset.strength(unit)}
    return (
        len(in_the_open) < 2 <= len(strengths(state)) and sides >= strengths(state).keys() and not state.all(Question)
    )


def _unit_due(state: State, unit_id: str, picked: str = "") -> Unit | None:
    due = (unit for unit in state.ruleset.tactics.due(state) if unit_id in ("", unit.id))
    return min(due, key=lambda unit: unit.id != picked, default=None)


def _choose(battle: Battle, state: State, sides: frozenset[str], unit: Unit | None) -> Command | None:
    key = f"autopilot/{battle.uid}"
    pilot: Pilot = cache.get(key) or Pilot()
    command = pilot.for_unit(state, unit) if unit else pilot.for_sides(state, sides)
    cache.set(key, pilot, SEARCH_KEPT_SECONDS)
    return command


def _has_had_turn(unit: Unit, command: Command, before: State, after: State) -> bool:
    """A unit may be due again at once, as the last of one round and the first of the next."""
    return isinstance(command, EndTurn) or before.turn.round != after.turn.round or not _unit_due(after, unit.id)
