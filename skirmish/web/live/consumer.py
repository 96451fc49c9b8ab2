"""The socket at /battles/ID/live/. It only pushes: whatever a browser sends on it is ignored."""

import json
import logging
from typing import Any
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils.translation import get_language_from_request

from skirmish.rules.registry import RulesetUnavailable
from skirmish.server.capacity import max_viewers
from skirmish.web.access.grants import Grants
from skirmish.web.access.requests import admit, find_battle
from skirmish.web.live import hub
from skirmish.web.live.audience import ViewerKey
from skirmish.web.middleware.security import is_own_origin

logger = logging.getLogger(__name__)


class TableConsumer(AsyncWebsocketConsumer):
    """One open page's socket. It checks who is asking, and then joins the battle's hub."""

    # The hub listens to the channel layer once for all its sockets.
    channel_layer_alias = "none"
    viewer_key: ViewerKey
    version_held = ""
    _hub: hub.Hub | None = None

    async def connect(self) -> None:
        scope: Any = self.scope
        headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
        battle_id = scope["url_route"]["kwargs"]["battle_id"]
        if not is_own_origin(headers, is_secure=scope.get("scheme") == "wss"):
            await self.close()
            return
        try:
            self.viewer_key = await database_sync_to_async(_viewer_key, thread_sensitive=False)(
                battle_id, scope, headers
            )
        except (Http404, PermissionDenied):
            await self.close()
            return
        except RulesetUnavailable as refusal:
            await self.accept()  # A refused handshake could carry no reason.
            await self.send(json.dumps({"code": refusal.code, "reason": str(refusal)}))
            await self.close(hub.TURNED_AWAY)
            return
        self.version_held = _argument(scope, "edition")
        await self.accept()
        # Only a GM's key has a session, and a crowd must not lock the GM out.
        if hub.viewers() >= max_viewers() and not self.viewer_key.session:
            logger.warning("Refused a viewer: this system lets a server hold %s open pages.", max_viewers())
            await self.close(hub.FULL)
            return
        self._hub = hub.join(battle_id, self)

    async def disconnect(self, code: int) -> None:
        if self._hub:
            self._hub.leave(self)


def _viewer_key(battle_id: str, scope: Any, headers: dict[str, str]) -> ViewerKey:
    """Checks access. The key names the viewer that was admitted, so that a socket never turns into another's."""
    grants = Grants.read(scope["cookies"], scope["user"].pk)
    viewer = admit(find_battle(battle_id), grants, _argument(scope, "as")).viewer

    request = HttpRequest()
    request.COOKIES, request.META = scope["cookies"], {"HTTP_ACCEPT_LANGUAGE": headers.get("accept-language", "")}
    session = scope["session"].session_key if viewer.is_owner else ""
    return ViewerKey(grants, viewer.name, get_language_from_request(request), session)


def _argument(scope: Any, name: str) -> str:
    query: str = scope["query_string"].decode("latin1")
    return parse_qs(query).get(name, [""])[0]
