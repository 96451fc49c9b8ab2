"""The baseline: it takes a POST, commits one row and pushes a fixed kilobyte to every socket through a hub.

It has the project's settings, middleware and server. `RELAY=stock` runs it as Django and Channels come, and
`RELAY=trimmed` with the project's own handler, kept connections and way of pushing.
"""

import asyncio
import itertools
import os
import sys

import django
from asgiref.sync import async_to_sync
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.http import JsonResponse
from django.urls import path
from django.utils import timezone

from skirmish.server.event_loop import run_on_server_loop

sockets, hubs, revisions = set(), [], itertools.count(1)


def post(request):
    from django.contrib.sessions.models import Session

    revision = next(revisions)
    with transaction.atomic():
        Session.objects.create(session_key=revision, session_data=request.POST["key"], expire_date=timezone.now())
    send, message = get_channel_layer().group_send, {"type": "wake", "revision": revision}
    if os.environ["RELAY"] == "stock":
        async_to_sync(send)("relay", message)
    else:
        run_on_server_loop(send("relay", message))
    return JsonResponse({"revision": revision})


urlpatterns = [path("commands/", post)]


async def hub():
    layer = get_channel_layer()
    await layer.group_add("relay", channel := await layer.new_channel())
    while True:
        revision = (await layer.receive(channel))["revision"]
        text = f'<i data-revision="{revision}" data-since="{revision - 1}"></i>'.ljust(1024)
        for socket in list(sockets):
            await socket.send(text)


class Viewer(AsyncWebsocketConsumer):
    channel_layer_alias = "none"

    async def connect(self):
        if not hubs:
            hubs.append(asyncio.create_task(hub()))
        await self.accept()
        await self.send('<i data-revision="0"></i>')
        sockets.add(self)

    async def disconnect(self, code):
        sockets.discard(self)


def main(port, is_stock):
    os.environ["DJANGO_SETTINGS_MODULE"] = "skirmish.settings"
    settings.ROOT_URLCONF = __name__
    if is_stock:
        settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
        # The project's own two are synchronous, which would cost the stock handler further crossings.
        settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if each.startswith("django.")]
    django.setup()

    from daphne.server import Server  # isort: skip
    from channels.routing import ProtocolTypeRouter
    from django.core.handlers.asgi import ASGIHandler
    from django.db import connection

    from skirmish.server.body_limit import BodyLimit
    from skirmish.server.daphne_server import LimitedServer
    from skirmish.server.database import migrate
    from skirmish.web.handler import PooledHandler

    migrate()
    connection.close()
    routes = {"http": ASGIHandler() if is_stock else BodyLimit(PooledHandler()), "websocket": Viewer.as_asgi()}
    application, ready = ProtocolTypeRouter(routes), lambda: print("Press Ctrl+C to stop.", flush=True)
    if is_stock:
        Server(application, [f"tcp:port={port}:interface=127.0.0.1:backlog=1024"], ready_callable=ready).run()
    else:
        LimitedServer(application, "127.0.0.1", port, viewers=sockets.__len__, on_ready=ready).run()


if __name__ == "__main__":
    main(sys.argv[sys.argv.index("--port") + 1], os.environ["RELAY"] == "stock")
