"""Updating a fitted model as new rows arrive."""

from dataclasses import dataclass

import numpy as np

from logreg.errors import DataError
from logreg.messages import say
from logreg.models.algebra import require_finite
from logreg.models.descent import Descent, Metric, row_steps
from logreg.models.fitting import Fit
from logreg.models.objectives import Softmax

WARM_UP = 3  # Steps are damped until about this many rows have been seen for each column.


@dataclass(frozen=True, eq=False)
class Memory:
    """What is kept of the rows seen: their number and their Hessian.

    A step scaled by the inverse of that Hessian gives a new row the same weight as each old one,
    whatever the units, so the updated model stays close to a refit.
    """

    count: float = 0.0
    hessian: np.ndarray | float = 0.0  # (θ.size, θ.size) once a row has been seen.

    @classmethod
    def of(cls, fit: Fit, width: int) -> "Memory":
        if len(fit.kept) == width:
            return cls(fit.objective.count, fit.hessian)
        kept = np.tile(np.isin(np.arange(width), fit.kept), fit.objective.equations)
        hessian = np.zeros((len(kept), len(kept)))
        hessian[np.ix_(kept, kept)] = fit.hessian
        return cls(fit.objective.count, hessian)

    def update(
        self, rows: Softmax, theta: np.ndarray, l2: float, how: Descent
    ) -> tuple[np.ndarray, "Memory"]:
        """θ, (outputs, columns), after a step for each of `rows`, and the memory with them."""
        count, hessian, at, width = self.count, self.hessian, 0, rows.matrix.width
        while at < rows.matrix.rows:
            # The Hessian is renewed each time that the number of rows has grown by a tenth.
            span = np.arange(at, min(at + 1 + int(count / 10), rows.matrix.rows))
            batch = rows.take(span)
            # The penalty counts once, like a prior: it enters with the first row.
            more = (batch if count else batch.penalised(l2)).evaluate(theta, hessian=True).hessian
            assert more is not None
            require_finite(more)
            count, hessian, at = count + len(span), more + hessian, at + len(span)
            metric = Metric.plain(rows)
            rate: np.ndarray | float | None = how.learning_rate
            if rate is None:
                metric = Metric.decorrelating(hessian, rows.equations)
                # A row that the model is sure of adds no curvature, so a surprise would overshoot.
                leverage = batch.matrix.quadratic(metric.columns)
                rate = 1 / (1 + (WARM_UP * width / count) ** 2 + leverage / 4)
            else:
                batch = batch.penalised(l2 * len(span) / count)
                if how.scale:
                    metric = Metric.standardising(hessian[:width, :width], rows.equations)
            theta = row_steps(batch, theta, np.full(len(span), rate), metric).reshape(-1, width)
        if not np.isfinite(theta).all():
            raise DataError(
                say("The update overflowed. Use a smaller step size, or leave it unset.")
            )
        return theta, Memory(count, hessian)
