"""Designs that a table only hints at. Only the user can say whether the study had them."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from logreg.design import names
from logreg.design.computed import is_computed
from logreg.design.non_answers import without_non_answers
from logreg.design.roles import DESIGN_ROLES, ColumnRole, Columns, Role
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.study_editing import conflict, with_design
from logreg.design.variables import read_labels
from logreg.messages import say, say_count
from logreg.tables import Labels, Question, ReadOptions, Table
from logreg.tables.cells.rules.context import Context
from logreg.wording import quoted_column

FEWEST_SETS, LARGEST_SET = 8, 25  # The latter on average.
BY_CHANCE = 1e-4  # Of so even a spread of the cases, had the rows been sampled one by one.


class Hint(NamedTuple):
    column: str
    role: Role
    evidence: str
    question: str
    answer: str  # The label of a button that gives the role.


def design_hints(table: Table, settings: Settings, columns: Columns) -> list[Hint]:
    """Of the prepared table: at most one for each role that is vacant and could be given."""
    free = [
        column
        for name, column in columns.items()
        if column.role not in ("outcome", "weights", *DESIGN_ROLES)
        and not is_computed(table, name)
        and (column.profile.whole or column.profile.kind in ("category", "text"))
        and not Context(name, table.row_numbers, table.options).choice("design")
    ]
    study, outcome = Study.of(columns, settings), columns[settings.outcome]
    if study.is_survey:
        found = _survey_parts(study, free)
    elif study.sets or study.trials:
        return []
    else:
        found = chain(
            _matched_sets(without_non_answers(table, settings), settings, outcome, free),
            _trials(table, settings, outcome, free),
        )
    firsts = {hint.role: hint for hint in reversed(list(found))}.values()
    return [
        hint
        for hint in reversed(firsts)
        if not conflict(table, with_design(table, settings, hint.role, hint.column))
    ]


def declining(table: Table, name: str) -> ReadOptions:
    """The options under which this column gives no hint."""
    return Context(name, table.row_numbers, table.options).choosing("design", "off")


def open_questions(table: Table, columns: Columns) -> list[Question]:
    """The table's questions, less those about weights that the columns' roles have answered."""
    roles = {name: column.role for name, column in columns.items()}
    is_weighted = bool({"weights", "survey_weights", "trials"}.intersection(roles.values()))
    return [
        question
        for question in table.questions
        if question.kind != "possible_weight"
        or not (is_weighted or roles[str(question.column)] == "outcome")
    ]


def _survey_parts(study: Study, free: list[ColumnRole]) -> Iterator[Hint]:
    for name in (x.name for x in free if x.profile.distinct != 1):
        shown = quoted_column(name)
        if not study.strata and names.is_stratum(name):
            yield Hint(
                name,
                "strata",
                say("{column} is named like a survey's strata.", column=shown),
                say("Was the sample drawn separately in each?"),
                say("Use {column} as the strata", column=shown),
            )
    for name in (x.name for x in free if x.profile.distinct != 1 and x.role != "groups"):
        shown = quoted_column(name)
        if not study.clusters and names.is_cluster(name):
            yield Hint(
                name,
                "clusters",
                say("{column} is named like a survey's clusters (PSUs).", column=shown),
                say("Were the {rows} sampled in these groups?"),
                say("Use {column} as the clusters", column=shown),
            )


def _trials(
    table: Table, settings: Settings, outcome: ColumnRole, free: list[ColumnRole]
) -> Iterator[Hint]:
    is_count = outcome.profile.whole and outcome.profile.low >= 0 and outcome.profile.high > 1
    if not is_count or outcome.name in settings.bands:
        return
    for name in (x.name for x in free if x.profile.whole and names.is_trials(x.name)):
        events, trials = table.numbers(outcome.name), table.numbers(name)
        if (events < trials).any() and not (events > trials).any():
            words = {"outcome": quoted_column(outcome.name), "column": quoted_column(name)}
            yield Hint(
                name,
                "trials",
                say("{outcome} never exceeds {column}.", **words),
                say("Does it count events out of that many trials?"),
                say("Model {outcome} out of {column}", **words),
            )


def _matched_sets(
    table: Table, settings: Settings, outcome: ColumnRole, free: list[ColumnRole]
) -> Iterator[Hint]:
    """The columns with the smallest sets first."""
    fewest, most = max(FEWEST_SETS, len(table) / LARGEST_SET), len(table) / 2
    counts = {x.name: x.profile.distinct or _distinct_texts(table, x.name) for x in free}
    small = [name for name, count in counts.items() if fewest <= count <= most]
    if not small or outcome.kind != "category" or outcome.name in settings.bands:
        return
    classes = read_labels(table, outcome.name, (), settings.merge.get(outcome.name, {}))
    if len(classes.levels) != 2:
        return
    says_case = any(map(names.is_case, (outcome.name, *classes.levels)))
    for name in sorted(small, key=lambda name: -counts[name]):
        shown = quoted_column(name)
        if cases := _cases_in_each(table.labels(name), classes):
            evidence = say_count(
                "Each of the {sets:,} groups of {column} has exactly {count} case.",
                "Each of the {sets:,} groups of {column} has exactly {count} cases.",
                cases,
                sets=counts[name],
                column=shown,
            )
        elif says_case and names.is_set(name):
            evidence = say("{column} is named like matched sets.", column=shown)
        else:
            continue
        question = say("Were controls matched to each case?")
        yield Hint(name, "sets", evidence, question, say("Match by {column}", column=shown))


def _distinct_texts(table: Table, name: str) -> int:
    """Of a column that seemed hardly to repeat, as the names of scattered pairs do."""
    cells = table.frame[name]
    # Counting is slow. If every text came twice, about 200 would repeat in a sample of this size.
    some = cells.sample(min(int(20 * len(cells) ** 0.5), len(cells)), random_state=0)
    return cells.nunique() if some.duplicated().any() else len(cells)


def _cases_in_each(sets: Labels, classes: Labels) -> int:
    """How many of one class every set has; or 0 if that varies, or if chance could explain it."""
    known = (sets.codes >= 0) & (classes.codes >= 0)
    cells = 2 * sets.codes[known].astype(np.intp) + classes.codes[known]
    counts = np.bincount(cells, minlength=2 * len(sets.levels)).reshape(-1, 2)  # (sets, classes)
    even = [int(x[0]) for x in counts.T if x.min() == x.max()]
    log_chance = _log_ways(counts).sum() - _log_ways(counts.sum(axis=0))
    return min(even) if even and log_chance < np.log(BY_CHANCE) else 0


def _log_ways(counts: np.ndarray) -> np.ndarray:
    """Of dealing rows into classes of these sizes, along the last axis."""
    return gammaln(counts.sum(axis=-1) + 1) - gammaln(counts + 1).sum(axis=-1)
