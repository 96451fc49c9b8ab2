"""What a move and a join ask of the database, counted and not timed."""

from contextlib import contextmanager
from dataclasses import dataclass

from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from skirmish.battles import cache
from skirmish.battles.models import Battle, Entry, LogLine
from skirmish.web.access.grants import Grants
from skirmish.web.live.broadcast import Broadcast, ViewerKey


@dataclass
class Cost:
    """`steps` are those of SQLite's own engine, which takes several for every row it reads."""

    queries: int = 0
    steps: int = 0


@contextmanager
def counted():
    cost = Cost()

    def step():
        cost.steps += 1

    connection.ensure_connection()
    connection.connection.set_progress_handler(step, 1)
    with CaptureQueriesContext(connection) as queries:
        yield cost
    connection.connection.set_progress_handler(None, 1)
    cost.queries = sum("SAVEPOINT" not in each["sql"] for each in queries)


def viewer_keys_of(party, *guests):
    cookies = ({name: morsel.value for name, morsel in guest.client.cookies.items()} for guest in guests)
    owners = (party.battle.owner_id if guest is party.gm else None for guest in guests)
    return {ViewerKey(Grants.read(*each), "", "en"): 1 for each in zip(cookies, owners, strict=True)}


def lengthen_history(party, entries):
    """With copies of the latest entry, which only the GM is told of: the others' logs then lie far back."""
    battle = Battle.objects.get(pk=party.battle.pk)
    entry = battle.entries.values().get(revision=battle.revision)
    line = LogLine.objects.filter(entry=entry["id"]).first()
    revisions = range(battle.revision + 1, entries + 1)
    copies = Entry.objects.bulk_create(
        Entry(**{**entry, "id": None, "revision": each, "key": f"copy {each}"}) for each in revisions
    )
    LogLine.objects.bulk_create(
        LogLine(battle=battle, entry=each, viewpoint="gm", number=1, event=line.event) for each in copies
    )
    Battle.objects.filter(pk=battle.pk).update(revision=F("revision") + len(copies))


def cold_join(party):
    cache.forget_all()
    with counted() as cost:
        for guest in (party.gm, party.blue, party.spectator):
            assert guest.get().status_code == 200
        Broadcast(party.battle.uid).prepare(viewer_keys_of(party, party.gm, party.blue, party.spectator))
    return cost
