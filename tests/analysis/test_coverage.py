"""95% intervals hold the truth about 95% of the time."""

import numpy as np
import pytest
from scipy.special import expit
from synthetic import signal, table

from logreg import analyze

TRUTH = np.array([0.9, -0.7, 0.3, 0.6, 0])


@pytest.mark.parametrize(("task", "copies"), [("binary", 1), ("numeric", 1), ("binary", 3)])
def test_coefficients_and_effects(task, copies):
    """With copies, each subject's row is repeated, which must not narrow the intervals."""
    coefficients, effects = [], []
    for seed in range(150):
        frame = table(task, 300, seed)
        rows = frame.loc[frame.index.repeat(copies)].reset_index(names="patient")
        analysis = analyze(rows, "y", list("abcg"), reference={"g": "p"})
        got = analysis.coefficients[1:]
        coefficients += list((got.ci_low < TRUTH) & (got.ci_high > TRUTH))

        def mean(frame=frame, **values):
            eta = signal(frame.assign(**values))
            return np.mean(expit(eta - 0.3) if task == "binary" else eta)

        (of_a,), (of_q, _) = analysis.effects.of("a"), analysis.effects.of("g")
        truths = mean(a=frame.a + of_a.step) - mean(), mean(g="q") - mean(g="p")
        effects += [x.low[-1] < t < x.high[-1] for x, t in zip((of_a, of_q), truths, strict=True)]
    # Three standard errors of a share of 750 and of 300 trials.
    assert np.mean(coefficients) == pytest.approx(0.95, abs=0.024)
    assert np.mean(effects) == pytest.approx(0.95, abs=0.038)
