"""Editing a town at the limits: 1,000 houses, 20,000 wall segments and 1,000 units."""

import re

from tests.benchmarks.figures import compared
from tests.benchmarks.inputs import town_file
from tests.benchmarks.rigs import in_both_versions

HOUSES = 1000


def houses_of(table):
    """The ids of the buildings, from the GM's page."""
    return re.findall(r'class="floor" data-thing="([\w-]+)"', table.host.gm.http.get(table.path).text)


async def one_house(houses=HOUSES, times=2):
    async with in_both_versions(town_file(houses), 5) as tables:
        for house in houses_of(tables[0])[:times]:
            for table in tables:
                await table.command("shift-things", table.gm, things=house, dx=0.25, dy=0)
        for table in tables:
            await table.command("edit-things", table.gm, things=house, name="Inn")
    yield compared(f"Moving one house of {houses:,}", "ms", tables, "shift-things", at_most=0.1)
    yield compared(f"Renaming one house of {houses:,}", "ms", tables, "edit-things")
