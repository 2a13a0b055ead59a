"""Good places for Newton's method to start, which save it most of its passes over the rows."""

from dataclasses import replace

import numpy as np

from logreg.models.algebra import Cholesky
from logreg.models.matrix import variances
from logreg.models.newton import newton
from logreg.models.objectives import Likelihood, Softmax

ROWS_PER_COEFFICIENT, SHARE, FEWEST = 40, 1 / 30, 2000
LAST_MOVE = 2e-5


def sample_of(objective: Likelihood) -> Likelihood:
    """Spread-out rows of each class, weighted to stand for them all; all rows if they are few."""
    rows, classes = objective.matrix.rows, objective.equations + 1
    wanted = int(max(ROWS_PER_COEFFICIENT * objective.size, SHARE * rows, FEWEST)) // classes
    if rows < 4 * wanted * classes or not objective.rows_are_independent:
        return objective
    chosen, stands_for = [], []
    random = np.random.default_rng(0)  # Even spacing could fall in step with a pattern.
    for label in range(classes):
        members = np.flatnonzero(objective.target == label)
        edges = np.linspace(0, len(members), min(wanted, len(members)) + 1).astype(np.intp)
        sizes = np.diff(edges)
        chosen.append(members[edges[:-1] + (random.random(len(sizes)) * sizes).astype(np.intp)])
        stands_for.append(sizes.astype(float))
    sample, weights = objective.take(np.concatenate(chosen)), np.concatenate(stands_for)
    return replace(sample, weights=weights * (1 if sample.weights is None else sample.weights))


def _discriminant(objective: Softmax, gram: np.ndarray) -> np.ndarray:
    """Linear discriminant analysis: the best fit if each class is normal, and near it if not.

    Its slopes are those of least squares on the class indicators, over the residual covariance.
    """
    members, weights = objective.observed(objective.target), objective.weights
    sums = objective.matrix.sums(members if weights is None else members * weights)
    if objective.penalty is not None:
        gram = gram + np.diag(4 * objective.penalty)
    slopes, counts, baseline = Cholesky(gram).solve(sums.T), sums[:, :1], gram[0] - sums.sum(axis=0)
    # Leaving a twentieth unexplained keeps the start finite if the classes are far apart.
    residual = (
        np.diag(sums[:, 0]) - 0.95 * np.dot(sums, slopes) - 0.05 * counts * counts.T / gram[0, 0]
    )
    theta = Cholesky(residual).solve(slopes.T * gram[0, 0]).copy()
    midpoints = sums / counts + baseline / baseline[0]
    theta[:, 0] += np.log(sums[:, 0] / baseline[0]) - (theta * midpoints).sum(axis=1) / 2
    return theta.ravel()


def without_iterating(objective: Likelihood, gram: np.ndarray) -> np.ndarray:
    if isinstance(objective, Softmax):
        return _discriminant(objective, gram)
    return objective.intercepts_only()


def _units(sample: Likelihood, gram: np.ndarray) -> np.ndarray:
    return variances(gram[0], gram.diagonal(), sample.matrix.is_level)


def from_sample(sample: Likelihood, gram: np.ndarray, rows: int) -> tuple[np.ndarray, Cholesky]:
    """A rough fit of a sample of so many `rows`, and a guess at their Hessian."""
    # A prior worth a fraction of one sampled row tames levels that the sample nearly misses.
    prior = 0.5 * sample.class_counts().min() / sample.matrix.rows * _units(sample, gram)
    tamed = sample.penalised(prior + (0 if sample.penalty is None else sample.penalty))
    noise = sample.size * rows / sample.matrix.rows  # The decrement of the sample's own optimum.
    run = newton(tamed, without_iterating(tamed, gram), tolerance=noise / 4, max_steps=20)
    assert run.hessian is not None
    return run.theta, run.factor or Cholesky(run.hessian)


def for_firth(objective: Softmax) -> np.ndarray:
    """The rough fit of a sample, if the table is large and all rows bear it out."""
    sample, plain = sample_of(objective), objective.intercepts_only()
    if sample is objective or not sample.class_counts().all():
        return plain
    theta = from_sample(sample, sample.matrix.gram(sample.weights), objective.matrix.rows)[0]
    return theta if objective.evaluate(theta).loss < objective.evaluate(plain).loss else plain


def enough(sample: Likelihood, gram: np.ndarray, guess: Cholesky) -> float:
    """The decrement at which the last Newton step can be taken.

    That step leaves no error worth the name in θ, but the covariance comes from just before it.
    So it may move no standardised coefficient by more than `LAST_MOVE`.
    """
    spreads = sample.index.table(guess.inverse().diagonal()) * _units(sample, gram)
    return float(np.clip(LAST_MOVE**2 / spreads[:, 1:].max(initial=1e-12), 1e-9, 1e-4))
