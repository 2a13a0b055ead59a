"""Concordance: among pairs of rows with different outcomes, how often the scores agree."""

import numpy as np


def concordant_pairs(
    y: np.ndarray, scores: np.ndarray, weights: np.ndarray | None, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the weight of its rightly ordered partners, and of all of its partners.

    `y` holds ranks from 0. A partner is in the same group, with another rank. A tie counts half.
    """
    order = np.lexsort((scores, groups))
    y, weights = y[order], np.ones(len(y)) if weights is None else weights[order]
    new_group = np.diff(groups[order], prepend=-1) != 0
    new_score = new_group | (np.diff(scores[order], prepend=np.nan) != 0)

    def bounds(is_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        edges, run = np.append(np.flatnonzero(is_first), len(y)), np.cumsum(is_first)
        return edges[run - 1], edges[run]

    (first, last), (first_tie, last_tie) = bounds(new_group), bounds(new_score)
    result = np.zeros((2, len(y)))
    for rank in range(y.max() + 1):
        running = np.append(0, np.cumsum(weights * (y == rank)))
        below = (running[first_tie] + running[last_tie]) / 2 - running[first]
        partners = running[last] - running[first]
        result += np.where(y > rank, below, partners - below) * (y != rank), partners * (y != rank)
    concordant, partners = result[:, np.argsort(order)]
    return concordant, partners
