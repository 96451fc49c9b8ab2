"""How soon a player has the tiles of a 40-megapixel picture, walking over unexplored ground."""

import json
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from PIL import Image

from tests.benchmarks.figures import Figure
from tests.benchmarks.rigs import running
from tests.support.server import Visitor, follow

SIDE_PIXELS = 6325
TILE = re.compile(r'/battles/[^"]+\.tile\.webp')
# As many as a browser opens to one server.
CONNECTIONS = 6


def paint(path):
    """Grain at several scales, which packs about as badly as a painted map."""
    bands = [Image.effect_noise((SIDE_PIXELS // scale,) * 2, 30) for scale in (4, 8, 32)]
    Image.merge("RGB", [band.resize((SIDE_PIXELS,) * 2) for band in bands]).save(path, quality=85)


def forty_megapixels(steps=12):
    with running() as host, ThreadPoolExecutor(CONNECTIONS) as connections:
        paint(file := host.data / "cave.jpg")
        options = "--ruleset freeform --picture-width-m 80 --unexplored yes --json"
        links = json.loads(host.run("import", file, *options.split()))
        gm = Visitor(host, links).as_gm()
        side = gm.state()["sides"][0]
        player = Visitor(host, links).as_player(side["name"])
        gm.do("configure", sight_range_m=12)
        gm.do("add-unit", name="Scout", side=side["id"], col=10, row=40)
        revision, scout = gm.do("start")["revision"], gm.unit("Scout")["id"]

        def fetch(html):
            replies = connections.map(player.http.get, set(TILE.findall(html)))
            return [len(reply.raise_for_status().content) for reply in replies]

        start = time.perf_counter()
        fetch(player.http.get(player.table).text)
        yield Figure("First page and its tiles, with the picture still to cut", "s", time.perf_counter() - start)
        times, sizes = [], []
        with player.socket() as live:
            live.recv(60)
            for step in range(1, steps + 1):
                start = time.perf_counter()
                with host.counting_cpu("step"):
                    moved = player.do("move", unit=scout, col=10 + 2 * step, row=40, revision=revision)["revision"]
                    sizes.append(fetch(follow(live, revision, to=moved)))
                times.append((time.perf_counter() - start) * 1000)
                follow(live, moved, to=(revision := player.do("end-turn", unit=scout)["revision"]))
        yield Figure("First step until its tiles have arrived", "ms", times[0])
        yield Figure("Later steps, median", "ms", statistics.median(times[1:]), at_most=250)
        yield Figure("Later steps, the slowest", "ms", max(times[1:]))
        yield Figure("A step and its tiles, server CPU, median", "ms", statistics.median(host.samples["step"]))
        yield Figure("Tiles a step, median", "", statistics.median(map(len, sizes)))
        yield Figure("Their size together, median", "KB", statistics.median(map(sum, sizes)) / 1000)
        yield Figure(
            "The cut picture on disk", "MB", sum(each.stat().st_size for each in host.data.glob("tiles/*")) / 1e6
        )
