"""The saved model as JSON. docs/model-file.md describes the format."""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from logreg.analysis.model_migration import digest, from_version_1
from logreg.design.encoding import Encoding
from logreg.design.settings import Settings
from logreg.design.terms import Bend, Gap, Interaction, Main, Term
from logreg.design.variables import Category, Number, Variable
from logreg.errors import DataError
from logreg.models.fitting import MAX_COEFFICIENTS
from logreg.tables.cells.column_reading import REPLAYED, Reading

FORMAT, VERSION = "logreg-model", 2
ARRAYS = ("kept", "coefficients", "covariance")
TERMS = {"main": Main, "bend": Bend, "gap": Gap, "interaction": Interaction}
VARIABLES = {"number": Number, "category": Category}


def _kind(thing: Term | Variable) -> str:
    return type(thing).__name__.lower()


def _checksum(plain: dict[str, Any]) -> str:
    """Of all that the file says, however a program spaces it, orders keys or spells numbers."""
    rest = {key: content for key, content in plain.items() if key not in (*ARRAYS, "checksum")}
    canonical = json.loads(json.dumps(rest), parse_int=float, parse_float=lambda x: float(x) + 0.0)
    return digest([plain[key] for key in ARRAYS], json.dumps(canonical, sort_keys=True))


def as_plain(model: dict[str, Any]) -> dict[str, Any]:
    """From the fields of a `Model`."""
    encoding: Encoding = model["encoding"]
    plain = {
        "format": FORMAT,
        "version": VERSION,
        "settings": model["settings"].changes(),
        "method": model["method"],
        "rows_used": model["rows_used"],
        "outcome": {"kind": _kind(model["outcome"]), **asdict(model["outcome"])},
        "variables": [{"kind": _kind(own), **asdict(own)} for own in encoding.variables.values()],
        "terms": [
            {"kind": _kind(term), "columns": term.columns}
            | ({"knots": term.knots} if isinstance(term, Bend) else {})
            for term in encoding.terms
        ],
        "kept": model["kept"].tolist(),
        "coefficients": model["theta"].tolist(),
        "covariance": model["covariance"].tolist(),
        "residual_df": None if np.isinf(model["residual_df"]) else model["residual_df"],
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
            "This is not a logreg model, or it is damaged: the file is not complete JSON. "
            "Save the model again."
        ) from None
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise DataError("This JSON file is not a logreg model. Choose one that logreg saved.")
    if isinstance(plain.get("version"), int) and plain["version"] > VERSION:
        raise DataError(
            f"This model was saved by a newer logreg (format version {plain['version']}; this "
            f"one reads up to {VERSION}). Update logreg to open it."
        )
    try:
        if plain["version"] == 1:
            return _fields(from_version_1(plain))
        _need(plain["checksum"] == _checksum(plain), "its content was changed")
        return _fields(plain)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise DataError(f"This model file is damaged: {cause}. Save the model again.") from None


def _need(holds: Any, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def _reading(plain: dict[str, Any]) -> Reading:
    reading = Reading(**plain)
    reading = replace(reading, rules=tuple(reading.rules), missing=tuple(reading.missing))
    texts = [reading.separator, reading.unit, *reading.missing, *reading.spellings.values()]
    numbers = [reading.halve_up_to, reading.one_percent, reading.percent_from or 0]
    _need(
        set(reading.rules) <= set(REPLAYED)
        and all(isinstance(text, str) for text in texts)
        and np.isfinite(numbers).all(),
        "a column's reading is invalid",
    )
    return reading


def _variable(plain: dict[str, Any]) -> Variable:
    given = {key: content for key, content in plain.items() if key != "kind"}
    _need(
        isinstance(plain["column"], str) and plain["decimal"] in (".", ","), "a column is invalid"
    )
    given["reading"] = _reading(plain.get("reading", {"rules": ["format_from_rows"]}))  # Version 1.
    if plain["kind"] == "number":
        numbers = [plain[key] for key in ("centre", "scale", "low", "high")] + [
            plain.get("fill") or 0
        ]
        _need(np.isfinite(numbers).all() and plain["scale"] > 0, "a column's scale is invalid")
        return Number(**given)
    levels, cuts = tuple(plain["levels"]), tuple(map(float, plain.get("cuts", ())))
    labels = [*levels, *plain.get("merge", {}).values()]
    _need(
        all(isinstance(x, str) for x in labels) and len(set(levels)) == len(levels) > 1,
        "levels are invalid",
    )
    _need({plain["reference"], plain["typical"]} <= set(levels), "a reference level is unknown")
    given.update(levels=levels, cuts=cuts)
    return Category(**given)


def _term(plain: dict[str, Any], variables: dict[str, Variable]) -> Term:
    own: list[Any] = [variables[name] for name in plain["columns"]]
    _need(
        plain["kind"] in ("main", "interaction") or isinstance(own[0], Number), "a term is invalid"
    )
    if plain["kind"] == "bend":
        own.append(tuple(map(float, plain["knots"])))
        _need(np.isfinite(own[-1]).all() and (np.diff(own[-1]) > 0).all(), "knots are invalid")
    return TERMS[plain["kind"]](*own)


def _fields(plain: dict[str, Any]) -> dict[str, Any]:
    _need(plain["version"] == VERSION, "its format version is invalid")
    outcome = _variable(plain["outcome"])
    variables = {own.column: own for own in map(_variable, plain["variables"])}
    encoding = Encoding(tuple(_term(own, variables) for own in plain["terms"]))
    kept = np.array(plain["kept"], dtype=int)
    theta, covariance = (
        np.array(plain[key], dtype=float) for key in ("coefficients", "covariance")
    )
    equations = len(outcome.levels) - 1 if isinstance(outcome, Category) else 1
    _need(variables and encoding.variables == variables, "its terms and columns do not match")
    _need(encoding.width <= MAX_COEFFICIENTS, "it has too many coefficients")
    _need(
        kept[0] == 0 and (np.diff(kept) > 0).all() and kept[-1] < encoding.width,
        "its coefficients and columns do not match",
    )
    _need(theta.shape == (equations, len(kept)), "it has the wrong number of coefficients")
    _need(covariance.shape == (theta.size, theta.size), "its covariance has the wrong size")
    return {
        "settings": Settings(**plain["settings"]),
        "outcome": outcome,
        "encoding": encoding,
        "method": str(plain["method"]),
        "kept": kept,
        "theta": theta,
        "covariance": covariance,
        "residual_df": np.inf if plain["residual_df"] is None else float(plain["residual_df"]),
        "rows_used": int(plain["rows_used"]),
    }
