"""Measures of one model's predictions, with intervals, and paired differences between models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from logreg.analysis.folds import Fold
from logreg.analysis.inference import critical
from logreg.analysis.lazy import once
from logreg.design.cases import Cases
from logreg.metrics import Ranking

CLASS_MEASURES = ("auc", "accuracy", "log_loss", "brier", "mse", "rmse", "mae", "r2")
NUMBER_MEASURES = ("r2", "rmse", "mae", "mse")
LOWER_IS_BETTER = ("log_loss", "brier", "mse", "rmse", "mae")
LINEAR_CLIP = 0.001


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Entries:
    """The held-out rows of every fold of every repeat, end to end."""

    rows: np.ndarray
    target: np.ndarray
    counts: np.ndarray | None
    repeats: list[slice]
    classes: int
    groups: np.ndarray | None = None

    @classmethod
    def of(cls, cases: Cases, repeats: list[list[Fold]]) -> "Entries":
        folds = [fold for own in repeats for fold in own]
        rows = np.concatenate([fold.rows for fold in folds])
        counts = [fold.counts for fold in folds if fold.counts is not None]
        ends = np.cumsum([0, *(sum(len(fold.rows) for fold in own) for own in repeats)])
        return cls(
            rows,
            cases.target[rows],
            np.concatenate(counts) if counts else None,
            list(map(slice, ends, ends[1:])),
            len(cases.classes),
            None if cases.groups is None else cases.groups[rows],
        )

    @classmethod
    def single(cls, target: np.ndarray, counts: np.ndarray | None, classes: int) -> "Entries":
        """Each row once."""
        return cls(np.arange(len(target)), target, counts, [slice(None)], classes)

    @property
    def count(self) -> float:
        total = len(self.rows) if self.counts is None else self.counts.sum()
        return float(total / len(self.repeats))

    @property
    @once
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.target, self.counts, self.classes) / len(self.repeats)

    @property
    def weights(self) -> np.ndarray | None:
        """Such that each row counts once over all repeats."""
        if len(self.repeats) == 1:
            return self.counts
        return (np.ones(len(self.rows)) if self.counts is None else self.counts) / len(self.repeats)

    def mean(self, values: np.ndarray) -> float:
        return float(np.average(values, weights=self.counts))

    def error(self, values: np.ndarray) -> float:
        """The standard error of that mean. With subjects, it comes from resampling them."""
        deviations, weights = values - self.mean(values), self.weights
        if weights is None and self.groups is None:
            return float(np.sqrt(np.vdot(deviations, deviations) / (self.count * (self.count - 1))))
        units = self.rows if self.groups is None else self.groups
        sums = np.bincount(units, deviations if weights is None else deviations * weights)
        sizes = np.bincount(units, weights)
        if self.groups is None:
            return float(np.sqrt((sums**2 / sizes).sum() / (self.count * (self.count - 1))))
        order = np.lexsort((sizes, sums))  # So that the subjects' names do not matter.
        sums, sizes, random = sums[order], sizes[order], np.random.default_rng(0)
        draws = (
            random.integers(len(sums), size=len(sums))
            for _ in range(np.clip(2 * 10**7 // len(sums), 100, 1000))
        )
        return float(np.std([sums[drawn].sum() / sizes[drawn].sum() for drawn in draws]))


@dataclass(frozen=True, eq=False)
class Scores:
    """`values` has a line for each class, or one for a numeric outcome.

    Each measure is the mean of a share from each entry, which gives all of them intervals.
    """

    entries: Entries
    values: np.ndarray
    ranks: bool = True  # A model with no predictor ranks nothing: its AUC is 0.5.
    clip: float = 1e-15

    @property
    def focus(self) -> range:
        """The lines worth looking at: of two classes, the event's says it all."""
        return range(len(self.values) == 2, len(self.values))

    def _ranking(self, line: int, part: slice, weights: np.ndarray | None) -> Ranking:
        own = None if weights is None else weights[part]
        return Ranking.of(self.entries.target[part] == line, self.values[line, part], own)

    @once
    def ranking(self, line: int) -> Ranking:
        """Of one class against the rest, over all repeats."""
        return self._ranking(line, slice(None), self.entries.weights)

    @once
    def _rankings(self, line: int) -> list[Ranking]:
        if len(self.entries.repeats) == 1:
            return [self.ranking(line)]
        return [self._ranking(line, part, self.entries.counts) for part in self.entries.repeats]

    @once
    def class_auc(self, line: int) -> float:
        return float(np.mean([ranking.auc() for ranking in self._rankings(line)]))

    def _auc_shares(self, line: int) -> np.ndarray:
        shares = np.empty(len(self.entries.rows))
        for part, ranking in zip(self.entries.repeats, self._rankings(line), strict=True):
            scores, auc = self.values[line, part], ranking.auc()
            order, total = np.argsort(scores)[::-1], ranking.events + ranking.non_events
            place = np.append(0, np.cumsum(np.diff(scores[order]) != 0))
            of_events, of_others = ranking.placements()
            shares[part][order] = auc + total * np.where(
                self.entries.target[part][order] == line,
                (of_events[place] - auc) / ranking.events,
                (of_others[place] - auc) / ranking.non_events,
            )
        return shares

    @property
    def _ranked_lines(self) -> list[int]:
        """New rows may lack a class, which then has no AUC."""
        return [line for line in self.focus if self.entries.class_counts[line]]

    @once
    def _auc_of_entries(self) -> np.ndarray:
        if not self.ranks:
            return np.full(len(self.entries.rows), 0.5)
        return reduce(np.add, map(self._auc_shares, self._ranked_lines)) / len(self._ranked_lines)

    def decided(self, threshold: float) -> np.ndarray:
        return decide(self.values, threshold)

    def _observed(self) -> np.ndarray:
        """(lines in focus, entries)."""
        target = self.entries.target
        return target == np.array(self.focus)[:, None] if len(self.values) > 1 else target[None]

    def _errors(self) -> np.ndarray:
        return self.values[self.focus.start :] - self._observed()

    def _deviations(self) -> np.ndarray:
        """Each entry's squared error if it were given the mean."""
        observed = self._observed()
        means = np.average(observed, axis=1, weights=self.entries.counts)
        return np.square(observed - means[:, None]).sum(axis=0)

    @once
    def _variance(self) -> float:
        return self.entries.mean(self._deviations())

    def _shares(self, measure: str, threshold: float) -> np.ndarray:
        target = self.entries.target
        match measure:
            case "auc":
                return self._auc_of_entries()
            case "accuracy":
                return (self.decided(threshold) == target).astype(float)
            case "log_loss":
                clipped = self.values.clip(self.clip, 1 - self.clip)
                own = np.take_along_axis(clipped, target[None].astype(np.intp), axis=0)[0]
                return np.log(clipped.sum(axis=0) / own)
            case "mae":
                return np.abs(self._errors()).sum(axis=0)
        errors = self._errors()
        squares = np.einsum("ki,ki->i", errors, errors)
        if measure == "rmse":  # The tangent of the square root, whose mean is the root itself.
            root = max(self.entries.mean(squares) ** 0.5, 1e-150)
            return (squares / root + root) / 2
        if measure == "r2":  # The tangent of a ratio: a row's error against the baseline's.
            unexplained = self.entries.mean(squares) / self._variance()
            return 1 - unexplained - (squares - unexplained * self._deviations()) / self._variance()
        return squares

    @once
    def _value(self, measure: str, threshold: float) -> float:
        if measure == "auc":
            return float(np.mean([*map(self.class_auc, self._ranked_lines)])) if self.ranks else 0.5
        return self.entries.mean(self._shares(measure, threshold))

    def value(self, measure: str, threshold: float = 0.5) -> float:
        return self._value(measure, threshold if measure == "accuracy" else 0.5)

    @once
    def estimate(self, measure: str) -> Estimate:
        """With its 95% interval: for the AUC of independent rows, DeLong's."""
        if measure == "auc" and len(self.focus) == 1 and self.entries.groups is None:
            error = float(np.mean([own.auc_variance() for own in self._rankings(1)])) ** 0.5
        else:
            error = self.entries.error(self._shares(measure, 0.5))
        value, reach = self.value(measure), critical(np.inf) * error
        floor = -np.inf if measure == "r2" else 0
        ceiling = np.inf if measure in LOWER_IS_BETTER else 1
        return Estimate(value, max(value - reach, floor), min(value + reach, ceiling))

    def minus(self, other: "Scores", measure: str) -> Estimate:
        """The difference on the same entries, with its 95% interval.

        Those of the RMSE and R² are multiples of the MSE's, so that the three never disagree.
        """
        basis = "mse" if measure in ("rmse", "r2") else measure
        gaps = self._shares(basis, 0.5) - other._shares(basis, 0.5)
        if measure == "rmse":
            gaps /= max(self.value("rmse") + other.value("rmse"), 1e-300)
        elif measure == "r2":
            gaps /= -self._variance()
        value, reach = self.entries.mean(gaps), critical(np.inf) * self.entries.error(gaps)
        return Estimate(value, value - reach, value + reach)


def decide(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """The class to predict: the event from the threshold up, or the likeliest of several."""
    if len(probabilities) == 2:
        return (probabilities[1] >= threshold).view(np.int8)
    return probabilities.argmax(axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class Measures(Mapping[str, float]):
    """Scores as a mapping, each computed when it is looked up."""

    scores: Scores
    threshold: float

    def __iter__(self) -> Iterator[str]:
        return iter(CLASS_MEASURES if len(self.scores.values) > 1 else NUMBER_MEASURES)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, measure: str) -> float:
        if measure not in tuple(self):
            raise KeyError(measure)
        return self.scores.value(measure, self.threshold)

    def __repr__(self) -> str:
        return repr(dict(self))
