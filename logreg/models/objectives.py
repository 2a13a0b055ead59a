"""The losses that every solver minimises.

With E equations and P columns, θ is flat, and `index` lays it out as a table of (E, P).

    Softmax        Σ w_i · −log p_i(y_i)   E = classes − 1; class 0 is the baseline, with η = 0
    SquaredError   Σ w_i · (η_i − y_i)² / 2   E = 1

All add Σ λ_j θ_j² / 2. The textbook's cost J is this loss divided by the number of rows.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np

from logreg.models.matrix import Matrix
from logreg.models.parameters import ParameterIndex, separate_slopes
from logreg.models.row_blocks import Block

SAFE_EXPONENT = 30.0
SMALL_HESSIAN = 4e6  # In multiplications.
ROUGH_ROWS = 4096  # With fewer, single precision saves less than the conversions cost.
LOG_BATCH = 16  # The product of this many sums of safe exponentials cannot overflow.


class Evaluation(NamedTuple):
    loss: float
    gradient: np.ndarray
    hessian: np.ndarray | None = None


class Differentiable(Protocol):
    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation: ...


@dataclass(frozen=True, eq=False)
class Plane:
    """An objective on the plane through `origin` that `basis` spans."""

    objective: Differentiable
    origin: np.ndarray
    basis: np.ndarray

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, full = self.objective.evaluate(self.origin + self.basis @ theta, hessian)
        curvature = None if full is None else self.basis.T @ full @ self.basis
        return Evaluation(loss, gradient @ self.basis, curvature)


def _softmax(eta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """Probabilities without the baseline's, and their divisor as a total times exp(shift)."""
    shift = (
        None
        if np.maximum.reduce(eta, None, initial=0) < SAFE_EXPONENT
        else np.maximum(eta.max(axis=0), 0)
    )
    odds = np.exp(eta if shift is None else eta - shift)
    total = (odds[0] if len(odds) == 1 else odds.sum(axis=0)) + (
        1.0 if shift is None else np.exp(-shift)
    )
    odds /= total
    return odds, total, shift


def probabilities(eta: np.ndarray) -> np.ndarray:
    """(classes, rows) from linear predictors (classes − 1, rows), the baseline class first."""
    others, total, shift = _softmax(eta)
    return np.vstack([(1.0 if shift is None else np.exp(-shift)) / total, others])


def _sum_of_logs(values: np.ndarray, weights: np.ndarray | None) -> float:
    """Logarithms are slow, so many values with no weights are multiplied first."""
    if weights is not None:
        return np.dot(np.log(values), weights)
    if len(values) <= 4096:
        return np.add.reduce(np.log(values))
    whole = len(values) // LOG_BATCH * LOG_BATCH
    products = values[:whole].reshape(LOG_BATCH, -1).prod(axis=0, dtype=float)
    return np.log(products).sum() + np.log(values[whole:]).sum()


@dataclass(frozen=True, eq=False)
class Objective(ABC):
    matrix: Matrix
    target: np.ndarray
    weights: np.ndarray | None = None
    penalty: np.ndarray | None = None  # λ for each column
    equations: int = 1
    rows_are_independent: ClassVar[bool] = True  # So that a sample of them stands for all.

    @property
    def index(self) -> ParameterIndex:
        return separate_slopes(self.equations, self.matrix.width)

    @property
    def size(self) -> int:
        return self.index.size

    @property
    def count(self) -> float:
        return self.matrix.rows if self.weights is None else float(self.weights.sum())

    def gram(self) -> np.ndarray:
        """Of the columns, as far as they bear on the loss."""
        return self.matrix.gram(self.weights)

    def raw_prediction(self, theta: np.ndarray) -> np.ndarray:
        """(n_equations, n_samples)."""
        return self.matrix.times(self.index.table(theta))

    def select(self, columns: np.ndarray) -> Self:
        penalty = None if self.penalty is None else self.penalty[columns]
        return replace(self, matrix=self.matrix.select(columns), penalty=penalty)

    def take(self, rows: np.ndarray) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, matrix=self.matrix.take(rows), target=self.target[rows], weights=weights
        )

    def penalised(self, strengths: np.ndarray | float) -> Self:
        """With this λ on each column but the intercept."""
        return replace(self, penalty=strengths * (np.arange(self.matrix.width) > 0))

    def rough(self) -> Self:
        """A quicker stand-in to steer by, whose loss and gradient are good to seven digits."""
        return self

    def penalty_gradient(self, theta: np.ndarray) -> np.ndarray:
        """In the shape of `theta`, which may be a table."""
        if self.penalty is None:
            return 0 * theta
        return theta * self.penalty[self.index.columns].reshape(theta.shape)

    def stiffness(self) -> np.ndarray:
        """The penalty's Hessian."""
        return np.diag(self.penalty_gradient(np.ones(self.size)))

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        loss, gradient, curvature = self._unpenalised(self.index.table(theta), hessian)
        if self.penalty is not None:
            pull = self.penalty_gradient(theta).ravel()
            loss, gradient = loss + np.vdot(pull, theta) / 2, gradient + pull
            if curvature is not None:
                curvature += self.stiffness()
        return Evaluation(float(loss), gradient, curvature)

    def scores(self, theta: np.ndarray) -> np.ndarray:
        """(n_parameters, n_samples): each row's share of the unpenalised gradient."""
        residuals = self.residuals(self.raw_prediction(theta), self.target)
        residuals = residuals if self.weights is None else residuals * self.weights
        uses = np.zeros((self.size, self.equations))  # Which equations each parameter is in.
        uses[self.index.positions, np.arange(self.equations)[:, None]] = 1
        result = self.matrix.dense()[self.index.columns]
        result *= residuals if self.equations == 1 else uses @ residuals
        return result

    def dispersion(self, loss: float) -> float:
        """The factor that turns the inverse Hessian into a covariance."""
        return 1.0

    @abstractmethod
    def losses(self, eta: np.ndarray) -> float:
        """The unpenalised loss of these linear predictors."""

    @abstractmethod
    def intercepts_only(self) -> np.ndarray:
        """The best θ that uses no predictor."""

    @abstractmethod
    def null_loss(self) -> float:
        """Its loss."""

    @abstractmethod
    def residuals(self, eta: np.ndarray, target: np.ndarray) -> np.ndarray:
        """(n_equations, n_samples): the loss's slope in η, such as fitted minus observed."""

    @abstractmethod
    def _unpenalised(self, table: np.ndarray, hessian: bool) -> Evaluation: ...


class RowWise(Objective):
    """A sum over the rows, which can therefore be taken a block at a time."""

    def _unpenalised(self, table: np.ndarray, hessian: bool) -> Evaluation:
        def work(block: Block) -> tuple:
            weights = block.of(self.weights)
            loss, fitted, residuals = self._fit(
                block.times(table), self.target[block.rows], weights
            )
            gradient = block.sums(residuals if weights is None else residuals * weights)
            if hessian:
                return loss, gradient, self._hessian(block, fitted, weights)
            return loss, gradient

        loss, gradient, *curvature = self.matrix.total(work)
        return Evaluation(loss, self.index.flat(gradient), *curvature)

    def losses(self, eta: np.ndarray) -> float:
        return float(self._fit(eta, self.target, self.weights)[0])

    @abstractmethod
    def _fit(
        self, eta: np.ndarray, target: np.ndarray, weights: np.ndarray | None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, what `_hessian` needs of each row, and the residuals."""

    @abstractmethod
    def _hessian(self, block: Block, fitted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """One block's share of the unpenalised Hessian."""


class Likelihood(Objective):
    """Of classes, which `target` numbers from 0 to `equations`. It may have no maximum."""

    def class_counts(self) -> np.ndarray:
        return np.bincount(self.target, self.weights, self.equations + 1)

    def null_loss(self) -> float:
        counts = self.class_counts()
        return float(-counts[counts > 0] @ np.log(counts[counts > 0] / counts.sum()))

    def is_hopeless(self, loss: float) -> bool:
        """Whether a loss is over twice that of equal probabilities, or is no number."""
        return not loss <= 2 * self.count * math.log(self.equations + 1)

    @abstractmethod
    def as_softmax(self) -> tuple["Softmax", np.ndarray]:
        """A softmax that is separated just where this is, and the row behind each of its rows.

        Its first columns are these.
        """


@dataclass(frozen=True, eq=False)
class Softmax(Likelihood, RowWise):
    precision: type = np.float64  # Of each row's probabilities. Products with X are always double.

    def rough(self) -> Self:
        return replace(self, precision=np.float32) if self.matrix.rows >= ROUGH_ROWS else self

    @property
    def _coupling(self) -> np.ndarray:
        """The penalty on all K centred coefficient vectors, in terms of the K − 1 contrasts."""
        return np.eye(self.equations) - (0 if self.equations == 1 else 1 / (self.equations + 1))

    def penalty_gradient(self, theta: np.ndarray) -> np.ndarray:
        if self.penalty is None:
            return 0 * theta
        return (self._coupling @ self.index.table(theta) * self.penalty).reshape(theta.shape)

    def stiffness(self) -> np.ndarray:
        result, columns = np.zeros((self.size, self.size)), self.index.positions[:, None]
        if self.penalty is not None:
            result[columns, columns.swapaxes(0, 1)] = self._coupling[..., None] * self.penalty
        return result

    def intercepts_only(self) -> np.ndarray:
        counts, theta = self.class_counts(), np.zeros(self.size)
        theta[:: self.matrix.width] = np.log(counts[1:] / counts[0])
        return theta

    def as_softmax(self) -> tuple["Softmax", np.ndarray]:
        return self, np.arange(self.matrix.rows)

    def observed(self, target: np.ndarray) -> np.ndarray:
        """0/1 indicators of the classes other than the baseline."""
        if self.equations == 1:
            return target.astype(self.precision)[None]
        classes = np.arange(1, self.equations + 1, dtype=target.dtype)
        return (target == classes[:, None]).astype(self.precision)

    def residuals(self, eta: np.ndarray, target: np.ndarray) -> np.ndarray:
        return _softmax(eta)[0] - self.observed(target)

    def _fit(
        self, eta: np.ndarray, target: np.ndarray, weights: np.ndarray | None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        eta = eta.astype(self.precision, copy=False)
        fitted, total, shift = _softmax(eta)
        observed = self.observed(target)
        loss = _sum_of_logs(total, weights)
        if shift is None:
            loss -= np.vdot(eta, observed if weights is None else observed * weights)
        else:  # Row by row, or one huge η would round away the other rows' losses.
            shift -= np.einsum("ei,ei->i", eta, observed)
            loss += shift.sum() if weights is None else np.dot(shift, weights)
        return loss, fitted, np.subtract(fitted, observed, out=observed).astype(float, copy=False)

    def _hessian(self, block: Block, fitted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        weighted = fitted if weights is None else fitted * weights
        if self.equations == 1:
            return block.gram(weighted[0] * (1 - fitted[0]))
        if block.size * self.size**2 < SMALL_HESSIAN:
            return self._small_hessian(block.dense(), fitted, weighted)
        block, result = block.for_many_grams(), np.empty((self.equations, self.matrix.width) * 2)
        for one, other in combinations_with_replacement(range(self.equations), 2):
            if one == other:
                result[one, :, one] = block.gram(weighted[one] * (1 - fitted[one]))
            else:
                gram = block.gram(weighted[one] * fitted[other])
                result[one, :, other] = result[other, :, one] = -gram
        return result.reshape(self.size, self.size)

    def _small_hessian(self, x: np.ndarray, fitted: np.ndarray, weighted: np.ndarray) -> np.ndarray:
        """In two products: for few rows, one for each pair of classes is mostly overhead."""
        left, right = (
            (factor[:, None] * x).reshape(self.size, -1) for factor in (weighted, -fitted)
        )
        result = (left @ right.T).reshape((self.equations, len(x)) * 2)
        each = np.arange(self.equations)
        result[each, :, each] = (weighted * (1 - fitted))[:, None] * x @ x.T
        return result.reshape(self.size, self.size)


class SquaredError(RowWise):
    def intercepts_only(self) -> np.ndarray:
        return np.average(self.target, weights=self.weights) * np.eye(1, self.size)[0]

    def null_loss(self) -> float:
        squares = np.square(self.target - np.average(self.target, weights=self.weights))
        return float(squares.sum() if self.weights is None else squares @ self.weights) / 2

    def residuals(self, eta: np.ndarray, target: np.ndarray) -> np.ndarray:
        return eta - target

    def dispersion(self, loss: float) -> float:
        # Under a penalty, its share of the loss stands in for the degrees of freedom used.
        used = self.matrix.width if self.penalty is None else 1
        return 2 * loss / max(self.count - used, 1)

    def _fit(
        self, eta: np.ndarray, target: np.ndarray, weights: np.ndarray | None
    ) -> tuple[float, np.ndarray, np.ndarray]:
        residuals = eta - target
        weighted = residuals if weights is None else residuals * weights
        return np.vdot(residuals, weighted) / 2, eta, residuals

    def _hessian(self, block: Block, fitted: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        return block.gram(weights)
