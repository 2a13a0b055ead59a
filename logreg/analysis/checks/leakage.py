"""Whether one predictor alone all but gives the outcome away."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from logreg.analysis.checks.answers import Check, Evidence, Remedy
from logreg.analysis.checks.common import enough_rows, leaving_out
from logreg.analysis.fitted import Fitted
from logreg.design.cases import Cases
from logreg.design.labels import quoted_level
from logreg.design.variables import Category, Number
from logreg.memo import once
from logreg.messages import column, paragraph, say, say_count
from logreg.numerics import numerics
from logreg.tables.arrays import factorize
from logreg.wording import named_columns, quoted_column

CLASSES_LIMIT = 0.93  # Mean of sensitivity and specificity. Honest predictors rarely pass 0.9.
ONE_CLASS_LIMIT = 0.985  # For a cut in a number: one class often stands well apart by nature.
PURITY = 50  # How many times likelier a marking level is in its class than outside it.
MOST_BUTTONS = 3
NUMBER_LIMIT = 0.98  # R².


def _crosstab(cases: Cases, name: str) -> np.ndarray:
    """(levels, classes) of counts. A number's levels are its values, rising, with gaps first."""
    values, classes = cases.values[name], len(cases.classes)
    if not isinstance(cases.variables[name], Category):
        values = factorize(np.where(np.isnan(values), -np.inf, values))[0]
    cells = values.astype(np.intp) * classes + cases.target
    size = (int(values.max()) + 1) * classes
    return np.bincount(cells, cases.sampling.counts, size).reshape(-1, classes)


def _tells_apart(ones: np.ndarray, others: np.ndarray, is_number: bool) -> float:
    """The best balanced accuracy of one cut in a number, or of a vote in each level."""
    a, b = ones.sum(), others.sum()
    if not (a and b):
        return 0.5
    if is_number:
        return float(1 + np.abs(np.cumsum(ones / a - others / b)).max()) / 2
    # Each row is judged by the other rows of its level, or many levels would always win.
    right = ones[(ones - 1) / a > others / b].sum() / a
    return float(right + others[(others - 1) / b > ones / a].sum() / b) / 2


def _beyond_chance(fewest: float, others: float, tries: int) -> bool:
    """Kolmogorov and Smirnov's bound: among few rows, some column always fits."""
    return tries * 2 * np.exp(-2 * (2 * CLASSES_LIMIT - 1) ** 2 / (1 / fewest + 1 / others)) < 0.01


def _marks(ones: np.ndarray, others: np.ndarray) -> bool:
    """Whether some levels hold much of one class and next to nobody else, as a later stamp does."""
    a, b = ones.sum(), others.sum()
    expected = (ones + others) * b / (a + b)
    pure = (expected >= 5) & (ones / a >= PURITY * others / b)
    share = ones[pure].sum() / a
    return bool(share >= 0.5 and share >= PURITY * (others[pure].sum() + 1) / b)


def _class_given_away(counts: np.ndarray, is_number: bool, tries: int) -> int | None:
    """A class that the column tells from all the others, in whole or in large part."""
    everyone = counts.sum(axis=1)
    for class_index, ones in enumerate(counts.T):
        others = everyone - ones
        if not (ones.any() and others.any()):
            continue
        sure = _beyond_chance(ones.sum(), others.sum(), tries * counts.shape[1])
        if is_number and len(counts) > 2:
            if sure and _tells_apart(ones, others, is_number) >= ONE_CLASS_LIMIT:
                return class_index
            usual = everyone.argmax()  # Such as the 0 of a fee that only some were charged.
            ones, others = (np.array([x[usual], x.sum() - x[usual]]) for x in (ones, others))
        if _marks(ones, others) or (sure and _tells_apart(ones, others, False) >= CLASSES_LIMIT):
            return class_index
    return None


def _judge_classes(cases: Cases, name: str) -> tuple[float, int | None]:
    """How well it tells apart the pair that it tells apart worst; and a class it gives away."""
    counts, is_number = _crosstab(cases, name), not isinstance(cases.variables[name], Category)
    worst = 1.0
    for ones, others in combinations(counts.T, 2):
        if (worst := min(worst, _tells_apart(ones, others, is_number))) < 0.6:
            break
    return worst, _class_given_away(counts, is_number, len(cases.variables))


def _explains(cases: Cases, name: str) -> tuple[float, None]:
    """The adjusted R² of a numeric outcome on this column alone."""
    variable, values, used = cases.variables[name], cases.values[name], 1
    if isinstance(variable, Category):
        weights = np.ones(len(values)) if cases.weights is None else cases.weights
        means = np.bincount(values, cases.target * weights) / np.bincount(values, weights)
        values, used = means[values], len(variable.levels) - 1
    else:
        values = variable.standardised(values)
    moments = np.cov(values, cases.target, aweights=cases.weights)
    unexplained = 1 - np.nan_to_num(moments[0, 1] ** 2 / moments.diagonal().prod())
    adjusted = 1 - unexplained * (cases.count - 1) / max(cases.count - 1 - used, 1e-9)
    return float(max(adjusted, 0)), None


def _enough_of_each(cases: Cases, tries: int) -> bool:
    fewest, next_fewest = np.sort(cases.class_counts)[:2]
    return _beyond_chance(fewest, next_fewest, tries)


class LeakMeasure(NamedTuple):
    """How one column is judged against an outcome of labels, or of numbers, with no model."""

    measure: str
    limit: float
    of: Callable[[Cases, str], tuple[float, int | None]]
    beyond_chance: Callable[[Cases, int], bool]


MEASURES = {
    Category: LeakMeasure(
        say("Told right by this column alone"), CLASSES_LIMIT, _judge_classes, _enough_of_each
    ),
    Number: LeakMeasure(
        say("Explained by this column alone"),
        NUMBER_LIMIT,
        _explains,
        lambda cases, _: cases.count >= 20,
    ),
}


def _remedies(fitted: Fitted, leaks: tuple[str, ...]) -> list[Remedy | None]:
    known = fitted.settings.known_beforehand
    answers: dict[str, tuple[str, ...]] = {
        say("{column} is known beforehand", column=quoted_column(name)): (name,)
        for name in leaks[:MOST_BUTTONS]
    }
    if len(leaks) == 1:
        answers = {say("It is known beforehand"): leaks}
    elif len(leaks) > MOST_BUTTONS:
        answers = {say("They are all known beforehand"): leaks}
    return [
        leaving_out(fitted, leaks),
        *(Remedy(text, {"known_beforehand": (*known, *names)}) for text, names in answers.items()),
    ]


def _gives_outcome_away(outcome: str, whole: list[str], in_part: list[str]) -> str:
    first = say_count(
        "{columns} gives {outcome} away almost perfectly.",
        "{columns} each give {outcome} away almost perfectly.",
        len(whole),
        columns=named_columns(whole),
        outcome=quoted_column(outcome),
    )
    more = say_count(
        "So, in part, does {columns}.",
        "So, in part, do {columns}.",
        len(in_part),
        columns=named_columns(in_part),
    )
    return paragraph(first, more if in_part else None)


def _gives_class_away(outcome: str, given: str, leaks: tuple[str, ...]) -> str:
    first = say(
        "Some values of {column} all but guarantee that {outcome} is {level}.",
        column=quoted_column(leaks[0]),
        outcome=quoted_column(outcome),
        level=quoted_level(outcome, given),
    )
    more = say("A class is given away by {columns} too.", columns=named_columns(leaks[1:]))
    return paragraph(first, more if leaks[1:] else None)


@once
@numerics()
def check_leakage(fitted: Fitted) -> Check:
    cases, known = fitted.cases.take(enough_rows(fitted)), fitted.settings.known_beforehand
    vouched = tuple(name for name in cases.variables if name in known)
    strength = MEASURES[type(cases.outcome)]
    judged = {x: strength.of(cases.recorded(x), x) for x in cases.variables if x not in known}
    scores = {name: judged[name][0] for name in sorted(judged, key=lambda x: -judged[x][0])}
    measure, limit = strength.measure, strength.limit
    check = Check(
        "leakage",
        say("Is it free of columns that give the outcome away?"),
        say("Yes. No single predictor all but decides the outcome."),
        Evidence(
            measure, {column(name): score for name, score in scores.items()}, limit, is_share=True
        ),
    )
    beyond_chance = strength.beyond_chance(fitted.cases, len(scores))
    whole = [name for name, score in scores.items() if score >= limit]
    partial = {name: index for name in scores if (index := judged[name][1]) is not None}
    outcome = cases.outcome.column
    if whole and beyond_chance:
        rest = [name for name in partial if name not in whole]
        leaks, what = (*whole, *rest), _gives_outcome_away(outcome, whole, rest)
    elif leaks := tuple(partial):
        what = _gives_class_away(outcome, cases.classes[partial[leaks[0]]], leaks)
    elif whole:
        return check.skipped(
            say("Not checked: among so few {rows}, a column can match the outcome by chance.")
        )
    elif vouched:
        message = say(
            "Said to be known before the outcome, and so not checked: {columns}.",
            columns=named_columns(vouched),
        )
        return check.failed(
            "note", message, vouched, Remedy(say("Check again"), {"known_beforehand": ()})
        )
    else:
        return check
    why = say(
        "A column that is known only after the outcome makes a model look far better than it "
        "will be in use (leakage)."
    )
    return check.failed("problem", paragraph(what, why), leaks, *_remedies(fitted, leaks))
