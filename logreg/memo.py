"""Compute a result when it is first asked for, and keep it on the object that it belongs to.

Both decorators take a method, or a function whose first argument is an object with a `__dict__`.
The results go when that object does. `functools.cached_property` takes no arguments, and in
Python 3.11 makes all visitors queue on one lock.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Owner = TypeVar("Owner")


def once(function: Function) -> Function:
    """Keep the result for each set of arguments, which must be hashable."""
    return _memoised(function, keep_all=True)


def latest(function: Function) -> Function:
    """Keep only the result for the latest arguments, where results are large."""
    return _memoised(function, keep_all=False)


def replace_keeping_results(owner: Owner, **changes: Any) -> Owner:
    """A dataclass with changes on which none of its kept results depends. Both then share them."""
    changed = replace(cast(Any, owner), **changes)
    vars(changed)["_memo"] = vars(owner).setdefault("_memo", {})
    return changed


def copy_without_results(owner: Owner) -> Owner:
    """A shallow copy that is about to be changed. A plain one would share the kept results."""
    copied = copy(owner)
    vars(copied).pop("_memo", None)
    return copied


def _memoised(function: Function, keep_all: bool) -> Function:
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(owner: Any, *arguments: Any, **keywords: Any) -> Any:
        memo = vars(owner).setdefault("_memo", {})
        call = (arguments, *keywords.items())
        key = (name, call) if keep_all else name
        entry = memo.get(key)
        if entry is None or entry[0] != call:
            entry = memo[key] = (call, function(owner, *arguments, **keywords))
        return entry[1]

    return cast(Function, remembering)
