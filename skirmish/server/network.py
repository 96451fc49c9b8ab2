"""The addresses that the server can be reached at."""

import ipaddress
import os
import re
import socket
from collections.abc import Iterable

import ifaddr

from skirmish.server.environment import as_network, as_origin

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
# As Linux and macOS name them, and as Windows describes them. It is only a guess, so the GM is shown them all.
VIRTUAL_ADAPTER = re.compile(r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg)|virtual|vpn|tunnel", re.I)


def lan_addresses() -> list[str]:
    """This machine's addresses, read from its interfaces, with the likeliest to reach a phone first."""
    found = [
        (bool(VIRTUAL_ADAPTER.search(adapter.nice_name)), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not (address := ipaddress.ip_address(each.ip)).is_loopback
        if not address.is_link_local
    ]
    return [address for *_rank, address in sorted(found, key=lambda each: each[:2])]


def open_to_lan(port: int) -> None:
    """Adds this machine's names and addresses to the environment, before the settings read it."""
    # A name in another alphabet travels in the Host header as Punycode.
    name = socket.gethostname().encode("idna").decode()
    _add_to_variable("SKIRMISH_HOSTS", name, f"{name}.local")
    _add_to_variable("SKIRMISH_LAN_URL", *(f"http://{address}:{port}" for address in lan_addresses()))


def open_to_public(url: str) -> None:
    os.environ["SKIRMISH_PUBLIC_URL"] = as_origin(url.strip(), "--public-url", "https://maps.example.org")


def trust_proxies(addresses: Iterable[str]) -> None:
    _add_to_variable("SKIRMISH_TRUSTED_PROXIES", *(str(as_network(each, "--trusted-proxy")) for each in addresses))


def _add_to_variable(name: str, *values: str) -> None:
    os.environ[name] = " ".join([os.environ.get(name, ""), *values])
