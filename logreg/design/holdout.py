"""The rows that are set aside for a test, before anything is learned from the rest."""

import numpy as np

from logreg.design.computed import days
from logreg.design.roles import ColumnRole
from logreg.design.row_rules import Holdout
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.variables import kept_rows
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Labels, Table
from logreg.wording import quoted_column


def dividing_column(columns: dict[str, ColumnRole], settings: Settings) -> dict[str, ColumnRole]:
    """Its new role. As a predictor, it would meet only values that it had never seen."""
    if settings.test is None or (name := settings.test.column) is None:
        return {}
    column = columns[name]
    if name == settings.outcome or (column.private and settings.test.levels is not None):
        raise DataError(
            say(
                "The test {rows} cannot be chosen by the outcome, or by the levels of a column "
                "that identifies individuals, and {column} is one of those. Choose another column.",
                column=quoted_column(name),
            )
        )
    is_chosen = name in (settings.predictors or ())
    if column.role == "category" or (column.role == "number" and not is_chosen):
        return {name: column.left_out(None, say("It chooses the test {rows}."))}
    return {}


def set_aside(
    table: Table,
    test: Holdout | None,
    study: Study,
    outcome: np.ndarray | Labels,
    wanted: np.ndarray,
    surveyed: np.ndarray,
) -> np.ndarray:
    """Positions, among the `wanted` rows. They depend on no predictor, so models can share them."""
    if test is None:
        return np.zeros(0, np.intp)
    if study.sets:
        raise DataError(
            say("A matched study has no chances to test on other {rows}. Remove the test.")
        )
    if test.column is None:
        return _drawn(table, test, study, outcome, wanted & surveyed, surveyed)
    if test.is_period:
        days(table, test.column)  # Refuses a column of anything but dates.
    rows = np.flatnonzero(wanted & kept_rows(table, test.column, test))
    condition = test.condition(test.column)
    if not len(rows):
        raise DataError(
            say(
                "There is no {row} where {condition}, so there is none to test on. Change the "
                "test, or remove it.",
                condition=condition,
            )
        )
    if len(rows) == wanted.sum():
        raise DataError(
            say(
                "In every {row}, {condition}, so the test would leave none to learn from. Change "
                "the test, or remove it.",
                condition=condition,
            )
        )
    return rows


def _drawn(
    table: Table,
    test: Holdout,
    study: Study,
    outcome: np.ndarray | Labels,
    wanted: np.ndarray,
    surveyed: np.ndarray,
) -> np.ndarray:
    """A systematic sample of rows, or of whole clusters, in the order of their mean outcome."""
    if study.weights:  # A row holds one outcome's cases, so taking it away would bias the rest.
        raise DataError(
            say(
                "logreg does not support a random test together with row counts. Remove the test: "
                "the held-out figures already split each row's cases at random."
            )
        )
    if isinstance(outcome, Labels):
        outcome = np.where(outcome.codes < 0, np.nan, outcome.codes)
    if not len(rows := np.flatnonzero(wanted & ~np.isnan(outcome))):
        return rows
    y = outcome[rows] / (table.numbers(study.trials)[rows] if study.trials else 1)
    clusters = study.sampling(table, rows, None, surveyed).clusters
    units = np.unique(rows if clusters is None else clusters, return_inverse=True)[1]
    means, random = np.bincount(units, y) / np.bincount(units), np.random.default_rng(test.seed)
    order = np.lexsort((random.random(len(means)), means))
    steps = np.floor(np.arange(len(order) + 1) * (test.share or 0) + random.random())
    return rows[np.isin(units, order[np.diff(steps) > 0])]
