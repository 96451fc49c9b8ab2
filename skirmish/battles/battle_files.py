"""Exporting a battle as a file, and importing one."""

from contextlib import ExitStack

from django.contrib.auth.models import User

from skirmish.battles.commands import create_with_history
from skirmish.battles.history import history_of
from skirmish.battles.models import Battle
from skirmish.formats.battle_file import BattleFile, read_battle_file, write_battle_file
from skirmish.pictures import store
from skirmish.rules.commands.recruits import numbered
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.words import _


def export_battle(battle: Battle) -> bytes:
    history = history_of(battle)
    try:
        files = {name: store.path_of(name).read_bytes() for name in history.pictures}
    except OSError:
        raise Refusal("no-picture", _("One of the battle's pictures is missing from the data folder.")) from None
    return write_battle_file(BattleFile(history, files))


def import_battle(owner: User, data: bytes) -> Battle:
    """Stores the battle in a file, numbered if its name is taken. Its pictures are re-encoded like any upload."""
    file = read_battle_file(data)
    taken = set(owner.battles.filter(deleted_at=None).values_list("name", flat=True))
    title = next(each for each in numbered(file.history.state.battle.name) if each not in taken)
    with ExitStack() as stored:
        names = {
            name: stored.enter_context(store.storing(store.re_encode(picture)))
            for name, picture in file.pictures.items()
        }
        return create_with_history(owner, file.history.named(title).with_pictures(names))
