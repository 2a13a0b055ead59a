"""What acting on the predictions would do, and thresholds that suit a purpose."""

from typing import NamedTuple

import numpy as np

from logreg.analysis.proportions import proportion
from logreg.analysis.scores import Estimate, Scores
from logreg.memo import latest, once
from logreg.metrics import Ranking, confusion_matrix
from logreg.metrics.confusion import ratio


def confusion(scores: Scores, threshold: float) -> np.ndarray:
    """Rows by true class (down) and predicted class (across), as the repeats' rounded mean.

    Under survey weights, they are shares of the population instead.
    """
    labels, entries = range(len(scores.values)), scores.entries
    if len(labels) == 2:
        ranking = scores.ranking(1)
        hits, false_alarms = ranking.at(threshold)
        means = np.array(
            [[ranking.non_events - false_alarms, false_alarms], [ranking.events - hits, hits]]
        )
    else:
        decided = scores.decided(threshold)
        means = confusion_matrix(
            entries.target, decided, labels=labels, sample_weight=entries.weights
        )
    return means / means.sum() if entries.is_weighted else _whole(means)


def _whole(means: np.ndarray) -> np.ndarray:
    """Rounded so that each class keeps its total: the largest remainders go up."""
    counts = np.floor(means + 1e-9)
    spare = (means - counts).sum(axis=1, keepdims=True).round()
    return counts + (np.argsort(np.argsort(counts - means, kind="stable")) < spare)


class Rates(NamedTuple):
    """Of a confusion matrix. Arrays are (n_classes,)."""

    actual: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    accuracy: float
    guessing: float  # The accuracy of always naming the commonest class.
    within_one: float  # Of ordered classes: the accuracy if a neighbour counts as right.

    @classmethod
    def of(cls, counts: np.ndarray) -> "Rates":
        actual, hits = counts.sum(axis=1), counts.diagonal()
        precision, recall = ratio(hits, counts.sum(axis=0)), ratio(hits, actual)
        f1 = ratio(2 * precision * recall, precision + recall)
        total, near = actual.sum(), np.tril(np.triu(counts, -1), 1).sum()
        return cls(
            actual, precision, recall, f1, hits.sum() / total, actual.max() / total, near / total
        )


class OperatingPoint(NamedTuple):
    """Of two classes at one threshold. A share of no rows is NaN."""

    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    accuracy: Estimate


@latest
def operating_point(scores: Scores, threshold: float) -> OperatingPoint:
    is_event, is_flagged = scores.entries.target == 1, scores.decided(threshold) == 1
    groups = (is_event, ~is_event, is_flagged, ~is_flagged, np.ones_like(is_event))
    return OperatingPoint(*(proportion(scores.entries, is_event == is_flagged, x) for x in groups))


def threshold_for_costs(miss: float, false_alarm: float) -> float:
    """Flagging a case pays from the probability at which both errors cost the same."""
    return false_alarm / (miss + false_alarm)


class Capacity(NamedTuple):
    """A threshold that flags as many rows as it can without passing a limit."""

    threshold: float
    flagged: float  # Over the limit only if that many rows share the highest score.
    tied: float  # The rows that share the next score, which a lower threshold would add at once.

    @classmethod
    def of(cls, ranking: Ranking, limit: float) -> "Capacity":
        running = ranking.hits + ranking.false_alarms
        last = max(int(np.searchsorted(running, limit, "right")), 1) - 1
        threshold = np.append(ranking.thresholds[last : last + 2], 0)[:2].mean()
        tied = running[min(last + 1, len(running) - 1)] - running[last]
        return cls(float(threshold), float(running[last]), float(tied))


class Curves(NamedTuple):
    """One class against the rest at up to 300 thresholds, from flagging none to flagging all."""

    thresholds: np.ndarray
    flagged: np.ndarray
    recall: np.ndarray
    false_alarm_rate: np.ndarray
    precision: np.ndarray
    base_rate: float

    @classmethod
    def of(cls, ranking: Ranking) -> "Curves":
        recall, rate = ranking.hits / ranking.events, ranking.false_alarms / ranking.non_events
        # Even steps along the ROC curve keep its steep start, which matters for a rare event.
        at = np.unique(np.searchsorted(recall + rate, np.linspace(0, 2 - 1e-9, 300)))
        flagged, total = (
            ranking.hits[at] + ranking.false_alarms[at],
            ranking.events + ranking.non_events,
        )
        precision = ranking.hits[at] / flagged
        return cls(
            np.append(1, ranking.thresholds[at]),
            np.append(0, flagged / total),
            np.append(0, recall[at]),
            np.append(0, rate[at]),
            np.append(precision[0], precision),
            ranking.events / total,
        )

    def caught(self, flagged: float) -> float:
        """The recall when this share of the rows is flagged."""
        return float(np.interp(flagged, self.flagged, self.recall))

    def lift(self, flagged: float) -> float:
        return self.caught(flagged) / flagged

    def hit_rate(self, flagged: float) -> float:
        """The precision when this share of the rows is flagged."""
        return self.lift(flagged) * self.base_rate


@once
def curves(scores: Scores, output: int) -> Curves:
    return Curves.of(scores.ranking(output))
