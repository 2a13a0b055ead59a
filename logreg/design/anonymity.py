"""Which of a category's labels a shared file may print. A rare one could name someone."""

from collections.abc import Iterable

import numpy as np

from logreg.design import screening
from logreg.design.cases import Cases
from logreg.design.computed import prepared
from logreg.design.roles import assign_roles
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.variables import Category, Variable, matching
from logreg.tables import Table

FEWEST_CASES = 5  # A level with fewer teaches little, and its label could name someone.


def fewest_named(settings: Settings) -> int:
    """Cases of a level: the model pools or leaves out one with fewer, and so never names it."""
    return FEWEST_CASES if settings.goal == "predict" else 2


def nameable(codes: np.ndarray, n_levels: int, cases: Cases, fewest: int) -> np.ndarray:
    """A mask of the levels that so many cases share, and several subjects. −1 is a gap."""
    known = codes >= 0
    if cases.study.groups and cases.groups is not None:
        known &= ~screening.lone_subjects(codes, known, cases.groups)
    counts = cases.sampling.counts
    return np.bincount(codes[known], None if counts is None else counts[known], n_levels) >= fewest


def lone_labels(table: Table, settings: Settings, name: str, labels: Iterable[str]) -> set[str]:
    """Those of a column's labels that one case or one subject has, in the whole table.

    A number or a band names no one.
    """
    if name in settings.bands:
        return set()
    table = prepared(table, settings)
    study = Study.of(assign_roles(table, settings), settings)
    codes, levels = table.labels(name)
    counts = study.counts(table, settings.outcome)
    lone = screening.lone_rows(codes, codes >= 0, None if counts is None else np.nan_to_num(counts))
    if study.groups:
        lone |= screening.lone_subjects(codes, codes >= 0, table.labels(study.groups).codes)
    worded, places = [x for x in labels if any(map(str.isalpha, x))], set(codes[lone].tolist())
    return {x for x, at in zip(worded, matching(worded, levels), strict=True) if at in places}


def with_shareable_merges(
    table: Table, settings: Settings, variables: Iterable[Variable]
) -> Settings:
    """Without the merges of lone labels, and those into a level that was too rare to keep."""
    levels = {x.column: x.levels for x in variables if isinstance(x, Category)}
    merges = {}
    for name, merge in settings.merge.items():
        lone, kept = lone_labels(table, settings, name, merge), levels.get(name, merge.values())
        merges[name] = {old: new for old, new in merge.items() if old not in lone and new in kept}
    return settings.but(merge=merges)
