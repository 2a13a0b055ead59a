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
_OF_SURVEY = (
    "(?:survey|svy|sampling|samp|design|fnl|poststrat(?:ification)?|pop(?:ulation)?|per|hh|"
    "household|analysis|analytic|anal|raked?|raking|calibrat(?:ed|ion)|expansion|probability|prob|"
    "replicate|normali[sz]ed|common|ip)"
)
_OF_EITHER = "(?:final|fin|base|person|sample|case)"  # A diet has a final weight too.
_SURVEY = re.compile(
    rf"{_OF_EITHER}?(?:{_OF_SURVEY}{{1,2}}{_OF_EITHER}?|p){_WEIGHT}(?:\d*|\d+[a-z]|c)|"
    rf"repwtp?\d+|{_WEIGHT}(?:{_OF_SURVEY}|var|factor|w\d+)|"
    r"weighting(?:factor)?|expansionfactor|s?iptw|ipw|"
    r"wt(?:mec|int|saf)(?:\d*yr|prp)|wtdr(?:d1|2d)|"  # NHANES
    r"wtss(?:all|nr|ps|nrps)?|(?:llcp|cllcp|asec|disc|earn)wt|wtfinl|wtfa[ac]?|p?wgtp\d*|"  # US
    r"dweight|anweight|pspwght|w?fstuwt|(?:tot|hou|sen)(?:wgt|wt)|spfwt0|[hm]?v005|"  # Worldwide
    r"gewichtung(?:sfaktor)?|hochrechnungsfaktor|pond[eé]ration|ponderador|pesoa?m[ou]e?stral|"
    r"factor(?:de)?expansi[oó]n|fexp|(?:抽样|样本)?权[重数]"
)
_EITHER = re.compile(rf"{_OF_EITHER}{{1,2}}{_WEIGHT}\d*|{_WEIGHT}{_OF_EITHER}")
_PLAIN = re.compile(rf"{_WEIGHT}\d*|pw")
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
    word, label = (re.sub(r"[\W_]", "", text.lower()) for text in (name, column.label))
    patterns = (_SURVEY, _EITHER, _PLAIN, _COUNT)
    if column.unit or not (_SURVEY.fullmatch(label) or any(x.fullmatch(word) for x in patterns)):
        return None
    values = column.values[~np.isnan(column.values)]
    if values.min() < 0 or values.min() == values.max():
        return None
    is_whole = not (values % 1).any()
    is_survey = _SURVEY.fullmatch(label) or _is_survey_weight(word, values)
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


def _is_survey_weight(word: str, values: np.ndarray) -> bool:
    """The less the name says, the more the values must differ from measured ones.

    Nothing is measured to average 1, and little to five decimals, though a change of unit gives
    that many. Bodies of one kind vary less than most survey weights do.
    """
    is_scaled, is_spread = abs(values.mean() - 1) < 0.05, values.std() > 0.5 * values.mean()
    is_fine = np.mean(abs(values - values.round(4)) > 1e-9) > 0.5
    if _EITHER.fullmatch(word):
        return bool(is_scaled or is_fine or is_spread)
    if _PLAIN.fullmatch(word):  # "pw" may be a petal's width, but is no converted weight.
        return bool(is_scaled or (is_fine and (is_spread or word == "pw")))
    return bool(_SURVEY.fullmatch(word))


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
