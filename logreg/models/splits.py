"""The one interface for setting rows aside: to judge a model, or to choose its penalty."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np


@dataclass(frozen=True, eq=False)
class Split:
    """The held-out rows, and how many of each one's cases, unless that is always 1."""

    rows: np.ndarray
    counts: np.ndarray | None

    def training_weight(self, sample_weight: np.ndarray | None, n_samples: int) -> np.ndarray:
        """A training set is the same rows with other weights, so no row is copied."""
        remaining = np.ones(n_samples) if sample_weight is None else sample_weight.copy()
        remaining[self.rows] -= 1 if self.counts is None else self.counts
        return remaining


class Splitter(Protocol):
    def split(self, sample_weight: np.ndarray | None, seed: int = 0) -> list[Split]:
        """Of the rows that have weight, so that a training set can be split again."""
