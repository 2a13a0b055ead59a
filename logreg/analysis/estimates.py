"""What was learned, with no rows: enough to predict, and to put an interval on any contrast."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg.analysis.inference.wald import Contrasts, Inference, margin_of_error
from logreg.analysis.scenarios import Patched
from logreg.design.encoding import Encoding
from logreg.models.families import Family
from logreg.models.matrix import Matrix
from logreg.models.parameters import ParameterIndex

MANY_SLOPES, RUN = 50, 128  # For each row; and rows.


class Average(NamedTuple):
    value: np.ndarray  # (n_outputs,)
    gradient: np.ndarray  # (n_outputs, n_parameters)


@dataclass(frozen=True, eq=False)
class Estimates:
    """Of a fit, or of a saved model. Each `matrix` is one that `encoding` made."""

    family: Family
    encoding: Encoding
    kept: np.ndarray  # The design's columns that have a coefficient.
    inference: Inference

    @property
    def index(self) -> ParameterIndex:
        return self.family.index(len(self.kept))

    @property
    def coefficients(self) -> np.ndarray:
        """(n_equations, n_kept)."""
        return self.index.table(self.inference.theta)

    def predict(self, matrix: Matrix | Patched, theta: np.ndarray | None = None) -> np.ndarray:
        """(n_outputs, n_samples)."""
        theta = self.inference.theta if theta is None else theta
        table = np.zeros((self.family.n_equations, matrix.width))
        table[:, self.kept] = self.index.table(theta)
        return self.family.predict(matrix.times(table))

    def average(self, matrix: Matrix | Patched, shares: np.ndarray) -> Average:
        """The mean prediction over rows with these shares."""
        predictions = self.predict(matrix)
        sums = self._summed_slopes(matrix, predictions, shares)[:, self.kept]
        gradients = self.index.flat(sums.reshape(-1, self.family.n_equations, len(self.kept)))
        if self.family.outputs.start:  # Of two classes, the first loses what the second gains.
            gradients = np.vstack([-gradients, gradients])
        return Average(predictions @ shares, gradients)

    def _summed_slopes(
        self, matrix: Matrix | Patched, predictions: np.ndarray, shares: np.ndarray
    ) -> np.ndarray:
        """(`Family.outputs` × n_equations, design columns)."""
        outputs, jacobian = self.family.outputs, self.family.jacobian
        count = len(outputs) * self.family.n_equations
        if count < max(matrix.width, MANY_SLOPES):
            return matrix.sums((jacobian(predictions)[outputs.start :] * shares).reshape(count, -1))
        # With many classes the slopes outweigh the design, so they are made a few rows at a time.
        columns, sums = matrix.dense() * shares, np.zeros((count, matrix.width))
        columns = columns[used := columns.any(axis=1)]
        runs = (slice(at, at + RUN) for at in range(0, matrix.rows, RUN))
        sums[:, used] = sum(
            jacobian(predictions[:, run]).reshape(count, -1) @ columns[:, run].T for run in runs
        )
        return sums

    def interval(self, average: Average) -> tuple[np.ndarray, np.ndarray]:
        std_error = self.inference.contrast(average.gradient, average.value).std_error
        margin = margin_of_error(std_error, self.inference.df_of(average.gradient))
        return self.family.interval(average.value, margin)

    def gradients(self, differences: np.ndarray) -> np.ndarray:
        """Of differences in the kept columns, (n, n_kept), for each of `Family.compared`."""
        return self.index.in_equations(differences, len(self.family.compared))

    def contrast(self, differences: np.ndarray) -> Contrasts:
        return self.inference.contrast(self.gradients(differences))
