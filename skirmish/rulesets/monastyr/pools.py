"""The dice each side brings to a melee, who wins it, and the exact odds of that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from skirmish.api import KnownState, Modifier, State, Unit, _
from skirmish.rulesets.monastyr.dice import Blows, telling
from skirmish.rulesets.monastyr.house_rules import HouseRules, house_rules
from skirmish.rulesets.monastyr.order import Order
from skirmish.rulesets.monastyr.sheet import Men, is_hero, squad_of
from skirmish.rulesets.monastyr.wound_choices import expected_out, victims_in


@dataclass(frozen=True)
class Pool:
    """One side's part in a melee or in an exchange of a duel."""

    units: tuple[Unit, ...]
    blows: tuple[Blows, ...]

    @property
    def side(self) -> str:
        return self.units[0].side

    @property
    def wins_ties(self) -> bool:
        return any(not is_hero(each.unit) and squad_of(each.unit).troops.wins_ties for each in self.blows)

    def chances(self) -> list[float]:
        """Of each number of successes."""
        chances = [1.0]
        for hit in (each.chance for each in self.blows for _die in range(each.dice)):
            chances = [a * (1 - hit) + b * hit for a, b in zip([*chances, 0.0], [0.0, *chances], strict=True)]
        return chances


def blows_of(rules: HouseRules, order: Order, unit: Unit, men: Men, dice_each: int) -> tuple[Blows, ...]:
    squad = squad_of(unit)
    dice_each *= rules.orc_dice if squad.troops.is_savage else 1
    command = Modifier(_("command"), order.bonuses.get(unit.id, 0))
    penalty = Modifier(_("wounded"), -squad.wound_penalty(rules))
    purpose = _("Charge, Fencing") if unit.id in order.charging else _("Fencing")
    ranks = [(men.fresh, telling(command)), (men.wounded, telling(command, penalty))]
    if not penalty.amount:
        ranks = [(len(men), telling(command))]
    return tuple(Blows(unit, purpose, squad.fencing, mods, count * dice_each) for count, mods in ranks if count)


def pools_of(rules: HouseRules, order: Order, squads: Iterable[Unit]) -> list[Pool]:
    by_side: dict[str, Pool] = {}
    for unit in squads:
        dice_each = rules.charge_dice if unit.id in order.charging else 1
        blows, pool = (
            blows_of(rules, order, unit, order.free_men(unit), dice_each),
            by_side.get(unit.side, Pool((), ())),
        )
        by_side[unit.side] = Pool((*pool.units, unit), pool.blows + blows)
    return list(by_side.values())


def points_won(rules: HouseRules, difference: int, *, has_edge: bool) -> int:
    """The points that a side wins. Nothing, unless this is a win. Elves have the edge over those who are not."""
    margin = difference or (rules.elf_tie_margin if has_edge else 0)
    return max(margin, rules.least_points) if margin > 0 else 0


def has_edge(pool: Pool, other: Pool) -> bool:
    return pool.wins_ties and not other.wins_ties


def victory(rules: HouseRules, pools: Sequence[Pool], scores: Mapping[str, int]) -> tuple[Pool, dict[str, int]] | None:
    """The side that beat all the others, with its points against each."""
    for pool in pools:
        points = {
            other.side: points_won(rules, scores[pool.side] - scores[other.side], has_edge=has_edge(pool, other))
            for other in pools
            if other is not pool
        }
        if all(points.values()):
            return pool, points
    return None


def within_reach(state: State, order: Order, winner: Pool, loser: Pool) -> list[Unit]:
    """The loser's squads that the winner touches."""
    engaged = {frozenset(pair) for pair in order.engagements}
    return [
        squad
        for squad in loser.units
        if any({squad.id, each.id} in engaged or state.in_contact(each, squad) for each in winner.units)
    ]


@dataclass(frozen=True)
class Odds:
    """The odds of a melee.

    By side: the chance to win, and the men it can expect to lose if the winner takes the suggested wounds.
    """

    wins: dict[str, float]
    losses: dict[str, float]


def melee_odds(known: KnownState, order: Order, squads: Sequence[Unit]) -> Odds | None:
    """The odds of a melee. None when they would need a sheet that is closed to the viewpoint."""
    if not all(known.reads_sheets_of(squad.side) for squad in squads):
        return None
    rules = house_rules(known.state)
    pools = pools_of(rules, order, squads)
    chances = {pool.side: pool.chances() for pool in pools}
    odds = Odds(dict.fromkeys(chances, 0.0), dict.fromkeys(chances, 0.0))
    for pool in pools:
        others = [other for other in pools if other is not pool]
        edges = {other.side: has_edge(pool, other) for other in others}
        tolls = {other.side: _tolls(known.state, order, pool, other) for other in others}
        for score, chance in enumerate(chances[pool.side]):
            beaten = {
                side: [
                    (theirs, points)
                    for rival, theirs in enumerate(chances[side])
                    if (points := points_won(rules, score - rival, has_edge=edge))
                ]
                for side, edge in edges.items()
            }
            beats = {side: sum(theirs for theirs, _points in ways) for side, ways in beaten.items()}
            odds.wins[pool.side] += chance * prod(beats.values())
            for side, ways in beaten.items():
                rest = prod(each for other, each in beats.items() if other != side)
                odds.losses[side] += chance * rest * sum(theirs * tolls[side][points] for theirs, points in ways)
    return odds


def _tolls(state: State, order: Order, winner: Pool, loser: Pool) -> list[float]:
    """The men expected out, for each number of points that the winner could have."""
    rules = house_rules(state)
    squads = within_reach(state, order, winner, loser)
    victims = tuple(victims_in(rules, squad, order.free_men(squad)) for squad in squads)
    most = max(sum(each.dice for each in winner.blows), rules.least_points, rules.elf_tie_margin)
    return [expected_out(rules, victims, points) for points in range(most + 1)]
