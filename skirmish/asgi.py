"""The ASGI application: Django for HTTP, and one socket route for the live table."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "skirmish.settings")
django.setup(set_prefix=False)

# These import models, so Django must be set up first.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter  # noqa: E402

from skirmish.web.handler import PooledHandler  # noqa: E402
from skirmish.web.live.consumer import TableConsumer  # noqa: E402
from skirmish.web.middleware.body_limit import BodyLimit  # noqa: E402

application = ProtocolTypeRouter(
    {"http": BodyLimit(PooledHandler()), "websocket": AuthMiddlewareStack(TableConsumer.as_asgi())}
)
