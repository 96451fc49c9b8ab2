"""The defences open to a fighter against one attack."""

from collections.abc import Iterator

from skirmish.api import Modifier, Phrase, Refusal, State, Unit, _
from skirmish.rulesets.gurps.characters.weapons import Weapon
from skirmish.rulesets.gurps.dice import Score
from skirmish.rulesets.gurps.facing import Arc, arc_of
from skirmish.rulesets.gurps.manoeuvres import DEFENCELESS, MANOEUVRES
from skirmish.rulesets.gurps.sheet import Fighter, fighter_of


def why_defenceless(state: State, defender: Unit, attacker: Unit) -> Phrase | None:
    """Why a fighter has no defence, if he has none. Each reason is plain for anyone to see."""
    fighter = fighter_of(defender)
    if fighter.senseless:
        return _("unconscious")
    if fighter.stances & DEFENCELESS:
        return _("went all-out")
    if arc_of(state, defender, fighter.facing, attacker) == "back":
        return _("attacked from behind")
    return None


def defences(state: State, defender: Unit, attacker: Unit, weapon: Weapon) -> dict[str, Score]:
    """The defences open to a fighter. The best comes first."""
    if why_defenceless(state, defender, attacker):
        return {}
    fighter = fighter_of(defender)
    arc = arc_of(state, defender, fighter.facing, attacker)
    scores = {name: score.plus(_modifiers(fighter, name, arc)) for name, score in _bare(fighter, weapon)}
    return dict(sorted(scores.items(), key=lambda item: -item[1].total))


def require_means(unit: Unit, manoeuvre: str, field: str) -> None:
    """Refuses an All-Out Defense that would raise a defence which he does not have."""
    character, guards = fighter_of(unit).character, MANOEUVRES[manoeuvre].guards
    if guards == "block" and not character.blocks:
        raise Refusal("no-shield", _("%(unit)s has no shield in hand to block with.", unit=unit.mention), field)
    if guards == "parry" and not Fighter(character=character).weapons_to_parry_with:
        raise Refusal("no-weapon", _("%(unit)s has nothing in hand to parry with.", unit=unit.mention), field)


def _bare(fighter: Fighter, against: Weapon) -> Iterator[tuple[str, Score]]:
    yield "dodge", Score(_("Dodge"), fighter.dodge)
    if against.kind == "gun":
        return
    if (parries := fighter.weapons_to_parry_with) and "move-and-attack" not in fighter.stances:
        weapon = max(parries, key=parries.__getitem__)
        yield "parry", Score(_("Parry with %(weapon)s", weapon=weapon.name), parries[weapon])
    if (shield := fighter.shield_to_block_with) is not None:
        yield "block", Score(_("Block"), fighter.character.blocks[shield])


def _modifiers(fighter: Fighter, defence: str, arc: Arc) -> Iterator[Modifier]:
    if any(MANOEUVRES[each].guards == defence for each in fighter.stances):
        yield Modifier(_("All-Out Defense"), 2)
    if arc == "side":
        yield Modifier(_("from the side"), -2)
    if fighter.stunned:
        yield Modifier(_("stunned"), -4)
    if fighter.lying:
        yield Modifier(_("lying"), -3)
