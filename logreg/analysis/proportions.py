"""Shares of the rows, with intervals that allow for the sampling."""

import numpy as np

from logreg.analysis.inference.wald import margin_of_error
from logreg.analysis.scores import Entries, Estimate


def proportion(entries: Entries, hits: np.ndarray, among: np.ndarray) -> Estimate:
    """The share of hits among some entries, with Wilson's 95% interval. Both are masks.

    A row counts once however often the folds were repeated. Clusters and survey weights leave an
    effective sample size, which is never above the real one.
    """
    weights = among * (1.0 if entries.weights is None else entries.weights)
    if not (total := weights.sum()):
        return Estimate(np.nan, np.nan, np.nan)
    share, size = float(weights[hits].sum() / total), entries.n_cases(among)
    if not entries.sampling.is_simple:
        size = min(size, _effective_size(entries, weights / total, hits, share))
    spread = margin_of_error(1.0, entries.df) ** 2 / size
    margin = np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    low, high = (share + spread / 2 + np.array([-margin, margin])) / (1 + spread)
    return Estimate(share, float(np.clip(low, 0, share)), float(np.clip(high, share, 1)))


def _effective_size(entries: Entries, weights: np.ndarray, hits: np.ndarray, share: float) -> float:
    """The independent rows that would give the same variance. `weights` sum to 1."""
    sampling, repeats = entries.sampling, entries.repeats
    assert sampling.clusters is not None
    if not 1e-12 < share < 1 - 1e-12:  # Nothing varies, so take each cluster as one observation.
        return float(1 / np.square(np.bincount(sampling.clusters[entries.rows], weights)).sum())
    influence = weights * (hits - share) * len(repeats)
    by_row = np.array(  # (n_repeats, n_rows)
        [np.bincount(entries.rows[part], influence[part], sampling.n_rows) for part in repeats]
    )
    variances = sampling.variance_of_total(lambda rows: by_row[:, rows], len(repeats)).diagonal()
    return share * (1 - share) / max(variances.mean(), 1e-300)
