"""Whole points for each level and each band of a number, whose total gives the prediction."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from logreg.analysis.model import Model
from logreg.analysis.portable.parts import Part, parts_of, round_values, span
from logreg.design.cases import Cases
from logreg.design.terms import Values
from logreg.design.variables import Category, Number, Variable, quantiles
from logreg.wording import round_step

DOUBLING = 10  # Points that double the odds.
CREDIT_DOUBLING, CREDIT_SCORE, CREDIT_ODDS = 20, 600, 50  # 600 points are 50 to 1 against.
BAND_POINTS = 3  # Bands are joined while they span no more than this, at `DOUBLING`.
FINEST = 6  # Bands to an SD, for a strong predictor. Others get two.
MIDDLE = 2  # A band's middle counts as so many rows, so that a lone row does not set its points.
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

    def centred(self, cases: Cases) -> "Lines":
        """With each band scored at its rows' mean, for they seldom spread evenly over it."""
        if isinstance(self.variable, Category) or self.variable.two_valued:
            return self
        values, count = cases.values[self.variable.column], len(self.cuts) + 1
        known = ~np.isnan(values)
        bands, weights = self.of(values[known]), np.ones(len(values))
        weights = (weights if cases.weights is None else cases.weights)[known]
        sums = np.bincount(bands, weights * np.clip(values[known], *span(self.variable)), count)
        means = (sums + MIDDLE * self.values[:count]) / (
            np.bincount(bands, weights, count) + MIDDLE
        )
        return self._replace(values=np.append(means, self.values[count:]))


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
    def of(cls, model: Model, cases: Cases | None = None, credit: bool = False) -> "Scorecard":
        """A `credit` score falls as the event's chance rises. `cases` are the training rows."""
        per_unit = DOUBLING / math.log(2)
        if isinstance(model.outcome, Number):
            per_unit = 1 / round_step(model.outcome.scale / 30)
        tolerance = BAND_POINTS / per_unit
        per_unit = -CREDIT_DOUBLING / math.log(2) if credit else per_unit
        tables, lowest = [], 0.0
        for part in parts_of(model):
            lines = tuple(x.centred(cases) if cases else x for x in _lines(part, tolerance))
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

    @property
    def coarseness(self) -> float:
        """With no rows to try: the SD that bands add to a typical case's linear predictor."""
        variance = 0.0
        for table in self.tables:
            for axis, lines in enumerate(table.lines):
                number = lines.variable
                if isinstance(number, Number) and not number.two_valued and len(lines.cuts):
                    nearest = np.abs(lines.cuts - number.centre).argmin()
                    variance += np.mean(np.diff(table.points, axis=axis).take(nearest, axis) ** 2)
        return math.sqrt(variance / 12) / abs(self.per_unit)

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
    edges = [_edges(variable, 2) for variable in part.variables]
    if isinstance(first := part.variables[0], Number) and len(edges) == 1:
        rise = np.ptp(part.on_grid(first.centre + first.scale * np.array([-0.5, 0, 0.5])))
        edges = [_edges(first, np.clip(rise / (2 * tolerance), 2, FINEST))]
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


def _edges(variable: Variable, bands_per_sd: float) -> np.ndarray:
    """Level codes, or where bands may start and end: closest where most values are likely to be."""
    if isinstance(variable, Category):
        return np.arange(len(variable.levels))
    if variable.two_valued:
        return np.array([variable.low, variable.high])
    (low, high), centre, scale = span(variable), variable.centre, variable.scale
    step = round_step(scale / bands_per_sd)
    cuts = [round_values(centre - 2 * scale, centre + 2 * scale, step)]
    for distance in (3, 4, 8, 16, 32, 64):  # In SDs. Further out, the bands grow wider.
        ends = (centre - distance * scale, centre + distance * scale)
        cuts.append(round_values(*ends, max(step, round_step(distance * scale / 4))))
        cuts[-1] = cuts[-1][np.abs(cuts[-1] - centre) > max(2, distance / 2) * scale]
    if centre - low < 1.5 * scale:  # Values pile up at the low end.
        fine = [round_values(low, low + 2 * x, x) for x in (step / 20, step / 5, step / 2)]
        cuts += [x[x > low][:1] for x in fine]
    inner = np.concatenate(cuts)
    if variable.whole:  # A band then runs up to one less than the next one's start.
        inner, low, high = np.ceil(inner), math.floor(low), math.ceil(high) + 1
    return np.unique([low, *inner[(inner > low) & (inner < high)], high]).astype(float)
