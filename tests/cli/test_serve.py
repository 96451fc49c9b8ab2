import re
import socket

import httpx
import ifaddr
import pytest

from skirmish.server import environment, network
from tests.support.server import Server, Visitor, one_line, run_skirmish


def test_a_first_start_migrates_makes_a_key_and_prints_a_link_that_signs_in(tmp_path):
    with Server(tmp_path / "data", first_run=True) as server:
        assert (server.data / "secret-key").stat().st_mode & 0o077 == 0
        gm = Visitor(server, {"battle": "", "sign_in": server.sign_in_path}).as_gm()
        assert "Your battles" in gm.http.get("/").text
        first_link = server.sign_in_path
        server.kill()
        server.start()
        assert server.sign_in_path != first_link
        assert "Your battles" in gm.http.get("/").text


def test_a_demo_is_in_play_with_a_player_run_unit_to_move(server):
    links = server.demo()
    assert set(links) == {"battle", "sign_in", "sides", "spectator"}
    units = [unit for side in links["sides"] for unit in Visitor(server, links).as_player(side).state()["units"]]
    assert [unit["name"] for unit in units if unit["can_act"]] == ["Fighter"]


def test_link_prints_a_working_sign_in_link(server):
    assert httpx.get(server.run("link", "--port", server.port).strip(), trust_env=False).status_code == 200


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in one_line(run_skirmish(tmp_path, "--port", port))


def test_a_data_folder_that_cannot_be_made_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to the data folder" in one_line(run_skirmish(tmp_path / "file" / "data", "--port", 0))


def test_a_damaged_database_gets_one_line(tmp_path):
    (tmp_path / "skirmish.db").write_text("not a database, though long enough to be taken for one " * 9)
    assert "Cannot use the database" in one_line(run_skirmish(tmp_path, "demo", "tavern"))


@pytest.mark.parametrize(
    ("words", "env", "cause"),
    [
        (["demo", "castle"], {}, "tavern"),
        (["serve", "--port", "http"], {}, "a port is a number"),
        (["demo", "tavern"], {"SKIRMISH_HOSTS": "*"}, "* is not allowed"),
        (["demo", "tavern"], {"SKIRMISH_URL": "maps.example.org"}, "SKIRMISH_URL"),
        (["demo", "tavern"], {"DATABASE_URL": "nonsense"}, "DATABASE_URL"),
    ],
)
def test_a_bad_argument_or_setting_gets_one_line(tmp_path, words, env, cause):
    assert cause in one_line(run_skirmish(tmp_path, *words, env=env))


def test_a_shared_host_prints_no_link_and_signs_in_by_password(tmp_path):
    assert "too short" in one_line(run_skirmish(tmp_path, "adduser", "gm", input="short\n"))
    assert run_skirmish(tmp_path, "adduser", "gm", input="crooked lantern\n").returncode == 0
    with Server(tmp_path, env={"SKIRMISH_URL": "http://maps.example.org"}) as server:
        assert "/sign-in/" not in server.banner
        gm = Visitor(server, links := server.demo())
        gm.http.get("/")
        assert "Your battles" in gm.post("/sign-in/", username="gm", password="crooked lantern").text
        assert f"http://maps.example.org{links['spectator']}" in gm.http.get(f"{gm.table}invite/").text


def test_invitations_name_the_lan_address_though_the_gm_is_on_loopback(tmp_path):
    with Server(tmp_path, env={"SKIRMISH_LAN_URL": "http://table.test:8000"}) as server:
        gm = Visitor(server, server.demo()).as_gm()
        hosts = re.findall(r'value="http://(.*?)/', gm.http.get(f"{gm.table}invite/").text)
        assert hosts == ["table.test:8000"] * 3


@pytest.mark.parametrize(
    "virtual",
    [
        "docker0",
        "bridge100",
        "VirtualBox Host-Only Ethernet Adapter",
        "Hyper-V Virtual Ethernet Adapter",
        "TAP-Windows",
    ],
)
def test_the_address_of_a_real_interface_comes_first(monkeypatch, virtual):
    found = {"lo": "127.0.0.1", virtual: "172.17.0.1", "eth1": "169.254.3.3", "wlan0": "192.168.1.20"}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.lan_addresses() == ["192.168.1.20", "172.17.0.1"]


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    with Server(tmp_path / "Стол", env={"PYTHONIOENCODING": "cp1252"}) as server:
        assert r"\u0421\u0442\u043e\u043b" in server.banner
        assert r"\u0141" in server.run("backup", "Łuk.zip")


def test_lan_offers_every_address_after_the_one_that_was_set(monkeypatch):
    monkeypatch.setattr(network, "lan_addresses", lambda: ["192.168.56.1", "192.168.1.20"])
    monkeypatch.setattr(socket, "gethostname", lambda: "стол")
    monkeypatch.setenv("SKIRMISH_LAN_URL", "http://192.168.1.20:8000")
    monkeypatch.setenv("SKIRMISH_HOSTS", "")
    network.open_to_lan(8000)
    urls = environment.origins("SKIRMISH_LAN_URL", "")
    assert urls == ["http://192.168.1.20:8000", "http://192.168.56.1:8000"]
    assert environment.hosts(*urls) == ["xn--k1afie", "xn--k1afie.local", "192.168.1.20", "192.168.56.1"]
