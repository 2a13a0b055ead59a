"""Tests of whole columns, and measures of the whole model's fit on its own rows."""

import numpy as np

from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import Test, wald
from logreg.design.terms import Bend
from logreg.models.algebra import Cholesky
from logreg.models.firth import fit_firth
from logreg.models.newton import newton
from logreg.models.objectives import Softmax
from logreg.progress import checkpoint


def name_of_test(fitted: Fitted) -> str:
    if fitted.cases.groups is None:
        names = {"ols": "F test", "firth": "penalised likelihood-ratio test"}
        return names.get(fitted.fit.method, "likelihood-ratio test")
    if fitted.fit.method == "firth":
        return "robust Wald test (for a separated predictor, the penalised likelihood-ratio test)"
    return "robust Wald test"


def dropping(fitted: Fitted, dropped: np.ndarray) -> Test:
    """Whether these entries of θ could all be zero. NaN if the fit without them does not settle."""
    fit, theta = fitted.fit, fitted.fit.run.theta
    if fitted.cases.groups is not None or fit.method == "ols":
        separation = fitted.separation if fit.method == "firth" else None
        if separation is None or not separation.responsible[dropped].any():
            covariance = fitted.covariance[np.ix_(dropped, dropped)]
            return wald(theta[dropped], covariance, fitted.residual_df)
    checkpoint()
    rest = ~dropped
    hessian = fit.hessian[np.ix_(rest, rest)]
    # The quadratic approximation's optimum, unless it overshoots, as after a very strong column.
    shifted = theta[rest] + Cholesky(hessian).solve(
        fit.hessian[np.ix_(rest, dropped)] @ theta[dropped]
    )
    smaller = fit.objective.select(np.flatnonzero(rest[: fit.objective.matrix.width]))
    assert isinstance(smaller, Softmax)
    cold = smaller.intercepts_only().ravel()
    start = shifted if smaller.evaluate(shifted).loss < null_loss(fitted) else cold
    if fit.method == "firth" and fit.separated is not None:
        run = fit_firth(fit.separated, start, 1e-9, rest)
    else:
        run = newton(smaller, start, guess=hessian, finish_exactly=False, tolerance=1e-9)
        run = run if run.converged else newton(smaller, cold, tolerance=1e-9)
    if not run.converged:
        return Test(np.nan, int(dropped.sum()), np.nan)
    return Test.of(2 * (run.losses[-1] - fit.run.losses[-1]), int(dropped.sum()))


def column_test(fitted: Fitted, columns: tuple[str, ...]) -> Test | None:
    """Of a predictor with all of its terms, or of an interaction."""
    entries = fitted.entries(columns)
    return dropping(fitted, entries) if fitted.has_p_values and entries.any() else None


def bend_test(fitted: Fitted, name: str) -> Test | None:
    """Of a number's bend, against a straight line."""
    terms = fitted.encoding.terms
    bends = [at for at in fitted.encoding.involving([name]) if isinstance(terms[at], Bend)]
    entries = np.isin(fitted.owner, bends)
    return dropping(fitted, entries) if fitted.has_p_values and entries.any() else None


def null_loss(fitted: Fitted) -> float:
    cases = fitted.cases
    if cases.classes:
        return float(-cases.class_counts @ np.log(cases.class_counts / cases.count))
    deviations = cases.target - np.average(cases.target, weights=cases.weights)
    return float(np.average(deviations**2, weights=cases.weights)) * cases.count / 2


def log_likelihood(fitted: Fitted) -> float:
    if fitted.cases.classes:
        return -fitted.loss
    count = fitted.cases.count
    return float(-count / 2 * (np.log(2 * np.pi * max(2 * fitted.loss / count, 1e-300)) + 1))


def model_statistics(fitted: Fitted) -> dict[str, float]:
    """A penalty has no whole number of coefficients, and so gets no AIC or BIC."""
    count, null, size = fitted.cases.count, null_loss(fitted), fitted.fit.objective.size
    likelihood, explained = log_likelihood(fitted), 1 - fitted.loss / null
    result = {"log_likelihood": likelihood}
    if fitted.cases.classes:
        cox_snell, most = -np.expm1(2 * (fitted.loss - null) / count), -np.expm1(-2 * null / count)
        result |= {"deviance": 2 * fitted.loss, "null_deviance": 2 * null}
        result |= {"mcfadden_r2": explained, "nagelkerke_r2": float(cox_snell / most)}
    else:
        result["r2"] = explained
    if fitted.fit.method != "penalized":
        if not fitted.cases.classes:
            result["adjusted_r2"] = 1 - (1 - explained) * (count - 1) / (count - size)
            size += 1  # The error variance, as R counts it.
        result |= {
            "aic": 2 * (size - likelihood),
            "bic": size * float(np.log(count)) - 2 * likelihood,
        }
    return result
