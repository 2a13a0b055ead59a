"""Dataclasses to JSON's values and back, led by their fields' annotations."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np


class UnknownFieldError(Exception):
    """A field that this release does not have. Passing over it would change the results."""


def to_plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def from_plain(kind: Any, value: Any) -> Any:
    """`value` as the annotation `kind` describes it. Raises ValueError if it has another form."""
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return _first_that_fits(parts, value)
    if is_dataclass(origin) and isinstance(value, dict):
        hints = get_type_hints(kind)
        if unknown := sorted(value.keys() - hints.keys()):
            raise UnknownFieldError(unknown[0])
        return kind(**{name: from_plain(hints[name], item) for name, item in value.items()})
    if origin in (Mapping, dict) and isinstance(value, dict):
        return {key: from_plain(parts[1], item) for key, item in value.items()}
    if origin is tuple and isinstance(value, list):
        kinds = parts[:1] * len(value) if parts[-1] is ... else parts
        return tuple(from_plain(*pair) for pair in zip(kinds, value, strict=True))
    if _is_scalar(origin, parts, value):
        return value
    raise ValueError("a choice has the wrong form")


def _first_that_fits(kinds: tuple[Any, ...], value: Any) -> Any:
    for kind in kinds[:-1]:
        try:
            return from_plain(kind, value)
        except ValueError:
            continue
    return from_plain(kinds[-1], value)


def _is_scalar(origin: Any, parts: tuple[Any, ...], value: Any) -> bool:
    if origin is Literal:
        return value in parts
    if origin is float:
        return isinstance(value, int | float)
    return origin is Any or (origin in (str, int, bool, NoneType) and isinstance(value, origin))
