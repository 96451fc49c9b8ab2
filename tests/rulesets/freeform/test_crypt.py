import random
from dataclasses import replace

import pytest

from skirmish.examples import EXAMPLES
from skirmish.rules.engine.chance import Chance
from skirmish.rules.records.plan import Opening
from skirmish.rules.visibility.perspective import Perspective
from tests.formats.maps.files import route

PORCH, VAULT = (7.5, 16.5), (37.5, 5.5)


@pytest.fixture(scope="module")
def crypt():
    return EXAMPLES["crypt"].stage(Chance(random.Random(0))).state


def test_the_party_starts_exploring_in_the_dark_and_sees_no_enemy(crypt):
    assert (crypt.turn.phase, crypt.battle.light, crypt.battle.unexplored) == ("exploring", "dark", True)
    party = crypt.sides[0].id
    assert {unit.side.id for unit in Perspective(crypt, party).units.values()} == {party}


def test_every_unit_can_be_walked_to_and_the_vault_only_by_its_secret_door(crypt):
    assert all(
        route(crypt, PORCH, crypt.middle_of(unit)) for unit in crypt.fielded[1:] if crypt.middle_of(unit) != PORCH
    )
    (secret,) = (door for door in crypt.all(Opening).values() if door.state == "secret")
    assert not route(crypt, PORCH, VAULT)
    assert route(crypt.having(replace(secret, state="closed")), PORCH, VAULT)
