"""A two-class outcome with a few cells of 9 or "unknown" is not three classes."""

import numpy as np

from logreg.design.computed import is_computed
from logreg.design.orders import arranged
from logreg.design.settings import Settings
from logreg.messages import say
from logreg.tables import Answer, Note, Table, fold_label
from logreg.tables.cells.rules import codes
from logreg.tables.cells.rules.context import Context
from logreg.tables.words import NON_ANSWERS, NUMBER_MARKERS
from logreg.wording import named, quoted_column

_MOST_SHARE, _MOST_LABELS, _SAMPLE = 0.15, 8, 1_000
_WORDS = NON_ANSWERS | (NUMBER_MARKERS - {"none", "无"})
_CODES = codes.HIGH | codes.LOW | {9.0}


def without_non_answers(table: Table, settings: Settings) -> Table:
    """The table with those cells missing and one more note, or else the table itself."""
    name = settings.outcome
    if settings.off_scale and name in table.kinds:
        return _without_off_scale(table, settings)
    if not _may_have_two_classes(table, settings):
        return table
    context = Context(name, table.row_numbers, table.options)
    indices, levels = table.labels(name)
    if not 2 < len(levels) <= _MOST_LABELS or context.choice("codes") == "off":
        return table
    chosen = [settings.event, settings.reference.get(name), *settings.merge.get(name, {})]
    chosen += settings.order or ()
    wanted = {fold_label(label) for label in (*chosen, *context.real_values) if label}
    found = [x for x in _non_answers(table, name, levels) if fold_label(x) not in wanted]
    rows = np.isin(indices, [levels.index(label) for label in found])
    if len(levels) - len(found) != 2 or rows.sum() > _MOST_SHARE * (indices >= 0).sum():
        return table
    context.note(
        "outcome_non_answers",
        say(
            "The outcome {name} has two classes, and counts as missing where it gives no answer: "
            "{cells}.",
            name=quoted_column(name),
            cells=context.cells(rows),
        ),
        say("Found {labels}.", labels=named(found)),
        Answer(say("Keep as a class"), context.as_real(found)),
    )
    return table.without_levels(name, found, context.notes[0])


def _without_off_scale(table: Table, settings: Settings) -> Table:
    name, merge = settings.outcome, settings.merge.get(settings.outcome, {})
    context, (indices, levels) = Context(name, table.row_numbers, table.options), table.labels(name)
    if not (found := [x for x in levels if arranged([merge.get(x, x)], settings.off_scale)]):
        return table
    message = say(
        "{name} counts as missing where its label has no place in the order: {cells}.",
        name=quoted_column(name),
        cells=context.cells(np.isin(indices, [levels.index(label) for label in found])),
    )
    detail = say("Found {labels}.", labels=named(found))
    return table.without_levels(name, found, Note("outcome_non_answers", message, name, detail))


def _may_have_two_classes(table: Table, settings: Settings) -> bool:
    name, kind = settings.outcome, table.kinds.get(settings.outcome)
    is_amount = name in settings.numerical or name in settings.bands or settings.trials
    if is_amount or is_computed(table, name):
        return False
    if kind != "number":
        return kind == "category"
    values = table.numbers(name)
    if len(np.unique(values[:_SAMPLE])) > _MOST_LABELS:
        return False
    return bool(np.fmin.reduce(values) < 0 or np.fmax.reduce(values) >= 9)


def _non_answers(table: Table, name: str, levels: tuple[str, ...]) -> list[str]:
    code_of = {label: code for code, label in table.code_names(name).items()}
    numbers = {x: number for x in levels for number in codes.as_numbers([code_of.get(x, x)])}
    found = {
        label for label in levels if fold_label(label).rstrip(".") in _WORDS or label in _WORDS
    }
    # 9 is a code beside 0 and 1, but not beside 3 and 6; and 8 is one only with 9.
    present = set(numbers.values())
    suspects = _CODES | ({8.0} if 9 in present else set()) | ({-1.0} if 0 not in present else set())
    if present - suspects <= {0, 1, 2}:
        found |= {label for label, number in numbers.items() if number in suspects}
    return [label for label in levels if label in found]
