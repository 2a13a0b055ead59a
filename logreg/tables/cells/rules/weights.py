"""A column that may say how much each row counts. Only the user can say if it does."""

import re
from collections.abc import Sequence

import numpy as np

from logreg.messages import say
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Answer
from logreg.wording import quoted_column

# Each matches a whole name, in lower case and without what is neither letter nor digit.
_WEIGHT = "(?:weights?|wgts?|wght|wts?|gewicht|poids|peso)"
_SURVEY = re.compile(
    rf"(?:survey|svy|sampl(?:e|ing)|samp|design|final|fnl|poststrat|pop(?:ulation)?|case|p|per|hh)"
    rf"{_WEIGHT}\d*|wt(?:mec|int)\d*yr|wtss(?:all|nr)?|llcpwt|dweight|anweight|pspwght|"
    r"gewichtung|pond[eé]ration|ponderador|权重"
)
_PLAIN = re.compile(rf"{_WEIGHT}\d*")
_COUNT = re.compile(rf"freq|frequency|counts?|n|f?{_WEIGHT}|anzahl|häufigkeit|effectif|频数")
_FEW_VALUES = 10


def decide(context: Context, column: TypedColumn, others: Sequence[TypedColumn]) -> str | None:
    """The column's role, "counts" or "survey", once the user has said so."""
    choice, name = context.choice("weight"), context.name
    if column.kind != "number" or choice == "off":
        return None
    if choice:
        if choice == "counts":
            message = say(
                "{name} was said to be how many cases each row stands for.",
                name=quoted_column(name),
            )
        else:
            message = say("{name} was said to be a survey weight.", name=quoted_column(name))
        undo = Answer(say("Make it an ordinary column"), context.choosing("weight", "off"))
        context.note("weight", message, "", undo)
        return choice
    word = re.sub(r"[\W_]", "", name.lower())
    if not any(pattern.fullmatch(word) for pattern in (_SURVEY, _PLAIN, _COUNT)):
        return None
    values = column.values[~np.isnan(column.values)]
    if values.min() < 0 or values.min() == values.max():
        return None
    is_whole = not (values % 1).any()
    # A plain "weight" is usually a body's, unless it is scaled to average 1.
    is_survey = _SURVEY.fullmatch(word) or (
        _PLAIN.fullmatch(word) and abs(values.mean() - 1) < 0.05
    )
    most_levels = _FEW_VALUES if _PLAIN.fullmatch(word) else len(values) - 1
    is_count = is_whole and _COUNT.fullmatch(word) and _is_tally(column, others, most_levels)
    if is_survey or is_count:
        answers = {"counts": say("Each row stands for that many cases")} if is_whole else {}
        answers |= {"survey": say("It is a survey weight"), "off": say("It is an ordinary column")}
        context.ask(
            "possible_weight",
            say("Does {name} say how much each row counts?", name=quoted_column(name)),
            *(Answer(label, context.choosing("weight", x)) for x, label in answers.items()),
        )
    return None


def _is_tally(column: TypedColumn, columns: Sequence[TypedColumn], most_levels: int) -> bool:
    """Whether the rows are the cells of a cross table: each combination of levels once."""
    combination, cells = np.zeros(len(column.values), np.int64), 1
    for other in columns:
        if other is not column:
            codes, levels = other.labels(())
            cells *= len(levels) or 1
            if cells > _FEW_VALUES * len(codes) or len(levels) > most_levels:
                return False
            combination = combination * (len(levels) + 1) + codes + 1
    return len(np.unique(combination)) == len(combination)
