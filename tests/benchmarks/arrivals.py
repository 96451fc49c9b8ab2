"""2,000 spectators at once, with the players behind them: loading the page, opening its socket, and after a restart."""

import asyncio
import gzip
import html
import re
import time

from tests.benchmarks.crowd import Crowd, Poster
from tests.benchmarks.figures import Figure
from tests.benchmarks.inputs import town_file
from tests.benchmarks.rigs import Table, running
from tests.benchmarks.town import SIDES

SPECTATORS = 2000
PLAYERS_LATER_SECONDS = 0.5


async def at_once(spectators=SPECTATORS):
    """Nobody tries twice."""
    with running() as host:
        table = Table(host, town_file())
        players, crowd = [table.new_player(side) for side in SIDES * 2], Crowd(host, f"{table.path}live/")
        queries = {}

        async def load_page(cookies):
            poster = Poster(host, cookies)
            page = await poster.get(table.path)
            poster.close()
            if cookies not in queries:
                queries[cookies] = html.unescape(re.search(r'live/(\?[^"]+)', gzip.decompress(page).decode())[1])

        async def open_socket(cookies):
            await crowd.add(cookies, query=queries[cookies])

        for name, enter in (("Page", load_page), ("Socket", open_socket), ("Socket after a restart", open_socket)):
            if "restart" in name:
                await crowd.close()
                host.restart()
            watching = asyncio.gather(*(_seconds(enter(table.spectator)) for _each in range(spectators)))
            await asyncio.sleep(PLAYERS_LATER_SECONDS)
            playing = await asyncio.gather(*(_seconds(enter(cookies)) for cookies in players))
            watching = await watching
            yield Figure(f"{name}, left out", "", [*watching, *playing].count(None), at_most=0)
            yield Figure(f"{name}, the longest wait of a player", "s", max(filter(None, playing), default=0))
            yield Figure(f"{name}, the longest wait of a spectator", "s", max(filter(None, watching), default=0))
        await crowd.close()


async def _seconds(entering):
    """None for someone who does not get in, whatever the reason."""
    start = time.perf_counter()
    (fault,) = await asyncio.gather(entering, return_exceptions=True)
    return None if fault else time.perf_counter() - start
