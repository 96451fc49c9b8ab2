"""The defences open to a fighter against one attack."""

from collections.abc import Iterator

from skirmish.rules.events import Modifier
from skirmish.rules.forces import Unit
from skirmish.rules.gurps.bearings import Arc, arc_of
from skirmish.rules.gurps.dice import Score
from skirmish.rules.gurps.fighter import Fighter, fighter_of
from skirmish.rules.gurps.manoeuvres import DEFENCELESS, MANOEUVRES
from skirmish.rules.gurps.weapons import Weapon
from skirmish.rules.state import State
from skirmish.rules.words import Phrase, _


def why_defenceless(state: State, defender: Unit, attacker: Unit) -> Phrase | None:
    """Each reason is plain for anyone to see."""
    fighter = fighter_of(defender)
    if fighter.senseless:
        return _("unconscious")
    if fighter.stances & DEFENCELESS:
        return _("went all-out")
    if arc_of(state, defender.position, fighter.facing, attacker.position) == "back":
        return _("attacked from behind")
    return None


def defences(state: State, defender: Unit, attacker: Unit, weapon: Weapon) -> dict[str, Score]:
    """The best comes first."""
    if why_defenceless(state, defender, attacker):
        return {}
    fighter = fighter_of(defender)
    arc = arc_of(state, defender.position, fighter.facing, attacker.position)
    scores = {name: score.plus(_modifiers(fighter, name, arc)) for name, score in _bare(fighter, weapon)}
    return dict(sorted(scores.items(), key=lambda item: -item[1].total))


def _bare(fighter: Fighter, against: Weapon) -> Iterator[tuple[str, Score]]:
    character = fighter.character
    yield "dodge", Score(_("Dodge"), fighter.dodge)
    if against.kind == "gun":
        return
    parries = [
        Score(_("Parry with %(weapon)s", weapon=weapon.name), level)
        for weapon in character.weapons
        if weapon.carry == "ready" and (level := character.parry_with(weapon)) is not None
    ]
    if parries and "move-and-attack" not in fighter.stances:
        yield "parry", max(parries, key=lambda score: score.base)
    if character.block_score is not None:
        yield "block", Score(_("Block"), character.block_score)


def _modifiers(fighter: Fighter, defence: str, arc: Arc) -> Iterator[Modifier]:
    if any(MANOEUVRES[each].guards == defence for each in fighter.stances):
        yield Modifier(_("All-Out Defense"), 2)
    if arc == "side":
        yield Modifier(_("from the side"), -2)
    if fighter.stunned:
        yield Modifier(_("stunned"), -4)
    if fighter.lying:
        yield Modifier(_("lying"), -3)
