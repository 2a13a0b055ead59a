"""Rulers on which each value's points can be read off, and then the prediction for their total."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from logreg.analysis.model import Model
from logreg.analysis.portable.parts import Part, parts_of, round_values, span
from logreg.design.terms import Gap
from logreg.design.variables import Category, Variable
from logreg.wording import round_step

LONGEST = 100  # The points of the longest ruler.
CHANCES = np.array(
    [0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999]
)
MARKS, HELD = 8, 4  # About so many round values along a number, and of one that it interacts with.


class Ruler(NamedTuple):
    variable: Variable
    values: np.ndarray  # Level codes, or numbers with NaN for a gap.
    points: np.ndarray
    held: tuple[Variable, float] | None = None  # The value of the predictor that it interacts with.
    is_piece: bool = False  # A bend that turns back has a ruler for each rise and fall.


@dataclass(frozen=True, eq=False)
class Nomogram:
    rulers: list[Ruler]
    totals: np.ndarray  # Round ones, from the first that is drawn to the last.
    readings: list[tuple[np.ndarray, np.ndarray]]  # For each equation: predictions, their totals.

    @classmethod
    def of(cls, model: Model) -> "Nomogram":
        groups = [_rulers(part) for part in parts_of(model)]
        added = [np.concatenate([ruler.points for ruler in group]) for group in groups]
        per_unit = LONGEST / (max(map(np.ptp, added)) or 1.0)
        rulers = [
            ruler._replace(points=per_unit * (ruler.points - own.min()))
            for group, own in zip(groups, added, strict=True)
            for ruler in group
        ]
        starts = model.estimates.coefficients[:, 0] + sum(own.min() for own in added)
        low, high = 0.0, max(per_unit * sum(map(np.ptp, added)), LONGEST)
        if model.classes:
            marks, etas = CHANCES, logit(CHANCES)
            ends = np.clip(per_unit * (etas[[0, -1]] - starts[:, None]), low, high)
            low, high = (ends.min(), ends.max()) if np.ptp(ends) > 0 else (low, high)
        else:
            reach = high / per_unit
            marks = etas = round_values(starts[0], starts[0] + reach, round_step(reach / MARKS))
        step = round_step((high - low) / 10)
        totals = round_values(step * np.floor(low / step), step * np.ceil(high / step), step)
        places = per_unit * (etas - starts[:, None])
        drawn = (places >= totals[0]) & (places <= totals[-1])
        return cls(rulers, totals, [(marks[x], at[x]) for at, x in zip(places, drawn, strict=True)])


def _rulers(part: Part) -> list[Ruler]:
    """With what each value adds to the linear predictor in place of its points."""
    variable, *others = part.variables
    helds: list[tuple[Variable, float] | None] = [
        (x, value) for x in others for value in _with_gap(part, x, _marks(x, HELD))
    ]
    rulers = []
    for held in helds or [None]:
        fixed = [np.array([held[1]])] if held else []
        pieces = _pieces(part, fixed)
        pieces[0] = _with_gap(part, variable, pieces[0])
        rulers += [
            Ruler(variable, values, part.on_grid(values, *fixed).ravel(), held, len(pieces) > 1)
            for values in pieces
        ]
    return rulers


def _pieces(part: Part, fixed: list[np.ndarray]) -> list[np.ndarray]:
    """The values to mark, split wherever the points turn back."""
    variable = part.variables[0]
    marks = _marks(variable, MARKS)
    if isinstance(variable, Category) or variable.column not in part.encoding.bent:
        return [marks]
    step = max(round_step((marks[-1] - marks[0]) / 100), variable.whole)
    fine = np.union1d(marks, round_values(marks[0], marks[-1], step))
    rises = np.diff(part.on_grid(fine, *fixed).ravel()) > 0
    ends = [marks[0], *fine[1:-1][np.diff(rises)], marks[-1]]
    marks = np.union1d(_marks(variable, 2 * MARKS), ends)
    return [marks[(marks >= low) & (marks <= high)] for low, high in pairwise(ends)]


def _marks(variable: Variable, count: int) -> np.ndarray:
    """Every level, or round numbers that cover the range."""
    if isinstance(variable, Category):
        return np.arange(len(variable.levels))
    low, high = span(variable)
    if variable.two_valued or low == high:
        return np.unique([low, high])
    step = max(round_step((high - low) / count), variable.whole)
    fine = max(round_step((high - low) / 100), variable.whole)
    ends = round_values(fine * np.floor(low / fine), fine * np.ceil(high / fine), fine)[[0, -1]]
    inner = round_values(ends[0] + step / 3, ends[1] - step / 3, step)
    return np.union1d(inner, ends)


def _with_gap(part: Part, variable: Variable, values: np.ndarray) -> np.ndarray:
    gaps = [term.variable.column for term in part.encoding.terms if isinstance(term, Gap)]
    return np.append(values, np.nan) if variable.column in gaps else values
