"""Predictors that cannot stay: too costly in rows, cancelled by matching, or nested in another."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg.design import screening
from logreg.design.roles import (
    FEW_VALUES,
    ColumnRole,
    Columns,
    finds_subject,
    with_role,
)
from logreg.design.settings import Settings
from logreg.design.variables import ColumnValues
from logreg.messages import say
from logreg.tables import Labels, Table
from logreg.wording import percent, quoted_column

FEW_ARMS = 3  # A coarser column with this few levels is the question, as a trial's arms are.


def too_costly(
    columns: Columns,
    values: dict[str, ColumnValues],
    gaps: dict[str, np.ndarray],
    wanted: np.ndarray,
    counts: np.ndarray | None,
    subjects: np.ndarray | None,
    settings: Settings,
) -> Columns:
    """The predictors, among those that nobody chose, whose rows would do more harm than good."""
    outcome, known = values[settings.outcome], wanted & ~gaps[settings.outcome]
    if settings.predictors is not None or not known.any():
        return {}
    predictors, left_out = with_role(columns, "number", "category"), {}
    for name in (name for name in predictors if gaps[name].any()):
        if isinstance(outcome, Labels):
            telling = screening.telling_class(gaps[name][known], outcome.codes[known])
            if telling is not None:
                reason = say(
                    "It is missing for nearly all of one class, and so gives the outcome away."
                )
                left_out[name] = columns[name].left_out("telling_gaps", reason)

    if settings.missing == "drop":
        losses = {name: gaps[name] & known for name in predictors if name not in left_out}
        for name in screening.costliest(losses, known.sum()):
            reason = say(
                "It is {share} empty, and with other such columns would cost over half of the "
                "{rows}.",
                share=percent(losses[name].sum() / known.sum()),
            )
            left_out[name] = columns[name].left_out("costly_gaps", reason)

    codes = {
        name: labels.codes
        for name in predictors
        if isinstance(labels := values[name], Labels) and name not in left_out
    }
    losses = {name: screening.lone_rows(x, known, counts) for name, x in codes.items()}
    reason = say("Too many of its levels have one {row} only.")
    if subjects is not None:
        for name, x in codes.items():
            losses[name] |= screening.lone_subjects(x, known, subjects)
        reason = say("Too many of its levels belong to one subject only.")
    for name in screening.costliest(losses, known.sum()):
        left_out[name] = columns[name].left_out("many_levels", reason)
    return left_out


def matched_on(
    columns: Columns,
    values: dict[str, ColumnValues],
    rows: np.ndarray,
    sets: np.ndarray,
    settings: Settings,
) -> Columns:
    """The predictors that the matching cancels. One in an interaction still has a part to play."""
    paired = {name for pair in settings.interactions for name in pair}
    reason = say("It is the same within each matched set, so its effect cannot be estimated.")
    return {
        name: columns[name].left_out("matched_on", reason)
        for name, x in values.items()
        if name not in paired
        and screening.determines(sets[rows], (x.codes if isinstance(x, Labels) else x)[rows])
    }


def nested_roles(
    table: Table,
    columns: Columns,
    values: dict[str, ColumnValues],
    rows: np.ndarray,
    settings: Settings,
) -> Iterator[ColumnRole]:
    """New roles where one category lies within another, so that both cannot be predictors."""
    predictors = {name: x for name, x in values.items() if name != settings.outcome}
    finer = {name: x.codes for name, x in predictors.items() if isinstance(x, Labels)}
    can_cluster = finds_subject(settings) and not with_role(columns, "groups")
    crowded = [x.name for x in columns.values() if x.doubt == "many_levels" and can_cluster]
    if not (finer or crowded):
        return
    coarser = {
        name: finer[name] if name in finer else _two_levels(x)
        for name, x in predictors.items()
        if name in finer or columns[name].profile.distinct == 2
    }
    if settings.predictors is None:
        finer |= {name: table.labels(name).codes for name in crowded}
    pairs = list(screening.nested_pairs(finer, coarser, rows))

    for inner, outer in pairs if can_cluster else ():
        arms = screening.levels_within(finer[inner][rows], coarser[outer][rows])
        # An arm of one cluster would leave nothing to measure the clusters' spread by.
        if FEW_VALUES <= arms.sum() <= len(rows) / 2 and len(arms) <= FEW_ARMS and min(arms) > 1:
            reason = say(
                "Each of its levels lies within one level of {column}.", column=quoted_column(outer)
            )
            yield replace(columns[inner], role="groups", doubt="nested", reason=reason, twin=outer)
            pairs = [pair for pair in pairs if inner not in pair]
            break
    for inner, outer in pairs:
        if inner in predictors:
            reason = say("It only groups the levels of {column}.", column=quoted_column(inner))
            yield replace(columns[outer].left_out("nested", reason), twin=inner)


def _two_levels(values: ColumnValues) -> np.ndarray:
    assert isinstance(values, np.ndarray)
    return np.where(np.isnan(values), -1, values > np.nanmin(values)).astype(np.int8)
