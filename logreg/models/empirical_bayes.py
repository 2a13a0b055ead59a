"""An L2 penalty for each group, with the strengths under which the data are likeliest.

A group's coordinates are taken to be normal about zero. Groups of one kind draw their variances
from one inverse gamma distribution, so each borrows from the others while a strong one can still
stand out. The variances maximise Laplace's approximation of the marginal likelihood, by MacKay's
fixed-point updates on a quadratic model of the loss, which need no pass over the rows.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack
from scipy.special import exprel

from logreg.models.algebra import Cholesky
from logreg.models.groups import Groups
from logreg.models.newton import downhill, newton
from logreg.models.objectives import Differentiable, Evaluation

TAILS = 2.0  # The degrees of freedom of the Student's t that a lone coordinate then follows.
DOUBT = 1.0  # Degrees of freedom that a kind must earn beyond chance, lest few rows fit noise.
MODESTY = 3.0  # And so many more, times the share of the outcome's variance that it claims.
FIRST_VARIANCE, LEAST_VARIANCE = 0.05, 1e-6  # Over the dispersion.
MOST_VARIANCE = 25.0  # Of log-odds. It keeps a fit finite where the classes are separated.
MOST_STEPS, UPDATES = 12, 6
SETTLED = 0.01  # Of the degrees of freedom in use: a change that is too small to go on for.


@dataclass(frozen=True, eq=False)
class Quadratic:
    """A function plus a penalty of (x − centre) · stiffness · (x − centre) / 2 + pull · x."""

    function: Differentiable
    stiffness: np.ndarray
    centre: np.ndarray | float = 0.0
    pull: np.ndarray | float = 0.0

    def evaluate(self, theta: np.ndarray, hessian: bool = False) -> Evaluation:
        return self.added_to(self.function.evaluate(theta, hessian), theta)

    def added_to(self, bare: Evaluation, theta: np.ndarray) -> Evaluation:
        spring = self.stiffness @ (shift := theta - self.centre)
        return Evaluation(
            bare.loss + float(shift @ (spring / 2 + self.pull)),
            bare.gradient + spring + self.pull,
            None if bare.hessian is None else bare.hessian + self.stiffness,
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    groups: Groups
    kinds: np.ndarray  # (n_groups,): codes from 0.
    design_effects: np.ndarray  # (n_groups,): how many times less the rows tell than they seem to.
    variances: np.ndarray  # (n_groups,)
    u: np.ndarray
    most_variance: float

    @property
    def strengths(self) -> np.ndarray:
        """(n_coordinates,): each one's λ."""
        return self.groups.spread(self.design_effects / self.variances)

    @property
    def penalised(self) -> Quadratic:
        return Quadratic(self.groups.plane, np.diag(self.strengths))

    @property
    def _typical(self) -> np.ndarray:
        """(n_groups,): the harmonic mean of the variances of each one's kind."""
        return (np.bincount(self.kinds) / np.bincount(self.kinds, 1 / self.variances))[self.kinds]

    def _mode(self, bare: Evaluation) -> tuple[np.ndarray, Cholesky, float]:
        """On the quadratic model about u: the mode, its precision and the dispersion."""
        assert bare.hessian is not None
        strengths = self.strengths
        precision = Cholesky(bare.hessian + np.diag(strengths))
        gradient = bare.gradient + strengths * self.u
        step = -precision.solve(gradient)
        loss = bare.loss + (strengths @ self.u**2 + gradient @ step) / 2
        dispersion = self.groups.objective.penalised(0.0).dispersion(max(loss, 1e-12 * bare.loss))
        return self.u + step, precision, max(dispersion, 1e-300)

    def _updated(self, bare: Evaluation) -> tuple["Posterior", np.ndarray]:
        """With new variances; and each group's degrees of freedom under the old."""
        groups, kinds, variances = self.groups, self.kinds, self.variances
        mode, precision, dispersion = self._mode(bare)
        root = lapack.dtrtri(precision.root, lower=True)[0]  # Half the work of the whole inverse.
        dfs = groups.sums(1 - self.strengths * np.einsum("ij,ij->j", root, root)).clip(1e-9)
        squares = groups.sums(mode**2) / dispersion
        claimed = np.bincount(kinds, variances)
        owed = np.bincount(kinds, dfs) + DOUBT + MODESTY * claimed / (1 + claimed)
        growth = (np.bincount(kinds, squares / variances) / owed)[kinds]
        variances = (squares + TAILS * self._typical * growth) / (dfs + TAILS)
        return replace(self, variances=variances.clip(LEAST_VARIANCE, self.most_variance)), dfs

    def settled(self) -> tuple["Posterior", Evaluation]:
        """Newton steps in turn with updates of the variances; and the bare loss where they end."""
        posterior, plane = self, self.groups.plane
        bare, before = plane.evaluate(self.u, True), np.full(self.groups.count, np.inf)
        pace, last_move = 1.0, np.zeros(self.groups.count)
        for _ in range(MOST_STEPS):
            start = posterior.variances
            for _ in range(UPDATES):
                posterior, dfs = posterior._updated(bare)
                slack = SETTLED * (dfs.sum() + 5)
                is_steady, before = np.abs(dfs - before).sum() < slack, dfs
                if is_steady:
                    break
            # Near separation the quadratic model overshoots, and they would swing ever wider.
            move = np.log(posterior.variances / start)
            pace, last_move = pace / 2 if dfs @ (move * last_move) < -1 else pace, move
            posterior = replace(posterior, variances=start * np.exp(pace * move))
            penalised, u = posterior.penalised, posterior.u
            here, (mode, _, dispersion) = penalised.added_to(bare, u), posterior._mode(bare)
            is_near = -here.gradient @ (mode - u) < slack * dispersion
            if (is_near and is_steady) or not (
                moved := downhill(penalised, u, mode - u, here, False)
            ):
                break
            posterior = replace(posterior, u=u + moved[0])
            bare = plane.evaluate(posterior.u, True)
        return posterior, bare

    def exact(self, bare: Evaluation) -> np.ndarray:
        """The mode under these variances."""
        guess = self.penalised.added_to(bare, self.u).hessian
        tolerance = 1e-8 * self._mode(bare)[2]
        return newton(
            self.penalised, self.u, guess=guess, finish_exactly=False, tolerance=tolerance
        ).theta

    def evidence(self, bare: Evaluation) -> float:
        """The log Bayes factor against guessing, less what it cost to tell the variances apart."""
        if not self.groups.count:
            return 0.0
        groups, strengths, precision = self.groups, self.strengths, self._mode(bare)[1]
        assert bare.hessian is not None
        objective, is_slope = groups.objective.penalised(0.0), groups.owner >= 0
        null, loss = objective.null_loss(), self.penalised.evaluate(self.u).loss
        # At the losses' logarithmic mean, which makes the gain of least squares n/2 × log(ratio).
        between = null * exprel(np.log(max(loss / null, 1e-12))) if null > 0 else 0.0
        dispersion = max(objective.dispersion(between), 1e-300)
        narrowing = (
            precision.log_determinant()
            - Cholesky(bare.hessian[np.ix_(~is_slope, ~is_slope)]).log_determinant()
            - np.log(strengths[is_slope]).sum()
        )
        spread = TAILS * np.log(self.variances / self._typical).sum()
        gain = (null - loss) / (dispersion * self.design_effects.mean())
        return float(gain - (narrowing + spread) / 2)

    def supported(self, bare: Evaluation, needed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which groups have the log Bayes factor that they need, and by how much they exceed it.

        The weakest goes first and the rest are judged again, so that one of two twins stays.
        """
        mode, precision, dispersion = self._mode(bare)
        covariance = precision.inverse()
        strengths, stays = self.strengths, np.ones(self.groups.count, bool)
        members = {
            at: np.flatnonzero(self.groups.owner == at) for at in np.flatnonzero(needed > -np.inf)
        }
        margins = np.full(self.groups.count, np.inf)
        while members:
            factors = {at: Cholesky(covariance[x[:, None], x]) for at, x in members.items()}
            for at, x in members.items():
                distance = (
                    mode[x] @ factors[at].solve(mode[x]) / (dispersion * self.design_effects[at])
                )
                narrowing = factors[at].log_determinant() + np.log(strengths[x]).sum()
                margins[at] = (distance + narrowing) / 2 - needed[at]
            if margins[weakest := min(members, key=margins.__getitem__)] > 0:
                break
            stays[weakest], x = False, members.pop(weakest)
            regression = factors[weakest].solve(covariance[x])
            mode, covariance = (
                mode - mode[x] @ regression,
                covariance - covariance[:, x] @ regression,
            )
        return stays, margins
