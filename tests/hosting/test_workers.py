"""Two workers over one PostgreSQL and one Redis."""

from tests.hosting.services import shared_by_workers
from tests.server import Server, Visitor


def test_a_seat_taken_at_one_worker_plays_at_another(tmp_path, postgres, redis):
    env = shared_by_workers(postgres, redis)
    with Server(tmp_path, env=env) as first, Server(tmp_path, env=env) as second:
        player = Visitor(first, first.demo()).as_player("Adventurers")
        player.through(second).do("move", unit=player.unit("Fighter")["id"], col=12, row=16)
        assert player.unit("Fighter")["col"] == 12
    assert not (tmp_path / "skirmish.db").exists()
