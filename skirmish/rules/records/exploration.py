"""What a battle remembers about exploring, and about the fight that came of it."""

from dataclasses import dataclass, field

from skirmish.rules.records.base import Record


@dataclass(frozen=True)
class Following:
    """A unit's choice to follow a leader. It lapses if the unit passes from that `seat` to another."""

    leader: str
    seat: str = ""


@dataclass(frozen=True, kw_only=True)
class Exploration(Record):
    """A battle has one from its first `explore` on. It may name units that have since been removed.

    It is apart from the `Turn`, whose changes make commands stale: an unseen enemy's look must not do that.
    """

    record_kind = "exploration"

    id: str = "exploration"
    # By the follower's id.
    following: dict[str, Following] = field(default_factory=dict)
    # How much further than the guards each of the party has walked, which may be less than nothing.
    walked_m: dict[str, float] = field(default_factory=dict)

    # A meeting that the GM has yet to rule on: the units that have been sighted, and those that have seen an enemy.
    sighted: tuple[str, ...] = ()
    alert: tuple[str, ...] = ()

    # The fight. Its first round is 0 until there is one. A unit is `surprised` until it has lost its turn.
    first_round: int = 0
    out: tuple[str, ...] = ()
    surprised: tuple[str, ...] = ()
