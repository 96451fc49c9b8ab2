"""The library at the table: its form in the Unit tool, and the command that the form leads to."""

from collections.abc import Mapping
from dataclasses import replace

from skirmish.library import units
from skirmish.rules.commands.reinforcements import Enlist, LibraryPick, library_action
from skirmish.rules.engine.action import Action
from skirmish.rules.engine.execution import authorise
from skirmish.rules.engine.refusals import Refusal
from skirmish.rules.records.questions import Option
from skirmish.rules.words import _
from skirmish.web.access.requests import BattleAccess


def library_actions(access: BattleAccess) -> list[Action]:
    access.require_gm()
    entries = units.owned_by(access.battle.owner, access.battle.ruleset).values_list("uid", "name")
    options = [Option(uid, name) for uid, name in entries]
    return [library_action(access.loaded.state, options)] if options else []


def enlist_command(access: BattleAccess, form: Mapping[str, str]) -> Enlist:
    """The command that places a unit from the library.

    An entry that was binned since the form was drawn still serves.
    """
    authorise(access.actor, for_players=False)
    pick = LibraryPick.read(form)
    entry = access.battle.owner.library.filter(uid=pick.entry, ruleset=access.battle.ruleset).first()
    if entry is None:
        raise Refusal("unknown-entry", _("That unit is not in your library."), "entry")
    pick = replace(pick, name=pick.name or entry.name, emblem=pick.emblem or entry.emblem, size=pick.size or entry.size)
    return Enlist(**pick.given(), sheet=units.listed(entry).sheet, portrait=entry.portrait)
