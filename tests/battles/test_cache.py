import pytest
from cachetools import TTLCache

from skirmish.battles import cache
from skirmish.web.render_cache import render_cache_of
from tests.support.tables import Party


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr(cache, "_battles", TTLCache(cache.MAX_BATTLES, cache.IDLE_SECONDS, lambda: now[0]))
    return now


def test_a_battle_is_cached_while_it_is_used_and_dropped_whole_when_idle(db, clock):
    battle = Party.at_tavern().battle
    loaded, rendered = cache.load(battle), render_cache_of(battle.uid)
    for _use in range(3):
        clock[0] += cache.IDLE_SECONDS - 1
        assert cache.load(battle) is loaded
    assert render_cache_of(battle.uid) is rendered

    clock[0] += cache.IDLE_SECONDS
    again = cache.load(battle)
    assert (again is loaded, render_cache_of(battle.uid) is rendered) == (False, False)
    assert not again.state.changes_since(loaded.state)
