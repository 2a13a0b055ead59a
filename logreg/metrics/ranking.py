"""How well scores put events above non-events. Tied scores share one threshold."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from logreg.errors import DataError
from logreg.metrics.inputs import as_numbers, checked_weights, events, labels_of, paired


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each distinct score, highest first: the events and non-events at or above it."""

    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray

    @classmethod
    def of(cls, is_event: np.ndarray, scores: np.ndarray, weights: np.ndarray | None) -> "Ranking":
        if weights is None:
            # Sorting each class alone is fast, and the stable sort then only merges two runs.
            others, own = np.sort(scores[~is_event]), np.sort(scores[is_event])
            scores = np.concatenate([others, own])
            order = np.argsort(scores, kind="stable")[::-1]
            hits, flagged = np.cumsum(order >= len(others)), np.arange(1, len(order) + 1)
        else:
            order = np.flatnonzero(weights)
            order = order[np.argsort(scores[order])[::-1]]
            hits, flagged = np.cumsum((weights * is_event)[order]), np.cumsum(weights[order])
        scores = scores[order]
        last = np.append(scores[1:] != scores[:-1], True)
        return cls(scores[last], hits[last].astype(float), (flagged - hits)[last].astype(float))

    @property
    def events(self) -> float:
        return float(self.hits[-1])

    @property
    def non_events(self) -> float:
        return float(self.false_alarms[-1])

    def at(self, threshold: float) -> tuple[float, float]:
        """Hits and false alarms when scores of `threshold` or more are flagged."""
        flagged = len(self.thresholds) - np.searchsorted(self.thresholds[::-1], threshold)
        return (self.hits[flagged - 1], self.false_alarms[flagged - 1]) if flagged else (0.0, 0.0)

    def placements(self) -> tuple[np.ndarray, np.ndarray]:
        """At each score, the share of non-events that an event beats, and of events that beat a
        non-event. A tie counts half. Either averages to the AUC."""
        if not (self.events and self.non_events):
            raise DataError("Only one class occurs, so there is nothing to rank it against.")
        others_above = self.false_alarms - np.diff(self.false_alarms, prepend=0) / 2
        events_above = self.hits - np.diff(self.hits, prepend=0) / 2
        return 1 - others_above / self.non_events, events_above / self.events

    def auc(self) -> float:
        return float(
            np.einsum("i,i", self.placements()[0], np.diff(self.hits, prepend=0)) / self.events
        )

    def auc_variance(self) -> float:
        """DeLong's estimate."""
        variance = 0.0
        for shares, running in zip(self.placements(), (self.hits, self.false_alarms), strict=True):
            counts, total = np.diff(running, prepend=0), running[-1]
            deviations = shares - np.einsum("i,i", shares, counts) / total
            variance += np.einsum("i,i,i", deviations, deviations, counts) / (
                total * max(total - 1, 1)
            )
        return float(variance)

    def average_precision(self) -> float:
        precision = self.hits / (self.hits + self.false_alarms)
        return (
            float(precision @ np.diff(self.hits, prepend=0) / self.events) if self.events else 0.0
        )


def _ranking(y_true: Any, y_score: Any, pos_label: Any, sample_weight: Any) -> Ranking:
    truth, scores = paired(y_true, y_score)
    weights = checked_weights(sample_weight, truth)
    return Ranking.of(events(truth, pos_label), as_numbers(scores), weights)


def roc_curve(
    y_true: Any,
    y_score: Any,
    *,
    pos_label: Any = None,
    sample_weight: Any = None,
    drop_intermediate: bool = True,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False positive rates, true positive rates and thresholds."""
    ranking = _ranking(y_true, y_score, pos_label, sample_weight)
    ranking.placements()
    keep = np.ones(len(ranking.hits), bool)
    if drop_intermediate:
        keep[1:-1] = (np.diff(ranking.hits, 2) != 0) | (np.diff(ranking.false_alarms, 2) != 0)
    return (
        np.append(0, ranking.false_alarms[keep]) / ranking.non_events,
        np.append(0, ranking.hits[keep]) / ranking.events,
        np.append(np.inf, ranking.thresholds[keep]),
    )


def roc_auc_score(y_true: Any, y_score: Any, *, sample_weight: Any = None) -> float:
    """With a column of scores for each class, the mean of each class against the rest."""
    truth, scores = paired(y_true, y_score, columns=True)
    if scores.ndim == 1:
        return _ranking(truth, scores, None, sample_weight).auc()
    labels = labels_of(truth)
    if len(labels) != scores.shape[1]:
        raise DataError(f"There are {len(labels)} classes but {scores.shape[1]} columns of scores.")
    pairs = zip(labels, scores.T, strict=True)
    return float(np.mean([_ranking(truth, own, x, sample_weight).auc() for x, own in pairs]))


def precision_recall_curve(
    y_true: Any, y_score: Any, *, pos_label: Any = None, sample_weight: Any = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and rising thresholds. With no events, recall is 1 throughout."""
    ranking = _ranking(y_true, y_score, pos_label, sample_weight)
    precision = ranking.hits / (ranking.hits + ranking.false_alarms)
    recall = ranking.hits / ranking.events if ranking.events else np.ones(len(precision))
    return np.append(precision[::-1], 1), np.append(recall[::-1], 0), ranking.thresholds[::-1]


def average_precision_score(
    y_true: Any, y_score: Any, *, pos_label: Any = None, sample_weight: Any = None
) -> float:
    return _ranking(y_true, y_score, pos_label, sample_weight).average_precision()
