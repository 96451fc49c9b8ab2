"""The server's memory with many towns in play. Each has its GM, a player a side and a spectator."""

import asyncio
import sys

from tests.benchmarks.figures import Figure
from tests.benchmarks.inputs import script, town_file
from tests.benchmarks.rigs import Table, running

IDLE_SECONDS = 12
# The server, with seconds in place of the minutes after which a battle is idle.
IMPATIENT = f"""
import django, os
os.environ["DJANGO_SETTINGS_MODULE"] = "skirmish.settings"
django.setup()
from skirmish.battles import cache
from skirmish.server import memory
cache._battles, memory.SWEEP_SECONDS = cache.TTLCache(cache.MAX_BATTLES, {IDLE_SECONDS}), 1
import skirmish.__main__
"""


async def soak(towns=50, laps=8):
    """A lap is one turn in every town."""
    with running(command=(sys.executable, "-c", IMPATIENT)) as host:
        yield Figure("No battle", "MB", host.megabytes())
        tables = []
        for _town in range(towns):
            tables.append(table := Table(host, town_file()))
            table.waits_for_rest = False
            await table.fill(4, players_a_side=1)
        yield Figure(f"{towns} towns, once joined", "MB", host.megabytes(), at_most=300)
        for lap, turn in enumerate(script()[:laps], start=1):
            for table in tables:
                await table.play(turn)
            if lap % max(1, laps // 4) == 0:
                yield Figure(f"After {2 * towns * lap:,} commands", "MB", host.megabytes(), at_most=300)
        yield Figure("Pushes lost", "", sum(table.crowd.gaps for table in tables), at_most=0)
        for table in tables:
            await table.crowd.close()
        await asyncio.sleep(IDLE_SECONDS + 3)
        yield Figure("Once all are idle", "MB", host.megabytes())
