"""The socket at /battles/ID/live/. It takes no commands: a page only says which fragments it follows."""

import asyncio
import json
import logging
from typing import Any
from urllib.parse import parse_qs

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core.exceptions import PermissionDenied
from django.http import Http404

from skirmish.rules.registry import RulesetUnavailable
from skirmish.server.capacity import ADMISSION_SECONDS, max_viewers, reserved_for_players
from skirmish.web.live import hub
from skirmish.web.live.admission import Arrival, viewer_key_of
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

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would first queue every socket for one thread, to close database connections that it never opens."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        scope: Any = self.scope
        headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
        battle_id = scope["url_route"]["kwargs"]["battle_id"]
        if not is_own_origin(headers, is_secure=scope.get("scheme") == "wss"):
            await self.close()
            return
        try:
            async with asyncio.timeout(ADMISSION_SECONDS):
                self.viewer_key = await viewer_key_of(Arrival.read(battle_id, headers, _argument(scope, "as")))
        except (Http404, PermissionDenied):
            await self.close()
        except RulesetUnavailable as refusal:
            await self.accept()  # A refused handshake could carry no reason.
            await self.send(json.dumps({"code": refusal.code, "reason": str(refusal)}))
            await self.close(hub.TURNED_AWAY)
        except TimeoutError:
            logger.warning("Dropped a viewer who had waited %s s to be let in.", ADMISSION_SECONDS)
            await self.accept()
            await self.close(hub.TRY_AGAIN)
        else:
            await self._join(battle_id)

    async def _join(self, battle_id: str) -> None:
        self.version_held = _argument(self.scope, "edition")
        await self.accept()
        if _has_room_for(self.viewer_key):
            self._hub = hub.join(battle_id, self)
        else:
            logger.warning("Refused a viewer: this system lets a server hold %s open pages.", max_viewers())
            await self.close(hub.FULL)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._hub and text_data:
            self._hub.followers.hear(self, text_data)

    async def disconnect(self, code: int) -> None:
        if self._hub:
            self._hub.leave(self)


def _has_room_for(viewer_key: ViewerKey) -> bool:
    """A crowd must not lock out the players, and nobody the GM, whose key alone has a session."""
    limit = max_viewers() + (0 if viewer_key.is_spectator else reserved_for_players())
    return bool(viewer_key.session) or hub.viewers() < limit


def _argument(scope: Any, name: str) -> str:
    query: str = scope["query_string"].decode("latin1")
    return parse_qs(query).get(name, [""])[0]
