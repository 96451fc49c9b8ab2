import re
from ipaddress import ip_network
from pathlib import Path

import httpx
import pytest

from skirmish.server.proxies import as_forwarded
from tests.support.server import Server, Visitor, one_line, run_skirmish, wait_until
from tests.support.tunnels import QUICK_HOST, cloudflared

PUBLIC = "https://maps.example.org"


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("public"), options=("--public-url", f"{PUBLIC}/")) as server:
        yield server


def through(server, path, visitor="203.0.113.5", method="GET", **headers):
    """As a proxy on this machine would send it."""
    forwarded = {"Host": "maps.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": visitor}
    return httpx.request(method, server.url + path, headers=forwarded | headers, trust_env=False)


def test_the_gm_stays_on_loopback_and_invites_to_the_public_address(public):
    gm = Visitor(public, public.demo() | {"sign_in": public.sign_in_path}).as_gm()
    assert set(re.findall(r'value="(http.*?)/battles', gm.http.get(f"{gm.table}invite/").text)) == {PUBLIC}
    assert through(public, gm.table, visitor="127.0.0.1").status_code == 403


def test_nothing_is_redirected_for_good_and_cookies_are_secure_where_they_can_be(public):
    page = through(public, "/sign-in/")
    assert ("Secure" in page.headers["Set-Cookie"], "Strict-Transport-Security" in page.headers) == (True, False)
    assert through(public, "/sign-in").status_code == 302
    assert through(public, "/sign-in/", **{"X-Forwarded-Proto": "http"}).status_code == 200


def test_each_visitor_has_a_throttle_and_cannot_choose_it(public):
    tries = [
        through(public, "/sign-in/x/", f"10.0.0.{each}, 198.51.100.1", **{"X-Real-IP": f"10.0.0.{each}"})
        for each in range(11)
    ]
    assert (tries[-1].status_code, through(public, "/sign-in/x/", "198.51.100.2").status_code) == (429, 403)


def test_the_console_names_the_option_for_an_unknown_host_or_origin(public):
    assert through(public, "/", Host="other.example").status_code == 400
    assert "--public-url" in through(public, "/sign-in/", method="POST", Origin="https://third.example").text
    assert all(f"--public-url https://{each}.example" in public.log for each in ("other", "third"))


@pytest.mark.parametrize(
    ("peer", "hops", "visitor", "scheme"),
    [
        ("127.0.0.1", "1.1.1.1, 2.2.2.2", "2.2.2.2", "wss"),
        ("10.0.0.1", "1.1.1.1, 2.2.2.2, 10.0.0.2", "2.2.2.2", "wss"),
        ("127.0.0.1", "1.1.1.1, unknown", "127.0.0.1", "wss"),
        ("192.168.1.9", "1.1.1.1", "192.168.1.9", "ws"),
    ],
)
def test_only_a_trusted_proxy_is_believed(settings, peer, hops, visitor, scheme):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/24")]
    headers = [(b"x-forwarded-for", hops.encode()), (b"x-forwarded-proto", b"https"), (b"x-forwarded-host", b"a.test")]
    scope = as_forwarded({"type": "websocket", "scheme": "ws", "client": [peer, 1], "headers": headers})
    assert (scope["client"][0], scope["scheme"], b"host" in dict(scope["headers"])) == (
        visitor,
        scheme,
        scheme == "wss",
    )


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_share_reads_the_tunnels_address_and_ends_it(tmp_path, ending):
    with Server(tmp_path / "data", env=cloudflared(tmp_path), options=["--share"]) as server:
        process, *arguments = (tmp_path / "ran").read_text().split()
        gm = Visitor(server, server.demo()).as_gm()
        invite = gm.http.get(f"{gm.table}invite/").text
        assert (f"https://{QUICK_HOST}/battles/" in invite, "changes each time" in invite) == (True, True)
        assert (arguments[-1], through(server, "/sign-in/", Host=QUICK_HOST).status_code) == (server.url, 200)
        getattr(server.process, ending)()
        wait_until(lambda: not Path("/proc", process).exists(), 20)


def test_a_tunnel_or_an_address_that_will_not_do_gets_one_line(tmp_path):
    def refusal(*words, env=None):
        return one_line(run_skirmish(tmp_path / "data", "--port", 0, *words, env=env))

    failing = cloudflared(tmp_path, says='failed to request: Post "https://api.trycloudflare.com/tunnel"', stays=False)
    assert "brew install cloudflared" in refusal("--share", env={"PATH": str(tmp_path / "nowhere")})
    assert "failed to request" in refusal("--share", env=failing)
    assert "--public-url must be a scheme and a host" in refusal("--public-url", "maps.example.org/table")
    assert "--trusted-proxy takes an address" in refusal("--trusted-proxy", "nginx")
    assert "SKIRMISH_URL already" in refusal("--public-url", PUBLIC, env={"SKIRMISH_URL": PUBLIC})
