"""Whether the channel layer can be reached, for start-up and the health route."""

import asyncio

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

PATIENCE_SECONDS = 5


@async_to_sync
async def channel_layer_fault() -> str:
    """Blank if a message could be sent."""
    try:
        layer = get_channel_layer()
        assert layer is not None
        await asyncio.wait_for(layer.group_send("nobody", {"type": "probe"}), PATIENCE_SECONDS)
    except Exception as error:  # Each layer has errors of its own.
        return " ".join(str(error).split()) or "It did not answer in time."
    return ""
