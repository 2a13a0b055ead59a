"""What was learned, with no rows: enough to predict, and to put an interval on any contrast."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg.analysis.inference.wald import Contrasts, Inference, margin_of_error
from logreg.design.encoding import Encoding
from logreg.models.families import Family
from logreg.models.matrix import Matrix
from logreg.models.parameters import ParameterIndex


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

    def predict(self, matrix: Matrix, theta: np.ndarray | None = None) -> np.ndarray:
        """(n_outputs, n_samples)."""
        theta = self.inference.theta if theta is None else theta
        return self.family.predict(self.family.raw_prediction(matrix.select(self.kept), theta))

    def average(self, matrix: Matrix, shares: np.ndarray) -> Average:
        """The mean prediction over rows with these shares."""
        matrix = matrix.select(self.kept)
        predictions = self.family.predict(self.family.raw_prediction(matrix, self.inference.theta))
        slopes = self.family.jacobian(predictions) * shares
        gradients = matrix.sums(slopes.reshape(-1, matrix.rows)).reshape(*slopes.shape[:2], -1)
        return Average(predictions @ shares, self.index.flat(gradients))

    def interval(self, average: Average) -> tuple[np.ndarray, np.ndarray]:
        std_error = self.inference.contrast(average.gradient, average.value).std_error
        margin = margin_of_error(std_error, self.inference.df_of(average.gradient))
        return self.family.interval(average.value, margin)

    def gradients(self, differences: np.ndarray) -> np.ndarray:
        """Of differences in the kept columns, (n, n_kept), for each of `Family.compared`."""
        return self.index.in_equations(differences, len(self.family.compared))

    def contrast(self, differences: np.ndarray) -> Contrasts:
        return self.inference.contrast(self.gradients(differences))
