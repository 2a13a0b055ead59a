"""Which kind of inference a fit gets. Nothing else decides this."""

from collections.abc import Callable

import numpy as np

from logreg.analysis.inference.likelihood_ratio import LikelihoodRatio
from logreg.analysis.inference.profile_likelihood import ApproximateProfile, ProfileLikelihood
from logreg.analysis.inference.wald import Approximate, Inference, Sandwich
from logreg.design.sampling import Sampling
from logreg.models.families import Family
from logreg.models.fitting import Fit
from logreg.models.separating_columns import Separation


def covariance_of(fit: Fit, sampling: Sampling, separation: Separation | None) -> np.ndarray:
    if sampling.is_simple:
        return fit.covariance()
    sandwich = sampling.sandwich(fit.objective, fit.run.theta, fit.hessian)
    # Separated rows have no residual, so the sandwich is empty along what only they inform.
    if separation is not None:
        free = separation.unbounded
        return sandwich + free @ np.linalg.pinv(free.T @ fit.hessian @ free) @ free.T
    if fit.l2:  # Where the rows say little, the doubt is the prior's, as it is among lone cases.
        bare = fit.objective.penalised(0.0).evaluate(fit.run.theta, hessian=True).hessian
        assert bare is not None
        return sandwich + fit.covariance() @ (fit.hessian - bare) @ fit.factor.inverse()
    return sandwich


def inference_for(
    fit: Fit,
    family: Family,
    sampling: Sampling,
    is_filled: bool,
    describe_separation: Callable[[], Separation | None],
) -> Inference:
    separation = describe_separation() if fit.method == "firth" else None
    df = np.inf if fit.l2 else sampling.interval_df(family, len(fit.run.theta))
    wald = (fit.run.theta, covariance_of(fit, sampling, separation), df)
    if separation is not None:
        kind = ApproximateProfile if is_filled else ProfileLikelihood
        return kind(*wald, fit, separation, not sampling.is_simple)
    if fit.l2 or is_filled:
        return Approximate(*wald)
    if not sampling.is_simple:
        return Sandwich(*wald)
    # With an estimated dispersion, Wald's test is the F test.
    return LikelihoodRatio(*wald, fit) if np.isinf(df) else Inference(*wald)
