"""The ASGI application: static files, Django's views, and the socket that pushes a battle's changes."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skirmish.settings")
django.setup(set_prefix=False)

# These import models, so Django must be set up first.
from channels.routing import ProtocolTypeRouter  # noqa: E402

from skirmish.server.body_limit import BodyLimit  # noqa: E402
from skirmish.server.proxies import ForwardedHeaders  # noqa: E402
from skirmish.server.static_files import with_static_files  # noqa: E402
from skirmish.web.handler import PooledHandler  # noqa: E402
from skirmish.web.live.admission import SpectatorQueue  # noqa: E402
from skirmish.web.live.routing import socket_router  # noqa: E402

handler = PooledHandler()
application = ForwardedHeaders(
    ProtocolTypeRouter({"http": BodyLimit(SpectatorQueue(with_static_files(handler))), "websocket": socket_router})
)
