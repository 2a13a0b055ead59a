"""Whether the rows can support the coefficients."""

from dataclasses import replace

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence
from logreg.analysis.checks.common import enough_rows, leaving_out, shrinking
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import inflation
from logreg.analysis.influence import Influence
from logreg.wording import counted, listed, named, number, quoted

ROWS_PER_COEFFICIENT = 10
INFLATED = 5.0
SHIFT = 0.5  # In standard errors.


def check_separation(fitted: Fitted) -> Check:
    check = Check(
        "separation",
        "Do the classes overlap, as the method needs?",
        "Yes. No level or mix of predictors settles the outcome outright.",
    )
    if fitted.separation is None:
        return check.skipped("the penalty keeps every estimate finite") if fitted.fit.l2 else check
    names, rows = tuple(fitted.separating), fitted.separation.rows
    firth = fitted.fit.method == "firth"
    shares = {"Settled outright": rows, "Overlapping": len(fitted.cases.rows) - rows}
    return replace(check, evidence=Evidence("Rows", shares)).failed(
        "warning",
        f"{named(names)} {'together ' if len(names) > 1 else ''}"
        f"{'settle' if firth else 'rule'}{'s' if len(names) == 1 else ''} "
        f"{'the outcome' if firth else 'out a class'} in {counted(rows, 'row')} (separation), so "
        "ordinary maximum likelihood, as in SPSS or R, has no finite answer. "
        + ("Firth's method" if firth else "A weak L2 penalty")
        + " was used instead: trust the direction of these effects more than their size.",
        names,
        leaving_out(fitted, names) if len(names) == 1 else None,
    )


def check_events(fitted: Fitted) -> Check:
    cases = fitted.cases
    coefficients = max(len(fitted.reporting[0]) - 1, 1)
    fewest, what = cases.count, counted(cases.count, "row")
    if cases.classes:
        fewest = cases.class_counts.min()
        what = f"{counted(fewest, 'row')} of {quoted(cases.classes[cases.class_counts.argmin()])}"
    ratio = fewest / coefficients
    figures = f"{what} for {counted(coefficients, 'coefficient')}: {number(ratio, 2)} each, where 10 is the usual minimum"
    check = Check(
        "few_events",
        "Are there enough rows for so many predictors?",
        f"Yes. There are {figures}.",
        Evidence("Rows for each coefficient", {"This model": ratio}, ROWS_PER_COEFFICIENT),
    )
    if ratio >= ROWS_PER_COEFFICIENT:
        return check
    message = (
        f"There are only {figures}. The estimates may be unstable; fewer predictors would help."
    )
    return check.failed("warning", message, (), shrinking(fitted))


def variance_inflation(fitted: Fitted, information: np.ndarray) -> dict[str, tuple[float, int]]:
    """Each predictor's generalised VIF and degrees of freedom, interactions aside."""
    names = list(fitted.cases.variables)
    position = {name: at for at, name in enumerate(names)}
    of_term = [position[t.columns[0]] if len(t.columns) == 1 else -2 for t in fitted.encoding.terms]
    owner = np.array([*of_term, -1])[fitted.owner[: len(information)]]
    main = owner > -2
    factors = inflation(information[np.ix_(main, main)], owner[main])
    return {names[at]: (factor, int((owner == at).sum())) for at, factor in factors.items()}


def check_collinearity(fitted: Fitted) -> Check:
    check = Check(
        "collinear",
        "Does each predictor say something of its own?",
        "Yes. None is close to a mix of the others.",
    )
    if fitted.fit.method == "penalized":
        return check.skipped("the penalty shares an effect among predictors that overlap")

    def each_df(information: np.ndarray) -> dict[str, float]:
        return {
            x: factor ** (1 / df)
            for x, (factor, df) in variance_inflation(fitted, information).items()
        }

    factors = each_df(fitted.fit.hessian)
    factors = dict(sorted(factors.items(), key=lambda item: -item[1]))
    check = replace(check, evidence=Evidence("Variance inflation (VIF)", factors, INFLATED))
    if max(factors.values(), default=0) <= INFLATED:
        return check
    # In a very accurate model the coefficients vary together even if the columns are unrelated.
    sample = fitted.fit.objective.take(enough_rows(fitted))
    in_columns = each_df(sample.matrix.gram(sample.weights))
    names = tuple(x for x, factor in factors.items() if factor > INFLATED and in_columns[x] > 2.5)
    if not names:
        return check
    return check.failed(
        "warning",
        f"{named(names)} {'overlaps' if len(names) == 1 else 'overlap'} heavily with other "
        f"predictors (collinearity, VIF up to {number(factors[names[0]], 2)}). Predictions are "
        "unharmed, but their separate effects are hard to tell apart.",
        names,
        leaving_out(fitted, [max(names, key=fitted.ranked.index)]),
    )


def check_influence(fitted: Fitted, influence: Influence, row_numbers: np.ndarray) -> Check:
    cases, size = fitted.cases, fitted.fit.objective.size
    shifts = np.sqrt(np.abs(np.nan_to_num(influence.cooks_distance)) * size)
    order = np.argsort(-shifts, kind="stable")
    numbers = row_numbers[cases.rows[influence.rows[order]]]
    top = {
        f"Row {row}": float(shift) for row, shift in zip(numbers[:10], shifts[order], strict=False)
    }
    check = Check(
        "influential",
        "Would it stay much the same without any one row?",
        "Yes. No row is both far from what the others predict and able to move the result.",
        Evidence("Shift without the row, in standard errors", top, private=True),
    )
    if fitted.loss < 1e-20 * fitted.fit.run.losses[0] or cases.count < 2 * size:
        return check.skipped("with so close a fit, every row matters")
    usual, unlikely = np.sqrt(size / cases.count), 0.005 / cases.count
    if cases.classes:  # Each row of a rare class moves the fit, and is unlikely, by its nature.
        counts = cases.class_counts[cases.target[influence.rows]]
        usual, unlikely = np.sqrt(size / counts), 0.01 * counts / cases.count
    flagged = ((shifts > np.maximum(SHIFT, 3 * usual)) & (influence.surprise < unlikely))[order]
    if not flagged.any():
        return check
    count = int(flagged.sum())
    return check.failed(
        "warning",
        f"{counted(count, 'row')} {'is' if count == 1 else 'are'} far from what the others predict "
        f"and can move the estimates by up to {number(shifts[order][flagged][0], 2)} standard "
        "errors. Check for typing errors.",
        private=f"In the file: {'row' if count == 1 else 'rows'} {listed(map(str, numbers[flagged]), 10)}.",
    )
