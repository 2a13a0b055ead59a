"""Whether the rows can support the coefficients."""

from dataclasses import replace

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence, Remedy
from logreg.analysis.checks.common import enough_rows, leaving_out, shrinking
from logreg.analysis.contrasts import has_levels
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference import inflation
from logreg.analysis.observed import along
from logreg.design.editing import with_merge
from logreg.design.variables import MISSING, Category
from logreg.wording import counted, named, number, quoted

ROWS_PER_COEFFICIENT = 10
INFLATED = 5.0
MOST_NAMED = 3


def _empty_cells(fitted: Fitted, name: str) -> list[tuple[str, int, list[str]]]:
    """A predictor's levels that lack some class, the largest first: level, rows, those classes."""
    variable, classes = fitted.cases.variables[name], fitted.cases.classes
    if not has_levels(variable):
        return []
    bins = along(fitted.cases, name)
    cells = [
        (
            level,
            int(rows),
            [label for label, share in zip(classes, shares, strict=True) if not share],
        )
        for level, rows, shares in zip(bins.x, bins.rows, bins.means.T, strict=True)
    ]
    return sorted((cell for cell in cells if cell[2]), key=lambda cell: -cell[1])


def _merging(fitted: Fitted, name: str, levels: list[str]) -> Remedy | None:
    """With each other and, if a class is still absent, with the most similar level that has all."""
    variable, bins = fitted.cases.variables[name], along(fitted.cases, name)
    levels = [level for level in levels if level != MISSING]
    chosen, whole = np.isin(bins.x, levels), bins.means.all(axis=0) & (bins.x != MISSING)
    if not (isinstance(variable, Category) and levels and whole.any()):
        return None
    shares = bins.means[:, chosen] @ bins.rows[chosen] / bins.rows[chosen].sum()
    if not shares.all():
        distances = np.abs(bins.means - shares[:, None]).sum(axis=0)
        if variable.cuts:  # A band can join only its neighbour.
            distances = np.abs(np.arange(len(chosen)) - np.flatnonzero(chosen).mean())
        levels = [*levels, bins.x[np.where(whole, distances, np.inf).argmin()]]
    if len(levels) == len(variable.levels):
        return None
    label = (
        " or ".join(levels) if len(levels) <= 3 else f"{levels[-1]} and {len(levels) - 1} others"
    )
    merged = with_merge(fitted.settings, name, levels, label)
    return Remedy(
        f"Merge {named(levels, 4)} in {quoted(name)}",
        {"merge": merged.merge, "reference": merged.reference},
    )


def _absence(fitted: Fitted, name: str, cells: list[tuple[str, int, list[str]]]) -> str:
    (level, rows, absent), outcome = cells[0], quoted(fitted.cases.outcome.column)
    where = f"In the {counted(rows, 'row')} where {quoted(name)} is {quoted(level)},"
    text = f"{where} {outcome} is never {named(absent, 3, 'or')}."
    if others := [cell[0] for cell in cells[1:]]:
        text += f" A class is absent in {named(others, 4)} too."
    return text


def check_separation(fitted: Fitted) -> Check:
    check = Check(
        "separation",
        "Do the classes overlap, as the method needs?",
        "Yes. No level or mix of predictors settles the outcome outright.",
    )
    if fitted.separation is None:
        return check.skipped("the penalty keeps every estimate finite") if fitted.fit.l2 else check
    names, rows = tuple(fitted.separating), fitted.separation.rows
    cells = {name: found for name in names[:MOST_NAMED] if (found := _empty_cells(fitted, name))}
    by = named(names) or "a mix of many predictors"
    is_firth = fitted.fit.method == "firth"
    what = (
        "The outcome is settled outright"
        if fitted.cases.task == "binary"
        else "A class is ruled out"
    )
    parts = (
        f"{what} in {'' if is_firth else 'at least '}{counted(rows, 'row')} by {by} (separation).",
        *(_absence(fitted, name, found) for name, found in cells.items()),
        "So ordinary maximum likelihood, as in SPSS or R, has no finite answer.",
        "Firth's method" if is_firth else "A weak L2 penalty",
        "was used instead: trust the direction of these effects more than their size.",
    )
    shares = {"Settled outright": rows, "Overlapping": fitted.cases.count - rows}
    return replace(check, evidence=Evidence("Rows", shares)).failed(
        "warning",
        " ".join(parts),
        names,
        *(_merging(fitted, name, [cell[0] for cell in found]) for name, found in cells.items()),
        leaving_out(fitted, names) if len(names) == 1 else None,
        brief=f"the outcome of some rows is settled outright by {named(names, 3) or by}",
    )


def check_events(fitted: Fitted) -> Check:
    cases = fitted.cases
    coefficients = max(len(fitted.reporting[0]) - 1, 1)
    fewest, rarest = cases.count, ""
    if cases.classes:
        fewest = cases.class_counts.min()
        rarest = f" of {quoted(cases.classes[cases.class_counts.argmin()])}"
    what = counted(fewest, "row") + rarest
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
    brief = f"there are few rows{rarest} for so many predictors"
    return check.failed("warning", message, (), shrinking(fitted), brief=brief)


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
        brief=f"some predictors overlap ({named(names, 3)})",
    )
