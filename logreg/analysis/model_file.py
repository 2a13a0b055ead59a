"""The saved model as JSON. docs/model-file.md describes the format."""

import base64
import json
import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from logreg.analysis.estimates import Estimates
from logreg.analysis.inference.wald import Inference
from logreg.analysis.model_migration import digest, from_version_1, with_own_event
from logreg.analysis.shift import Distribution
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.variables import Category, Number, Variable
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.families import family_for
from logreg.models.fitting import MAX_COEFFICIENTS
from logreg.tables.cells.column_reading import REPLAYED, Reading

FORMAT, VERSION = "logreg-model", 4
ARRAYS = ("kept", "coefficients", "covariance")
MOST_SPELLED = 100  # Coefficients. The covariance of more is packed, which needs version 4.


def packed(covariance: np.ndarray) -> str:
    """The lower triangle, row by row, as Base64 of doubles: a quarter of the size of JSON."""
    triangle = covariance[np.tri(len(covariance), dtype=bool)]
    return base64.b64encode(triangle.astype("<f8").tobytes()).decode()


def _covariance(plain: dict[str, Any]) -> np.ndarray:
    if not isinstance(saved := plain["covariance"], str):
        return np.array(saved, dtype=float)
    triangle = np.frombuffer(base64.b64decode(saved, validate=True), "<f8")
    size = math.isqrt(2 * len(triangle))
    _require(size * (size + 1) == 2 * len(triangle), say("its covariance has the wrong size"))
    covariance, is_lower = np.empty((size, size)), np.tri(size, dtype=bool)
    covariance[is_lower] = covariance.T[is_lower] = triangle
    return covariance


def _plain_variable(variable: Variable) -> dict[str, Any]:
    return {"kind": type(variable).__name__.lower(), **asdict(variable)}


def _checksum(plain: dict[str, Any]) -> str:
    """Of all that the file says, however a program spaces it, orders keys or spells numbers."""
    rest = {key: content for key, content in plain.items() if key not in (*ARRAYS, "checksum")}
    canonical = json.loads(json.dumps(rest), parse_int=float, parse_float=lambda x: float(x) + 0.0)
    arrays = [plain["kept"], plain["coefficients"], _covariance(plain)]
    return digest(arrays, json.dumps(canonical, sort_keys=True))


def as_plain(model: dict[str, Any]) -> dict[str, Any]:
    """From the fields of a `Model`."""
    estimates: Estimates = model["estimates"]
    encoding, inference = estimates.encoding, estimates.inference
    is_large = len(inference.theta) > MOST_SPELLED
    plain = {
        "format": FORMAT,
        "version": VERSION if is_large else 3,  # The oldest that holds it, which more can read.
        "settings": model["settings"].changes(),
        "method": model["method"],
        "rows_used": model["rows_used"],
        "outcome": _plain_variable(model["outcome"]),
        "variables": list(map(_plain_variable, encoding.variables.values())),
        "terms": encoding.to_plain(),
        "kept": estimates.kept.tolist(),
        "coefficients": estimates.coefficients.tolist(),
        "covariance": packed(inference.covariance) if is_large else inference.covariance.tolist(),
        "residual_df": None if np.isinf(inference.df) else inference.df,
        "study": model["study"] and model["study"]._asdict(),
        "distributions": {name: asdict(x) for name, x in model["distributions"].items()},
    }
    return plain | {"checksum": _checksum(plain)}


def dumps(model: dict[str, Any]) -> str:
    lines = [
        f' "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
        for key, value in as_plain(model).items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def loads(content: bytes | str) -> dict[str, Any]:
    """To the fields of a `Model`."""
    try:
        plain = json.loads(content)
    except (ValueError, RecursionError):
        raise DataError(
            say(
                "This is not a logreg model, or it is damaged: the file is not complete JSON. "
                "Save the model again."
            )
        ) from None
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise DataError(say("This JSON file is not a logreg model. Choose one that logreg saved."))
    if isinstance(plain.get("version"), int) and plain["version"] > VERSION:
        raise DataError(
            say(
                "This model was saved by a newer logreg (format version {found}; this one reads up "
                "to {known}). Update logreg to open it.",
                found=plain["version"],
                known=VERSION,
            )
        )
    try:
        if plain["version"] == 1:
            return _fields(from_version_1(plain))
        _require(plain["checksum"] == _checksum(plain), say("its content was changed"))
        return _fields(plain)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise DataError(_damage(error)) from None


def _damage(error: Exception) -> str:
    if isinstance(error, KeyError):
        return say(
            "This model file is damaged: it has no {key}. Save the model again.", key=str(error)
        )
    if isinstance(error, DataError):  # From the settings, as a full sentence.
        return say(
            "This model file is damaged: {sentence} Save the model again.", sentence=str(error)
        )
    return say("This model file is damaged: {cause}. Save the model again.", cause=str(error))


def _require(condition: Any, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def _reading(plain: dict[str, Any]) -> Reading:
    reading = Reading(**plain)
    reading = replace(reading, rules=tuple(reading.rules), missing=tuple(reading.missing))
    texts = [reading.separator, reading.unit, *reading.missing, *reading.spellings.values()]
    numbers = [reading.halve_up_to, reading.one_percent, reading.percent_from or 0]
    _require(
        set(reading.rules) <= set(REPLAYED)
        and all(isinstance(text, str) for text in texts)
        and np.isfinite(numbers).all(),
        say("a column's reading is invalid"),
    )
    return reading


def _variable(plain: dict[str, Any]) -> Variable:
    given = {key: content for key, content in plain.items() if key != "kind"}
    _require(
        isinstance(plain["column"], str) and plain["decimal"] in (".", ","),
        say("a column is invalid"),
    )
    given["reading"] = _reading(plain["reading"])
    if plain["kind"] == "number":
        numbers = [plain[key] for key in ("centre", "scale", "low", "high")] + [
            plain.get("fill") or 0
        ]
        _require(
            np.isfinite(numbers).all() and plain["scale"] > 0, say("a column's scale is invalid")
        )
        if plain.get("limits") is not None:
            low, high = given["limits"] = tuple(map(float, plain["limits"]))
            _require(-np.inf < low <= high < np.inf, say("a column's limits are invalid"))
        return Number(**given)
    levels, cuts = tuple(plain["levels"]), tuple(map(float, plain.get("cuts", ())))
    labels = [*levels, *plain.get("merge", {}).values()]
    _require(
        all(isinstance(x, str) for x in labels) and len(set(levels)) == len(levels) > 1,
        say("levels are invalid"),
    )
    _require(
        {plain["reference"], plain["typical"]} <= set(levels), say("a reference level is unknown")
    )
    _require(plain.get("other") in (None, *levels), say("levels are invalid"))
    given.update(levels=levels, cuts=cuts)
    return Category(**given)


def _fields(plain: dict[str, Any]) -> dict[str, Any]:
    # Version 3 only added settings and optional keys, so that a reader of version 2 must refuse it.
    _require(plain["version"] in (2, 3, VERSION), say("its format version is invalid"))
    settings = Settings(**plain["settings"])
    outcome = _variable(plain["outcome"])
    variables = {variable.column: variable for variable in map(_variable, plain["variables"])}
    encoding = Encoding.from_plain(plain["terms"], variables)
    kept = np.array(plain["kept"], dtype=int)
    table, covariance = np.array(plain["coefficients"], dtype=float), _covariance(plain)
    classes = outcome.levels if isinstance(outcome, Category) else ()
    family = family_for(len(classes), bool(settings.order), bool(settings.matched))
    _require(
        variables and encoding.variables == variables, say("its terms and columns do not match")
    )
    _require(encoding.width <= MAX_COEFFICIENTS, say("it has too many coefficients"))
    _require(
        kept[0] == 0 and (np.diff(kept) > 0).all() and kept[-1] < encoding.width,
        say("its coefficients and columns do not match"),
    )
    index = family.index(len(kept))
    _require(table.shape == index.positions.shape, say("it has the wrong number of coefficients"))
    theta = index.vector(table)
    df = np.inf if plain["residual_df"] is None else float(plain["residual_df"])
    _require(covariance.shape == (theta.size, theta.size), say("its covariance has the wrong size"))
    return {
        "settings": with_own_event(settings, classes),
        "outcome": outcome,
        "estimates": Estimates(family, encoding, kept, Inference(theta, covariance, df)),
        "method": str(plain["method"]),
        "rows_used": int(plain["rows_used"]),
        "study": plain.get("study") and Study(**plain["study"]),
        "distributions": {
            name: Distribution.from_plain(x, variables[name])
            for name, x in plain.get("distributions", {}).items()
        },
    }
