"""A new battle is written in short transactions, and nobody sees it until it is whole."""

import pytest
from django.utils import timezone

from skirmish.battles import cache, drafts
from skirmish.battles.models import Battle, Entry, LogLine
from skirmish.battles.steps import StoredStep
from tests.support.tables import Party

STEP = StoredStep("idle", "", {}, None, 0, lines=[("gm", {"kind": "configured"})])


@pytest.fixture
def party(db):
    return Party.at_tavern()


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(drafts, "STEPS_AT_ONCE", 2)
    monkeypatch.setattr(drafts, "ERASED_AT_ONCE", 3)


def counts():
    return Battle.with_drafts.count(), Entry.objects.count(), LogLine.objects.count()


def fill(draft):
    for _step in range(5):
        draft.add(STEP)


def test_a_draft_is_hidden_until_it_is_finished(party):
    owner, state = party.battle.owner, cache.load(party.battle).state
    with drafts.drafting(owner) as draft:
        fill(draft)
        assert Entry.objects.exclude(battle=party.battle).count() == 4
        assert [*owner.battles.all()] == [*Battle.objects.all()] == [party.battle]
        battle = draft.finish(state)
    assert battle in owner.battles.all()
    assert [*battle.entries.order_by("revision").values_list("revision", "lines__number")] == [
        (revision, 1) for revision in range(1, 6)
    ]
    assert not cache.load(battle).state.changes_since(state)


def test_a_draft_that_fails_leaves_nothing(party):
    before = counts()

    def fail():
        with drafts.drafting(party.battle.owner) as draft:
            fill(draft)
            raise OSError("cut short")

    with pytest.raises(OSError, match="cut short"):
        fail()
    assert counts() == before


def test_a_draft_left_by_a_crash_is_cleared_away_but_not_one_under_way(party):
    owner = party.battle.owner
    long_ago = timezone.now() - drafts.ABANDONED_AFTER
    Battle.objects.filter(pk=party.battle.pk).update(is_draft=True, played_at=long_ago)
    with drafts.drafting(owner), drafts.drafting(owner):
        assert counts() == (2, 0, 0)
