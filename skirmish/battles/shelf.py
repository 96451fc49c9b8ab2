"""A GM's collection of battles: adding examples, copying, deleting and restoring."""

from dataclasses import replace

from django.contrib.auth.models import User
from django.utils import timezone

from skirmish.battles.announcing import announce
from skirmish.battles.loading import load
from skirmish.battles.models import Battle
from skirmish.battles.writing import CHANCE, create
from skirmish.examples import EXAMPLES
from skirmish.rules.engine import Outcome
from skirmish.rules.rulesets import plan_only


def add_example(owner: User, key: str) -> Battle:
    return create(owner, EXAMPLES[key].stage(CHANCE).outcome)


def copy(battle: Battle, name: str, *, with_units: bool) -> Battle:
    """The copy starts a history of its own, with new links and nobody seated."""
    state = load(battle).state
    sides = [replace(side, real_dice_seats=()) for side in state.sides]
    units = [replace(unit, seat="") for unit in state.units.values()]
    state = state.having(replace(state.battle, name=name), *sides, *units)
    return create(battle.owner, Outcome(state if with_units else plan_only(state, CHANCE)))


def delete(battle: Battle) -> None:
    Battle.objects.filter(pk=battle.pk).update(deleted_at=timezone.now())
    announce(battle.uid)


def restore(battle: Battle) -> None:
    Battle.objects.filter(pk=battle.pk).update(deleted_at=None)
