"""The report's calculator: its form, and the model in the shape that calculator.js reads."""

import base64
from typing import Any

import numpy as np

from logreg.analysis import Model
from logreg.analysis.inference import critical
from logreg.design.terms import Bend
from logreg.design.variables import Category, Variable
from logreg.report.markup import TEMPLATES
from logreg.report.topics import case

MOST_WITH_INTERVAL = 320  # Coefficients. Their covariance then takes 550 kB.


def calculator_html(model: Model) -> str:
    position = {name: at for at, name in enumerate(model.variables)}
    plain = {
        "classes": model.classes,
        "threshold": model.settings.threshold,
        "variables": [_variable(own) for own in model.variables.values()],
        "terms": [
            {
                "kind": type(term).__name__.lower(),
                "variables": [position[name] for name in term.columns],
                "knots": term.knots if isinstance(term, Bend) else None,
            }
            for term in model.encoding.terms
        ],
        "kept": model.kept.tolist(),
        "coefficients": model.theta.tolist(),
        "covariance": _packed(model.covariance) if model.theta.size <= MOST_WITH_INTERVAL else None,
        "critical": critical(model.residual_df),
    }
    return TEMPLATES.get_template("calculator.html").render(model=model, plain=plain, case=case)


def _variable(variable: Variable) -> dict[str, Any]:
    if isinstance(variable, Category):
        return {"column": variable.column, "levels": len(variable.levels)}
    return {x: getattr(variable, x) for x in ("column", "centre", "scale", "low", "high", "fill")}


def _packed(covariance: np.ndarray) -> str:
    """The lower triangle, row by row, as Base64 of doubles: a quarter of the size of JSON."""
    triangle = covariance[np.tril_indices(len(covariance))]
    return base64.b64encode(triangle.astype("<f8").tobytes()).decode()
