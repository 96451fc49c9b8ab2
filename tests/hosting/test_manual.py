"""The host that docs/hosting.md sets up: nginx with TLS, two workers, PostgreSQL and Redis."""

import json
import re
import shlex
import sys
from configparser import RawConfigParser

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from skirmish.cli.main import command_line
from tests.formats.maps.files import picture
from tests.hosting.manual import ROOT, Nginx, block, variables
from tests.hosting.services import Redis, shared_by_workers
from tests.support.server import Server, Visitor, one_line, run_skirmish, wait_until, workers

PASSWORD = "crooked lantern"


@pytest.fixture(scope="module")
def nginx(tmp_path_factory, postgres):
    nginx = Nginx()
    with Redis() as redis:
        env = shared_by_workers(postgres, redis) | {"SKIRMISH_URL": nginx.url}
        with workers(data := tmp_path_factory.mktemp("host"), env) as both, nginx.before(*both):
            assert run_skirmish(data, "adduser", "gm", env=env, input=PASSWORD).returncode == 0
            nginx.links = both[0].demo()
            yield nginx
            assert "Traceback" not in both[0].log, both[0].log


def visitor(nginx):
    return Visitor(nginx, nginx.links, nginx.trust)


def sign_in(nginx, password=PASSWORD):
    gm = visitor(nginx)
    gm.http.get("/")
    assert "Your battles" in gm.post("/sign-in/", username="gm", password=password).text
    return gm


def test_a_move_over_https_reaches_a_spectator_over_wss(nginx):
    player = visitor(nginx).as_player("Adventurers")
    with visitor(nginx).as_spectator().socket() as socket:
        assert "Smithy" in socket.recv(30)
        player.do("move", unit=player.unit("Fighter")["id"], col=12, row=16)
        wait_until(lambda: "translate(12.5,16.5)" in socket.recv(30))
    assert {cookie.secure for cookie in player.http.cookies.jar} == {True}
    assert player.http.get(player.table).headers["Strict-Transport-Security"] == "max-age=31536000"


def test_plain_http_is_sent_to_https_except_for_a_workers_health(nginx):
    worker = nginx.workers[0].url
    for url in (f"http://127.0.0.1:{nginx.plain_port}", worker):
        assert httpx.get(f"{url}/sign-in/", trust_env=False).headers["Location"] == f"{nginx.url}/sign-in/"
    assert httpx.get(f"{worker}/health/", trust_env=False).json() == json.loads(block('"status"'))


def test_nginx_lets_a_large_body_through_only_to_an_upload(nginx):
    gm, padded = sign_in(nginx), picture() + bytes(3 << 20)
    assert gm.upload("/import/upload/", padded).json()["preview"]
    refusals = gm.upload("/sign-in/", padded), gm.upload("/import/upload/", bytes(102 << 20))
    assert {(reply.status_code, reply.text) for reply in refusals} == {
        (413, "Too large: the limit is 1 MB, or 100 MB for a file.")
    }


def test_the_log_has_no_token_and_shows_a_battle_staying_with_one_worker(nginx):
    nginx.links["sign_in"] = nginx.workers[0].demo()["sign_in"]  # A change of password ends the earlier link.
    earlier = len(nginx.access_log)
    visitor(nginx).as_player("Adventurers").as_spectator().as_gm().state()
    wait_until(lambda: all(each in nginx.access_log[earlier:] for each in ("POST /sign-in/- 302", "state.json")))
    for path in (nginx.links["sign_in"], nginx.links["spectator"], *nginx.links["sides"].values()):
        assert path.split("/")[-2] not in nginx.access_log
    assert len(set(re.findall(r"/battles/.* (\S+)", nginx.access_log[earlier:]))) == 1


def test_a_new_password_closes_the_gms_pages(nginx):
    worker = nginx.workers[0]
    with sign_in(nginx).socket() as socket:
        socket.recv(30)
        assert run_skirmish(worker.data, "passwd", "gm", env=worker.env, input="bent candlestick").returncode == 0
        with pytest.raises(ConnectionClosed, match="4403"):
            wait_until(lambda: not socket.recv(30))
    sign_in(nginx, "bent candlestick")
    assert run_skirmish(worker.data, "passwd", "gm", env=worker.env, input=PASSWORD).returncode == 0


def test_the_backup_brings_back_seats_and_pictures_on_another_host(nginx, postgres, tmp_path):
    worker, player, backup = nginx.workers[0], visitor(nginx).as_player("Adventurers"), tmp_path / "nightly.zip"
    (worker.data / "pictures").mkdir(exist_ok=True)
    (worker.data / "pictures" / "map.webp").write_bytes(b"pixels")
    worker.run("backup", backup)
    assert "backup of PostgreSQL" in one_line(run_skirmish(tmp_path / "sqlite", "restore", backup))
    data, env = tmp_path / "new", {"DATABASE_URL": postgres.new_database()}
    assert "not on the PATH" in one_line(run_skirmish(data, "restore", backup, env=env | {"PATH": str(tmp_path)}))
    assert run_skirmish(data, "restore", backup, env=env).returncode == 0
    with Server(data, env=env) as restored:
        returning = Visitor(restored, nginx.links)
        returning.http.cookies = dict(player.http.cookies)
        assert returning.state() == player.state()
        restored.run("demo", "street")
        restored.run("restore", backup)
        assert returning.state() == player.state()
    assert (data / "pictures" / "map.webp").read_bytes() == b"pixels"


def test_play_goes_on_through_the_other_worker_when_one_is_killed(nginx, request):
    player = visitor(nginx).as_player("Adventurers")
    port = int(re.findall(r"/battles/.*:(\d+)", nginx.access_log)[-1])
    (worker := next(each for each in nginx.workers if each.port == port)).kill()
    request.addfinalizer(nginx.restart)  # Or it would shun that worker for a while yet.
    request.addfinalizer(worker.start)
    receipt = player.do("adjust-hp", unit=player.unit("Fighter")["id"], by=-1)
    with player.socket() as socket:
        assert f'data-revision="{receipt["revision"]}"' in socket.recv(30)


def test_the_deployment_check_is_clean(tmp_path, postgres):
    env = variables("SKIRMISH_URL=") | variables("REDIS_URL=")
    env |= {"SKIRMISH_DATA": str(tmp_path), "DATABASE_URL": postgres.new_database()}
    manage = sys.executable, ROOT / "manage.py"
    result = run_skirmish(tmp_path, "check", "--deploy", "--fail-level=DEBUG", command=manage, env=env)
    assert (result.returncode, result.stdout) == (0, "System check identified no issues (2 silenced).\n"), result.stderr


def test_the_unit_runs_a_command_that_exists():
    unit = RawConfigParser()
    unit.read_string(block("[Service]", {"%i": 8001}))
    _program, *words = shlex.split(unit["Service"]["ExecStart"])
    arguments = command_line().parse_args(words)
    assert (arguments.port, arguments.lan) == (8001, False)
    assert variables("SKIRMISH_URL=")["SKIRMISH_DATA"] == f"/var/lib/{unit['Service']['StateDirectory']}"
