"""What a move, picking a unit and joining cost in the town."""

import asyncio
import gc
import gzip
import html
import re
import sqlite3
from contextlib import closing

from tests.benchmarks.crowd import Crowd, Poster
from tests.benchmarks.figures import Figure, compared, p95
from tests.benchmarks.inputs import script, town_file
from tests.benchmarks.rigs import Table, in_both_versions, running
from tests.benchmarks.town import SIDES
from tests.benchmarks.versions import release

WARM_UP = 3
# Few enough that most of each unit's reach is ground that no other's has covered.
PICKS = 15


async def take_turns(tables, turns):
    """The versions take turns, so that whatever else the machine does falls on both alike."""
    gc.collect()
    gc.freeze()
    for number, turn in enumerate(turns):
        for table in tables:
            await table.play(turn)
            if number < WARM_UP:
                table.samples.clear()


async def at_a_table(moves=60):
    turns = script()
    async with in_both_versions(town_file(), 50) as tables:
        await take_turns(tables, turns[: WARM_UP + moves])
        yield compared("Move to 50 viewers, median", "ms", tables, "move", at_most=0.35)
        yield compared("Move to 50 viewers, p95", "ms", tables, "move", p95, at_most=0.35)
        yield compared("Move, server CPU", "ms", tables, "move CPU")
        yield compared("End of turn, server CPU", "ms", tables, "end-turn CPU")
        yield compared("Whole turn with its cards, server CPU", "ms", tables, "turn CPU")
        yield compared("Push of a move, to most viewers", "bytes", tables, "move bytes")
        yield compared("Push of a move, the largest", "bytes", tables, "move most bytes")
        for turn in turns[WARM_UP + moves :][:5]:
            for table in tables:
                await store_move(table, turn)
                await join(table)
    yield compared("History for a move", "bytes", tables, "stored", at_most=0.25)
    yield compared("A player's page and snapshot, server CPU", "ms", tables, "join")
    yield Figure("Pushes lost", "", tables[0].crowd.gaps, at_most=0)


async def store_move(table, turn):
    before = stored_bytes(table.host)
    await table.move(turn)
    table.samples["stored"].append(stored_bytes(table.host) - before)
    await table.end_turn(turn)


def stored_bytes(host):
    """The size of every value in the database, whatever its tables are."""
    with closing(sqlite3.connect(host.data / "skirmish.db")) as database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        ).fetchall()
        sums = (f'SELECT total(length(CAST("{column}" AS BLOB))) FROM "{table}"' for table, column in columns)
        return sum(database.execute(query).fetchone()[0] for query in sums)


async def join(table):
    """A new player loads the table and gets the socket's snapshot."""
    cookies, crowd = table.new_player(SIDES[0]), Crowd(table.host, f"{table.path}live/")
    await asyncio.sleep(0.05)
    with table.host.counting_cpu("join"):
        page = gzip.decompress(await Poster(table.host, cookies).get(table.path)).decode()
        await crowd.add(cookies, query=html.unescape(re.search(r'live/(\?[^"]+)', page)[1]))
    await crowd.close()


async def with_a_crowd(moves=25):
    async with in_both_versions(town_file(), 1000) as tables:
        await take_turns(tables, script()[: WARM_UP + moves])
        yield compared("Move to 1,000 viewers, median", "ms", tables, "move", at_most=0.62)
        yield compared("Move to 1,000 viewers, p95", "ms", tables, "move", p95, at_most=0.62)
        yield Figure("Memory with 1,000 viewers", "MB", *(table.host.megabytes() for table in tables))
        yield Figure("Pushes lost", "", tables[0].crowd.gaps, at_most=0)


async def picking():
    """Nobody watches, so no push has worked out the reach before the card is asked for."""
    with running() as current, running(release()) as released:
        tables = [Table(host, town_file()) for host in (current, released)]
        for revision, turn in enumerate(script()[:PICKS], start=1):
            for table in tables:
                await pick(table, turn.unit)
                await table.gm.post(f"{table.path}commands/", command="end-turn", revision=revision, unit=turn.unit)
    yield compared("Picking on new ground, server CPU", "ms", tables, "new ground", at_most=0.3)
    yield compared("Picking again, server CPU", "ms", tables, "again")


async def pick(table, unit):
    await table.card(table.gm, "")  # Builds the perspective, as a push would have.
    for name in ("new ground", "again"):
        with table.host.counting_cpu(name):
            card = await table.card(table.gm, unit)
        assert b"reach-0" in gzip.decompress(card)
