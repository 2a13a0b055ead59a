"""A column that may say how much each row counts. Only the user can say if it does."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from logreg.messages import say
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Answer
from logreg.tables.words import CLUSTER_NAME, STRATUM_NAME, squeezed
from logreg.wording import quoted_column

# Each matches a whole squeezed name.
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
_SPREAD, _SOME_SPREAD = 0.5, 0.4  # SD over mean. Adults' bodies have about 0.25.
_ROWS_IN_STRATUM = 20  # At least, on average.


def decide(context: Context, columns: Mapping[str, TypedColumn]) -> str | None:
    """The column's role, "counts" or "survey", once the user has said so."""
    choice, name = context.choice("weight"), context.name
    column = columns[name]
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
    word, label = squeezed(name), squeezed(column.label)
    patterns = (_SURVEY, _EITHER, _PLAIN, _COUNT)
    if column.unit or not (_SURVEY.fullmatch(label) or any(x.fullmatch(word) for x in patterns)):
        return None
    values = column.values[~np.isnan(column.values)]
    if values.min() < 0 or values.min() == values.max():
        return None
    is_whole = not (values % 1).any()
    others = {other: x for other, x in columns.items() if other != name}
    is_survey = _SURVEY.fullmatch(label) or _is_survey_weight(word, values)
    if not is_survey and (_PLAIN.fullmatch(word) or _EITHER.fullmatch(word)):
        is_survey = _follows_design(column, others, values.std() / values.mean())
    is_count = is_whole and _COUNT.fullmatch(word) and _is_tally(word, others.values(), len(values))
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
    is_scaled, is_spread = abs(values.mean() - 1) < 0.05, values.std() > _SPREAD * values.mean()
    is_fine = np.mean(abs(values - values.round(4)) > 1e-9) > 0.5
    if _EITHER.fullmatch(word):
        return bool(is_scaled or is_fine or is_spread)
    if _PLAIN.fullmatch(word):  # "pw" may be a petal's width, but is no converted weight.
        is_computed = is_fine or _is_shared_by_cells(values)
        return bool(is_scaled or (is_computed and (is_spread or word == "pw")))
    return bool(_SURVEY.fullmatch(word))


def _is_shared_by_cells(values: np.ndarray) -> bool:
    """Whether long numbers repeat, as where each cell of a design has its own weight.

    Measurements repeat too, but only by crowding the even steps of their instrument.
    """
    distinct = np.unique(values[values > 0])
    if not 2 < len(distinct) <= 0.75 * len(values):
        return False
    mantissas = distinct / 10 ** np.floor(np.log10(distinct))
    are_long = np.mean(abs(mantissas - mantissas.round(2)) > 1e-6) > 0.5  # Four digits or more.
    small_step, usual_step = np.quantile(np.diff(distinct), [0.1, 0.5])
    return bool(are_long and usual_step > 2.5 * small_step)


def _follows_design(column: TypedColumn, others: Mapping[str, TypedColumn], spread: float) -> bool:
    """Whether it stands beside a survey's strata or clusters, or is the same throughout strata."""
    words = {name: squeezed(name) for name in others}
    if any(map(_SURVEY.fullmatch, words.values())):  # The survey's weight is another column.
        return False
    strata = [x for name, x in others.items() if STRATUM_NAME.fullmatch(words[name])]
    if spread > _SOME_SPREAD:
        if strata or any(map(CLUSTER_NAME.fullmatch, words.values())):
            return True
        strata = [x for x in others.values() if x.kind == "category"]
    return any(_is_constant_within(x, column.values) for x in strata)


def _is_constant_within(strata: TypedColumn, values: np.ndarray) -> bool:
    codes, levels = strata.labels(())
    known = (codes >= 0) & ~np.isnan(values)
    if len(levels) < 2 or known.sum() < _ROWS_IN_STRATUM * len(levels):
        return False
    one_each = np.zeros(len(levels))
    one_each[codes[known]] = values[known]
    return bool((one_each[codes[known]] == values[known]).all())


def _is_tally(word: str, others: Collection[TypedColumn], n_values: int) -> bool:
    """Whether the rows are the cells of a cross table: each combination of levels once."""
    is_plain = _PLAIN.fullmatch(word)
    if len(others) < (2 if is_plain else 1):
        return False
    combination, cells = np.zeros(1, np.int64), 1
    for other in others:
        codes, levels = other.labels(())
        cells *= len(levels) or 1
        most_levels = _FEW_VALUES if is_plain else n_values - 1
        if cells > _FEW_VALUES * len(codes) or len(levels) > most_levels:
            return False
        combination = combination * (len(levels) + 1) + codes + 1
    return len(np.unique(combination)) == len(combination)
