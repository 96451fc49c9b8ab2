"""`skirmish serve`."""

import errno
import ipaddress
import os
import re
import socket
import threading
import webbrowser
from argparse import ArgumentTypeError, Namespace

import ifaddr

from skirmish.cli.startup import Failure, Subparsers, start_django
from skirmish.server.capacity import raise_open_files_limit

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
# As Linux and macOS name them, and as Windows describes them. It is only a guess, so the GM is shown them all.
VIRTUAL_ADAPTER = re.compile(r"^(docker|br-|bridge|veth|virbr|vmnet|vbox|u?tun|tap|wg)|virtual|vpn|tunnel", re.I)


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("serve", help="run the server (the default)")
    parser.add_argument("--port", type=port_number, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="serve the other devices on this network too")
    parser.add_argument("--no-browser", action="store_true", help="do not open the sign-in link")
    parser.set_defaults(run=serve)


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)


def serve(arguments: Namespace) -> None:
    interface = EVERYWHERE if arguments.lan else LOOPBACK
    port = _free_port(interface, arguments.port)
    if arguments.lan:
        _open_to_lan(port)
    raise_open_files_limit()
    start_django()

    from django.conf import settings
    from django.db import connection

    from skirmish.accounts.sign_in import owner
    from skirmish.battles import forecasts
    from skirmish.server.daphne_server import run_server
    from skirmish.server.health import channel_layer_fault
    from skirmish.web.access.links import sign_in_path

    if fault := channel_layer_fault():
        raise Failure(f"Cannot use the Redis that REDIS_URL names: {fault}")
    local_url = f"http://{LOOPBACK}:{port}"
    link = "" if settings.PUBLIC_URL else local_url + sign_in_path(owner())

    def announce() -> None:
        if link:
            print(f"Sign in as the GM (the link works once):\n  {link}")
        print(f"Skirmish is serving {settings.PUBLIC_URL or local_url}/ with its data in {settings.DATA_DIR}")
        if arguments.lan:
            print("\n".join(f"On this network: {url}/" for url in settings.LAN_URLS) or "No network address was found.")
        print("Press Ctrl+C to stop.", flush=True)
        if link and not arguments.no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    connection.close()  # This thread has no more use for it.
    run_server(interface, port, announce)
    forecasts.end_all()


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


def _open_to_lan(port: int) -> None:
    # A name in another alphabet travels in the Host header as Punycode.
    name = socket.gethostname().encode("idna").decode()
    _add_to_variable("SKIRMISH_HOSTS", name, f"{name}.local")
    _add_to_variable("SKIRMISH_LAN_URL", *(f"http://{address}:{port}" for address in lan_addresses()))


def _add_to_variable(name: str, *values: str) -> None:
    os.environ[name] = " ".join([os.environ.get(name, ""), *values])


def _free_port(interface: str, port: int) -> int:
    try:
        with socket.create_server((interface, port)) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        problem = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise Failure(f"Port {port} {problem}. Choose another with --port.") from None


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    return os.name == "nt" or os.uname().sysname == "Darwin" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
