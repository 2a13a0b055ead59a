"""Whether each predictor has the same slope at every cut of an ordered outcome.

A score test frees one predictor's slopes at a time, so no model is refitted.
"""

from dataclasses import replace

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence, Remedy
from logreg.analysis.checks.common import enough_rows
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test, wald_test
from logreg.messages import column, say
from logreg.models.algebra import Cholesky
from logreg.models.objectives import Objective
from logreg.wording import named_columns

ALPHA = 0.015  # Shared among the predictors.
MATTERS = 0.005  # Of the deviance with no predictor.
FEWEST = 15  # Cases on each side of a cut. With fewer, the statistic is far from χ².
MOST_COEFFICIENTS = 1500


def _information(objective: Objective, curvature: np.ndarray) -> np.ndarray:
    """Of the model with every slope free at every cut. Only neighbouring cuts are linked."""
    cuts, width = objective.equations, objective.matrix.width
    weights = 1 if objective.weights is None else objective.weights
    result = np.zeros((cuts, width) * 2)
    for cut in range(cuts):
        result[cut, :, cut] = objective.matrix.gram(curvature[cut, cut] * weights)
        if cut:
            gram = objective.matrix.gram(-curvature[cut, cut - 1] * weights)
            result[cut, :, cut - 1] = result[cut - 1, :, cut] = -gram
    return result.reshape(cuts * width, -1)


def _departures(fitted: Fitted) -> np.ndarray:
    """(n_free, n_cuts): the cuts that move together. One with few cases joins its neighbour."""
    below = np.cumsum(fitted.cases.class_counts)[:-1]
    firm = np.flatnonzero(np.minimum(below, fitted.cases.count - below) >= FEWEST)
    return np.arange(len(below)) >= firm[1:, None]


def score_tests(fitted: Fitted) -> tuple[dict[str, Test], dict[str, float]]:
    """Each predictor's test, and what free slopes would gain as a share of the null deviance."""
    rows, departures = enough_rows(fitted), _departures(fitted)
    objective, sampling = fitted.fit.objective.take(rows), fitted.cases.sampling.take(rows)
    index, raw = objective.index, fitted.raw_prediction[:, rows]
    residuals = objective.residuals(raw, objective.target)
    residuals = residuals if objective.weights is None else residuals * objective.weights
    gradient = objective.matrix.sums(residuals).ravel()
    information = _information(objective, fitted.family.curvature(fitted.predictions[:, rows]))
    shared = np.eye(index.size)[index.positions.ravel()]  # The model's own directions.
    projection = shared @ Cholesky(shared.T @ information @ shared).solve(shared.T @ information)

    def scores(some: np.ndarray) -> np.ndarray:
        x = objective.matrix.take(some).dense()
        return (residuals[:, None, some] * x).reshape(len(gradient), -1)

    robust = None if sampling.is_simple else sampling.variance_of_total(scores, len(gradient))
    tests, gains = {}, {}
    for name in fitted.predictors:
        columns = index.columns[fitted.parameters_of([name])]
        freed = np.kron(departures, np.eye(objective.matrix.width)[columns]).T
        freed -= projection @ freed
        test = wald_test(gradient @ freed, freed.T @ information @ freed)
        gains[name] = float(np.clip((test.statistic - test.df) / (2 * objective.null_loss()), 0, 1))
        if robust is not None:
            test = wald_test(gradient @ freed, freed.T @ robust @ freed)
            # Hotelling's adjustment: few clusters measure a variance badly.
            df = max(sampling.df(0) + 1 - test.df, 1)
            test = Test.of(test.statistic * df / (df + test.df - 1), test.df, df)
        tests[name] = test
    return tests, gains


def check(fitted: Fitted) -> Check:
    found = Check(
        "unequal_odds",
        say("Does each predictor act alike at every step of the order (proportional odds)?"),
        say("Yes. No predictor's odds ratio differs enough between the steps to matter."),
    )
    free = fitted.family.n_equations * len(fitted.fit.kept)
    if not len(_departures(fitted)) or fitted.cases.count < 3 * free:
        return found.skipped(say("Not checked: there are too few {rows} to compare the steps."))
    if free > MOST_COEFFICIENTS:
        return found.skipped(say("Not checked: there are too many coefficients to compare."))
    tests, gains = score_tests(fitted)
    ranked = sorted(gains, key=lambda name: -gains[name])
    bars = {column(name): gains[name] for name in ranked}
    measure = say("Gain in fit from an odds ratio for each step")
    found = replace(found, evidence=Evidence(measure, bars, is_share=True))
    names = [x for x in ranked if tests[x].p_value < ALPHA / len(tests) and gains[x] > MATTERS]
    if not names:
        return found
    return found.failed(
        "warning",
        say(
            "The odds ratio of {columns} differs between the steps of the order, so the single "
            "figure is only an average. A model that ignores the order gives each class its own.",
            columns=named_columns(names),
        ),
        tuple(names),
        Remedy(say("Ignore the order"), {"order": None}),
        brief=say("{columns} acts unequally along the order", columns=named_columns(names, 3)),
    )
