"""The rules run with the database unlocked, and a command that another process overtakes is run again."""

import pytest
from django.db import connection

from skirmish.battles import cache, commands, concurrency
from skirmish.battles.models import Battle
from tests.support.tables import Party


@pytest.fixture
def party(db):
    return Party.at_tavern()


@pytest.fixture
def meanwhile(monkeypatch):
    """Steps to take between a command's rules and its commit, one at each attempt, as another process would."""
    steps, execute = [], commands.execute

    def overtaken(*arguments):
        outcome = execute(*arguments)
        if steps:
            with monkeypatch.context() as plain:
                plain.setattr(commands, "execute", execute)
                steps.pop(0)()
        return outcome

    monkeypatch.setattr(commands, "execute", overtaken)
    return steps


def revision_of(party):
    return Battle.objects.get(pk=party.battle.pk).revision


def test_the_rules_and_a_cold_read_hold_no_lock(transactional_db, meanwhile):
    party, locked = Party.at_tavern(), []
    meanwhile.append(lambda: locked.append(connection.in_atomic_block))
    party.gm.do("adjust-hp", unit=party.id_of("Boss"), by=-1)

    def watch(execute, *arguments):
        locked.append(connection.in_atomic_block)
        return execute(*arguments)

    cache.forget_all()
    with connection.execute_wrapper(watch):
        cache.load(party.battle)
    assert set(locked) == {False}
    assert len(locked) > 1


def test_an_overtaken_command_keeps_what_overtook_it(party, meanwhile):
    meanwhile.append(lambda: party.gm.do("edit-unit", unit=party.id_of("Boss"), name="Chief"))
    assert party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)["revision"] == 3
    cache.forget_all()
    assert party.gm.unit("Chief")
    assert party.gm.unit("Fighter")["col"] == 12


def test_a_command_is_stale_if_what_overtook_it_changed_its_unit(party, meanwhile):
    fighter = party.id_of("Fighter")
    meanwhile.append(lambda: party.gm.do("move", unit=fighter, col=15, row=16))
    assert party.blue.send("move", unit=fighter, col=12, row=16).json()["code"] == "stale"
    assert (revision_of(party), party.gm.unit("Fighter")["col"]) == (2, 15)


def test_a_command_that_is_overtaken_by_its_own_repeat_happens_once(party, meanwhile):
    fields = {"unit": party.id_of("Boss"), "by": -1, "key": "same"}
    meanwhile.append(lambda: party.gm.do("adjust-hp", **fields))
    assert party.gm.do("adjust-hp", **fields)["revision"] == revision_of(party) == 2


def test_a_command_that_keeps_losing_takes_the_lock(party, meanwhile):
    boss, depths = party.id_of("Boss"), []
    meanwhile += [lambda: party.gm.do("adjust-hp", unit=boss, by=-1)] * concurrency.UNLOCKED_ATTEMPTS
    meanwhile.append(lambda: depths.append(len(connection.atomic_blocks)))
    party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)
    assert depths == [len(connection.atomic_blocks) + 1]
    assert revision_of(party) == 2 + concurrency.UNLOCKED_ATTEMPTS
