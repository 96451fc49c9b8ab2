"""The buttons for exploring: the offer of a fight, the party, and who takes part."""

from collections.abc import Iterable, Iterator
from heapq import nsmallest

from skirmish.rules.commands.exploring import DeclineFight, Follow, JoinFight, Lead, RuleSurprise
from skirmish.rules.commands.play import Start
from skirmish.rules.engine.action import Action, allowed, offer
from skirmish.rules.engine.context import CommandContext
from skirmish.rules.engine.meetings import suggested_lineup
from skirmish.rules.engine.party import followers_of, leader_of
from skirmish.rules.records.forces import Unit
from skirmish.rules.records.questions import Option
from skirmish.rules.records.state import State
from skirmish.rules.words import _

# A card is drawn again after every move, so in a crowd it offers only the nearest as leaders.
MAX_LEADERS = 12


def fight_offers(context: CommandContext) -> Iterator[Action]:
    """For the GM alone: they name units that a side has not seen."""
    state, lineup = context.state, suggested_lineup(context.state)
    chosen = Start(surprised=lineup.surprised, out=lineup.out)
    if state.exploration.sighted:
        yield offer(context, chosen, _("Start the fight"), primary=True)
        yield offer(context, DeclineFight(), _("Let them walk on"))
    else:
        has_met = bool(lineup.surprised) or not state.standing.keys().isdisjoint(lineup.out)
        yield offer(context, chosen if has_met else Start(), _("Start the fight"))
    everyone = _options(state.fielded)
    options = {"surprised": everyone, "out": everyone}
    yield offer(context, chosen, _("Choose and start"), ask=list(options), options=options)


def latecomer_offers(context: CommandContext) -> Iterator[Action]:
    """The GM's form for bringing in those who stayed out."""
    state = context.state
    if out := [unit for unit in state.fielded if unit.id in state.out and unit.id in state.standing]:
        yield offer(
            context, JoinFight(units=()), _("Bring into the fight"), ask=["units"], options={"units": _options(out)}
        )


def lineup_actions(context: CommandContext, unit: Unit) -> list[Action]:
    """The GM's rulings on a unit's part in the fight."""
    state, actions = context.state, list[Action]()
    if context.actor.is_gm and unit.id in state.out:
        actions.append(offer(context, JoinFight(units=(unit.id,)), _("Join the fight")))
    elif context.actor.is_gm and state.exploration.first_round:
        is_surprised = unit.id in state.exploration.surprised
        label = _("Not surprised") if is_surprised else _("Mark as surprised")
        actions.append(offer(context, RuleSurprise(unit=unit.id, surprised=not is_surprised), label))
    return allowed(actions)


def party_actions(context: CommandContext, unit: Unit) -> list[Action]:
    return allowed(_party_actions(context, unit)) if context.state.explores(unit) else []


def _party_actions(context: CommandContext, unit: Unit) -> Iterator[Action]:
    yield offer(context, Lead(unit=unit.id), _("Lead the party"))
    yield offer(context, Lead(unit=unit.id, leads=False), _("Go on alone"))
    if leader := leader_of(context.state, unit):
        yield offer(context, Follow(unit=unit.id), _("Stop following %(unit)s", unit=leader.name))
    elif leaders := _possible_leaders(context.state, unit):
        command = Follow(unit=unit.id, leader=leaders[0].id)
        yield offer(context, command, _("Follow a leader"), ask=["leader"], options={"leader": _options(leaders)})


def _possible_leaders(state: State, unit: Unit) -> list[Unit]:
    """Those who lead already come first, and then the nearest."""
    behind, leading = followers_of(state, unit), {each.leader for each in state.exploration.following.values()}
    friends = (each for each in state.fielded if each.side == unit.side and each.id in state.standing)
    free = (each for each in friends if each != unit and not each.carrier and each not in behind)
    return nsmallest(MAX_LEADERS, free, key=lambda each: (each.id not in leading, state.flat_distance(unit, each)))


def _options(units: Iterable[Unit]) -> list[Option]:
    return [Option(unit.id, unit.name) for unit in units]
