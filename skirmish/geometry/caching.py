"""Caches for a process whose threads serve many battles."""

import weakref
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def cached_method(size: int) -> Callable[[Method], Method]:
    """An LRU cache for a method. Each instance has its own, which is freed with it."""

    def decorate(method: Method) -> Method:
        name = f"_cache_of_{method.__name__}"

        def cache_for(instance: weakref.ref[Any]) -> Callable[..., Any]:
            return lru_cache(size)(lambda *arguments: method(instance(), *arguments))

        @wraps(method)
        def call(self: object, *arguments: Hashable) -> Any:
            cached = getattr(self, name, None) or vars(self).setdefault(name, cache_for(weakref.ref(self)))
            return cached(*arguments)

        return cast(Method, call)

    return decorate


class _CachedProperty:
    """`functools.cached_property` without its lock."""

    def __init__(self, method: Callable[[Any], Any]) -> None:
        self._method, self.__doc__ = method, method.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = vars(instance)[self._method.__name__] = self._method(instance)
        return value


# Before Python 3.12 the standard one takes a lock shared by all instances, so one large battle would hold up the rest.
if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:
    cached_property = _CachedProperty
