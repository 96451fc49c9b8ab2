"""The addresses that take a WebSocket."""

from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path

from skirmish.web.live.consumer import TableConsumer


async def refuse(scope: Any, receive: Any, send: Any) -> None:
    """Turns a socket away. The router would log a traceback for an address that it does not know."""
    await receive()
    await send({"type": "websocket.close"})


routes: list[Any] = [path("battles/<slug:battle_id>/live/", TableConsumer.as_asgi()), re_path("", refuse)]  # type: ignore[arg-type]
socket_router = URLRouter(routes)
