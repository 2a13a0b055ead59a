"""Which columns and groups Table 1 has, and its figures. Values are as recorded, never filled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from logreg.analysis.description import group_tests
from logreg.analysis.description.group_tests import GroupTest
from logreg.analysis.description.summaries import Recorded, standardised_difference
from logreg.design.anonymity import fewest_named, nameable
from logreg.design.cases import Cases
from logreg.design.categories import in_natural_order
from logreg.design.inclusion import read_column
from logreg.design.settings import AUTO, Settings
from logreg.design.variables import OTHER, ColumnValues, quantiles, recoded
from logreg.errors import DataError
from logreg.memo import latest
from logreg.messages import say
from logreg.numerics import numerics
from logreg.parallel import each
from logreg.tables import Labels
from logreg.wording import quoted_column, value

MOST_LEVELS, MOST_GROUPS, MOST_BY_DEFAULT = 20, 10, 6
FEWEST = 3  # Cases in a group. The summaries of fewer would spell out their rows.


@dataclass(frozen=True)
class Summary:
    """One column. Each array's last axis is all rows, and then each group."""

    column: str
    missing: np.ndarray
    figures: dict[str, np.ndarray]  # A category's are (n_levels, 1 + n_groups).
    levels: tuple[str, ...] = ()
    test: GroupTest | None = None
    smd: float = np.nan

    @property
    def is_skewed(self) -> bool:
        return "median" in self.figures


@dataclass(frozen=True)
class Description:
    by: str | None
    groups: tuple[str, ...]
    sizes: np.ndarray  # (1 + n_groups,): cases, unweighted.
    ungrouped: float  # The cases that are left out, for having no group or a tiny one.
    summaries: list[Summary]
    refusals: list[str]  # Why it lacks a chosen grouping or column.

    def frame(self) -> pd.DataFrame:
        """A row for each column, level and group. The overall figures have no group."""
        if self.refusals:  # A frame has no footnote in which to say what it lacks.
            raise DataError(self.refusals[0])
        names = "column level group n share mean sd median q1 q3 missing test p_value smd"
        return pd.DataFrame(self._records(), columns=names.split())

    def _records(self) -> Iterator[dict[str, Any]]:
        for summary in self.summaries:
            method, p_value = summary.test or (None, np.nan)
            whole = {"column": summary.column, "test": method, "p_value": p_value}
            for row, level in enumerate(summary.levels or [None]):
                for at, group in enumerate([None, *self.groups]):
                    figures = {x: np.atleast_2d(y)[row, at] for x, y in summary.figures.items()}
                    place = {"level": level, "group": group, "missing": summary.missing[at]}
                    yield whole | place | figures | {"smd": summary.smd}


def describable(cases: Cases) -> list[str]:
    return [name for name in cases.columns if _is_describable(cases, name)]


def _is_describable(cases: Cases, name: str) -> bool:
    column = cases.columns[name]
    is_typed = name in cases.variables or column.profile.kind in ("number", "category")
    return is_typed and not column.private


def grouping(cases: Cases, settings: Settings) -> list[str]:
    """The columns that can divide the table."""
    return [name for name in cases.columns if _can_divide(cases, settings, name)]


def _can_divide(cases: Cases, settings: Settings, name: str) -> bool:
    column = cases.columns[name]
    if not _is_describable(cases, name):
        return False
    is_classes = name == settings.outcome and cases.classes
    is_number = column.kind == "number" and name not in settings.bands and not is_classes
    if is_number and (column.profile.distinct or 0) > MOST_GROUPS:
        return False
    is_few = np.count_nonzero(_tally(_as_labels(_read(cases, settings, name)), None)) <= MOST_GROUPS
    return bool(is_few) and len(_groups(cases, settings, name).levels) > 1


def chosen_grouping(cases: Cases, settings: Settings) -> str | None:
    """By default the outcome, if it has a few classes that are large enough."""
    if settings.describe_by != AUTO:
        return settings.describe_by
    is_fit = 1 < len(cases.classes) <= MOST_BY_DEFAULT and (cases.class_counts >= FEWEST).sum() > 1
    return settings.outcome if is_fit and settings.outcome in describable(cases) else None


def chosen_columns(cases: Cases, settings: Settings) -> list[str]:
    if settings.described is not None:
        return list(settings.described)
    allowed = set(describable(cases))
    return [name for name in (settings.outcome, *cases.variables) if name in allowed]


@latest
@numerics()
def describe(cases: Cases, settings: Settings) -> Description:
    """Without any choice that these rows rule out, so that a stale one costs no report."""
    by, refusals = chosen_grouping(cases, settings), []
    groups = Labels(np.zeros(len(cases.rows), np.intp), ())
    if by is not None and _can_divide(cases, settings, by):
        groups = _groups(cases, settings, by)
    elif by is not None:
        refusals.append(_cannot_divide(by))
        by = None
    chosen = [name for name in chosen_columns(cases, settings) if name != by]
    names = [name for name in chosen if _is_describable(cases, name)]
    refusals += [_cannot_describe(name) for name in chosen if name not in names]
    rows = np.flatnonzero(groups.codes >= 0)
    sampling, codes = cases.sampling.take(rows), groups.codes[rows].astype(np.intp)
    everyone = Recorded(codes, codes, max(len(groups.levels), 1), sampling)
    sizes = np.array([sampling.n_cases, *everyone.sizes[: len(groups.levels)]])
    within_sets = sampling.sets is not None and by == settings.outcome
    compare = settings.describe_with if by is not None else "none"

    def summarise(name: str) -> Summary:
        column = _read(cases, settings, name)
        if isinstance(column, Labels):
            named = _named(cases, settings, name, column)
            labels = _pooled(Labels(column.codes[rows], column.levels), named, sampling.counts)
            recorded = _recorded(everyone, labels.codes.astype(np.intp), labels.codes >= 0)
            return _of_category(name, recorded, labels.levels, sizes, compare, within_sets)
        numbers = column if len(rows) == len(column) else column[rows]
        recorded = _recorded(everyone, numbers, ~np.isnan(numbers))
        return _of_number(name, recorded, sizes, compare, within_sets)

    summaries = list(each(summarise, names, len(rows)))
    return Description(by, groups.levels, sizes, cases.count - sizes[0], summaries, refusals)


def _cannot_divide(name: str) -> str:
    return say(
        "Table 1 cannot be divided by {column}: that takes 2 to {most} groups of several {rows} "
        "each, in a column that names no one. Merge its levels, cut it into bands, or choose "
        "another column.",
        column=quoted_column(name),
        most=MOST_GROUPS,
    )


def _cannot_describe(name: str) -> str:
    return say(
        "Table 1 cannot describe {column}, which names individuals or holds neither numbers nor "
        "categories. Leave it out.",
        column=quoted_column(name),
    )


def _read(cases: Cases, settings: Settings, name: str) -> ColumnValues:
    """On the rows in use."""
    if name == settings.outcome:
        return Labels(cases.target, cases.classes) if cases.classes else cases.target
    column = read_column(cases.table, cases.columns[name], settings)
    if isinstance(column, Labels):
        order = in_natural_order(column.levels)
        places = {level: at for at, level in enumerate(order)}
        return Labels(recoded(column.codes[cases.rows], [places[x] for x in column.levels]), order)
    numbers = column[cases.rows]
    return _as_labels(numbers) if _is_counted(cases, name, numbers) else numbers


def _is_counted(cases: Cases, name: str, numbers: np.ndarray) -> bool:
    """Two values are a category, as are a few whose quartiles would read "0 [0, 0]"."""
    distinct = cases.columns[name].profile.distinct or 0
    if not 2 < distinct <= MOST_GROUPS:
        return distinct == 2
    return not np.ptp(quantiles(numbers, [0.25, 0.75], cases.weights))


def _as_labels(column: ColumnValues) -> Labels:
    if isinstance(column, Labels):
        return column
    codes, numbers = pd.factorize(column, sort=True)
    return Labels(codes, tuple(map(value, numbers)))


def _tally(labels: Labels, counts: np.ndarray | None) -> np.ndarray:
    return np.bincount(labels.codes.astype(np.intp) + 1, counts, len(labels.levels) + 1)[1:]


def _keeping(labels: Labels, kept: np.ndarray, others: int) -> Labels:
    """With the levels in this mask, and the code `others` for the rest."""
    codes = recoded(labels.codes, np.where(kept, np.cumsum(kept) - 1, others))
    return Labels(codes, tuple(x for x, stays in zip(labels.levels, kept, strict=True) if stays))


def _named(cases: Cases, settings: Settings, name: str, labels: Labels) -> np.ndarray:
    """A mask of the levels that may be printed. The model names every class and every number."""
    if name == settings.outcome or cases.columns[name].kind == "number":
        return np.ones(len(labels.levels), bool)
    return nameable(labels.codes, len(labels.levels), cases, fewest_named(settings))


def _groups(cases: Cases, settings: Settings, name: str) -> Labels:
    every = _as_labels(_read(cases, settings, name))
    is_large = _tally(every, cases.sampling.counts) >= FEWEST
    return _keeping(every, is_large & _named(cases, settings, name, every), -1)


def _pooled(labels: Labels, named: np.ndarray, counts: np.ndarray | None) -> Labels:
    """With the levels that may be `named`, but not so many as would bury the table."""
    sizes = _tally(labels, counts)
    kept = named & (sizes > 0) & (np.array(labels.levels, object) != OTHER)
    if np.count_nonzero(sizes) > MOST_LEVELS:
        kept[np.argsort(-sizes, kind="stable")[MOST_LEVELS - 1 :]] = False
    codes, levels = _keeping(labels, kept, int(kept.sum()))
    return Labels(codes, (*levels, OTHER) if sizes[~kept].any() else levels)


def _recorded(everyone: Recorded, values: np.ndarray, known: np.ndarray) -> Recorded:
    if known.all():
        return replace(everyone, values=values)
    rows = np.flatnonzero(known)
    sampling = everyone.sampling.take(rows)
    return Recorded(values[rows], everyone.groups[rows], everyone.n_groups, sampling)


def _comparable(column: Recorded) -> Recorded | None:
    """Without the groups that have no value. None if nothing is left to differ."""
    present = column.sizes > 0
    if present.sum() < 2 or column.values.min() == column.values.max():
        return None
    if present.all():
        return column
    groups = (np.cumsum(present) - 1)[column.groups]
    return replace(column, groups=groups, n_groups=int(present.sum()))


def _of_number(
    name: str, column: Recorded, sizes: np.ndarray, compare: str, within_sets: bool
) -> Summary:
    parts = [replace(column, groups=np.zeros_like(column.groups), n_groups=1), column]
    counts = np.hstack([part.sizes for part in parts])[: len(sizes)]
    means, variances = np.hstack([part.moments() for part in parts])[:, : len(sizes)]
    figures = {"mean": means, "sd": np.sqrt(variances)}
    if is_skewed := bool(counts[0]) and column.is_skewed():
        quartiles = np.hstack([part.quartiles() for part in parts[: len(sizes)]])
        figures |= zip(("q1", "median", "q3"), quartiles, strict=True)
    figures = {key: np.where(counts < FEWEST, np.nan, x) for key, x in figures.items()}
    summary = Summary(name, sizes - counts, {"n": counts, **figures})
    if compare == "none" or not (compared := _comparable(column)):
        return summary
    if compare == "smd":
        return replace(
            summary, smd=standardised_difference(means[1:, None], variances[1:, None, None])
        )
    return replace(summary, test=group_tests.of_number(compared, is_skewed, within_sets))


def _of_category(
    name: str,
    column: Recorded,
    levels: tuple[str, ...],
    sizes: np.ndarray,
    compare: str,
    within_sets: bool,
) -> Summary:
    if not levels:
        return Summary(name, sizes, {"n": 0 * sizes})
    counts, weighted = (
        np.column_stack([(table := column.crossed(len(levels), x)).sum(axis=1), table])[
            :, : len(sizes)
        ]
        for x in (column.sampling.counts, column.sampling.weights)
    )
    shares = weighted / weighted.sum(axis=0)
    summary = Summary(name, sizes - counts.sum(axis=0), {"n": counts, "share": shares}, levels)
    if compare == "none" or not (compared := _comparable(column)):
        return summary
    if compare == "smd":
        means = shares[1:, 1:].T
        covariances = np.array([np.diag(mean) - np.outer(mean, mean) for mean in means])
        return replace(summary, smd=standardised_difference(means, covariances))
    return replace(summary, test=group_tests.of_category(compared, len(levels), within_sets))
