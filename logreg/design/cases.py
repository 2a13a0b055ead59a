"""The rows and columns that an analysis uses, and the account of those that it does not."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from logreg.design.roles import Column, assign_roles
from logreg.design.settings import Settings
from logreg.design.variables import (
    MISSING,
    Category,
    Number,
    Variable,
    kept_rows,
    matching,
    read_labels,
    recoded,
    with_reading,
    yes_and_no,
)
from logreg.errors import DataError
from logreg.models.fitting import MAX_CLASSES
from logreg.models.parallel import each
from logreg.tables import Labels, Table
from logreg.wording import counted, named, quoted

Task = Literal["binary", "multiclass", "numeric"]

MAX_LEVELS = 500
MAX_COUNT = 1e12


@dataclass(frozen=True)
class Account:
    """What became of the file's rows, in the order of the steps."""

    total: int
    filtered: int  # Outside the rows to keep, or with a count of zero.
    incomplete: int
    gaps: dict[str, int]  # Missing values in each column, most first.
    rare_classes: tuple[str, ...]
    constant: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cases:
    """A category's values are codes into its levels. The outcome's first level is the baseline."""

    columns: dict[str, Column]
    account: Account
    rows: np.ndarray  # Positions in the table.
    outcome: Variable
    target: np.ndarray
    variables: dict[str, Variable]
    values: dict[str, np.ndarray]
    weights: np.ndarray | None
    groups: np.ndarray | None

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
        return len(self.rows) if self.weights is None else float(self.weights.sum())

    @property
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.target, self.weights, len(self.classes))

    @property
    def group_column(self) -> str | None:
        return next((name for name, own in self.columns.items() if own.role == "groups"), None)

    def observed(self) -> np.ndarray:
        """(classes, rows) of 0/1 indicators, or (1, rows) of a numeric outcome."""
        if not self.classes:
            return self.target[None]
        return self.target == np.arange(len(self.classes), dtype=self.target.dtype)[:, None]

    def take(self, rows: np.ndarray) -> "Cases":
        return replace(
            self,
            rows=self.rows[rows],
            target=self.target[rows],
            values={name: own[rows] for name, own in self.values.items()},
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def only(self, name: str) -> "Cases":
        """With one predictor. Where they can be, identical rows are merged into a count."""
        variable, values = self.variables[name], self.values[name]
        alone = replace(self, variables={name: variable}, values={name: values})
        if isinstance(variable, Number) or not self.classes or self.groups is not None:
            return alone
        cells = values.astype(np.intp) * len(self.classes) + self.target
        counts, example = np.bincount(cells, self.weights), np.zeros(cells.max() + 1, np.intp)
        example[cells] = np.arange(len(cells))
        return replace(alone.take(example[counts > 0]), weights=counts[counts > 0].astype(float))


def select_cases(table: Table, settings: Settings) -> Cases:
    if not (len(table) and table.columns):
        raise DataError("The table has no rows or no columns, so there is nothing to fit.")
    columns = assign_roles(table, settings)
    predictors = [name for name, own in columns.items() if own.role in ("number", "category")]
    read = {name: _read(table, columns[name], settings) for name in (settings.outcome, *predictors)}
    counts = None if settings.weights is None else _counts(table, settings.weights)

    wanted = np.ones(len(table), bool) if counts is None else counts != 0
    for name, rule in settings.keep.items():
        if columns[name].private and rule.levels is not None:
            raise DataError(
                f"{quoted(name)} identifies individuals, and a choice of its levels would go into "
                "every shared file. Choose the rows by another column."
            )
        wanted &= kept_rows(table, name, rule)
    if not wanted.any():
        deciding = named(settings.keep or [settings.weights or ""])
        raise DataError(f"No row passes the choice of rows by {deciding}.")
    gaps = {name: _gaps(own) & wanted for name, own in read.items()}
    if settings.weights is not None and counts is not None:
        gaps[settings.weights] = np.isnan(counts) & wanted
    used = wanted.copy()
    for name, gap in gaps.items():
        if settings.missing == "drop" or name not in predictors:
            used &= ~gap
    sizes = {name: int(np.count_nonzero(gap)) for name, gap in gaps.items()}
    sizes = {name: sizes[name] for name in sorted(sizes, key=lambda x: -sizes[x]) if sizes[name]}
    incomplete = int(wanted.sum() - used.sum())
    if not used.any():
        raise DataError(
            f"Every row has a missing value, most often in {named(sizes, 3)}. "
            "Leave out the emptiest columns, or fill in missing values."
        )

    rare = _drop_rare_classes(read[settings.outcome], used, counts, settings.outcome)
    rows = np.flatnonzero(used)
    chosen = slice(None) if len(rows) == len(table) else rows
    weights = None if counts is None else counts[chosen]

    def learn(name: str) -> tuple[Variable, np.ndarray]:
        own, fills = read[name], settings.missing == "fill" and name != settings.outcome
        if isinstance(own, Labels):
            labels = Labels(own.codes[chosen], own.levels)
            category, codes = _category(name, table.decimal(name), labels, weights, settings)
            return with_reading(category, table), codes
        number = Number.learn(name, table.decimal(name), own[chosen], weights, fills)
        return with_reading(number, table), own[chosen]

    learned = dict(zip(read, each(learn, list(read), len(rows)), strict=True))
    outcome, target = learned.pop(settings.outcome)
    if _is_constant(outcome, target):
        raise DataError(
            f"{quoted(settings.outcome)} has the same value in all "
            f"{counted(len(rows), 'usable row')}, so there is nothing to tell apart. "
            "Choose another outcome"
            + (f", or leave out {named(sizes, 3)}, where values are missing." if sizes else ".")
        )
    constant = tuple(name for name, own in learned.items() if _is_constant(*own))
    learned = {name: own for name, own in learned.items() if name not in constant}
    if not learned:
        raise DataError(_no_predictor(columns, constant))
    subject = next((name for name, own in columns.items() if own.role == "groups"), None)
    return Cases(
        columns,
        Account(len(table), int((~wanted).sum()), incomplete, sizes, rare, constant),
        rows,
        outcome,
        target,
        {name: variable for name, (variable, _) in learned.items()},
        {name: values for name, (_, values) in learned.items()},
        weights,
        None if subject is None else _groups(table.labels(subject).codes[chosen], subject),
    )


def _read(table: Table, column: Column, settings: Settings) -> np.ndarray | Labels:
    name = column.name
    if column.kind == "number" or name in settings.bands:
        if column.profile.kind != "number" and np.isnan(table.numbers(name)).all():
            raise DataError(f"{quoted(name)} holds no numbers, so it cannot be read as a number.")
        if column.kind == "number":
            return table.numbers(name)
    return read_labels(table, name, settings.bands.get(name, ()), settings.merge.get(name, {}))


def _gaps(column: np.ndarray | Labels) -> np.ndarray:
    return column.codes < 0 if isinstance(column, Labels) else np.isnan(column)


def _counts(table: Table, name: str) -> np.ndarray:
    counts = table.numbers(name)
    if np.isnan(counts).all():
        raise DataError(f"{quoted(name)} holds no numbers, so it cannot be the row count.")
    for wrong, problem in (
        (counts < 0, "is negative"),
        (counts > MAX_COUNT, "is above a million million"),
        (counts % 1 > 0, "is a fraction; survey weights need other standard errors than counts do"),
    ):
        if wrong.any():
            raise DataError(
                f"Row counts must be whole numbers, but {quoted(name)} in row "
                f"{table.row_numbers[wrong.argmax()]} {problem}."
            )
    return counts


def _drop_rare_classes(
    outcome: np.ndarray | Labels, used: np.ndarray, counts: np.ndarray | None, name: str
) -> tuple[str, ...]:
    """Take out of `used` each class of one row, and name those classes."""
    if not isinstance(outcome, Labels):
        return ()
    sizes = np.bincount(outcome.codes[used], None if counts is None else counts[used])
    if (classes := np.count_nonzero(sizes)) > MAX_CLASSES:
        raise DataError(
            f"{quoted(name)} has {classes:,} different values; the limit is {MAX_CLASSES} classes. "
            "Merge some of them, or choose another outcome."
        )
    rare = np.flatnonzero(sizes == 1)
    if len(rare) and classes > 1:
        if classes - len(rare) < 2:
            raise DataError(
                f"{quoted(name)} needs two classes with at least two usable rows each. "
                "Add rows, or choose another outcome."
            )
        used &= ~np.isin(outcome.codes, rare)
    return tuple(outcome.levels[code] for code in rare)


def _category(
    name: str, decimal: str, labels: Labels, weights: np.ndarray | None, settings: Settings
) -> tuple[Category, np.ndarray]:
    every = (MISSING, *labels.levels)
    tally = np.bincount(labels.codes.astype(np.intp) + 1, weights, len(every))
    sizes = {
        level: size
        for level, size in zip(every[1:] + every[:1], np.roll(tally, -1), strict=True)
        if size
    }
    if len(sizes) > MAX_LEVELS:
        raise DataError(
            f"{quoted(name)} has {len(sizes):,} levels; the limit is {MAX_LEVELS}. "
            "Leave it out, or merge its levels."
        )
    levels, commonest = list(sizes), max(sizes, key=lambda level: sizes[level])
    real = [level for level in levels if level != MISSING] or levels
    pair = yes_and_no(real)
    reference = pair[1] if pair else max(real, key=lambda level: sizes[level])
    rising = name in settings.bands or all(_is_number(level, decimal) for level in levels)
    if name == settings.outcome and len(levels) == 2 and rising and not pair:
        reference = levels[0]
    if name in settings.reference:
        reference = _level(name, settings.reference[name], levels)
    if name == settings.outcome:
        if settings.event is not None and len(levels) > 2:
            raise DataError(
                f"{quoted(name)} has {len(levels)} classes, so there is no single event. Merge "
                "the other classes into one, or choose a baseline class instead."
            )
        if settings.event is not None and len(levels) == 2:
            reference = levels[1 - levels.index(_level(name, settings.event, levels))]
        levels.sort(key=lambda level: level != reference)
    position = {level: at for at, level in enumerate(levels)}
    codes = recoded(
        labels.codes, [position.get(x, -1) for x in labels.levels], position.get(MISSING, -1)
    )
    cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
    return Category(name, decimal, tuple(levels), reference, commonest, cuts, merge), codes


def _is_number(label: str, decimal: str) -> bool:
    return label.lstrip("+-−").replace(decimal, "", 1).isdecimal()


def _level(name: str, label: str, levels: list[str]) -> str:
    if (at := matching([label], levels)[0]) < 0:
        raise DataError(
            f"No usable row has {quoted(label)} in {quoted(name)}. It has {named(levels, 8)}."
        )
    return levels[at]


def _is_constant(variable: Variable, values: np.ndarray) -> bool:
    if isinstance(variable, Category):
        return len(variable.levels) < 2
    # A column that differs only in its last bits is constant too.
    return variable.high - variable.low <= 1e-14 * abs(variable.high)


def _groups(codes: np.ndarray, name: str) -> np.ndarray:
    """Subjects numbered from 0. A row with no subject is its own."""
    codes = codes.astype(np.intp)
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    groups = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    if groups.max() < 2:
        raise DataError(
            f"{quoted(name)} names fewer than three subjects, too few to be the subject."
        )
    return groups


def _no_predictor(columns: dict[str, Column], constant: tuple[str, ...]) -> str:
    reasons = [f"{quoted(name)} has one value on the usable rows." for name in constant]
    reasons += [
        f"{quoted(c.name)}: {c.reason}"
        for c in columns.values()
        if c.doubt and c.role == "left_out"
    ]
    return " ".join(
        ["There is no predictor to use.", *reasons[:3], "Choose at least one that varies."]
    )
