"""The server's memory with many battles in play."""

from tests.benchmarks.rigs import Table, imported, megabytes, running
from tests.benchmarks.town import town, turns


async def soak(battles=50, laps=60):
    """Each is the reference battle, with its GM, a player a side and a spectator. A lap is a turn in each."""
    script = list(turns(state := town(), laps))
    with running() as server:
        tables = [Table(server, imported(server, state)) for _battle in range(battles)]
        for table in tables:
            await table.fill(4, players_a_side=1)
        readings = [megabytes(server)]
        for lap, turn in enumerate(script, start=1):
            for table in tables:
                await table.play(turn)
            if lap % 10 == 0:
                readings.append(megabytes(server))
        gaps = sum(table.crowd.gaps for table in tables)
        for table in tables:
            await table.crowd.close()
    print(f"{battles} battles, {2 * battles * laps} commands, {gaps} pushes lost")
    print(f"  MB once joined, then every ten laps: {', '.join(f'{each:.0f}' for each in readings)}")
