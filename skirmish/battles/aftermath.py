"""After the fight: the losses that history shows, and survivors going on to another battle."""

from dataclasses import replace

from skirmish.battles.cache import LoadedBattle
from skirmish.battles.commands import CHANCE, create, perform
from skirmish.battles.models import Battle, Entry
from skirmish.battles.replay import packed_changes, state_at
from skirmish.formats.progress import Progress, unwatched
from skirmish.formats.records import unpack_changes
from skirmish.rules.actor import THE_GM
from skirmish.rules.commands.reinforcements import BringSurvivors
from skirmish.rules.commands.travellers import BringParty
from skirmish.rules.engine.execution import execute
from skirmish.rules.new_battle import new_battle, opposing_sides, plan_only
from skirmish.rules.records.base import Json
from skirmish.rules.records.battle import SHARED_VIEW
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State
from skirmish.rules.visibility.losses import LossLedger


def ledger_of(battle: Battle, loaded: LoadedBattle, viewpoint: str, progress: Progress = unwatched) -> LossLedger:
    """The losses that a viewpoint has seen. A step that was undone leaves nothing in it."""
    entries = battle.entries.filter(revision__lte=loaded.revision).order_by("revision")
    first = entries.filter(round__gt=0).values_list("revision", flat=True).first()
    if first is None:
        return LossLedger()
    state = state_at(battle, loaded, first)
    ledgers = {first: LossLedger().after(None, state, viewpoint)}
    later = entries.filter(revision__gt=first)
    headings = later.values_list("revision", "kind", "target", "command__command")
    for (revision, kind, target, verb), (packed, version) in zip(headings, packed_changes(later), strict=True):
        counted = (each for each in packed if _bears_on_losses(each, viewpoint))
        before, state = state, state.changed(unpack_changes(counted, version, state.records))
        ledger = ledgers[revision - 1]
        if target:
            ledger = ledgers.get(target - (kind == Entry.Kind.UNDO), LossLedger())
        elif verb == "rewind":
            ledger = ledger.wound_back(state, viewpoint)
        elif verb != BringParty.verb or before.turn.phase != "over":  # A later visit is no part of a finished fight.
            ledger = ledger.after(before, state, viewpoint)
        ledgers[revision] = ledger
        progress(revision / loaded.revision)
    return ledgers[loaded.revision]


def _bears_on_losses(packed: Json, viewpoint: str) -> bool:
    """Whether a change is worth unpacking. A whole record has no `id` beside it, and is always taken."""
    if packed["kind"] == "knowledge":
        return bool(packed.get("id", viewpoint) == viewpoint)
    return packed["kind"] in ("battle", "turn", "side", "unit")


def send_survivors(survivors: BringSurvivors, battle: Battle, key: str) -> None:
    perform(battle, THE_GM, {"key": key, "revision": str(battle.revision)}, survivors)


def start_sequel(battle: Battle, state: State, survivors: BringSurvivors, name: str, *, same_ground: bool) -> Battle:
    """A new battle under the same rules, with these survivors in it."""
    sides = [replace(side, real_dice_seats=()) for side in state.sides]
    state = state.having(replace(state.battle, name=name), *sides)
    sequel = plan_only(state, CHANCE) if same_ground else _on_a_blank_map(state)
    return create(battle.owner, execute(sequel, THE_GM, survivors, CHANCE))


def _on_a_blank_map(state: State) -> State:
    """A battle with the same settings and no plan. The sides are made anew for the sake of their zones."""
    settings = replace(state.battle, picture=None, round_limit_m=None, spectators_see=SHARED_VIEW)
    records = [
        replace(each, run_by_players=state.sides[each.rank].run_by_players) if isinstance(each, Side) else each
        for each in opposing_sides(settings, [side.name for side in state.sides], CHANCE)
    ]
    return new_battle(settings, records, CHANCE)
