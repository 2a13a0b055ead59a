"""Whether each row is a case of its own, or some repeat or belong together."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from logreg.analysis.checks.answers import Check, Finding, Remedy
from logreg.analysis.checks.common import leaving_out, with_predictors
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import variances
from logreg.design import duplicates, screening
from logreg.design.cases import Cases
from logreg.design.roles import FEW_VALUES, FEWEST_PEOPLE, ColumnRole
from logreg.design.sampling import Sampling
from logreg.design.study import cluster_codes
from logreg.design.terms import natural_spline
from logreg.design.variables import quantiles
from logreg.memo import once
from logreg.messages import paragraph, say, say_count
from logreg.tables import Table
from logreg.wording import number, quoted_column

FEW_SUBJECTS = 30
ALIKE = 4.0  # The z-score from which the residuals within groups are clearly alike.
WIDER = 1.25  # Some interval must widen this much for that to matter.
MOST_ROWS = 50_000
KNOTS = np.linspace(0.05, 0.95, 5)


def _may_be_subject(column: ColumnRole) -> bool:
    profile = column.profile
    fewest = FEWEST_PEOPLE if column.private else FEW_VALUES
    repeats = profile.repeated >= profile.rows / 2 and fewest <= (profile.distinct or 0)
    return repeats and (column.role == "left_out" or (column.role == "number" and profile.whole))


@once
def _first_changes(cases: Cases) -> list[int]:
    """For each predictor, the first row with another value than the top one has."""
    return [int((values[:MOST_ROWS] != values[0]).argmax()) for values in cases.values.values()]


def _acts_like_label(fitted: Fitted, table: Table, name: str) -> bool:
    """Whether a number's rows lie together in the file, or another predictor is fixed in them."""
    cases = fitted.cases
    groups = pd.factorize(table.numbers(name)[cases.rows[:MOST_ROWS]], use_na_sentinel=False)[0]
    if np.count_nonzero(np.diff(groups)) < 1.2 * (groups.max() + 1):
        return True
    # One row and a fellow rule out most predictors, even those that seldom change.
    fellow = np.empty(groups.max() + 1, np.intp)
    fellow[groups] = np.arange(len(groups))
    return any(
        values[row] == values[fellow[groups[row]]]
        and screening.determines(groups, values[:MOST_ROWS])
        for (other, values), row in zip(cases.values.items(), _first_changes(cases), strict=True)
        if other != name
    )


def _residuals(fitted: Fitted, at: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of some cases: their rows in the table, (n_equations, n_rows) residuals, and row counts.

    A row of trials counts once, with its total. That its own trials are alike is overdispersion.
    """
    cases = fitted.cases
    residuals = fitted.fit.objective.residuals(fitted.raw_prediction[:, at], cases.target[at])
    counts = np.ones(len(at)) if cases.sampling.counts is None else cases.sampling.counts[at]
    if not cases.study.trials:
        return cases.rows[at], residuals, counts
    rows, row_of_case = np.unique(cases.rows[at], return_inverse=True)
    return rows, np.bincount(row_of_case, counts * residuals[0])[None], np.ones(len(rows))


def _likeness(residuals: np.ndarray, counts: np.ndarray, groups: np.ndarray) -> float:
    """The score statistic for a positive correlation of the residuals within groups."""
    sums, squares, fourths = (np.bincount(groups, counts * residuals**power) for power in (1, 2, 4))
    return float(np.sum(sums**2 - squares) / np.sqrt(2 * np.sum(squares**2 - fourths) + 1e-300))


def _detrended(residuals: np.ndarray, counts: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Less what a smooth curve along x explains, which is a missed bend and no subject."""
    x = np.nan_to_num((x - np.nanmean(x)) / np.nanstd(x))
    knots = tuple(np.unique(quantiles(x, KNOTS, counts)))
    curve = np.vstack([np.ones(len(x)), x, natural_spline(x, knots)])
    weighted = curve * counts
    return residuals - np.linalg.lstsq(weighted @ curve.T, weighted @ residuals.T)[0].T @ curve


def _suspects(fitted: Fitted, table: Table) -> Iterator[tuple[float, str]]:
    """Columns whose equal values go with alike residuals, and how clearly."""
    cases = fitted.cases
    for column in filter(_may_be_subject, cases.columns.values()):
        is_quantity = column.profile.kind == "number" and not column.private
        if is_quantity and not _acts_like_label(fitted, table, column.name):
            continue
        codes, every = table.labels(column.name).codes, len(cases.rows) // MOST_ROWS + 1
        is_sampled = (codes >= 0) & (codes % every == 0)
        rows, residuals, counts = _residuals(fitted, np.flatnonzero(is_sampled[cases.rows]))
        groups = np.unique(codes[rows], return_inverse=True)[1]
        if groups.max(initial=0) + 1 < FEWEST_PEOPLE:
            continue
        if is_quantity:
            residuals = _detrended(residuals, counts, table.numbers(column.name)[rows])
        yield max(_likeness(output, counts, groups) for output in residuals), column.name


def _widening(fitted: Fitted, table: Table, name: str) -> float:
    """How many times larger a standard error gets, at most, with this column as the subject."""
    fit, rows = fitted.fit, fitted.cases.rows
    clustered = Sampling(len(rows), clusters=cluster_codes(table, name, rows))
    robust = variances(fit.factor.inverse(), clustered.meat(fit.objective, fit.run.theta))
    slopes = (fitted.term_of_parameter >= 0) & ~fitted.parameters_of([name])
    ratios = (robust / fitted.inference.covariance.diagonal())[slopes]
    return float(ratios.max(initial=0)) ** 0.5


def _as_subject(fitted: Fitted, name: str) -> Remedy | None:
    fewer = leaving_out(fitted, [name])
    return fewer and Remedy(
        say("Treat {column} as the subject", column=quoted_column(name)),
        {**fewer.changes, "groups": name},
        is_safe=name not in fitted.cases.variables,
    )


def _with_subjects(check: Check, fitted: Fitted, subject: ColumnRole) -> Check:
    count, name = fitted.cases.sampling.n_clusters, quoted_column(subject.name)
    message = say_count(
        "The rows belong to {count} subject in {column}. Intervals allow for that, and each "
        "subject is held out whole.",
        "The rows belong to {count} subjects in {column}. Intervals allow for that, and each "
        "subject is held out whole.",
        count,
        column=name,
    )
    remedy = Remedy(say("Treat the rows as independent"), {"groups": None})
    if subject.twin:
        coarser = quoted_column(subject.twin)
        message = say(
            "Each of the {count:,} levels of {finer} lies within one level of {coarser}, so both "
            "cannot be predictors. {finer} is the cluster: intervals allow for it, and each of "
            "its levels is held out whole.",
            count=count,
            finer=name,
            coarser=coarser,
        )
        rest = [x for x in fitted.cases.variables if x != subject.twin]
        swap = {**with_predictors(fitted, [*rest, subject.name]), "groups": None}
        remedy = Remedy(say("Use {new} instead of {old}", new=name, old=coarser), swap)
    if count >= FEW_SUBJECTS:
        return check.failed("note", message, (subject.name,), remedy)
    rough = say("With under {count} of them, the intervals are rough.", count=FEW_SUBJECTS)
    return check.failed(
        "warning",
        paragraph(message, rough),
        (subject.name,),
        remedy,
        brief=say("there are few subjects"),
    )


def check_independence(fitted: Fitted, table: Table) -> Check:
    cases = fitted.cases
    check = Check(
        "repeated_rows",
        say("Are the rows independent, or is their link allowed for?"),
        say(
            "Yes, as far as the table shows. No column marks rows that are alike beyond the model."
        ),
    )
    if cases.study.groups:
        return _with_subjects(check, fitted, cases.columns[cases.study.groups])
    if cases.study.clusters:
        return replace(check, answer=say("Yes. The survey's clusters are allowed for."))
    if fitted.is_exact:
        return check.skipped(say("Not checked: the model fits every row exactly."))
    alike = [name for z, name in sorted(_suspects(fitted, table), reverse=True) if z > ALIKE]
    for name in alike[:3]:
        if (times := _widening(fitted, table, name)) > WIDER:
            return check.failed(
                "warning",
                say(
                    "Rows with the same {column} are more alike than the model explains, as "
                    "when one subject is measured several times. Allowing for that makes intervals "
                    "up to {times} times as wide, so the p-values here are too small.",
                    column=quoted_column(name),
                    times=number(times, 2),
                ),
                (name,),
                _as_subject(fitted, name),
                brief=say(
                    "rows with the same {column} are not independent", column=quoted_column(name)
                ),
            )
    if surplus(fitted, table):
        return check.skipped(say("Not known: some rows repeat whole, and may be copies."))
    if not alike:
        return check
    answer = say(
        "Yes, as far as it matters. Rows with the same {column} are alike, but allowing for that "
        "would hardly widen the intervals.",
        column=quoted_column(alike[0]),
    )
    return replace(check, answer=answer)


def surplus(fitted: Fitted, table: Table) -> int:
    """The rows in use that repeat beyond chance. A table of row counts may repeat freely."""
    is_open = fitted.cases.sampling.counts is None and not fitted.settings.drop_duplicates
    return duplicates.surplus(table) if is_open else 0


def duplicate_findings(fitted: Fitted, table: Table) -> Iterator[Finding]:
    if dropped := fitted.cases.account.duplicates:
        message = say_count(
            "Left out as exact repeats of earlier rows: {count} row.",
            "Left out as exact repeats of earlier rows: {count} rows.",
            dropped,
        )
        undo = Remedy(say("Keep the repeats"), {"drop_duplicates": False})
        yield Finding("duplicate_rows", "note", message, remedies=(undo,))
    elif count := surplus(fitted, table):
        yield Finding(
            "duplicate_rows",
            "warning",
            say(
                "{count:,} of {total:,} rows repeat an earlier row in every column, far "
                "more than chance explains. If they were pasted in twice, the intervals are too "
                "narrow, and the model seems better on unseen rows than it is.",
                count=count,
                total=len(table),
            ),
            remedies=(Remedy(say("Drop the repeats"), {"drop_duplicates": True}),),
            brief=say_count(
                "{count} row is an exact repeat", "{count} rows are exact repeats", count
            ),
        )
