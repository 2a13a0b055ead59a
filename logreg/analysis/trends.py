"""What one predictor goes with: the outcome at its two ends or, if it bends, along its shape.

A finding's sentence and its picture are both read from one `Trend`, so that they agree.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from logreg.analysis import importance
from logreg.analysis.checks.shape import ALPHA, missed_bends
from logreg.analysis.checks.stability import overlapping
from logreg.analysis.contrasts import Given, Move, conditions, differences, has_levels, partners
from logreg.analysis.effects import Effects
from logreg.analysis.fitted import Fitted
from logreg.analysis.importance import is_real
from logreg.analysis.landmarks import landmarks, two_ends
from logreg.analysis.legs import Leg, legs, named_points
from logreg.analysis.observed import FEWEST_ROWS
from logreg.analysis.scores import Estimate
from logreg.analysis.shapes import Shaped, shaped
from logreg.design.cases import Cases
from logreg.design.terms import Bend
from logreg.design.variables import MISSING, OTHER, Category, Number
from logreg.memo import once
from logreg.numerics import numerics

ROWS = 50_000  # Enough to place a number's landmarks.
SHEER = 2 / 3  # Of a curve's height, in one step from a value to the next.
IN_STEP = 100  # A VIF past which a number's two ends, all else equal, lie far from any row.
WIDEST_ODDS = 10_000  # Past this ratio, a matched study's shape only traces separated sets.
FEWEST_RANKS = 3  # Two rare indicators can agree on a sample by chance.
LINE_POINTS, SHAPE_POINTS = 5, 13
MOST_CONDITIONS, MOST_TRIED = 4, 3


@dataclass(frozen=True, eq=False)
class Trend:
    """Means are the average prediction if every row had that value, with all else as it is.

    Of ordered classes, they are the chance of class `output` or a higher one. A matched study has
    odds ratios against the first end instead, and its `gap` is their logarithm.
    """

    column: str
    x: np.ndarray  # (n_points,): numbers, rising; or levels' codes, the commonest first.
    means: np.ndarray  # (3, n_points): estimates, and their lower and upper 95% limits.
    output: int
    ends: tuple[int, int]  # Among the points. Of a shape, those that differ most.
    gap: Estimate  # From the first end to the second.
    is_clear: bool
    given: Given  # Other columns, held at these values.
    legs: tuple[Leg, ...] = ()  # Its shape, if it has one.
    is_exact: bool = True  # Otherwise the places where legs meet are only about right.
    is_refitted: bool = False  # It comes from a fit that has the shape, which the model lacks.
    unknown: tuple[float, ...] = ()  # The levels that cannot be compared with these.

    @property
    def stops(self) -> list[int]:
        """The points whose places its sentence names."""
        return [0, *(leg.end for leg in self.legs)] if self.legs else list(self.ends)

    @property
    def named(self) -> list[int]:
        """The points whose means its sentence names."""
        return named_points(self.legs, self.means[0]) if self.legs else list(self.ends)


class _Reading(NamedTuple):
    """A fit along one predictor, at those of the values asked for that it can compare."""

    effects: Effects
    name: str
    given: Given
    x: np.ndarray
    means: np.ndarray  # (3, n_outputs, n_points). Of a matched study, log-odds against x[0].
    shares: np.ndarray | None = None  # Of the rows that are averaged over.

    @classmethod
    def of(cls, effects: Effects, name: str, x: np.ndarray, given: Given) -> "_Reading":
        if effects.fitted.family.has_predictions:
            curve, shares = effects.along(name, x, given)
            means = np.array([curve.estimate, curve.low, curve.high])
            return cls(effects, name, given, curve.x, means, shares)
        means = _log_odds(effects.fitted, name, x[0], x, given)
        known = np.isfinite(means[0, 0])
        return cls(effects, name, given, x[known], means[..., known])

    def gap(self, output: int, start: int, end: int) -> Estimate:
        move = Move(self.x[start], self.x[end])
        if self.shares is None:
            found = _log_odds(self.effects.fitted, self.name, move.start, self.x[[end]], self.given)
            return Estimate(*found[:, output, 0])
        effect = self.effects.between(self.name, move, self.given, self.shares)
        return Estimate(effect.estimate[output], effect.low[output], effect.high[output])

    def trend(self, output: int, start: int, end: int) -> Trend:
        gap, means = self.gap(output, start, end), self.means[:, output]
        if self.shares is None:
            log_odds = _log_odds(self.effects.fitted, self.name, self.x[start], self.x, self.given)
            means = np.exp(log_odds[:, output].clip(-600, 600))
        return Trend(
            self.name, self.x, means, output, (start, end), gap, gap.excludes(0), self.given
        )

    def outputs(self) -> list[int]:
        """Worth speaking of: of several classes, those that move most, first."""
        fitted = self.effects.fitted
        if self.effects.at_least:  # The step that comes nearest to halving the rows.
            below = np.cumsum(fitted.cases.class_shares)[:-1]
            return [1 + int(np.abs(below - 0.5).argmin())]
        heights = np.ptp(self.means[0], axis=1)
        return sorted(fitted.family.outputs, key=lambda at: -heights[at])[:MOST_TRIED]


def _log_odds(fitted: Fitted, name: str, start: float, x: np.ndarray, given: Given) -> np.ndarray:
    """(3, 2, len(x)), alike for both outputs. NaN: it cannot be estimated."""
    changes = differences(fitted, name, [(Move(start, end), given) for end in x])
    moved = changes[:, fitted.fit.kept].any(axis=1)
    found = fitted.estimates.contrast(changes[moved][:, fitted.fit.kept])
    result = np.zeros((3, len(x)))
    result[:, moved] = found.estimate, found.ci_low, found.ci_high
    result[:, ~fitted.is_estimable(changes)] = np.nan
    return np.repeat(result[:, None], 2, axis=1)


@once
def _effects(fitted: Fitted) -> Effects:
    return Effects(fitted, at_least=fitted.family.name == "ordinal")


@once
def _sample(fitted: Fitted) -> Cases:
    cases = fitted.cases
    return cases if len(cases.rows) <= ROWS else cases.take(fitted.sample(ROWS))


def _first_clear(reading: _Reading, choices: list[tuple[int, int, int]]) -> Trend:
    """Of (output, start, end). Where there was a choice, the predictor's own test must agree."""
    fitted = reading.effects.fitted
    found = (reading.trend(*choice) for choice in dict.fromkeys(choices))
    first = next(found)
    best = first if first.is_clear else next((x for x in found if x.is_clear), first)
    is_category = isinstance(fitted.cases.variables[reading.name], Category)
    had_choice = len(fitted.family.compared) > 1 or (is_category and len(reading.x) > 2)
    if best.is_clear and had_choice and not is_real(fitted, fitted.parameters_of([reading.name])):
        return replace(best, is_clear=False)
    return best


def _level_codes(fitted: Fitted, variable: Category) -> np.ndarray:
    """The commonest first. Tiny levels and catch-alls are passed over, while two others remain."""
    cases = fitted.cases
    sizes = np.bincount(cases.values[variable.column], cases.sampling.counts, len(variable.levels))
    codes = np.argsort(-sizes, kind="stable")
    for wanted in (sizes >= FEWEST_ROWS, ~np.isin(variable.levels, (MISSING, OTHER))):
        codes = codes[wanted[codes]] if wanted[codes].sum() > 1 else codes
    return codes


def _of_levels(fitted: Fitted, variable: Category, given: Given) -> Trend | None:
    codes = _level_codes(fitted, variable)
    # The commonest level may be one that cannot be compared with any other.
    orders = (np.roll(codes, -at) for at in range(min(len(codes) - 1, MOST_TRIED)))
    readings = (_Reading.of(_effects(fitted), variable.column, x, given) for x in orders)
    if (reading := next((x for x in readings if len(x.x) > 1), None)) is None:
        return None
    choices = []
    for output in reading.outputs():
        estimate, low, high = reading.means[:, output]
        least, most = estimate.argmin(), estimate.argmax()
        # First the levels that are most surely low and high: the extremes are often small ones.
        for pair in ((high.argmin(), low.argmax()), (least, most), (0, most), (least, 0), (0, 1)):
            start, end = sorted(map(int, pair), key=lambda at: estimate[at])
            choices += [(output, start, end)] if start != end else []
    unknown = tuple(np.setdiff1d(codes, reading.x))
    return replace(_first_clear(reading, choices), unknown=unknown)


def _of_line(fitted: Fitted, variable: Number, given: Given) -> Trend | None:
    x = np.array([variable.low, variable.high])
    if not variable.two_valued:
        low, high = two_ends(_sample(fitted), variable)[[0, -1]]
        x = np.linspace(low, high, LINE_POINTS)
    reading = _Reading.of(_effects(fitted), variable.column, x, given)
    if len(reading.x) < len(x):
        return None
    return _first_clear(reading, [(output, 0, len(x) - 1) for output in reading.outputs()])


def _shape_points(found: Shaped, variable: Number) -> tuple[np.ndarray, bool]:
    """Where to read a shape: evenly, where the rows are dense, and on both sides of a jump."""
    places, are_values = landmarks(_sample(found.fitted), variable, 100)
    if not are_values:
        even = np.linspace(places[0], places[-1], SHAPE_POINTS)
        nearest = np.abs(places[:, None] - even).argmin(axis=0)
        places = np.union1d(places[nearest], places[:: len(places) // 5 + 1])
    if corner := found.corner:
        hair = 1.0 if variable.whole and np.ptp(places) < 100 else 1e-9 * np.ptp(places)
        before = [corner.at - hair] if corner.jumps and not are_values else []
        places = np.union1d(places, [*before, corner.at])
    return places, are_values


def _of_shape(fitted: Fitted, variable: Number, given: Given) -> Trend | None:
    if (found := shaped(fitted, variable)) is None:
        return None
    x, are_values = _shape_points(found, variable)
    reading = _Reading.of(_effects(found.fitted), variable.column, x, given)
    if len(reading.x) < len(x):
        return None
    output, corner = reading.outputs()[0], found.corner
    y, at = reading.means[0, output], int(np.searchsorted(x, corner.at)) if corner else None
    if reading.shares is None and np.ptp(y) > np.log(WIDEST_ODDS):
        return None

    @cache
    def is_clear(start: int, end: int) -> bool:
        return reading.gap(output, start, end).excludes(0)

    kink, jump = (None, at) if corner and corner.jumps else (at, None)
    # Among a few values, a supple spline can hold a jump as well as a corner can.
    if (
        are_values
        and not corner
        and len(x) > 3
        and (steps := np.abs(np.diff(y))).max() > SHEER * np.ptp(y)
    ):
        jump = int(steps.argmax()) + 1
    shape = legs(x, y, is_clear, kink, jump)
    start, end = 0, len(x) - 1
    if shape:
        named = sorted(named_points(shape, y), key=lambda at: y[at])
        start, end = named[0], named[-1]
        if not fitted.family.has_predictions:  # Odds ratios read best against the first value.
            start, end = 0, max(named, key=lambda at: abs(y[at]))
    if corner:  # Both sides of a sheer jump are drawn, and named, at its place.
        x = np.where(np.isclose(x, corner.at, 0, 1e-6 * np.ptp(x)), corner.at, x)
    found_ends = reading.trend(output, start, end)
    return replace(
        found_ends,
        x=x,
        legs=shape if found_ends.is_clear else (),
        is_exact=are_values,
        is_refitted=found.fitted is not fitted,
    )


def _bends(fitted: Fitted, name: str) -> bool:
    """Whether the checks found a bend that the model lacks, or the model has one that is real."""
    terms = fitted.encoding.terms
    if own := [at for at in fitted.encoding.involving([name]) if isinstance(terms[at], Bend)]:
        return is_real(fitted, np.isin(fitted.term_of_parameter, own), ALPHA)
    return name in missed_bends(fitted.one_set)


@once
def _restated(fitted: Fitted) -> set[str]:
    """Numbers that order the rows as another does, like income and its square: neither can move
    while the other stays."""
    cases, alike = fitted.cases.take(fitted.sample(2000)), defaultdict(list)
    for name in fitted.predictors:
        if isinstance(cases.variables[name], Number):
            distinct, ranks = np.unique(cases.values[name], return_inverse=True)
            if len(distinct) >= FEWEST_RANKS:
                alike[min(ranks.tobytes(), (ranks.max() - ranks).tobytes())].append(name)
    return {name for names in alike.values() if len(names) > 1 for name in names}


@once
@numerics()
def trend(fitted: Fitted, name: str) -> Trend | None:
    """None if next to no rows differ in this predictor with all else equal."""
    variable, given = fitted.cases.variables[name], Given()
    if not fitted.family.has_predictions:  # Odds ratios cannot be averaged over an interaction.
        choices = conditions(fitted.cases, partners(fitted, name))
        given = choices[(len(choices) - 1) // 2]
    if isinstance(variable, Category):
        return _of_levels(fitted, variable, given)
    if overlapping(fitted.one_set).get(name, 0) > IN_STEP or name in _restated(fitted.one_set):
        return None
    bends = not variable.two_valued and _bends(fitted, name)
    shape = _of_shape(fitted, variable, given) if bends else None
    return shape or _of_line(fitted, variable, given)


@once
@numerics()
def within(fitted: Fitted, name: str, other: str) -> list[Trend]:
    """A predictor's two ends, at the commonest levels of another or at its quartiles."""
    cases, variable = fitted.cases, fitted.cases.variables[name]
    if (whole := trend(fitted, name)) is None:
        return []
    x = whole.x[list(whole.ends)]
    if whole.is_refitted and isinstance(variable, Number):  # The model has no such shape.
        x = two_ends(cases, variable)
    held = conditions(cases, [other])
    if has_levels(cases.variables[other]) and len(held) > MOST_CONDITIONS:
        sizes = np.bincount(cases.values[other], cases.weights)
        held = sorted(held, key=lambda given: -sizes[int(given[other])])[:MOST_CONDITIONS]
    readings = (_Reading.of(_effects(fitted), name, x, whole.given | given) for given in held)
    return [reading.trend(whole.output, 0, 1) for reading in readings if len(reading.x) == 2]


@once
@numerics()
def interacts(fitted: Fitted, name: str, other: str) -> bool:
    """Whether an interaction of the model is clearly real."""
    return is_real(fitted, fitted.parameters_of([name, other]))


def by_strength(fitted: Fitted) -> list[str]:
    """As `importance.ranked`, but a missed bend counts too: a U has no slope to be ranked by."""
    ranked, missed = importance.ranked(fitted), missed_bends(fitted.one_set)
    if not missed:
        return ranked
    evidence = importance.evidence(fitted)
    strength = {name: evidence[name] + missed.get(name, 0.0) for name in ranked}
    order = [name for name in ranked if name not in missed]
    for name in sorted(missed.keys() & strength.keys(), key=strength.__getitem__):
        place = sum(strength[other] > strength[name] for other in order)
        order.insert(min(place, ranked.index(name)), name)
    return order
