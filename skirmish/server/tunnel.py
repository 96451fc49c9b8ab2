"""A quick tunnel by `cloudflared`, for `skirmish --share`."""

import logging
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

logger = logging.getLogger(__name__)

# It names api.trycloudflare.com when it fails to reach that.
QUICK_ADDRESS = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
WAIT_SECONDS = 45
MISSING = (
    "--share needs cloudflared, which is not installed. Get it with “winget install Cloudflare.cloudflared” on "
    "Windows, with “brew install cloudflared” on a Mac, or from https://github.com/cloudflare/cloudflared/releases."
)
# Runs a command until its own input ends, as that does even when the server is killed outright.
RUN_UNTIL_END_OF_INPUT = """
import os, subprocess, sys, threading
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: os._exit(child.wait() & 255), daemon=True).start()
sys.stdin.read()
child.terminate()
threading.Event().wait(2)
child.kill()
"""


class TunnelFailed(Exception):
    """Its message is for the GM."""


@contextmanager
def quick_tunnel(local_url: str) -> Iterator[str]:
    """The public address of a tunnel to a local one, while the block lasts."""
    if not (program := shutil.which("cloudflared")):
        raise TunnelFailed(MISSING)
    command = [program, "tunnel", "--no-autoupdate", "--url", local_url]
    with subprocess.Popen(
        [sys.executable, "-I", "-c", RUN_UNTIL_END_OF_INPUT, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        assert process.stdin is not None
        address, is_ending = Future[str](), threading.Event()
        reader = threading.Thread(target=_read, args=[process.stdout, address, is_ending], daemon=True)
        reader.start()
        try:
            yield _awaited(address)
        finally:
            is_ending.set()
            process.stdin.close()
            reader.join(WAIT_SECONDS)


def _awaited(address: Future[str]) -> str:
    try:
        return address.result(WAIT_SECONDS)
    except TimeoutError:
        raise TunnelFailed(f"cloudflared gave no address in {WAIT_SECONDS} seconds. Is this computer online?") from None


def _read(lines: Iterable[str], address: Future[str], is_ending: threading.Event) -> None:
    """Reads on after the address, since a full pipe would stop the tunnel."""
    last = "nothing"
    for line in filter(None, map(str.strip, lines)):
        last = line
        if not address.done() and (found := QUICK_ADDRESS.search(line)):
            address.set_result(found[0])
    if not address.done():
        address.set_exception(TunnelFailed(f"cloudflared ended with no address. It last said: {last}"))
    elif not is_ending.is_set():
        logger.warning("The tunnel has ended. Start Skirmish again for a new one. cloudflared last said: %s", last)
