"""The GM's buttons at the end of a fight."""

from collections.abc import Iterator
from dataclasses import replace

from skirmish.rules.commands.exploring import Explore
from skirmish.rules.commands.play import Finish
from skirmish.rules.engine.action import Action, offer, side_options
from skirmish.rules.engine.aims import aim_met
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.records.exploration import Exploration
from skirmish.rules.records.questions import Option
from skirmish.rules.visibility.seen_aims import described
from skirmish.rules.words import Phrase, _


def ending_actions(context: CommandContext) -> Iterator[Action]:
    """Only the GM may be offered them: a player would learn whether any enemy is left in hiding."""
    turn = context.state.turn
    has_explored = bool(context.state.all(Exploration))
    if turn.phase in ("exploring", "play") and (aim := aim_met(context.state)):
        met = _("An aim is met. %(side)s: %(aim)s", side=context.side(aim.side).name, aim=described(context.state, aim))
        yield replace(offer(context, Finish(), _("End the battle now"), primary=True), notes=(met,))
    elif turn.phase == "play" and (notice := _why_decided(context)):
        command, label = (Explore(), _("Go on exploring")) if has_explored else (Finish(), _("End the battle now"))
        yield replace(offer(context, command, label, primary=True), notes=(notice,))
    if turn.phase == "over" and has_explored:
        yield offer(context, Explore(), _("Go on exploring"), primary=True)
    if turn.phase == "over":
        sides = {"winner": [Option("", _("No side has won")), *side_options(context)]}
        yield offer(context, Finish(winner=turn.winner), _("Name the winner"), ask=["winner"], options=sides)


def _why_decided(context: CommandContext) -> Phrase | None:
    """A side that has had no enemy yet has not won."""
    state = context.state
    standing = (unit.side for unit in state.fielded if state.ruleset.strength(unit) and unit.id not in state.out)
    side = next(standing, None)
    if side is None:
        return _("Nobody is left on the field.")
    if any(other != side for other in standing):
        return None
    removed = context.known.knowledge.last_seen.values()
    fought = {unit.side for unit in state.units.values()} | {count.side for count in removed}
    return _("Only one side is left: %(side)s.", side=context.side(side).name) if len(fought) > 1 else None
