"""Rows that teach nothing: alone in their class, level or subject, or in a one-sided set."""

import numpy as np

from logreg.design import screening
from logreg.design.settings import Settings
from logreg.design.variables import ColumnValues
from logreg.errors import DataError
from logreg.messages import say
from logreg.models.fitting import MAX_CLASSES
from logreg.tables import Labels
from logreg.wording import quoted_column


def drop_lone_rows(
    values: dict[str, ColumnValues],
    used: np.ndarray,
    counts: np.ndarray | None,
    subjects: np.ndarray | None,
    sets: np.ndarray | None,
    settings: Settings,
) -> tuple[tuple[str, ...], dict[str, int], dict[str, int], tuple[int, int]]:
    """Take out of `used` each case that alone has its class or level, until there is none.

    Such a case is fitted exactly, so it teaches nothing, and its label could name someone.
    So too a subject that alone has a level, whose clustered interval would be far too narrow,
    unless most do: then the user has chosen a level for each subject.
    So too a matched set with one outcome. An ordered class shares its slopes, and so stays.
    Returns the fields of `Account` for these.
    """
    outcome = settings.outcome
    labels = {name: column for name, column in values.items() if isinstance(column, Labels)}
    if outcome in labels and used.any():
        _check_classes(labels[outcome].codes, used, counts, outcome)
    judged = {name: x for name, x in labels.items() if name != outcome or not settings.order}
    if settings.goal == "predict":  # It pools rare levels instead.
        judged = {name: x for name, x in judged.items() if name == outcome}
    classes: list[str] = []
    one_sided = np.zeros_like(used)
    lost: dict[str, int] = {}
    lost_subjects: dict[str, int] = {}
    settled = False
    while not settled:
        settled = True
        if sets is not None:
            one_sided |= screening.one_sided_sets(sets, labels[outcome].codes, used)
            used &= ~one_sided
        for name, column in judged.items():
            if (lone := screening.lone_rows(column.codes, used, counts)).any():
                used &= ~lone
                settled = False
                if name == outcome:
                    classes += [column.levels[code] for code in column.codes[lone]]
                else:
                    lost[name] = lost.get(name, 0) + int(lone.sum())
            if subjects is not None and name != outcome:
                lone = screening.lone_subjects(column.codes, used, subjects)
                if 0 < lone.sum() <= used.sum() / 2:
                    used &= ~lone
                    settled = False
                    lost_subjects[name] = lost_subjects.get(name, 0) + int(lone.sum())
    lost_sets = 0 if sets is None else len(np.unique(sets[one_sided]))
    return tuple(classes), lost, lost_subjects, (lost_sets, int(one_sided.sum()))


def _check_classes(
    codes: np.ndarray, used: np.ndarray, counts: np.ndarray | None, name: str
) -> None:
    sizes = np.bincount(codes[used], None if counts is None else counts[used])
    if (classes := np.count_nonzero(sizes)) > MAX_CLASSES:
        raise DataError(
            say(
                "{column} has {count:,} different values; the limit is {limit} classes. "
                "Merge some of them, or choose another outcome.",
                column=quoted_column(name),
                count=classes,
                limit=MAX_CLASSES,
            )
        )
    if classes > 1 and np.count_nonzero(sizes > 1) < 2:
        raise DataError(
            say(
                "{column} needs two classes with at least two usable {rows} each. "
                "Add {rows}, or choose another outcome.",
                column=quoted_column(name),
            )
        )
