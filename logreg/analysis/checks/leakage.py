"""Whether one predictor alone all but gives the outcome away."""

from itertools import combinations

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence
from logreg.analysis.checks.common import enough_rows, leaving_out
from logreg.analysis.fitted import Fitted
from logreg.design.cases import Cases
from logreg.design.variables import Category
from logreg.metrics import Ranking
from logreg.wording import named, quoted

CLASSES_LIMIT = 0.93  # Mean of sensitivity and specificity. Honest predictors rarely pass 0.9.
NUMBER_LIMIT = 0.98  # R².


def _tells_apart(cases: Cases, name: str, one: int, other: int) -> float:
    """The best balanced accuracy of one cut in a number, or of a vote in each level."""
    rows = (cases.target == one) | (cases.target == other)
    values, is_one = cases.values[name][rows], cases.target[rows] == one
    weights = None if cases.weights is None else cases.weights[rows]
    if is_one.all() or not is_one.any():
        return 0.5
    if isinstance(cases.variables[name], Category):
        ones = np.bincount(values, is_one if weights is None else is_one * weights)
        others = np.bincount(values, weights) - ones
        a, b = ones.sum(), others.sum()
        # Each row is judged by the other rows of its level, or many levels would always win.
        return (
            ones[(ones - 1) / a > others / b].sum() / a
            + others[(others - 1) / b > ones / a].sum() / b
        ) / 2
    ranking = Ranking.of(is_one, np.nan_to_num(values, nan=-np.inf), weights)
    gaps = ranking.hits / ranking.events - ranking.false_alarms / ranking.non_events
    return (1 + np.abs(gaps).max()) / 2


def _gives_away(cases: Cases, name: str) -> float:
    if cases.classes:
        worst = 1.0
        for pair in combinations(range(len(cases.classes)), 2):
            worst = min(worst, _tells_apart(cases, name, *pair))
            if worst < 0.6:
                break
        return float(worst)
    variable, values, used = cases.variables[name], cases.values[name], 1
    if isinstance(variable, Category):
        weights = np.ones(len(values)) if cases.weights is None else cases.weights
        means = np.bincount(values, cases.target * weights) / np.bincount(values, weights)
        values, used = means[values], len(variable.levels) - 1
    else:
        values = variable.standardised(values)
    moments = np.cov(values, cases.target, aweights=cases.weights)
    unexplained = 1 - np.nan_to_num(moments[0, 1] ** 2 / moments.diagonal().prod())
    return float(max(1 - unexplained * (cases.count - 1) / max(cases.count - 1 - used, 1e-9), 0))


def check_leakage(fitted: Fitted) -> Check:
    cases = fitted.cases.take(enough_rows(fitted))
    scores = {name: _gives_away(cases, name) for name in cases.variables}
    scores = dict(sorted(scores.items(), key=lambda item: -item[1]))
    limit = CLASSES_LIMIT if cases.classes else NUMBER_LIMIT
    measure = (
        "Told right by this column alone" if cases.classes else "Explained by this column alone"
    )
    check = Check(
        "leakage",
        "Is it free of columns that give the outcome away?",
        "Yes. No single predictor all but decides the outcome.",
        Evidence(measure, scores, limit, is_share=True),
    )
    beyond_chance = cases.count >= 20
    if cases.classes:  # Kolmogorov and Smirnov's bound: among few rows, some column always fits.
        fewest, next_fewest = np.sort(fitted.cases.class_counts)[:2]
        chance = 2 * np.exp(-2 * (2 * limit - 1) ** 2 / (1 / fewest + 1 / next_fewest))
        beyond_chance = chance * len(scores) < 0.01
    leaks = tuple(name for name, score in scores.items() if score >= limit)
    if not leaks:
        return check
    if not beyond_chance:
        return check.skipped("among so few rows, a column can match the outcome by chance")
    return check.failed(
        "problem",
        f"{named(leaks)} {'gives' if len(leaks) == 1 else 'each give'} "
        f"{quoted(cases.outcome.column)} away almost perfectly. A column that is known only after "
        "the outcome makes a model look far better than it will be in use (leakage).",
        leaks,
        leaving_out(fitted, leaks),
    )
