"""The selected rows and columns, as the variables and values that a model is fitted to."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from logreg.design.categories import (
    in_given_order,
    learn_category,
)
from logreg.design.inclusion import Account, Selection, gaps_in, select
from logreg.design.roles import ColumnRole
from logreg.design.sampling import Sampling
from logreg.design.screening import determines
from logreg.design.settings import Settings
from logreg.design.study import Study, check_sets
from logreg.design.variables import (
    Category,
    ColumnValues,
    Number,
    Variable,
    median,
    with_reading,
)
from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.models.families import Family, family_for
from logreg.models.matrix import Matrix
from logreg.models.objectives import Objective
from logreg.parallel import each
from logreg.tables import Labels, Table
from logreg.wording import listed, named_columns, quoted_column, value

Task = Literal["binary", "multiclass", "numeric"]

FEWEST_RECORDED = 10  # Values of a column, to impute its others from.
TRIAL = ("no", "yes")  # The classes of one trial.


@dataclass(frozen=True, eq=False)
class Cases:
    """A category's values are codes into its levels. The outcome's first level is the baseline.

    Until it is imputed, a gap reads as the model will score it: as the median or commonest level.
    """

    columns: dict[str, ColumnRole]
    account: Account
    table: Table  # As prepared for these settings.
    rows: np.ndarray  # Positions in the table. A row of trials stands once for each class.
    outcome: Variable
    target: np.ndarray
    variables: dict[str, Variable]
    values: dict[str, np.ndarray]
    study: Study
    sampling: Sampling
    family: Family
    gaps: dict[str, np.ndarray] = field(default_factory=dict)  # Masks of the values to impute.

    @property
    def weights(self) -> np.ndarray | None:
        return self.sampling.weights

    @property
    def groups(self) -> np.ndarray | None:
        return self.sampling.clusters

    @property
    def classes(self) -> tuple[str, ...]:
        return self.outcome.levels if isinstance(self.outcome, Category) else ()

    @property
    def task(self) -> Task:
        return (
            "numeric" if not self.classes else "binary" if len(self.classes) == 2 else "multiclass"
        )

    @property
    def count(self) -> float:
        """Rows, each taken as many times as its row count says."""
        return self.sampling.n_cases

    @property
    def class_counts(self) -> np.ndarray:
        """Of cases, whatever their survey weights."""
        return self._by_class(self.sampling.counts)

    @property
    def class_shares(self) -> np.ndarray:
        return self._by_class(self.weights) / self.sampling.total_weight

    @property
    def has_likelihood(self) -> bool:
        """Whether AIC, the deviance and likelihood-ratio tests have a meaning."""
        return self.sampling.has_likelihood and not self.gaps

    @property
    def incomplete(self) -> np.ndarray:
        """A mask of the rows in which a value is imputed."""
        return np.any([np.zeros(len(self.rows), bool), *self.gaps.values()], axis=0)

    def is_matched_on(self, name: str) -> bool:
        """Whether this is a predictor that is the same within each matched set."""
        sets = self.sampling.sets
        return sets is not None and name in self.values and determines(sets, self.values[name])

    def _by_class(self, weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(self.family.class_of(self.target), weights, self.family.n_outputs)

    def objective(self, matrix: Matrix) -> Objective:
        return self.family.objective(matrix, self.target, self.weights, self.sampling.sets)

    def observed(self) -> np.ndarray:
        return self.family.observed(self.target)

    def take(self, rows: np.ndarray) -> "Cases":
        return replace(
            self,
            rows=self.rows[rows],
            target=self.target[rows],
            values={name: values[rows] for name, values in self.values.items()},
            sampling=self.sampling.take(rows),
            gaps={name: gap[rows] for name, gap in self.gaps.items()},
        )

    def recorded(self, name: str) -> "Cases":
        """Without the rows in which this predictor is imputed."""
        return self.take(np.flatnonzero(~self.gaps[name])) if name in self.gaps else self

    def recorded_numbers(self, name: str) -> np.ndarray:
        """With NaN in place of any that is imputed."""
        values = self.values[name]
        return np.where(self.gaps[name], np.nan, values) if name in self.gaps else values

    def only(self, name: str) -> "Cases":
        """With one predictor. Where they can be, identical rows are merged into a count."""
        variable, values = self.variables[name], self.values[name]
        gaps = {name: self.gaps[name]} if name in self.gaps else {}
        alone = replace(self, variables={name: variable}, values={name: values}, gaps=gaps)
        if (
            isinstance(variable, Number)
            or isinstance(self.outcome, Number)
            or self.groups is not None
            or gaps
        ):
            return alone
        cells = values.astype(np.intp) * len(self.classes) + self.target
        counts, example = np.bincount(cells, self.weights), np.zeros(cells.max() + 1, np.intp)
        example[cells] = np.arange(len(cells))
        sampling = Sampling(int(np.count_nonzero(counts)), counts[counts > 0].astype(float))
        return replace(alone.take(example[counts > 0]), sampling=sampling)


def select_cases(table: Table, settings: Settings, within: np.ndarray | None = None) -> Cases:
    selection = select(table, settings, within)
    table, columns = selection.table, selection.columns
    study = Study.of(columns, settings)
    rows, counts, read = selection.rows, selection.counts, selection.values
    counts = None if counts is None else counts[rows]
    if counts is not None and study.trials:
        rows, counts, classes = _by_trial(rows, counts, table.numbers(settings.outcome)[rows])
    chosen = slice(None) if len(rows) == len(table) and not study.trials else rows
    sampling = study.sampling(table, rows, counts, selection.surveyed, settings.overdispersed)
    weights = sampling.weights
    imputed = selection.account.gaps if settings.missing == "impute" else {}
    gaps = {name: gaps_in(read[name])[chosen] for name in read if name in imputed}
    gaps = {name: gap for name, gap in gaps.items() if gap.any()}

    def learn(name: str) -> tuple[Variable, np.ndarray]:
        if name == settings.outcome and study.trials:
            return learn_category(table, name, Labels(classes, TRIAL), weights, settings)
        if name in gaps:
            variable, values = _with_gaps(table, name, read[name], rows, weights, settings)
            return with_reading(variable, table), values
        if isinstance(column := read[name], Labels):
            labels = Labels(column.codes[chosen], column.levels)
            if name == settings.outcome and settings.order:
                labels = in_given_order(labels, settings, table.row_numbers[rows])
            category, codes = learn_category(table, name, labels, weights, settings)
            return with_reading(category, table), codes
        fills = settings.missing == "fill" and name != settings.outcome
        number = Number.learn(name, table.decimal(name), column[chosen], weights, fills)
        return with_reading(number, table), column[chosen]

    learned = dict(zip(read, each(learn, list(read), len(rows)), strict=True))
    outcome, target = learned.pop(settings.outcome)
    if _is_constant(outcome, target):
        raise DataError(_one_outcome(table, settings, selection))
    constant = tuple(name for name, pair in learned.items() if _is_constant(*pair))
    learned = {name: pair for name, pair in learned.items() if name not in constant}
    if not learned:
        raise DataError(_no_predictor(columns, constant))
    n_classes = len(outcome.levels) if isinstance(outcome, Category) else 0
    if study.sets and sampling.sets is not None:
        if n_classes > 2:
            raise DataError(
                say(
                    "Matched sets need an outcome with two classes, case and control, but "
                    "{outcome} has {count}.",
                    outcome=quoted_column(settings.outcome),
                    count=n_classes,
                )
            )
        check_sets(study.sets, sampling.sets, target)
    return Cases(
        columns,
        replace(selection.account, constant=constant),
        table,
        rows,
        outcome,
        target,
        {name: variable for name, (variable, _) in learned.items()},
        {name: values for name, (_, values) in learned.items()},
        study,
        sampling,
        family_for(n_classes, bool(settings.order), bool(study.sets)),
        {name: gap for name, gap in gaps.items() if name in learned},
    )


def _with_gaps(
    table: Table,
    name: str,
    column: ColumnValues,
    rows: np.ndarray,
    weights: np.ndarray | None,
    settings: Settings,
) -> tuple[Variable, np.ndarray]:
    """A predictor that is to be imputed, learned from the values that it has."""
    known = ~gaps_in(column)[rows]
    if known.sum() < FEWEST_RECORDED:
        raise DataError(
            say(
                "{column} has a value in only {count} of the {rows} in use, and multiple "
                "imputation needs {fewest}. Leave it out of the predictors.",
                column=quoted_column(name),
                count=int(known.sum()),
                fewest=FEWEST_RECORDED,
            )
        )
    weights = None if weights is None else weights[known]
    if isinstance(column, Labels):
        labels = Labels(column.codes[rows[known]], column.levels)
        category, recorded = learn_category(table, name, labels, weights, settings)
        codes = np.full(len(rows), category.levels.index(category.typical), recorded.dtype)
        codes[known] = recorded
        return category, codes
    number = Number.learn(name, table.decimal(name), column[rows[known]], weights, False)
    return replace(number, fill=median(column[rows[known]], weights)), column[rows]


def _by_trial(
    rows: np.ndarray, trials: np.ndarray, events: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row once for its events and once for its other trials: positions, counts, classes."""
    counts = np.column_stack([trials - events, events])
    at, classes = np.nonzero(counts)
    return rows[at], counts[at, classes], classes.astype(np.int8)


def _one_outcome(table: Table, settings: Settings, selection: Selection) -> str:
    """Why the outcome does not vary, and what would help."""
    name, account = settings.outcome, selection.account
    figures = {"outcome": quoted_column(name), "count": f"{len(selection.rows):,}"}
    if cuts := settings.bands.get(name):
        numbers = table.numbers(name)[selection.rows]
        low, high = numbers.min(), numbers.max()
        if low < high and not any(low < cut <= high for cut in cuts):
            return say(
                "{outcome} runs from {low} to {high} in the {count} usable {rows}, so a cut at "
                "{cuts} leaves them all on one side. Choose a value above {low} and up to {high}.",
                low=value(low),
                high=value(high),
                cuts=listed(map(value, cuts)),
                **figures,
            )
    gaps = [column for column in account.gaps if column != name and settings.missing == "drop"]
    step = say("Choose another outcome.")
    if costly := list(dict.fromkeys([*gaps, *account.lone_levels, *account.lone_subjects])):
        step = say(
            "Choose another outcome, or leave out {columns}, where {rows} are lost.",
            columns=named_columns(costly, 3),
        )
    elif account.filtered:
        step = say("Choose another outcome, or keep more {rows}.")
    cause = say(
        "{outcome} has the same value in all {count} usable {rows}, so there is nothing to tell "
        "apart.",
        **figures,
    )
    return paragraph(cause, step)


def _is_constant(variable: Variable, values: np.ndarray) -> bool:
    if isinstance(variable, Category):
        return len(variable.levels) < 2
    # A column that differs only in its last bits is constant too.
    return variable.high - variable.low <= 1e-14 * abs(variable.high)


def _no_predictor(columns: dict[str, ColumnRole], constant: tuple[str, ...]) -> str:
    reasons = [
        say("{column} has one value on the usable {rows}.", column=quoted_column(name))
        for name in constant
    ]
    reasons += [
        say("{column}: {reason}", column=quoted_column(column.name), reason=column.reason)
        for column in columns.values()
        if column.doubt and column.role == "left_out"
    ]
    return paragraph(
        say("There is no predictor to use."), *reasons[:3], say("Choose at least one that varies.")
    )
