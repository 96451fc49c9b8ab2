"""The autopilot in a stored battle. It plays one step when asked, so it runs only while the GM's page keeps asking."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from django.core.cache import cache

from skirmish.autopilot.pilot import Pilot, is_decided, strengths
from skirmish.autopilot.tactics import tactics_of
from skirmish.battles.cache import LoadedBattle, load
from skirmish.battles.commands import REVISION, perform
from skirmish.battles.models import Battle
from skirmish.rules.actor import GM, Actor
from skirmish.rules.commands.play import EndTurn
from skirmish.rules.engine.aims import aim_met
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.inputs import Flag, Ref, Refs
from skirmish.rules.engine.refusals import Stale
from skirmish.rules.engine.turns import in_the_order
from skirmish.rules.records.base import from_json
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Question
from skirmish.rules.records.state import State
from skirmish.rules.words import Listing, Phrase, _
from skirmish.server.shared_cache import with_shared_cache

# As history names the sender.
NAME = "Autopilot"

UNDO_VERBS = ("undo", "rewind", "take-back")
SIDES = Refs(_("Sides"), optional=True)
UNIT = Ref(_("Unit"), optional=True)
FLAG = Flag()

# So that a page left open does not fill the history of a battle that cannot end.
MAX_STEPS = 2000
SEARCH_KEPT_SECONDS = 6 * 60 * 60


@dataclass(frozen=True)
class Progress:
    """The result of one step. When it is `waiting` there is nothing to play until the battle changes.

    `unit` is whose one turn it is still playing, and `hint` is what the GM must do for play to go on.
    """

    status: Literal["played", "waiting", "done"]
    revision: int
    notice: Phrase | None = None
    unit: str = ""
    hint: Phrase | None = None


def play_step(battle: Battle, loaded: LoadedBattle, gm: Actor, form: Mapping[str, str]) -> Progress:
    """Plays one command for the form's `sides`, and for one turn if it asks for a `turn` or names no side.

    That turn is its `unit`'s, or with none named that of whoever is due, the `picked` one first. `since` is the
    revision at which the autopilot was switched on. A hint is also a notice, until the page says that it is `hinted`.
    """
    state, since = loaded.state, int(REVISION.read(form.get("since", "")))
    sides, unit_id = frozenset(SIDES.read(form.get("sides", "")) or ()), UNIT.read(form.get("unit", ""))
    if reason := _why_stop(battle, loaded, since, sides):
        return Progress("done", loaded.revision, reason)
    wants_turn = FLAG.read(form.get("turn", "")) or not sides
    unit = _unit_due(state, unit_id, form.get("picked", "")) if wants_turn else None
    notice = _("No unit has a turn to play just now.") if wants_turn and not (unit or unit_id) else None
    if not (sides or unit):
        return Progress("done", loaded.revision, notice)

    hint = _hint(state, sides)
    notice = notice or (None if FLAG.read(form.get("hinted", "")) else hint)
    waiting = Progress("waiting", loaded.revision, notice, unit.id if unit else "", hint)
    command = None if battle.paused else _choose(battle, state, sides, unit)
    if command is None:
        return waiting
    try:
        envelope = {"key": form.get("key", ""), "revision": str(loaded.revision)}
        receipt = perform(battle, replace(gm, name=NAME), envelope, command)
    except Stale:
        return waiting  # Whatever got there first is on its way to the page, which will then ask again.
    battle.refresh_from_db(fields=["revision"])
    played = replace(waiting, status="played", revision=receipt.revision)
    if unit and _has_had_turn(unit, command, state, load(battle).state):
        return replace(played, unit="") if sides else replace(played, status="done")
    return played


def _why_stop(battle: Battle, loaded: LoadedBattle, since: int, sides: frozenset[str]) -> Phrase | None:
    state = loaded.state
    if state.turn.phase != "play":
        return _("The battle is not in play.")
    undos = battle.entries.filter(revision__gt=since, sender=GM, command__command__in=UNDO_VERBS)
    if undo := undos.order_by("revision").last():
        reason = _("The autopilot has stopped, so as not to play over an undo.")
        # This takes the place of the undo's own notice on the GM's screen.
        undone = undo.notice and from_json(undo.notice, Phrase)
        return Phrase("%(undone)s %(reason)s", {"undone": undone, "reason": reason}) if undone else reason
    if sides and aim_met(state) and is_decided(state):
        return _("The autopilot has stopped: an aim has been met.")
    fights = tactics_of(state).can_fight(state)
    if sides and fights and is_decided(state):
        return _("The autopilot has stopped: there is nobody left to fight.")
    if fights and _only_hunts_its_own_hidden_units(state, sides):
        return _("The autopilot has stopped: only hidden units are left to fight. Reveal them, or end the battle.")
    if loaded.revision - since >= MAX_STEPS:
        return _("The autopilot has stopped after %(limit)s steps. Switch it on to go on.", limit=MAX_STEPS)
    return None


def _hint(state: State, sides: frozenset[str]) -> Phrase | None:
    """Why the sides handed over have nothing to do, where only the GM can change that."""
    if not sides or state.all(Question):
        return None
    hiding = _sides_in_hiding(state)
    if holding_up := hiding if len(strengths(state).keys() - hiding) < 2 else hiding & sides:
        fighting = (unit for unit in state.fielded if unit.id not in state.out)
        units = (unit for unit in fighting if unit.side in holding_up and state.ruleset.strength(unit))
        return _(
            "Only hidden units are left on a side, and the autopilot leaves those to you: %(units)s. "
            "Reveal them, or end the battle.",
            units=Listing(tuple(sorted(unit.name for unit in units))),
        )
    tactics = tactics_of(state)
    if tactics.formality(state) and not tactics.due(state) and any(unit.side not in sides for unit in state.fielded):
        return _("The autopilot is waiting for you: the next step is the GM's.")
    return None


def _sides_in_hiding(state: State) -> set[str]:
    """The sides that have someone left to fight, but nobody in the open."""
    return strengths(state).keys() - {unit.side for unit in in_the_order(state) if state.ruleset.strength(unit)}


def _only_hunts_its_own_hidden_units(state: State, sides: frozenset[str]) -> bool:
    left = strengths(state).keys()
    return len(left - _sides_in_hiding(state)) < 2 <= len(left) and sides >= left and not state.all(Question)


def _unit_due(state: State, unit_id: str, picked: str = "") -> Unit | None:
    due = (unit for unit in tactics_of(state).due(state) if unit_id in ("", unit.id))
    return min(due, key=lambda unit: unit.id != picked, default=None)


def _choose(battle: Battle, state: State, sides: frozenset[str], unit: Unit | None) -> Command | None:
    key = f"pilot/{battle.uid}"
    pilot: Pilot = with_shared_cache(lambda shared: shared.get(key)) or cache.get(key) or Pilot()
    command = pilot.for_unit(state, unit) if unit else None
    if command is None and sides:
        command = pilot.for_sides(state, sides)
    cache.set(key, pilot, SEARCH_KEPT_SECONDS)
    with_shared_cache(lambda shared: shared.set(key, pilot, SEARCH_KEPT_SECONDS))
    return command


def _has_had_turn(unit: Unit, command: Command, before: State, after: State) -> bool:
    """Whether its turn is over. It may be due again at once, as the last of one round and the first of the next."""
    return isinstance(command, EndTurn) or before.turn.round != after.turn.round or not _unit_due(after, unit.id)
