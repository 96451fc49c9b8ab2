"""Which side of a battle a campaign's players take."""

from collections import Counter

from skirmish.battles import models as battles
from skirmish.campaigns.models import PARTY, Campaign, Chapter, Member
from skirmish.rules.records.forces import Side
from skirmish.rules.records.state import State


def party_name(campaign: Campaign) -> str:
    """The name of the party's side in the battle that it is in."""
    here = campaign.current_chapter()
    side = here.battle.sides.filter(uid=here.party_side).first() if here else None
    return side.name if side else ""


def likeliest_side(chapter: Chapter, name: str = "") -> battles.Side:
    """The party's: the one it has had here, or has most seats on, or that has its `name`, or the players' first."""
    seats = Counter(seat.side for seat in chapter.battle.seats.all())

    def likelihood(side: battles.Side) -> tuple[bool, int, bool, bool, int]:
        is_namesake = side.name.casefold() == name.casefold()
        return side.uid == chapter.party_side, seats[side.uid], is_namesake, side.run_by_players, -side.rank

    return max(chapter.battle.sides.all(), key=likelihood)


def seated_sides(chapter: Chapter, state: State) -> dict[str, str]:
    """The id of each side that the players have in this battle, by their `side` in the campaign."""
    rivals = Member.objects.filter(seats__battle=chapter.battle).exclude(side=PARTY).values_list("side", "seats__side")
    sides = {name: side for name, side in rivals if side != chapter.party_side} | {PARTY: chapter.party_side}
    return {name: side for name, side in sides.items() if side in state.all(Side)}


def sides_to_take(chapter: Chapter, state: State) -> dict[str, str]:
    """The same, and for the party's opponents who have not sat here yet, the side with the name of theirs."""
    seated = seated_sides(chapter, state)
    free = {side.name.casefold(): side.id for side in state.sides if side.id not in seated.values()}
    wanted = chapter.campaign.members.values_list("side", flat=True)
    return {name: free[name.casefold()] for name in wanted if name.casefold() in free} | seated
