"""`skirmish serve`: runs the server."""

import asyncio
import errno
import os
import socket
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack

from skirmish.cli.arguments import port_number
from skirmish.cli.progress import progress_line
from skirmish.cli.startup import Failure, Subparsers, start_django
from skirmish.server.capacity import raise_open_files_limit
from skirmish.server.memory import start_sweeping, tune_memory
from skirmish.server.network import EVERYWHERE, LOOPBACK, open_to_lan, open_to_public, trust_proxies
from skirmish.server.threads import tune_threads
from skirmish.server.tunnel import TunnelFailed, quick_tunnel


def add_parser(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser("serve", help="run the server (the default)")
    parser.add_argument("--port", type=port_number, default=8000, help="default: 8000")
    parser.add_argument("--lan", action="store_true", help="serve the other devices on this network too")
    parser.add_argument("--no-browser", action="store_true", help="do not open the sign-in link")
    public = parser.add_mutually_exclusive_group()
    public.add_argument("--share", action="store_true", help="serve friends anywhere, through a tunnel by cloudflared")
    public.add_argument("--public-url", metavar="URL", help="the address of your own tunnel or proxy, for invitations")
    trusting = "believe the forwarded headers of a proxy on another machine; may be repeated"
    parser.add_argument("--trusted-proxy", metavar="ADDRESS", action="append", default=[], help=trusting)
    parser.set_defaults(run=serve)


def serve(arguments: Namespace) -> None:
    interface = EVERYWHERE if arguments.lan else LOOPBACK
    port = _free_port(interface, arguments.port)
    if arguments.lan:
        open_to_lan(port)
    trust_proxies(arguments.trusted_proxy)
    if (arguments.share or arguments.public_url) and os.environ.get("SKIRMISH_URL", "").strip():
        raise Failure("SKIRMISH_URL already gives this server a public address. Unset it to use another.")
    with ExitStack() as tunnel:
        if arguments.share:
            open_to_public(_start_tunnel(tunnel, port))
        elif arguments.public_url is not None:
            open_to_public(arguments.public_url)
        _run(arguments, interface, port)


def _start_tunnel(until: ExitStack, port: int) -> str:
    try:
        with progress_line("Starting cloudflared"):
            return until.enter_context(quick_tunnel(f"http://{LOOPBACK}:{port}"))
    except TunnelFailed as failure:
        raise Failure(failure) from None


def _run(arguments: Namespace, interface: str, port: int) -> None:
    raise_open_files_limit()
    start_django()

    from django.conf import settings
    from django.db import connection

    from skirmish.accounts.sign_in import owner
    from skirmish.asgi import application, handler
    from skirmish.battles import cache, forecasts
    from skirmish.server.daphne_server import LimitedServer
    from skirmish.server.health import channel_layer_fault
    from skirmish.web.access.links import sign_in_path
    from skirmish.web.live import hub

    if fault := channel_layer_fault():
        raise Failure(f"Cannot use the Redis that REDIS_URL names: {fault}")
    local_url = f"http://{LOOPBACK}:{port}"
    link = "" if settings.IS_SHARED_HOST else local_url + sign_in_path(owner())

    def announce() -> None:
        if link:
            print(f"Sign in as the GM (the link works once):\n  {link}")
        print(f"Skirmish is serving {settings.PUBLIC_URL or local_url}/ with its data in {settings.DATA_DIR}")
        if arguments.share:
            print("That address is new at each start, and may take a moment to answer. Invite has the links.")
        if arguments.lan:
            print("\n".join(f"On this network: {url}/" for url in settings.LAN_URLS) or "No network address was found.")
        print("Press Ctrl+C to stop.", flush=True)
        if link and not arguments.no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    connection.close()  # This thread has no more use for it.
    tune_memory()
    tune_threads()
    start_sweeping(cache.drop_idle)
    server = LimitedServer(application, interface, port, viewers=hub.viewers, on_ready=announce)
    server.run()
    if server.abort_start:
        raise Failure(f"Port {port} is already in use. Choose another with --port.")
    asyncio.get_event_loop().run_until_complete(handler.finish_requests())
    forecasts.end_all()


def _free_port(interface: str, port: int) -> int:
    try:
        with socket.create_server((interface, port)) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        problem = "is already in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
        raise Failure(f"Port {port} {problem}. Choose another with --port.") from None


def _has_desktop() -> bool:
    """Whether there is a graphical desktop. Without one, `webbrowser` would start a text browser."""
    return os.name == "nt" or os.uname().sysname == "Darwin" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
