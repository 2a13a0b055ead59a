"""The exposure within each level of another column, from one model with their interaction."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from logreg.analysis.contrasts import has_levels
from logreg.analysis.exposure.covariates import is_sex
from logreg.analysis.exposure.groups import equal_cuts, group_names, group_of, tally
from logreg.analysis.exposure.refits import (
    LABELS,
    comparisons,
    refitted,
    straight,
    terms_test,
    with_column,
    without_bend,
)
from logreg.analysis.fitted import Fitted
from logreg.analysis.inference.wald import Test
from logreg.design import screening
from logreg.design.anonymity import nameable
from logreg.design.cases import Cases
from logreg.design.roles import ColumnRole, check_names
from logreg.design.terms import Interaction
from logreg.design.variables import MISSING, Category, read_labels, recoded
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.numerics import numerics
from logreg.wording import quoted_column

MOST_LEVELS = 20
MOST_BY_DEFAULT, FEW_LEVELS, LEAST_SHARE = 4, 4, 0.05
HALVES = "\0halves"  # Ends the name of a number's halves, which join the model beside the number.


class Subgroups(NamedTuple):
    column: str
    levels: tuple[str, ...]  # Unlike the table's, the name of a band is still a message.
    table: pd.DataFrame  # The `comparisons` within each `subgroup`, with its rows and events.
    test: Test | None  # Of the interaction.
    fitted: Fitted | None  # None if no subgroup has two outcomes.
    is_split: bool  # Whether it is a number, cut at its median.
    left_out: int  # The cases in no subgroup: with no value, or in too rare a level.


class _Grouping(NamedTuple):
    name: str  # In the model.
    levels: tuple[str, ...]
    codes: Callable[[Cases], np.ndarray]  # In one completed set; −1 where there is no value.


def objection(column: ColumnRole, exposure: str) -> str | None:
    """Why a column can make no subgroups."""
    name = quoted_column(column.name)
    if column.role == "outcome" or column.name == exposure:
        return say(
            "{column} is the outcome or the exposure, so it makes no subgroups.", column=name
        )
    if column.private:
        return say("{column} identifies individuals, so it makes no subgroups.", column=name)
    return None


def offered(fitted: Fitted, exposure: str) -> list[str]:
    """The columns that could make subgroups, as far as can be told without their values."""
    return [
        name
        for name, column in fitted.cases.columns.items()
        if column.role in ("number", "category", "left_out", "strata")
        and column.doubt not in ("constant", "date", "many_levels", "survey_weights")
        and not objection(column, exposure)
    ]


def multiplicity(p_values: Mapping[str, float], level: float) -> tuple[float, list[str]]:
    """The chance that so many independent tests raise a false alarm; and those that Holm keeps."""
    count, ranked = len(p_values), sorted(p_values, key=lambda name: p_values[name])
    kept = takewhile(lambda x: p_values[x] * (count - ranked.index(x)) < level, ranked)
    return 1 - (1 - level) ** count, list(kept)


def by_default(fitted: Fitted, exposure: str, partners: tuple[str, ...]) -> tuple[str, ...]:
    """What the exposure interacts with, then sex, then other predictors with a few large levels.

    The outcome plays no part in the choice, which would otherwise flatter the tests.
    """
    cases = fitted.cases
    if isinstance(variable := cases.variables[exposure], Category) and (
        len(variable.levels) > FEW_LEVELS
    ):
        return ()  # Each of its many levels would need a plot.

    def is_plain(name: str) -> bool:
        if not has_levels(cases.variables[name]):
            return False
        sizes = pd.Series(1 if cases.weights is None else cases.weights, range(len(cases.rows)))
        shares = sizes.groupby(cases.values[name]).sum() / sizes.sum()
        return len(shares) <= FEW_LEVELS and shares.min() >= LEAST_SHARE

    plain = sorted(filter(is_plain, cases.variables), key=lambda name: not is_sex(name))
    chosen = dict.fromkeys([*partners, *plain])
    return tuple(x for x in chosen if not objection(cases.columns[x], exposure))[:MOST_BY_DEFAULT]


def _grouping(full: Fitted, name: str) -> _Grouping:
    cases, settings, variable = full.cases, full.settings, full.cases.variables.get(name)
    if isinstance(variable, Category):
        lookup = [-1 if x == MISSING else at for at, x in enumerate(variable.levels)]
        return _Grouping(name, variable.levels, lambda x: recoded(x.values[name], lookup))
    if cases.columns[name].kind == "category":
        cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
        labels = read_labels(cases.table, name, cuts, merge)
        return _Grouping(name, labels.levels, lambda x: labels.codes[x.rows])

    def numbers(each: Cases) -> np.ndarray:
        return each.values[name] if variable else each.table.numbers(name)[each.rows]

    recorded = cases.recorded_numbers(name) if variable else numbers(cases)
    cuts = equal_cuts(recorded, cases, 2)
    levels = group_names(recorded, cuts) if cuts else ()
    is_whole = np.unique(recorded[~np.isnan(recorded)]).size <= 2
    return _Grouping(
        name if is_whole else name + HALVES, levels, lambda x: group_of(numbers(x), cuts)
    )


def _shown(cases: Cases, codes: np.ndarray, n_levels: int, fewest: int) -> np.ndarray:
    """The codes of the levels that may be named. One cluster alone would give no interval."""
    used = np.isin(codes, np.flatnonzero(nameable(codes, n_levels, cases, fewest)))
    if used.any() and cases.groups is not None:
        used &= ~screening.lone_subjects(codes, used, cases.groups)
    return np.unique(codes[used])


@once
@numerics()
def subgroups(full: Fitted, exposure: str, name: str, fewest: int) -> Subgroups:
    """Of `fewest` cases or more. A bent exposure is straight here, to give each one figure."""
    cases = full.cases
    check_names(cases.table, [name])
    if reason := objection(cases.columns[name], exposure):
        raise DataError(reason)
    grouping, is_imputed = _grouping(full, name), cases.gaps.get(name, False)
    codes = np.where(is_imputed, -1, grouping.codes(cases))
    shown = _shown(cases, codes, len(grouping.levels), fewest)
    _check_levels(name, len(shown))
    levels = [grouping.levels[at] for at in shown]
    lookup = np.full(len(grouping.levels), -1)
    lookup[shown] = np.arange(len(shown))
    counts = tally(full, recoded(codes, lookup), levels).rename(columns={"level": "subgroup"})
    left_out = cases.sampling.n_cases_in(np.flatnonzero(~np.isin(codes, shown) & ~is_imputed))

    # A subgroup with one outcome says nothing of an odds ratio, and would separate the model.
    telling = [at for at in shown if np.ptp(cases.target[codes == at]) or not cases.classes]
    fitted = _crossed(full, exposure, name, grouping, telling) if telling else None
    found = comparisons(fitted or without_bend(full, exposure), exposure)
    only = grouping.levels[telling[0]] if len(telling) == 1 else None  # It has no interaction.
    within = found.assign(subgroup=[held[0][1] if held else only for held in found["held"]])
    table = counts.merge(found[LABELS].drop_duplicates(), on="class").merge(
        within.astype({"subgroup": "str"}), "left", [*LABELS, "subgroup"]
    )
    table["note"] = table["note"].mask(table["estimate"].isna(), "inestimable")
    return Subgroups(
        name,
        tuple(levels),
        table.assign(column=exposure),
        terms_test(fitted, exposure, Interaction) if fitted else None,
        fitted,
        grouping.name != name,
        round(left_out),
    )


def _crossed(
    full: Fitted, exposure: str, name: str, grouping: _Grouping, telling: list[int]
) -> Fitted:
    """The model with the interaction, on the rows of the levels whose codes are `telling`."""
    levels = tuple(grouping.levels[at] for at in telling)
    category = Category(grouping.name, ".", levels, levels[0], levels[0])
    lookup = np.full(len(grouping.levels), -1)
    lookup[telling] = np.arange(len(telling))
    # Each set must have the same rows, so one is out if any set draws it a level that is.
    inside = np.all([np.isin(grouping.codes(each), telling) for each in full.sets()], axis=0)

    def change(cases: Cases) -> Cases:
        codes = recoded(grouping.codes(cases), lookup).clip(0)
        crossed = with_column(cases, category, codes, name)
        return crossed if inside.all() else crossed.take(np.flatnonzero(inside))

    settings = straight(full, exposure)
    pairs = [*settings.interactions, (exposure, grouping.name)]
    return refitted(full, settings.but(interactions=pairs), change)


def _check_levels(name: str, count: int) -> None:
    column = quoted_column(name)
    if count < 2:
        raise DataError(
            say("{column} does not divide the {rows} in use into subgroups.", column=column)
        )
    if count > MOST_LEVELS:
        raise DataError(
            say(
                "{column} would make {count:,} subgroups; the limit is {limit}. Merge its levels.",
                column=column,
                count=count,
                limit=MOST_LEVELS,
            )
        )
