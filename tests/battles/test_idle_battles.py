import gc
import weakref

from cachetools import TTLCache

from skirmish.battles import cache
from skirmish.web.render_cache import render_cache_of
from tests.support.tables import Party


def test_an_idle_battle_is_freed_without_a_request_and_opens_again(transactional_db, monkeypatch):
    now = [0]
    monkeypatch.setattr(cache, "_battles", TTLCache(cache.MAX_BATTLES, cache.IDLE_SECONDS, lambda: now[0]))
    monkeypatch.setattr(cache, "_seen", set())
    party = Party.at_tavern()
    party.blue.do("move", unit=party.id_of("Fighter"), col=12, row=16)
    before = party.blue.state()
    loaded = cache.load(party.battle)
    held = [weakref.ref(each) for each in (loaded, loaded.state, loaded.state.field, render_cache_of(party.battle.uid))]
    del loaded
    assert not cache.drop_idle()

    now[0] = cache.IDLE_SECONDS + 1
    assert (cache.drop_idle(), cache.drop_idle()) == (True, False)
    gc.collect()
    assert [each() for each in held] == [None] * 4
    assert party.blue.state() == before
