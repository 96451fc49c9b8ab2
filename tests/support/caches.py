"""What a server keeps in memory about its battles."""

from skirmish.battles import cache
from skirmish.web.rendering import cache as render_cache


def forget_everything():
    """As a restart would. A new cache of states or renderings must be emptied here too."""
    cache.forget_all()
    render_cache._caches.clear()
