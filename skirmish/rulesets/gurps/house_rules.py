"""The options of the contest, and our readings where the rules are silent. The GM can switch each."""

from dataclasses import dataclass
from typing import Literal

from skirmish.api import State

Afterwards = Literal["ordinary", "contest"]


@dataclass(frozen=True, kw_only=True)
class HouseRules:
    roll_for_order: bool = False
    afterwards: Afterwards = "ordinary"
    meet_halfway: bool = False
    split_by_move: bool = True
    fast_draw_penalty: int = -4
    still_fast_draw: bool = False
    time_sense_adds_reflexes: bool = False
    time_rate_by_level: bool = False
    idle_on_perception: bool = False
    contest_criticals: bool = False
    sealed: bool = True
    binding: bool = True
    ties_hold_injuries: bool = True
    ask_when_injured: bool = True
    cover_penalty: int = -2
    dim_penalty: int = -3
    crawl: int = 1
    turning_cost: int = 0


def house_rules(state: State) -> HouseRules:
    return state.battle.house_rules_as(HouseRules)
