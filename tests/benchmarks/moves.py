"""How long a move takes to reach everyone, beside the relays, and what picking a unit and joining cost."""

import asyncio
import gc
import gzip
import re

from tests.benchmarks.crowd import Crowd, Poster, cookies_of
from tests.benchmarks.rigs import Rig, imported, megabytes, relay, running, table
from tests.benchmarks.town import SIDES, town, turns
from tests.support.server import Visitor

WARM_UP = 5


async def take_turns(scripts):
    """The rigs take turns, so that whatever else the machine does falls on all alike."""
    gc.collect()
    gc.freeze()
    for number, plays in enumerate(zip(*scripts.values(), strict=True)):
        for rig, turn in zip(scripts, plays, strict=True):
            await rig.play(turn)
            await asyncio.sleep(0.02)
            if number < WARM_UP:
                rig.samples.clear()


def beside(ms, *relays):
    stock, trimmed = (ms / each.median("move") for each in relays)
    return f"{ms:.1f} ms: {stock:.2f} x the stock relay, {trimmed:.2f} x the trimmed one"


def report(viewers, script, game, stock, trimmed):
    changing = sum(turn.changes_sight for turn in script[WARM_UP:])
    print(f"{viewers} viewers, {len(script) - WARM_UP} moves, of which {changing} change who is in sight")
    for name, rig in (("stock relay", stock), ("trimmed relay", trimmed)):
        median, p95, cpu = rig.median("move"), rig.p95("move"), rig.median("move cpu")
        print(f"  {name}: median {median:.1f} ms, p95 {p95:.1f} ms, server CPU {cpu:.1f} ms")
    print(f"  move, median: {beside(game.median('move'), stock, trimmed)}")
    print(f"  move, p95: {beside(game.p95('move'), stock, trimmed)}")
    print(
        f"  move, server CPU: {game.median('move cpu'):.1f} ms; end of turn, median: {game.median('end-turn'):.1f} ms"
    )
    print(f"  bytes a viewer, median: {game.median('move bytes'):.0f}", end="; ")
    print(f"to the viewer who gets most, median: {game.median('move most bytes'):.0f}")
    print(f"  pushes lost: {game.crowd.gaps}; server memory: {megabytes(game.server):.0f} MB")


async def at_a_table(moves=100):
    script = list(turns(state := town(), WARM_UP + moves))
    async with table(state, 50) as game, relay("stock", 50) as stock, relay("trimmed", 50) as trimmed:
        await take_turns(dict.fromkeys((game, stock, trimmed), script))
        report(50, script, game, stock, trimmed)
        print(f"  reach, server CPU, warm: {beside(game.median('reach'), stock, trimmed)}")
        print(f"  reach, server CPU, a unit's first: {beside(game.median('cold reach'), stock, trimmed)}")
        for _join in range(20):
            await join(game, game.links)
        print(f"  join, server CPU, warm: {beside(game.median('join'), stock, trimmed)}")
        with running() as server:
            await join(cold := Rig(server, "/"), imported(server, state))
        print(f"  join, server CPU, the first after a start: {cold.median('join'):.0f} ms")


async def join(rig, links):
    """A new player loads the table and gets the socket's snapshot."""
    visitor = Visitor(rig.server, links)
    visitor.http.follow_redirects = False
    visitor.http.get(path := links["sides"][SIDES[0]])
    visitor.post(path, name="Player")
    await asyncio.sleep(0.05)
    cookies, crowd = cookies_of(visitor), Crowd(rig.server, f"{visitor.table}live/")
    with rig.counting_cpu("join"):
        page = gzip.decompress(await Poster(rig.server, cookies).get(visitor.table)).decode()
        await crowd.add(cookies, query=re.search(r'live/(\?[^"]+)', page)[1].replace("&amp;", "&"))
    await crowd.close()


async def with_a_crowd(moves=60):
    script, viewers = list(turns(state := town(), WARM_UP + moves)), 1005
    async with table(state, viewers) as game, relay("stock", viewers) as stock, relay("trimmed", viewers) as trimmed:
        joined = megabytes(game.server)
        await take_turns(dict.fromkeys((game, stock, trimmed), script))
        report(viewers, script, game, stock, trimmed)
        print(f"  server memory before the moves: {joined:.0f} MB")


async def in_a_city(moves=40):
    small, large = town(), town(1000)
    scripts = [list(turns(state, WARM_UP + moves)) for state in (small, large)]
    async with table(small, 50) as game, table(large, 50) as city:
        await take_turns(dict(zip((game, city), scripts, strict=True)))
    usual, tenfold = game.median("move"), city.median("move")
    print(f"Ten times the walls and units: {tenfold:.1f} ms a move against {usual:.1f} ms, {tenfold / usual:.2f} x")
