"""Whole points for each level and each band of a number, whose total gives the prediction."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from logreg.analysis.model import Model
from logreg.analysis.portable.parts import Part, multiples, parts_of, round_values, span
from logreg.design.cases import Cases
from logreg.design.terms import Values
from logreg.design.variables import Category, Number, Variable, quantiles
from logreg.wording import round_step

DOUBLING = 10  # Points that double the odds.
CREDIT_DOUBLING, CREDIT_SCORE, CREDIT_ODDS = 20, 600, 50  # 600 points are 50 to 1 against.
BAND_POINTS = 3  # Bands are joined while they span no more than this, at `DOUBLING`.
REACH = np.array([0, 1, 2, 3, 4, 6, 8, 12, 20, 40, 100, 400, 2000])  # Cuts, in half SDs.
SURE = 0.005  # The table of totals ends at this chance, and at 1 less this.
MOST_TOTALS, MOST_CHECKED = 16, 20_000


class Lines(NamedTuple):
    """A variable's lines on the card: its levels, or its bands and then perhaps a gap."""

    variable: Variable
    values: np.ndarray  # The level code or the number at which each line is scored.
    cuts: np.ndarray  # Of a number: where each band but the first starts.

    def of(self, values: np.ndarray) -> np.ndarray:
        if isinstance(self.variable, Category):
            return values
        return np.where(np.isnan(values), -1, np.searchsorted(self.cuts, values, side="right"))


class PointsTable(NamedTuple):
    lines: tuple[Lines, ...]
    points: np.ndarray  # With an axis for each of `lines`. The lowest is 0.


class Agreement(NamedTuple):
    """How far the card's predictions lie from the model's."""

    mean: float
    usual: float  # 19 cases in 20 are within this.


@dataclass(frozen=True, eq=False)
class Scorecard:
    model: Model
    tables: list[PointsTable]
    base: int  # The points that every case starts with.
    per_unit: float  # Points for one unit of the linear predictor. Negative for a credit score.
    origin: float  # The total at which the predictors add nothing to the intercepts.

    @classmethod
    def of(cls, model: Model, credit: bool = False) -> "Scorecard":
        """A `credit` score falls as the event's chance rises."""
        per_unit = DOUBLING / math.log(2)
        if isinstance(model.outcome, Number):
            per_unit = 1 / round_step(model.outcome.scale / 30)
        tolerance = BAND_POINTS / per_unit
        per_unit = -CREDIT_DOUBLING / math.log(2) if credit else per_unit
        tables, lowest = [], 0.0
        for part in parts_of(model):
            lines = _lines(part, tolerance)
            exact = per_unit * part.on_grid(*(x.values for x in lines))
            # Rounding errors are centred, so that they do not add up over the tables.
            points = np.rint(exact - exact.min()).astype(int)
            lowest += (exact - points).mean()
            tables.append(PointsTable(lines, points))
        base = 0
        if credit:
            intercept = model.estimates.coefficients[0, 0]
            base = round(CREDIT_SCORE + per_unit * (intercept + math.log(CREDIT_ODDS)) + lowest)
        return cls(model, tables, base, per_unit, base - lowest)

    @property
    def highest(self) -> int:
        return self.base + sum(int(table.points.max()) for table in self.tables)

    def totals(self, values: Values) -> np.ndarray:
        points = [
            table.points[tuple(x.of(values[x.variable.column]) for x in table.lines)]
            for table in self.tables
        ]
        return self.base + np.sum(points, axis=0)

    def predictions(self, totals: np.ndarray) -> np.ndarray:
        """(n_outputs, n_totals)."""
        estimates = self.model.estimates
        added = (totals - self.origin) / self.per_unit
        return estimates.family.predict(estimates.coefficients[:, :1] + added)

    def total_at(self, chance: float) -> np.ndarray:
        """For each equation, the total that gives this chance."""
        intercepts = self.model.estimates.coefficients[:, 0]
        return self.origin + self.per_unit * (logit(chance) - intercepts)

    def cut_off(self) -> int | None:
        """The total nearest the threshold at which the event is predicted, if totals differ."""
        exact = float(self.total_at(self.model.settings.threshold)[0])
        if len(self.model.classes) != 2 or not self.base < exact < self.highest:
            return None
        return math.ceil(exact) if self.per_unit > 0 else math.floor(exact)

    def round_totals(self) -> np.ndarray:
        """Those that a case can reach, and whose chances are worth telling apart."""
        low, high = self.base, self.highest
        if self.model.classes:
            ends = np.clip([self.total_at(SURE), self.total_at(1 - SURE)], low, high)
            low, high = (ends.min(), ends.max()) if np.ptp(ends) >= MOST_TOTALS else (low, high)
        step = max(1.0, round_step(max(high - low, 1) / MOST_TOTALS))
        return round_values(low, high, step)

    def agreement(self, cases: Cases) -> Agreement:
        """In the chance that differs most, or in the predicted number."""
        rows = np.random.default_rng(0).permutation(len(cases.rows))[:MOST_CHECKED]
        values = {name: cases.values[name][rows] for name in self.model.variables}
        weights = None if cases.weights is None else cases.weights[rows]
        exact = self.model.estimates.predict(self.model.encoding.matrix(values))
        errors = np.abs(self.predictions(self.totals(values)) - exact).max(axis=0)
        usual = quantiles(errors, [0.95], weights)[0]
        return Agreement(float(np.average(errors, weights=weights)), float(usual))


def _lines(part: Part, tolerance: float) -> tuple[Lines, ...]:
    """Neighbouring bands are joined where the part hardly changes over them."""
    edges = [_edges(variable) for variable in part.variables]
    added, lines = part.on_grid(*edges), []
    for axis, (variable, own) in enumerate(zip(part.variables, edges, strict=True)):
        if isinstance(variable, Category):
            lines.append(Lines(variable, own, own[:0]))
            continue
        values, cuts = own, own[1:]
        if not variable.two_valued:
            along, starts = np.moveaxis(added, axis, 0), [0]
            for at in range(1, len(own) - 1):
                if np.ptp(along[starts[-1] : at + 2], axis=0).max() > tolerance:
                    starts.append(at)
            cuts = own[starts[1:]]
            values = (own[starts] + np.append(cuts, own[-1]) - variable.whole) / 2
        lines.append(
            Lines(variable, np.append(values, [np.nan][: variable.fill is not None]), cuts)
        )
    return tuple(lines)


def _edges(variable: Variable) -> np.ndarray:
    """Level codes, or where bands may start and end: closest where most values are likely to be."""
    if isinstance(variable, Category):
        return np.arange(len(variable.levels))
    if variable.two_valued:
        return np.array([variable.low, variable.high])
    (low, high), step = span(variable), round_step(variable.scale / 2)
    step = max(step, variable.whole)
    cuts = multiples(step, round(variable.centre / step) + np.append(-REACH, REACH))
    if variable.centre - low < 1.5 * variable.scale:  # Values pile up at the low end.
        fine = [round_values(low, low + 2 * x, x) for x in (step / 20, step / 5, step / 2)]
        cuts = np.concatenate([cuts, *(x[x > low][:1] for x in fine)])
    if variable.whole:  # A band then runs up to one less than the next one's start.
        cuts, low, high = np.ceil(cuts), math.floor(low), math.ceil(high) + 1
    return np.unique([low, *cuts[(cuts > low) & (cuts < high)], high]).astype(float)
