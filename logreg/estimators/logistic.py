"""Logistic regression as an estimator in scikit-learn's style."""

import warnings
from typing import Any, Self

import numpy as np

from logreg.errors import DataError, SeparationWarning
from logreg.estimators.arguments import check_size, class_target, row_weights
from logreg.estimators.estimator import Estimator
from logreg.metrics import accuracy_score
from logreg.models.extremes import naming_far_out
from logreg.models.fitting import fit_logistic
from logreg.models.objectives import Softmax, probabilities
from logreg.models.online import Memory
from logreg.numerics import numerics


class LogisticRegression(Estimator):
    """Two classes or more, with the penalty (l2 / 2) Σ θ²: scikit-learn's, with C = 1 / l2.

    `solver` is "newton" (the default), "batch" or "per_row". The other arguments steer the two
    descents: see `Descent`. `covariance_` follows `intercept_` and then `coef_`, class by class.
    """

    solvers = ("newton", "batch", "per_row")
    _kind = "classifier"

    @numerics()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        features, matrix = self._learn(X)
        codes, classes = class_target(y, matrix.rows)
        weights = row_weights(sample_weight, matrix.rows)
        objective = Softmax(matrix, codes, weights, equations=len(classes) - 1)
        check_size(objective.size)
        if weights is not None and not objective.class_counts().all():
            raise DataError("Every row of one class has a weight of zero.")
        with naming_far_out(matrix, lambda column: repr(features.coefficient_names[column - 1])):
            fit = fit_logistic(objective, self.l2, references=features.encoding.references())
        if fit.separated is not None:
            warnings.warn(
                "The classes are separable, so maximum likelihood has no finite answer. This is "
                + ("Firth's fit." if fit.method == "firth" else "a fit with a weak L2 penalty.")
                + " Set l2 to choose a penalty yourself.",
                SeparationWarning,
                stacklevel=3,
            )
        theta, covariance = self._finish(fit, features, matrix)
        self.classes_, self._memory = classes, Memory.of(fit, matrix.width)
        centring = self._report(theta)
        size = len(centring) * matrix.width
        if len(centring) > 1:
            covariance = np.einsum("ka,aibj->kibj", centring, covariance)
            covariance = np.einsum("kibj,lb->kilj", covariance, centring)
        self.covariance_ = covariance.reshape(size, size)
        return self

    def _report(self, theta: np.ndarray) -> np.ndarray:
        """Set `coef_` and `intercept_`; return the matrix, (vectors, outputs), that made them.

        Three or more classes get a vector each, and the vectors sum to zero.
        """
        count = len(self.classes_)
        centring = np.eye(1) if count == 2 else (np.eye(count) - 1 / count)[:, 1:]
        reported = centring @ theta
        self.intercept_, self.coef_ = reported[:, 0], reported[:, 1:]
        return centring

    @numerics()
    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Update the model with one step for each new row, in the order given.

        The first call on an unfitted model needs `classes`, unless `y` has them all.
        """
        if hasattr(self, "_theta"):
            features, known, theta, memory = (
                self._features,
                self.classes_,
                self._theta,
                self._memory,
            )
            matrix = self._matrix(X)
            codes, known = class_target(y, matrix.rows, known)
        else:
            features, matrix = self._learn(X)
            listed = None if classes is None else np.unique(classes)
            codes, known = class_target(y, matrix.rows, listed)
            check_size((len(known) - 1) * matrix.width)
            theta, memory = np.zeros((len(known) - 1, matrix.width)), Memory()
        rows = Softmax(matrix, codes, equations=len(known) - 1)
        theta, memory = memory.update(rows, theta, self.l2, self._descent())
        self._adopt(features, theta)
        self.classes_, self._memory = known, memory
        given = theta.copy()
        given[:, 0] -= theta @ features.centres
        self._report(given)
        cost = rows.evaluate(theta).loss / matrix.rows
        self.cost_history_ = np.append(getattr(self, "cost_history_", []), cost)
        vars(self).pop("covariance_", None)  # It described the coefficients before this update.
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds of the second class; with more classes, a centred score for each."""
        eta = self._linear_predictors(X)
        if len(eta) == 1:
            return eta[0]
        scores = np.vstack([np.zeros(eta.shape[1]), eta])
        return (scores - scores.mean(axis=0)).T

    @numerics()
    def predict_proba(self, X: Any) -> np.ndarray:
        return probabilities(self._linear_predictors(X)).T

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        class_indices = np.where(scores >= 0, 1, 0) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[class_indices]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        return accuracy_score(y, self.predict(X), sample_weight=sample_weight)
