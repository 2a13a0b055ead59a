"""Model files of earlier format versions, brought up to the present one."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from logreg.design.baselines import non_event_of
from logreg.design.settings import Settings
from logreg.messages import say


def digest(arrays: Sequence[Any], text: str) -> str:
    """SHA-256 of the arrays' numbers as doubles, where −0 and 0 are the same, and of the text."""
    numbers = np.concatenate([np.asarray(array, float).ravel() for array in arrays]) + 0.0
    return hashlib.sha256(numbers.astype("<f8").tobytes() + text.encode()).hexdigest()


def _checksum_1(plain: dict[str, Any]) -> str:
    """Version 1 covered only what a probability depends on."""
    numbers: list[float] = []
    labels: list[Any] = []
    for variable in (plain["outcome"], *plain["variables"]):
        if variable["kind"] == "number":
            numbers += [variable["centre"], variable["scale"], variable.get("fill") or 0]
        else:
            numbers += variable.get("cuts", ())
            labels += [variable["levels"], sorted(variable.get("merge", {}).items())]
    for term in plain["terms"]:
        numbers += term["knots"] if term["kind"] == "bend" else ()
        labels += [term["kind"], term["columns"]]
    arrays = [numbers, plain["kept"], plain["coefficients"], plain["covariance"]]
    return digest(arrays, json.dumps(labels))


def from_version_1(plain: dict[str, Any]) -> dict[str, Any]:
    """As version 2. Version 1 saved no reading, and took number formats from the new rows."""
    if plain["checksum"] != _checksum_1(plain):
        raise ValueError(say("its numbers or labels were changed"))
    reading = {"reading": {"rules": ["format_from_rows"]}}
    outcome, *variables = (old | reading for old in (plain["outcome"], *plain["variables"]))
    return plain | {"version": 2, "outcome": outcome, "variables": variables}


def with_own_event(settings: Settings, classes: Sequence[str]) -> Settings:
    """Up to logreg 0.4, "negative" could be the default event. A new fit must be told so."""
    is_default = not (settings.event or settings.order or settings.outcome in settings.reference)
    if is_default and len(classes) == 2 and non_event_of(settings.outcome, classes) == classes[1]:
        return settings.but(event=classes[1])
    return settings
