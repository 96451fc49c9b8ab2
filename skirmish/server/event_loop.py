"""Lets a request's thread use the server's event loop, to which the channel layer's queues and connections belong."""

import asyncio
from collections.abc import Coroutine
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

SERVER_LOOP: ContextVar[asyncio.AbstractEventLoop] = ContextVar("SERVER_LOOP")


def run_on_server_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Waits for the coroutine's result. Outside a request, as in a subcommand, it runs on a loop of its own."""
    if loop := SERVER_LOOP.get(None):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(coroutine)
