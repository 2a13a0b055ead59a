"""Whether the rows can support the coefficients."""

from dataclasses import replace

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence
from logreg.analysis.checks.common import enough_rows, leaving_out, shrinking
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import inflation
from logreg.design.variables import Category
from logreg.wording import counted, named, number, quoted

ROWS_PER_COEFFICIENT = 10
INFLATED = 5.0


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
    levels_only = all(
        isinstance(own := fitted.cases.variables[name], Category) and len(own.levels) > 2
        for name in names
    )
    shares = {"Settled outright": rows, "Overlapping": len(fitted.cases.rows) - rows}
    return replace(check, evidence=Evidence("Rows", shares)).failed(
        "warning",
        f"{named(names)} {'together ' if len(names) > 1 else ''}"
        f"{'settle' if firth else 'rule'}{'s' if len(names) == 1 else ''} "
        f"{'the outcome' if firth else 'out a class'} in {counted(rows, 'row')} (separation), so "
        "ordinary maximum likelihood, as in SPSS or R, has no finite answer. "
        + ("Firth's method" if firth else "A weak L2 penalty")
        + " was used instead: trust the direction of these effects more than their size."
        + " Merging a rare level with another can remove this." * levels_only,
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
    figures = (
        f"{what} for {counted(coefficients, 'coefficient')}: {number(ratio, 2)} each, where "
        f"{ROWS_PER_COEFFICIENT} is the usual minimum"
    )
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
