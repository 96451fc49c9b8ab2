"""The battles in the data folder, as a script reaches them through `skirmish.api.open_data_folder`."""

from dataclasses import replace

from django.contrib.auth.models import User

from skirmish.battles import commands
from skirmish.battles.battle_files import export_battle, import_battle
from skirmish.battles.cache import load
from skirmish.battles.models import Battle
from skirmish.rules.actor import Actor
from skirmish.rules.engine.command import Command
from skirmish.rules.engine.execution import Outcome
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.state import State
from skirmish.rules.words import Phrase, _


class StoredBattles:
    """One GM's battles, by the ids that their addresses show. Those in the bin are left out."""

    def __init__(self, owner: User) -> None:
        self._owner = owner
        self._battles = owner.battles.filter(deleted_at=None)

    def names(self) -> dict[str, str]:
        """Each battle's name by its id, the last played first."""
        return dict(self._battles.order_by("-played_at").values_list("uid", "name"))

    def create(self, outcome: Outcome) -> str:
        """Stores a new battle, and returns its id."""
        return commands.create(self._owner, outcome).uid

    def state(self, battle_id: str) -> State:
        return load(self._find(battle_id)).state

    def perform(self, battle_id: str, actor: Actor, command: Command) -> Phrase | None:
        """Carries a command out on the battle as it stands, and returns any notice for its sender."""
        battle = self._find(battle_id)
        form = {"key": commands.CHANCE.new_id(), "revision": str(battle.revision)}
        return commands.perform(battle, replace(actor, is_paused=battle.paused), form, command).notice

    def export_file(self, battle_id: str) -> bytes:
        return export_battle(self._find(battle_id))

    def import_file(self, data: bytes) -> str:
        """Stores the battle in a battle file, and returns its id."""
        return import_battle(self._owner, data).uid

    def _find(self, battle_id: str) -> Battle:
        if battle := self._battles.filter(uid=battle_id).first():
            return battle
        raise Refusal("unknown-battle", _("There is no such battle."))
