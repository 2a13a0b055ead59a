"""The comparisons that people are shown: each a change of one predictor, all else held equal.

Sentences, odds ratios and the forest plot all take their steps and values from here.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from logreg.analysis.coefficients import for_each_class
from logreg.analysis.fitted import Fitted
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.terms import Bend, Gap, Interaction, Term
from logreg.design.variables import MISSING, Category, Number, Variable, quantiles
from logreg.memo import once
from logreg.wording import round_step, value

BEND_SHARES = (0.05, 0.25, 0.75, 0.95)
QUARTILES = (0.25, 0.5, 0.75)
SHOWN = ["shown", "shown_low", "shown_high"]  # Odds ratios if there are any, or else differences.
MOST_CONTRASTS = 3000  # Of one predictor, which interactions with many levels could multiply.

Given = dict[str, float]  # Other columns, each held at a number or a level's code.
Steps = Mapping[str, float]  # For some numbers, the change to show in place of the usual one.


class Move(NamedTuple):
    """From one number or level's code to another, or by a step from any number."""

    start: float
    end: float
    step: float | None = None


def label(variable: Variable, x: float) -> str:
    if isinstance(variable, Category):
        return variable.levels[int(x)]
    return MISSING if np.isnan(x) else value(x)


def has_levels(variable: Variable) -> bool:
    return isinstance(variable, Category) or variable.two_valued


def _terms(fitted: Fitted, name: str) -> list[Term]:
    return [fitted.encoding.terms[at] for at in fitted.encoding.involving([name])]


def moves(fitted: Fitted, name: str, steps: Steps | None = None) -> list[Move]:
    variable = fitted.cases.variables[name]
    if isinstance(variable, Category):
        start = variable.levels.index(variable.reference)
        return [Move(start, code) for code in range(len(variable.levels)) if code != start]
    if variable.two_valued:
        return [Move(variable.low, variable.high)]
    if any(isinstance(term, Bend) for term in _terms(fitted, name)):
        return _against_median(fitted.cases, variable)
    step = (steps or {}).get(name, variable.step)
    return [Move(variable.centre, variable.centre + step, step)]


def _standard_deviation(cases: Cases, name: str) -> float:
    """Of a number's recorded values, weighted, over n − 1."""
    values = cases.recorded_numbers(name)
    rows = np.flatnonzero(~np.isnan(values))
    weights = None if cases.weights is None else cases.weights[rows]
    deviations = values[rows] - np.average(values[rows], weights=weights)
    count = cases.sampling.n_cases_in(rows)
    return float(np.average(deviations**2, weights=weights) * count / (count - 1)) ** 0.5


def chosen_steps(fitted: Fitted, chosen: Mapping[str, float | Literal["sd"]]) -> dict[str, float]:
    """As numbers. Only a straight line has a step; one chosen for anything else waits."""
    return {
        name: _standard_deviation(fitted.cases, name) if step == "sd" else step
        for name, step in chosen.items()
        if name in fitted.cases.variables and moves(fitted, name)[0].step
    }


def _against_median(cases: Cases, variable: Number) -> list[Move]:
    """To a few round values within the range."""
    middle, *stops = quantiles(cases.values[variable.column], (0.5, *BEND_SHARES), cases.weights)
    if stops[0] == stops[-1]:
        stops = [variable.low, variable.high]
    unit = max(round_step((stops[-1] - stops[0]) / 10), variable.whole)
    ends = {float(f"{round(x / unit) * unit:.12g}") for x in stops}
    middle = variable.rounded(middle)
    ends = {min(max(x, variable.low), variable.high) for x in ends} - {middle}
    return [Move(middle, end) for end in sorted(ends or {variable.low, variable.high} - {middle})]


def partners(fitted: Fitted, name: str) -> list[str]:
    """The predictors that this one interacts with."""
    pairs = (term.columns for term in _terms(fitted, name) if isinstance(term, Interaction))
    others = (other for pair in pairs for other in pair if other != name)
    return [other for other in others if other in fitted.predictors]


def _typical_values(cases: Cases, name: str) -> np.ndarray:
    """The quartiles. If one value holds all three, as 0 often does, the others' median too."""
    values = cases.values[name]
    stops = np.unique(quantiles(values, QUARTILES, cases.weights))
    if len(stops) > 1:
        return stops
    others = np.where(values == stops[0], np.nan, values)
    return np.union1d(stops, quantiles(others, (0.5,), cases.weights))


def conditions(cases: Cases, names: list[str]) -> list[Given]:
    """Where to hold these columns: at levels that rows have together, and at quartiles."""
    if not names:
        return [{}]
    levelled = [name for name in names if has_levels(cases.variables[name])]
    cells = pd.DataFrame({name: cases.values[name] for name in levelled}).dropna().drop_duplicates()
    choices = [cells.sort_values(levelled).to_dict("records") or [{}]]
    for name in (name for name in names if name not in levelled):
        choices.append([{name: float(x)} for x in _typical_values(cases, name)])
    return [{k: x for part in parts for k, x in part.items()} for parts in product(*choices)]


def _one_at_a_time(cases: Cases, names: list[str]) -> list[Given]:
    """Each column at each of its values, with the others typical. All typical comes first."""
    each, typical = {name: conditions(cases, [name]) for name in names}, Given()
    for name, choices in each.items():
        typical |= choices[(len(choices) - 1) // 2]
        if isinstance(variable := cases.variables[name], Category):
            typical[name] = variable.levels.index(variable.typical)
    held = [typical, *(typical | given for choices in each.values() for given in choices)]
    return list({tuple(given.values()): given for given in held}.values())


def differences(fitted: Fitted, name: str, changes: list[tuple[Move, Given]]) -> np.ndarray:
    """(changes, design columns): what each does to a row of the design."""
    encoding, owner = fitted.encoding, fitted.objective.matrix.owner
    values = {name: np.array([x for move, _ in changes for x in move[:2]])}
    for other in changes[0][1]:
        values[other] = np.repeat([given[other] for _, given in changes], 2)
    # An interaction with a column that is not in the model has no coefficient.
    terms = [
        at for at in encoding.involving([name]) if set(encoding.terms[at].columns) <= set(values)
    ]
    design = Encoding(tuple(encoding.terms[at] for at in terms)).matrix(values).dense()[1:]
    result = np.zeros((len(changes), len(owner)))
    result[:, np.isin(owner, terms)] = (design[:, 1::2] - design[:, ::2]).T
    return result


@once
def _changes(fitted: Fitted, name: str) -> list[tuple[Move, Given]]:
    # A model for prediction can give a predictor too many partners to show every combination.
    where = _one_at_a_time if fitted.settings.goal == "predict" else conditions
    held, steps = where(fitted.cases, partners(fitted, name)), moves(fitted, name)
    changes = [(move, given) for given in held[: MOST_CONTRASTS // len(steps)] for move in steps]
    for term in _terms(fitted, name):
        if isinstance(term, Gap):
            changes.append((Move(term.variable.fill or 0.0, np.nan), held[0]))
    return changes


def design_rows(fitted: Fitted, names: Sequence[str]) -> np.ndarray:
    """The `differences` behind the rows of `contrast_table`, for one class."""
    return np.vstack([differences(fitted, name, _changes(fitted, name)) for name in names])


def contrast_table(
    fitted: Fitted, names: Sequence[str], like: Fitted | None = None
) -> pd.DataFrame:
    """These predictors' comparisons, on the coefficients' scale. NaN: it cannot be estimated.

    With `like`, a fit of the same encoding, they are the comparisons that it would show.
    """
    variables, like = fitted.cases.variables, like or fitted
    rows = [(name, move, given) for name in names for move, given in _changes(like, name)]
    held = [() if np.isnan(move.end) else _held(variables, given) for _, move, given in rows]

    def levels(end: str) -> Any:
        texts = [None if m.step else label(variables[x], getattr(m, end)) for x, m, _ in rows]
        return pd.array(texts, dtype="str")

    labels = {
        "column": pd.array([name for name, _, _ in rows], dtype="str"),
        "level": levels("end"),
        "reference": levels("start"),
        "step": np.array([move.step for _, move, _ in rows], float),
        "held": np.fromiter(held, object),
        "given": pd.array([", ".join(map(" = ".join, x)) or None for x in held], dtype="str"),
    }
    contrasts = design_rows(like, names)
    known = fitted.is_estimable(contrasts) & contrasts[:, fitted.fit.kept].any(axis=1)
    found = fitted.estimates.contrast(contrasts[known][:, fitted.fit.kept])._asdict()
    known = np.tile(known, len(fitted.family.compared))
    figures = {key: np.full(len(known), np.nan, x.dtype) for key, x in found.items()}
    for key, values in found.items():
        figures[key][known] = values
    table = for_each_class(fitted, pd.DataFrame(labels))
    return pd.concat([table, pd.DataFrame(figures | _shown(fitted, figures))], axis=1)


def _shown(fitted: Fitted, figures: Any) -> dict[str, np.ndarray]:
    shown = np.array([figures[key] for key in ("estimate", "ci_low", "ci_high")])
    shown = np.exp(shown.clip(-600, 600)) if fitted.family.has_odds_ratios else shown
    return dict(zip(SHOWN, shown, strict=True))


def with_steps(fitted: Fitted, table: pd.DataFrame, steps: Steps) -> pd.DataFrame:
    """A `contrast_table` for other steps. A straight line's figures are in proportion to them."""
    if not steps:
        return table
    step = table["column"].map(steps).fillna(table["step"]).where(table["step"].notna())
    figures = table[["estimate", "std_error", "ci_low", "ci_high"]]
    scaled = figures.mul((step / table["step"]).fillna(1), axis=0)
    return table.assign(step=step, **scaled, **_shown(fitted, scaled))


def _held(variables: dict[str, Variable], given: Given) -> tuple[tuple[str, str], ...]:
    return tuple((name, label(variables[name], x)) for name, x in given.items())


def as_odds_ratios(contrasts: pd.DataFrame) -> pd.DataFrame:
    labels = ["class", "column", "level", "reference", "step", "given"]
    table = contrasts[[*labels, *SHOWN, "p_value", "interval"]]
    return table.rename(columns=dict(zip(SHOWN, ("odds_ratio", "ci_low", "ci_high"), strict=True)))


def alone(fitted: Fitted, name: str) -> Fitted:
    """The model with only this predictor, on the same rows."""
    plain = fitted.settings.but(
        l2=0.0, splines=fitted.encoding.bent, interactions=(), solver="newton"
    )
    return fitted.refitted(fitted.cases.only(name), plain)
