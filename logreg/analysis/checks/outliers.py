"""Whether a few rows that the others cannot explain move the result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.analysis.checks.answers import Check, Evidence, Remedy
from logreg.analysis.checks.common import enough_rows, refit
from logreg.analysis.checks.far_values import ABSURD, FarValues, far_values
from logreg.analysis.fitted import Fitted
from logreg.analysis.influence import Influence, raw_covariance
from logreg.design.cases import Cases
from logreg.design.row_rules import Keep
from logreg.design.variables import Number, quantiles
from logreg.messages import amount, paragraph, say, say_count
from logreg.models.algebra import Cholesky
from logreg.wording import listed, named_columns, number, quoted_column, value

SHIFT, SET_SHIFT = 0.5, 1.5  # In standard errors.
FAR_OUT = 1.5  # Past the middle 80% by this many times its width: 5 SD in a normal column.
SWAY = 0.1  # Rows with this much leverage between them settle a tenth of a coefficient.
CHECK_FOR_SLIPS = say("Check for typing errors, and for codes such as 999.")


def _is_unlikely(fitted: Fitted, rows: np.ndarray, surprise: np.ndarray) -> np.ndarray:
    cases, sample = fitted.cases, enough_rows(fitted)
    if not len(rows):
        return np.zeros(0, bool)
    counts = cases.sampling.counts
    weights = np.ones(len(sample)) if counts is None else counts[sample]
    weights = weights * len(cases.rows) / len(sample)
    limits = fitted.family.outlier_limit(cases.class_counts, fitted.predictions[:, sample], weights)
    return surprise < limits[fitted.family.class_of(cases.target[rows])]


def _one_by_one(
    fitted: Fitted, influence: Influence, shifts: np.ndarray
) -> tuple[np.ndarray, float]:
    """The rows that are both unlikely and able to move the fit, and the largest move."""
    cases, rows = fitted.cases, influence.rows
    peers = cases.class_counts[fitted.family.class_of(cases.target[rows])]
    usual = np.sqrt(fitted.fit.objective.size / peers)
    flagged = np.flatnonzero(shifts > np.maximum(SHIFT, 3 * usual))
    flagged = flagged[_is_unlikely(fitted, rows[flagged], influence.surprise[flagged])]
    return rows[flagged[np.argsort(-shifts[flagged])]], shifts[flagged].max(initial=0)


def _far_out(fitted: Fitted, influence: Influence) -> np.ndarray:
    """Rows with a number far from the rest of its column, if together they sway the fit."""
    cases, sample = fitted.cases, fitted.sample(2000)
    weights = None if cases.weights is None else cases.weights[sample]
    counts = 1 if cases.sampling.counts is None else cases.sampling.counts[influence.rows]
    far = np.zeros(len(influence.rows), bool)
    for name in fitted.predictors:
        if isinstance(variable := cases.variables[name], Number) and not variable.two_valued:
            low, high = quantiles(cases.values[name][sample], (0.1, 0.9), weights)
            fence = FAR_OUT * (high - low)
            if fence and (variable.low < low - fence or variable.high > high + fence):
                values = cases.recorded_numbers(name)[influence.rows]
                outside = (values < low - fence) | (values > high + fence)
                far |= outside & (np.sum(influence.leverage * counts, where=outside) > SWAY)
    return influence.rows[far]


def _together(fitted: Fitted, influence: Influence) -> tuple[np.ndarray, float]:
    """Far-out rows, such as a code of 999, hide each other: judge them by a fit without all."""
    cases, far = fitted.cases, _far_out(fitted, influence)
    if not len(far) or fitted.fit.separated is not None:
        return far[:0], 0.0
    others, run = refit(fitted, enough_rows(fitted), far)
    if run.hessian is None:
        return far[:0], 0.0
    suspects, family = fitted.fit.objective.take(far), fitted.family
    index, covariance = suspects.index, Cholesky(run.hessian).inverse()
    surprise = family.surprise(
        suspects.raw_prediction(run.theta),
        suspects.target,
        np.einsum("iaa->i", raw_covariance(suspects.matrix, index, covariance)),
        others.dispersion(run.losses[-1]),
        others.count - others.size,
    )
    flagged = far[_is_unlikely(fitted, far, surprise)]
    if cases.sampling.n_cases_in(flagged) < 2:
        return far[:0], 0.0
    others, run = refit(fitted, np.arange(len(cases.rows)), flagged)
    move = run.theta - fitted.fit.run.theta
    hessian = others.evaluate(run.theta, hessian=True).hessian
    shift = float(np.sqrt(move @ hessian @ move / max(others.dispersion(run.losses[-1]), 1e-300)))
    return (flagged, shift) if shift > SHIFT * len(flagged) ** 0.5 else (far[:0], 0.0)


def _in_file(row_numbers: np.ndarray) -> str:
    row_numbers = pd.unique(row_numbers)  # A row of trials stands once for each class.
    return say_count(
        "In the file: row {numbers}.",
        "In the file: rows {numbers}.",
        len(row_numbers),
        numbers=listed(map(str, row_numbers), 10),
    )


def _n_rows(cases: Cases, at: np.ndarray) -> float:
    """As messages count them: a row of trials once, and a row with a count that many times."""
    return len(np.unique(cases.rows[at])) if cases.study.trials else cases.sampling.n_cases_in(at)


def _keeping_the_rest(fitted: Fitted, far: FarValues) -> Remedy:
    """A range also leaves out the rows whose value was filled in, so the label owns up to those."""
    cases, rule = fitted.cases, Keep(low=far.low, high=far.high)
    lost = np.flatnonzero(~rule.covers(cases.table.numbers(far.column)[cases.rows]))
    label = say_count("Leave out that {row}", "Leave out those {rows}", _n_rows(cases, lost))
    if len(lost) > len(far.rows):
        label = say(
            "Leave out all {count:,.0f} {rows} where {column} is far out or missing",
            count=_n_rows(cases, lost),
            column=quoted_column(far.column),
        )
    return Remedy(label, {"keep": {**fitted.settings.keep, far.column: rule}})


def _far_out_values(
    check: Check, fitted: Fitted, found: list[FarValues], row_numbers: np.ndarray
) -> Check:
    found.sort(key=lambda far: not far.matters)
    first, cases, names = found[0], fitted.cases, tuple(far.column for far in found)
    message = paragraph(
        say_count(
            "{count} {row} has a value of {column} far beyond the rest, which run from {low} to "
            "{high}.",
            "{count} {rows} have values of {column} far beyond the rest, which run from {low} to "
            "{high}.",
            _n_rows(cases, first.rows),
            column=quoted_column(first.column),
            low=value(first.low),
            high=amount(first.column, value(first.high)),
        ),
        say("The other {rows} alone give a clearly different result.") if first.matters else None,
        say("There are such values in {columns} too.", columns=named_columns(names[1:]))
        if names[1:]
        else None,
        CHECK_FOR_SLIPS,
    )
    return check.failed(
        "problem" if first.matters and first.gap >= ABSURD else "warning",
        message,
        names,
        _keeping_the_rest(fitted, first),
        private=_in_file(row_numbers[cases.rows[first.rows]]),
        brief=say(
            "some values of {columns} are far beyond the rest", columns=named_columns(names, 3)
        ),
    )


def _odd_sets(check: Check, fitted: Fitted, sets: np.ndarray, row_numbers: np.ndarray) -> Check:
    """The sets without which one Newton step would move the fit far."""
    fit, rows = fitted.fit, fitted.cases.rows
    scores = fit.objective.scores(fit.run.theta)
    totals = np.array([np.bincount(sets, score) for score in scores])
    shifts = np.sqrt(np.einsum("pi,pi->i", fit.factor.solve(totals), totals))
    odd = shifts > max(SET_SHIFT, 3 * np.sqrt(len(totals) / len(shifts)))
    if not odd.any():
        return check
    message = say_count(
        "{count} matched set goes against the others, and can move the estimates by up to {shift} "
        "standard errors.",
        "{count} matched sets go against the others, and can move the estimates by up to {shift} "
        "standard errors.",
        odd.sum(),
        shift=number(shifts.max(), 2),
    )
    return check.failed(
        "warning",
        paragraph(message, CHECK_FOR_SLIPS),
        private=_in_file(row_numbers[rows[odd[sets]]]),
        brief=say("single matched sets sway the result"),
    )


def check_influence(
    fitted: Fitted, influence_of_rows: Callable[[], Influence], row_numbers: np.ndarray
) -> Check:
    cases, size = fitted.cases, fitted.fit.objective.size
    check = Check(
        "influential",
        say("Would it stay much the same without its oddest {rows}?"),
        say("Yes. No {row} is both far from what the others predict and able to move the result."),
    )
    if far := list(far_values(fitted)):
        return _far_out_values(check, fitted, far, row_numbers)
    if fitted.is_exact or cases.count < 2 * size:
        return check.skipped(say("Not checked: with so close a fit, every {row} matters."))
    if cases.sampling.sets is not None:
        return _odd_sets(check, fitted, cases.sampling.sets, row_numbers)
    influence = influence_of_rows()
    shifts = np.sqrt(np.abs(np.nan_to_num(influence.cooks_distance)) * size)
    top: dict[str, float] = {}
    for at in np.argsort(-shifts, kind="stable")[:10]:  # A row of trials can come twice.
        name = say("Row {number}", number=row_numbers[cases.rows[influence.rows[at]]])
        top.setdefault(name, float(shifts[at]))
    evidence = Evidence(say("Shift without the row, in standard errors"), top, private=True)
    check = replace(check, evidence=evidence)
    found = (_one_by_one(fitted, influence, shifts), _together(fitted, influence))
    rows = pd.unique(np.concatenate([flagged for flagged, _ in found]))
    if not len(rows):
        return check
    message = say_count(
        "{count} {row} is far from what the others predict and can move the estimates by up to "
        "{shift} standard errors.",
        "{count} {rows} are far from what the others predict and can move the estimates by up to "
        "{shift} standard errors.",
        _n_rows(cases, rows),
        shift=number(max(shift for _, shift in found), 2),
    )
    return check.failed(
        "warning",
        paragraph(message, CHECK_FOR_SLIPS),
        private=_in_file(row_numbers[cases.rows[rows]]),
        brief=say("single {rows} sway the result"),
    )
