"""A cache for methods with one bound for the whole process, so that memory does not grow with the battles in play."""

import weakref
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(most: int) -> Callable[[Method], Method]:
    """Keeps the results used last, of all instances together, and does not keep an instance alive."""

    def decorate(method: Method) -> Method:
        @lru_cache(most)
        def recall(instance: weakref.ref[Any], *arguments: Hashable) -> Any:
            return method(instance(), *arguments)

        @wraps(method)
        def call(self: object, *arguments: Hashable) -> Any:
            return recall(weakref.ref(self), *arguments)

        return cast(Method, call)

    return decorate
