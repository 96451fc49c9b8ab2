"""The server's memory with many battles in play. Each has its GM, a player a side and a spectator."""

from tests.benchmarks.rigs import Table, imported, megabytes, running
from tests.benchmarks.town import town, turns

BATTLES = 50


async def soak(houses, laps):
    """A lap is one turn in every battle."""
    script = list(turns(state := town(houses), laps))
    with running() as server:
        tables = [Table(server, imported(server, state)) for _battle in range(BATTLES)]
        for table in tables:
            await table.fill(4, players_a_side=1)
        readings = [megabytes(server)]
        for lap, turn in enumerate(script, start=1):
            for table in tables:
                await table.play(turn)
            if lap % (laps // 6) == 0:
                readings.append(megabytes(server))
        gaps = sum(table.crowd.gaps for table in tables)
        for table in tables:
            await table.crowd.close()
    print(f"{BATTLES} battles of {houses} houses and units, {2 * BATTLES * laps} commands, {gaps} pushes lost")
    print(f"  MB once joined, then every {laps // 6} laps: {', '.join(f'{each:.0f}' for each in readings)}")


async def of_skirmishes():
    await soak(houses=12, laps=72)


async def of_reference_battles():
    await soak(houses=100, laps=12)
