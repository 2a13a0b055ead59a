"""What both estimators share: scikit-learn's conventions, and the descent solvers' settings."""

import inspect
import warnings
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from logreg.errors import ConvergenceWarning, DataError
from logreg.estimators import sklearn_types
from logreg.estimators.features import Features
from logreg.models.algebra import require_finite
from logreg.models.descent import Descent, shortfall
from logreg.models.extremes import lost_to_rounding, rounding_message
from logreg.models.fitting import DESCENTS, Fit, descend
from logreg.models.matrix import Matrix
from logreg.numerics import numerics


class Estimator:
    solvers: ClassVar[tuple[str, ...]]
    _kind: ClassVar[str]

    def __init__(
        self,
        l2: float = 0.0,
        *,
        solver: str | None = None,
        learning_rate: float | None = None,
        max_iter: int | None = None,
        tol: float | None = None,
        stop: Literal["cost", "step"] = "cost",
        scale: bool = True,
        random_state: int = 0,
    ) -> None:
        self.l2 = l2
        self.solver = solver
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.stop = stop
        self.scale = scale
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := set(params) - set(self.get_params()):
            raise DataError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = type(self)().get_params()
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if v != defaults[k]]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        return sklearn_types.tags(self._kind)

    def _descent(self) -> Descent:
        if not (isinstance(self.l2, int | float | np.number) and 0 <= self.l2 < np.inf):
            raise DataError(f"l2 must be a number that is 0 or more, not {self.l2!r}.")
        if self.solver not in (None, *self.solvers):
            raise DataError(f"solver must be one of {self.solvers}, not {self.solver!r}.")
        return Descent(
            self.learning_rate, self.max_iter, self.tol, self.stop, self.scale, self.random_state
        )

    def _learn(self, X: Any) -> tuple[Features, Matrix]:
        self._descent()
        features = Features.learn(X, centred=self.scale)
        return features, features.matrix(X, type(self).__name__)

    def _matrix(self, X: Any) -> Matrix:
        if not hasattr(self, "_theta"):
            raise sklearn_types.not_fitted_error(
                f"This {type(self).__name__} is not fitted yet. Call fit first."
            )
        return self._features.matrix(X, type(self).__name__)

    def _finish(
        self, fit: Fit, features: Features, matrix: Matrix
    ) -> tuple[np.ndarray, np.ndarray]:
        """Record the fit, and return it in the units given.

        θ is (outputs, columns), and its covariance (outputs, columns, outputs, columns).
        """
        if len(fit.kept) < matrix.width:
            offered = replace(fit.objective, matrix=matrix)
            if (
                column := lost_to_rounding(offered, fit.kept, features.encoding.references())
            ) is not None:
                raise DataError(rounding_message(repr(features.coefficient_names[column - 1])))
        if self.solver in DESCENTS:
            fit = descend(fit, self.solver, self._descent())
        if fit.run.status == "diverged":
            raise DataError(shortfall(fit.run, self._descent()))
        if not fit.run.converged:
            warnings.warn(shortfall(fit.run, self._descent()), ConvergenceWarning, stacklevel=4)
        self._adopt(features, fit.spread(matrix.width))
        self.method_, self.converged_ = fit.method, fit.run.converged
        self.cost_history_ = np.array(fit.run.losses) / fit.objective.count
        self.n_iter_ = len(self.cost_history_) - 1
        covariance = fit.covariance().reshape(fit.theta.shape * 2)
        if len(fit.kept) == matrix.width and not np.count_nonzero(features.centres):
            return fit.theta.copy(), covariance
        to_given = np.eye(matrix.width)
        to_given[0] -= features.centres
        to_given = to_given[:, fit.kept]
        blocks = to_given @ covariance.swapaxes(1, 2) @ to_given.T
        return fit.theta @ to_given.T, blocks.swapaxes(1, 2)

    def _adopt(self, features: Features, theta: np.ndarray) -> None:
        self._features, self._theta = features, theta
        self.n_features_in_ = len(features.levels)
        if features.names is not None:
            self.feature_names_in_ = np.array(features.names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    @property
    def coef_names_(self) -> list[str]:
        """The column, or `column[level]`, behind each entry of `coef_`."""
        return self._features.coefficient_names

    @numerics()
    def _linear_predictors(self, X: Any) -> np.ndarray:
        """(outputs, rows)."""
        eta = self._matrix(X).times(self._theta)
        require_finite(eta)
        return eta
