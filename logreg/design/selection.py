"""Which rows and columns a model uses, and the account of those that it does not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from logreg.design import duplicates, holdout, screening
from logreg.design.computed import days, prepared
from logreg.design.non_answers import without_non_answers
from logreg.design.roles import FEW_VALUES, ColumnRole, assign_roles, finds_subject, with_role
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.variables import kept_rows, read_labels
from logreg.errors import DataError
from logreg.memo import latest
from logreg.messages import say
from logreg.models.fitting import MAX_CLASSES
from logreg.tables import Labels, Table
from logreg.wording import named_columns, percent, quoted_column

MODELLED = ("outcome", "number", "category")
FEW_ARMS = 3  # A coarser column with this few levels is the question, as a trial's arms are.
MANY_SUBJECTS = 20  # Among fewer, such as clinics, one is too large a part of the rows to lose.

Values = np.ndarray | Labels
Columns = dict[str, ColumnRole]


@dataclass(frozen=True)
class Account:
    """What became of the file's rows, in the order of the steps."""

    total: int
    used: int
    duplicates: int
    filtered: int  # Outside the rows to keep, or with a count of zero.
    incomplete: int
    gaps: dict[str, int]  # Missing values in each column, most first.
    rare_classes: tuple[str, ...]
    lone_levels: dict[str, int]  # In each predictor, the rows that alone had their level.
    lone_subjects: dict[str, int]  # And the rows of the subjects that alone had theirs.
    one_sided: tuple[int, int]  # The matched sets with one outcome only, and their rows.
    test_rows: np.ndarray = field(compare=False, repr=False)  # Taken before the incomplete ones.
    constant: tuple[str, ...] = ()

    @property
    def set_aside(self) -> int:
        return len(self.test_rows)

    @property
    def eligible(self) -> int:
        """For the fit."""
        return self.total - self.duplicates - self.filtered - self.set_aside


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table  # With the computed columns, and with the outcome's non-answers made missing.
    columns: Columns
    values: dict[str, Values]  # The outcome and the predictors, on all of the table's rows.
    counts: np.ndarray | None
    rows: np.ndarray
    surveyed: np.ndarray  # A mask of the rows that a survey's design counts, in use or not.
    account: Account


@latest
def column_roles(table: Table, settings: Settings) -> Columns:
    """Each column's final role; or its role taken alone, where the settings give no model."""
    try:
        return select(table, settings).columns
    except DataError:
        return assign_roles(table, settings)


def select(table: Table, settings: Settings, within: np.ndarray | None = None) -> Selection:
    chosen = _select(table, settings, within)
    if settings.test and settings.test.share:
        # A cluster that only the predictors reveal must be kept whole too.
        for column in chosen.columns.values():
            if column.role == "groups" and column.doubt == "nested":
                return _select(table, settings, within, column.name)
    return chosen


def _select(
    table: Table, settings: Settings, within: np.ndarray | None, cluster: str | None = None
) -> Selection:
    if not (len(table) and table.columns):
        raise DataError(say("The table has no rows or no columns, so there is nothing to fit."))
    table = without_non_answers(prepared(table, settings), settings)
    columns = assign_roles(table, settings)
    columns |= holdout.dividing_column(columns, settings)
    check_sources(columns, settings)
    names = [settings.outcome, *with_role(columns, "number", "category")]
    values = {name: _read(table, columns[name], settings) for name in names}
    study = Study.of(columns, settings)
    study.check_combination(settings)
    if empty := [name for name in study.needed if not columns[name].profile.present]:
        column = quoted_column(empty[0])
        raise DataError(say("{column} is empty, so it cannot describe the design.", column=column))
    counts, case_weights = study.counts(table, settings.outcome), study.case_weights(table)
    unique, amounts = (
        duplicates.unrepeated(table, settings),
        counts if case_weights is None else case_weights,
    )
    wanted = _wanted(
        table, settings, columns, unique if amounts is None else unique & (amounts != 0)
    )
    undescribed = study.gaps(table)
    surveyed = reduce(np.logical_and, map(np.logical_not, undescribed.values()), unique)
    design, outcome = study._replace(groups=cluster or study.groups), values[settings.outcome]
    aside = holdout.set_aside(table, settings.test, design, outcome, wanted, surveyed)
    wanted = wanted & ~np.isin(np.arange(len(table)), aside) if len(aside) else wanted
    gaps = {name: gaps_in(column) for name, column in values.items()} | undescribed
    gaps = {name: gap & wanted for name, gap in gaps.items()}
    subjects = _subjects(table, columns)
    sets = table.labels(study.sets).codes if study.sets else None

    def selection(columns: Columns) -> Selection:
        active = {
            name: gap
            for name, gap in gaps.items()
            if columns[name].role in MODELLED or name in undescribed
        }
        used = wanted.copy() if within is None else wanted & within
        for name, gap in active.items():
            if settings.missing == "drop" or name in (settings.outcome, *undescribed):
                used &= ~gap
        sizes = {name: int(np.count_nonzero(gap)) for name, gap in active.items() if gap.any()}
        sizes = dict(sorted(sizes.items(), key=lambda item: -item[1]))
        complete, read = int(used.sum()), {name: values[name] for name in active if name in values}
        lone = _drop_lone_rows(read, used, counts, subjects, sets, settings)
        rows, repeats, eligible = np.flatnonzero(used), int((~unique).sum()), int(wanted.sum())
        filtered, incomplete = len(table) - repeats - len(aside) - eligible, eligible - complete
        account = Account(len(table), len(rows), repeats, filtered, incomplete, sizes, *lone, aside)
        return Selection(table, columns, read, counts, rows, surveyed, account)

    columns |= _too_costly(columns, values, gaps, wanted, counts, subjects, settings)
    chosen = selection(columns)
    if not len(chosen.rows):
        raise DataError(_no_row(chosen.account))
    if sets is not None and (matching := _matched_on(chosen, sets, settings)):
        chosen = selection(columns | matching)
    nested = {column.name: column for column in _nested(table, chosen, settings)}
    return selection(chosen.columns | nested) if nested else chosen


def check_sources(columns: Columns, settings: Settings) -> None:
    for step in settings.computed:
        if private := [name for name in step.columns if columns[name].private]:
            raise DataError(
                say(
                    "{column} identifies individuals, so {computed} cannot be computed from it.",
                    column=quoted_column(private[0]),
                    computed=quoted_column(step.name),
                )
            )


def _read(table: Table, column: ColumnRole, settings: Settings) -> Values:
    name = column.name
    if column.kind == "number" or name in settings.bands:
        if column.profile.kind != "number" and np.isnan(table.numbers(name)).all():
            raise DataError(
                say(
                    "{column} holds no numbers, so it cannot be read as a number.",
                    column=quoted_column(name),
                )
            )
        if column.kind == "number":
            return table.numbers(name)
    return read_labels(table, name, settings.bands.get(name, ()), settings.merge.get(name, {}))


def gaps_in(column: Values) -> np.ndarray:
    return column.codes < 0 if isinstance(column, Labels) else np.isnan(column)


def _wanted(table: Table, settings: Settings, columns: Columns, rows: np.ndarray) -> np.ndarray:
    for name, rule in settings.keep.items():
        if columns[name].private and rule.levels is not None:
            raise DataError(
                say(
                    "{column} identifies individuals, and a choice of its levels would go into "
                    "every shared file. Choose the {rows} by another column.",
                    column=quoted_column(name),
                )
            )
        if rule.is_period:
            days(table, name)  # Refuses a column of anything but dates.
        rows = rows & kept_rows(table, name, rule)
    if not rows.any():
        deciding = named_columns(
            settings.keep or with_role(columns, "weights", "survey_weights", "trials")
        )
        raise DataError(say("No {row} passes the choice of {rows} by {columns}.", columns=deciding))
    return rows


def _subjects(table: Table, columns: Columns) -> np.ndarray | None:
    """Each row's subject, if there are many."""
    for name in with_role(columns, "groups"):
        if len((labels := table.labels(name)).levels) >= MANY_SUBJECTS:
            return labels.codes
    return None


def _too_costly(
    columns: Columns,
    values: dict[str, Values],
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


def _drop_lone_rows(
    values: dict[str, Values],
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


def _no_row(account: Account) -> str:
    if account.one_sided[0]:
        return say(
            "No matched set holds both a case and a control. Check which column names the sets, "
            "and leave out the predictors with gaps or with a level for each {row}."
        )
    if account.lone_levels:
        return say(
            "A {row} that alone has its level of {columns} teaches nothing, and without those "
            "none is left. Leave that out of the predictors, or merge its levels.",
            columns=named_columns(account.lone_levels, 3),
        )
    if account.rare_classes:
        return say("Only one {row} is usable. Add {rows}, or leave out the columns that have gaps.")
    return say(
        "Every {row} has a missing value, most often in {columns}. "
        "Leave out the emptiest columns, or fill in missing values.",
        columns=named_columns(account.gaps, 3),
    )


def _matched_on(chosen: Selection, sets: np.ndarray, settings: Settings) -> Columns:
    """The predictors that the matching cancels. One in an interaction still has a part to play."""
    paired, rows = {name for pair in settings.interactions for name in pair}, chosen.rows
    reason = say("It is the same within each matched set, so its effect cannot be estimated.")
    return {
        name: chosen.columns[name].left_out("matched_on", reason)
        for name, x in chosen.values.items()
        if name not in paired
        and screening.determines(sets[rows], (x.codes if isinstance(x, Labels) else x)[rows])
    }


def _nested(table: Table, chosen: Selection, settings: Settings) -> Iterator[ColumnRole]:
    """New roles where one category lies within another, so that both cannot be predictors."""
    columns = chosen.columns
    predictors = {name: x for name, x in chosen.values.items() if name != settings.outcome}
    finer = {name: x.codes for name, x in predictors.items() if isinstance(x, Labels)}
    can_cluster = finds_subject(settings) and not with_role(columns, "groups")
    crowded = [x.name for x in columns.values() if x.doubt == "many_levels" and can_cluster]
    if not (finer or crowded):
        return
    coarser = {
        name: finer[name] if name in finer else _two_levels(values)
        for name, values in predictors.items()
        if name in finer or columns[name].profile.distinct == 2
    }
    if settings.predictors is None:
        finer |= {name: table.labels(name).codes for name in crowded}
    pairs = list(screening.nested_pairs(finer, coarser, chosen.rows))

    for inner, outer in pairs if can_cluster else ():
        arms = screening.levels_within(finer[inner][chosen.rows], coarser[outer][chosen.rows])
        # An arm of one cluster would leave nothing to measure the clusters' spread by.
        if (
            FEW_VALUES <= arms.sum() <= len(chosen.rows) / 2
            and len(arms) <= FEW_ARMS
            and min(arms) > 1
        ):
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


def _two_levels(values: Values) -> np.ndarray:
    assert isinstance(values, np.ndarray)
    return np.where(np.isnan(values), -1, values > np.nanmin(values)).astype(np.int8)
