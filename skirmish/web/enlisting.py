"""The library at the table: its form in the Unit tool, and the command that the form leads to."""

from collections.abc import Mapping
from dataclasses import replace

from skirmish.battles import library
from skirmish.rules.engine import authorise
from skirmish.rules.memory import Option
from skirmish.rules.offers import Offer
from skirmish.rules.refusals import Refusal
from skirmish.rules.reinforcing import Enlist, LibraryPick, library_offer
from skirmish.rules.words import _
from skirmish.web.visits import Visit


def library_offers(visit: Visit) -> list[Offer]:
    visit.require_gm()
    entries = library.entries(visit.battle.owner, visit.battle.ruleset).values_list("uid", "name")
    options = [Option(uid, name) for uid, name in entries]
    return [library_offer(visit.current.state, options)] if options else []


def enlisting(visit: Visit, form: Mapping[str, str]) -> Enlist:
    """An entry that was binned since the form was drawn still serves."""
    authorise(visit.actor, for_players=False)
    pick = LibraryPick.read(form)
    entry = visit.battle.owner.library.filter(uid=pick.entry, ruleset=visit.battle.ruleset).first()
    if entry is None:
        raise Refusal("unknown-entry", _("That unit is not in your library."), "entry")
    return Enlist(**replace(pick, name=pick.name or entry.name).given(), sheet=library.listed(entry).sheet)
