"""Compute a part of a result when it is first asked for, and keep it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from logreg.models.parallel import numerics

Method = TypeVar("Method", bound=Callable[..., Any])


def once(method: Method) -> Method:
    """Remember a method's result on its object, for each set of arguments.

    `functools.cached_property` would make all visitors queue on one lock in Python 3.11.
    """

    @wraps(method)
    def remembering(self: Any, *arguments: Any, **keywords: Any) -> Any:
        memo = vars(self).setdefault("_memo", {})
        if (key := (method.__name__, *arguments, *keywords.items())) not in memo:
            with numerics():
                memo[key] = method(self, *arguments, **keywords)
        return memo[key]

    return cast(Method, remembering)


def latest(method: Method) -> Method:
    """Like `once`, for results too large to keep more than the last of."""

    @wraps(method)
    def remembering(self: Any, *arguments: Any) -> Any:
        last = vars(self).get(f"_latest{method.__name__}")
        if last is None or last[0] != arguments:
            with numerics():
                last = (arguments, method(self, *arguments))
            vars(self)[f"_latest{method.__name__}"] = last
        return last[1]

    return cast(Method, remembering)
