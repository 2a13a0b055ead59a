"""An ordered outcome taken as the numbers 1 to K, as linear regression has to take it."""

import numpy as np

from logreg.models.families.gaussian import Gaussian


class Ranks(Gaussian):
    """For scoring only. Its outputs are 1 − rank and the rank, as those of two classes are.

    So errors are those of the rank, and rows are put in order by it, as concordance needs.
    """

    n_outputs = 2

    @property
    def outputs(self) -> range:
        return range(1, 2)

    def completed(self, shown: np.ndarray) -> np.ndarray:
        return np.vstack([1 - shown, shown])

    def observed(self, y: np.ndarray) -> np.ndarray:
        return self.completed(y[None].astype(float))

    def of_chances(self, chances: np.ndarray) -> np.ndarray:
        """(2, n_samples), with the mean rank, from (n_classes, n_samples)."""
        return self.completed(np.arange(1.0, len(chances) + 1)[None] @ chances)


RANKS = Ranks()
