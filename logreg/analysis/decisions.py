"""What acting on the predictions would do, and thresholds that suit a purpose."""

from typing import NamedTuple

import numpy as np

from logreg.analysis.scores import Scores
from logreg.metrics import Ranking, confusion_matrix


def confusion(scores: Scores, threshold: float) -> np.ndarray:
    """Rows by true class (down) and predicted class (across), averaged over the repeats."""
    if len(scores.values) == 2:
        ranking = scores.ranking(1)
        hits, false_alarms = ranking.at(threshold)
        return np.array(
            [[ranking.non_events - false_alarms, false_alarms], [ranking.events - hits, hits]]
        )
    labels, entries = range(len(scores.values)), scores.entries
    return confusion_matrix(
        entries.target, scores.decided(threshold), labels=labels, sample_weight=entries.weights
    )


def threshold_for_costs(miss: float, false_alarm: float) -> float:
    """Flagging a case pays from the probability at which both errors cost the same."""
    return false_alarm / (miss + false_alarm)


def threshold_for_capacity(ranking: Ranking, capacity: float) -> float:
    """Flags as many rows as it can without passing `capacity`, and at least the top score's."""
    flagged = max(int(np.searchsorted(ranking.hits + ranking.false_alarms, capacity, "right")), 1)
    return float(np.append(ranking.thresholds[flagged - 1 : flagged + 1], 0)[:2].mean())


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
