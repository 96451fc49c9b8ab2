"""Whatever a server remembers and pushes, each viewer ends up with what a server just started would send.

A game is played once, with the database copied after every step. Then each copy is put back, and rendered with
nothing remembered. Only `forget_all` knows how the server caches.
"""

import random
import sqlite3
from contextlib import closing
from typing import NamedTuple

import pytest
from django.db import connection
from lxml import html

from skirmish.battles.cache import forget_all
from skirmish.battles.commands import CHANCE
from skirmish.rules.registry import RULESETS
from tests.properties.effort import TIMES, seeds
from tests.support.tabs import Tab, Tabs, swaps_in, without_nonces
from tests.web.rendering.play import Game, party_before_the_start

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="it copies the database with SQLite's backup"),
    pytest.mark.usefixtures("no_heartbeat"),
]

PAGE = ""
FETCHED = PAGE, "state.json", "card/", "units/"
# What is stale stays so for some steps, and mostly in several tabs. A long run checks all six after each step.
TABS_CHECKED = 6 if TIMES else 2
STEPS_BETWEEN_CHECKS = 1 if TIMES else 3


class Shown(NamedTuple):
    """What one tab had after a step: its `regions` as pushed, the fragments it `held`, and what it `fetched`."""

    tab: Tab
    unit: str
    regions: dict[str, str]
    held: dict[str, str]
    fetched: dict[str, str]


def lines(text):
    return without_nonces(text).replace("><", ">\n<").splitlines()


def fetch(tab, unit, paths):
    replies = {path: tab.get(path, unit=unit) for path in paths}
    assert all(reply.status_code == 200 for reply in replies.values())
    return {path: reply.text for path, reply in replies.items()}


def regions_of(document, region_ids):
    found = (each for each in document.iterfind(".//*[@id]") if each.get("id") in region_ids)
    return {each.get("id"): html.tostring(each, encoding=str) for each in found}


def pushed_regions(tabs, guest):
    """The ids of the elements that a snapshot fills, but for who is present, which no page comes with."""
    tab = tabs.open(guest)
    tab.address = tab.address.partition("?")[0]
    tabs.settle()
    tabs.close(tab)
    region_ids = {target for _style, target, _content in swaps_in(tab.pushes[0])} - {"presence"}
    assert {"queue", "log", "prompts", "panel"} < region_ids
    return region_ids


def look_at(tab, region_ids, unit, paths=FETCHED):
    return Shown(tab, unit, regions_of(tab.document, region_ids), tab.held, fetch(tab, unit, paths))


def record(game, region_ids):
    """For the steps checked: the name, a copy of the database, and what some of the tabs were shown."""
    for number, step in enumerate(game.play()):
        for tab in game.tabs:
            tab.follows = [f"card/?unit={unit_id}" for unit_id in sorted(game.state.units)[:1]]
        game.tabs.settle()
        if number % STEPS_BETWEEN_CHECKS:
            continue
        # Only one fetches, so that pushes are also made from renderings that no page has brought up to date.
        (fetching, *others), unit = game.rng.sample(game.tabs, TABS_CHECKED), game.unit().id
        shown = [look_at(fetching, region_ids, unit), *(look_at(tab, region_ids, unit, ()) for tab in others)]
        connection.connection.backup(copy := sqlite3.connect(":memory:"))
        yield f"{number}, {step}", copy, shown


def assert_fresh(shown, region_ids, where):
    forget_all()
    fresh = fetch(shown.tab, shown.unit, shown.fetched or [PAGE])
    for path, text in shown.fetched.items():
        assert lines(text) == lines(fresh[path]), f"{path or 'the page'} is stale {where}"
    for address, text in shown.held.items() if shown.fetched else ():
        path, _, unit = address.partition("?unit=")
        assert lines(text) == lines(shown.tab.get(path, unit=unit).text), f"the pushed {address} is stale {where}"
    for name, expected in regions_of(html.fromstring(fresh[PAGE]), region_ids).items():
        assert lines(shown.regions[name]) == lines(expected), f"pushes left #{name} stale {where}"


def check_a_game(ruleset, seed):
    party = party_before_the_start(ruleset)
    with Tabs(party.gm) as tabs:
        game = Game(party, tabs, seed)
        region_ids = pushed_regions(tabs, party.gm)
        steps = list(record(game, region_ids))
    for step, copy, all_shown in steps:
        with closing(copy):
            copy.backup(connection.connection)
        for shown in all_shown:
            assert_fresh(shown, region_ids, f"after step {step}, at {shown.tab.address}")


@pytest.mark.parametrize("seed", seeds(1))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_pages_and_applied_pushes_equal_a_fresh_rendering(ruleset, seed, monkeypatch):
    monkeypatch.setattr(CHANCE, "_source", random.Random(f"{ruleset} {seed}"))
    check_a_game(ruleset, seed)


def test_a_push_that_is_lost_is_noticed(party):
    with Tabs(party.gm) as tabs:
        tab, region_ids, boss = tabs.open(party.gm), pushed_regions(tabs, party.gm), party.id_of("Boss")
        before = look_at(tab, region_ids, boss, paths=())
        party.gm.do("adjust-hp", unit=boss, by=-5)
        tabs.settle()
    assert_fresh(look_at(tab, region_ids, boss), region_ids, "")
    with pytest.raises(AssertionError, match="pushes left"):
        assert_fresh(before, region_ids, "")


def test_nothing_that_was_rendered_outlasts_forgetting(party):
    """Or a fresh rendering would only repeat the stale one."""

    def templates_rendered():
        return sorted(template.name for template in party.gm.get().templates)

    templates_rendered()  # An action's HTML is kept for good, by the values that it shows.
    forget_all()
    first = templates_rendered()
    assert len(templates_rendered()) < len(first)
    forget_all()
    assert templates_rendered() == first
