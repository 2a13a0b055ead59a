"""A design with a few of its columns set to other values, without building the rest again."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from logreg.design.encoding import Encoding
from logreg.design.terms import Values
from logreg.memo import latest
from logreg.models.matrix import Matrix

Scenario = Mapping[str, np.ndarray | float]


class Design:
    """An encoding's matrix of some rows, which its scenarios share."""

    def __init__(self, encoding: Encoding, values: Values) -> None:
        self._encoding, self._values, self.matrix = encoding, values, encoding.matrix(values)

    def under(self, scenario: Scenario) -> "Patched":
        encoding, n_rows = self._encoding, self.matrix.rows
        values = {**self._values, **{k: np.broadcast_to(x, n_rows) for k, x in scenario.items()}}
        terms = sorted({at for name in scenario for at in encoding.involving([name])})
        patch = Matrix([encoding.terms[at].part(values) for at in terms], n_rows)
        return Patched(self, patch, np.flatnonzero(np.isin(self.matrix.owner, [-1, *terms])))

    @latest
    def times(self, theta: bytes) -> np.ndarray:
        """Kept, since along a curve the other columns' share stays the same."""
        return self.matrix.times(np.frombuffer(theta).reshape(-1, self.matrix.width))


@dataclass(frozen=True, eq=False)
class Patched:
    """It has the products of a `Matrix`: those of `design`, with some columns from `patch`."""

    design: Design
    patch: Matrix
    columns: np.ndarray  # Where the patch's columns stand, its intercept first.

    @property
    def rows(self) -> int:
        return self.design.matrix.rows

    @property
    def width(self) -> int:
        return self.design.matrix.width

    def times(self, theta: np.ndarray) -> np.ndarray:
        rest = theta.astype(float)
        rest[:, self.columns] = 0
        return self.design.times(rest.tobytes()) + self.patch.times(theta[:, self.columns])

    def sums(self, values: np.ndarray) -> np.ndarray:
        sums = self.design.matrix.sums(values)
        sums[:, self.columns] = self.patch.sums(values)
        return sums

    def dense(self) -> np.ndarray:
        columns = self.design.matrix.dense().copy()
        columns[self.columns] = self.patch.dense()
        return columns
