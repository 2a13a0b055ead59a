"""How the rows stand for cases, and what that does to a variance."""

from dataclasses import dataclass

import numpy as np

from logreg.models.algebra import Cholesky
from logreg.models.objectives import Objective

CHUNK_CELLS = 2**21


@dataclass(frozen=True, eq=False)
class Sampling:
    """Arrays are (n_rows,). Without them each row is one case, independent of the others."""

    n_rows: int
    counts: np.ndarray | None = None  # How many identical cases each row stands for.
    clusters: np.ndarray | None = None  # Codes from 0. Only different clusters are independent.

    @property
    def weights(self) -> np.ndarray | None:
        """What multiplies each row's loss, and its share of any average."""
        return self.counts

    @property
    def total_weight(self) -> float:
        return self.n_rows if self.weights is None else float(self.weights.sum())

    @property
    def n_cases(self) -> float:
        """The sample size."""
        return self.n_rows if self.counts is None else float(self.counts.sum())

    @property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(np.count_nonzero(np.bincount(self.clusters)))

    @property
    def is_simple(self) -> bool:
        """Whether a likelihood's own variances and tests hold."""
        return self.clusters is None

    def df(self, n_parameters: int) -> float:
        """The degrees of freedom that are left for a variance."""
        return self.n_cases - n_parameters if self.is_simple else self.n_clusters - 1.0

    def take(self, rows: np.ndarray) -> "Sampling":
        arrays = (None if array is None else array[rows] for array in (self.counts, self.clusters))
        return Sampling(len(rows), *arrays)

    def sandwich(self, objective: Objective, theta: np.ndarray, hessian: np.ndarray) -> np.ndarray:
        """The covariance of θ from each cluster's summed scores, times G / (G − 1)."""
        assert self.clusters is not None
        order = np.argsort(self.clusters, kind="stable")
        starts = np.flatnonzero(np.diff(self.clusters[order], prepend=-1))
        # Chunks of whole clusters, so that the scores are never all written out at once.
        chunk_of = starts // max(CHUNK_CELLS // len(theta), 1)
        chunks = np.split(starts, np.flatnonzero(np.diff(chunk_of)) + 1)
        meat = np.zeros_like(hessian)
        for chunk, end in zip(chunks, [*(x[0] for x in chunks[1:]), self.n_rows], strict=True):
            scores = objective.take(order[chunk[0] : end]).scores(theta)
            totals = np.add.reduceat(scores, chunk - chunk[0], axis=1)
            meat += totals @ totals.T
        bread = Cholesky(hessian).inverse()
        return bread @ meat @ bread * len(starts) / max(len(starts) - 1, 1)

    def error_of_mean(self, deviations: np.ndarray) -> float:
        """The standard error of a mean, from each row's deviation. Clusters are resampled."""
        weighted = deviations if self.weights is None else deviations * self.weights
        if self.clusters is None:
            return float(np.sqrt(weighted @ deviations / (self.n_cases * (self.n_cases - 1))))
        sums, sizes = (np.bincount(self.clusters, x) for x in (weighted, self.weights))
        order = np.lexsort((sizes, sums))  # So that the clusters' names do not matter.
        sums, sizes, random = sums[order], sizes[order], np.random.default_rng(0)
        draws = (
            random.integers(len(sums), size=len(sums))
            for _ in range(np.clip(2 * 10**7 // len(sums), 100, 1000))
        )
        return float(np.std([sums[drawn].sum() / sizes[drawn].sum() for drawn in draws]))
