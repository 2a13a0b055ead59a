"""Seeded tables whose true model is known: sound ones, and ones with a planted fault."""

import numpy as np
import pandas as pd
from scipy.special import expit


def drawn(random, eta):
    """0/1 outcomes with these log-odds."""
    return (random.random(len(eta)) < expit(np.asarray(eta))).astype(int)


def drawn_classes(random, *etas):
    """Labels from a softmax model whose first class has a linear predictor of zero."""
    scores = np.column_stack([np.zeros(len(etas[0])), *etas])
    return np.array(list("ABCDE"))[(scores + random.gumbel(size=scores.shape)).argmax(axis=1)]


def arrays(rows=300, classes=2, seed=0):
    """Three correlated, unscaled, off-centre columns, and labels; or numbers, for no classes."""
    random = np.random.default_rng(seed)
    z = random.normal(size=(rows, 3)) + 0.5 * random.normal(size=(rows, 1))
    eta = z @ random.normal(0, 0.6, (3, max(classes, 1)))
    X = z * [1, 20, 0.1] + [0, 100, 5]
    if not classes:
        return X, eta[:, 0] + random.normal(size=rows)
    return X, (eta + random.gumbel(size=eta.shape)).argmax(axis=1)


def predictors(random, rows):
    """Standard normal a, b and c, and a category g."""
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    return frame.assign(g=random.choice(["p", "q", "r"], rows, p=[0.45, 0.3, 0.25]))


def signal(frame):
    return 0.9 * frame.a - 0.7 * frame.b + 0.3 * frame.c + 0.6 * (frame.g == "q")


def table(task="binary", rows=300, seed=0):
    random = np.random.default_rng(seed)
    frame = predictors(random, rows)
    if task == "multiclass":
        return frame.assign(y=drawn_classes(random, signal(frame) - 0.3, 0.8 * frame.b - 0.2))
    if task == "numeric":
        return frame.assign(y=signal(frame) + random.normal(size=rows))
    return frame.assign(y=drawn(random, signal(frame) - 0.3))


SOUND = (
    "plain",
    "correlated",
    "skewed",
    "categorical",
    "rare",
    "strong",
    "moderate",
    "multiclass",
    "numeric",
    "numeric_skewed",
    "grouped",
)


def sound(kind, rows, seed):
    """A table for which the default model of y is the true one."""
    if kind in ("multiclass", "numeric"):
        return table(kind, rows, seed)
    random = np.random.default_rng(seed)
    frame = predictors(random, rows)
    if kind == "correlated":
        frame[list("abc")] = 0.7 * (frame[list("abc")] + random.normal(size=(rows, 1)))
    if kind.endswith("skewed"):
        frame = frame.assign(a=np.exp(0.8 * frame.a) - 1.4, c=random.exponential(size=rows))
    eta = signal(frame) * {"strong": 3, "moderate": 0.65}.get(kind, 1)
    if kind == "numeric_skewed":
        return frame.assign(y=eta + random.normal(size=rows))
    if kind == "categorical":
        codes, flag = random.integers(6, size=rows), random.random(rows) < 0.3
        frame = frame.assign(h=np.array(list("uvwxyz"))[codes], k=np.where(flag, "yes", "no"))
        eta += 0.2 * codes - 0.8 * flag - 0.5
    if kind == "rare":
        eta -= 2.1 if rows < 1000 else 3 if rows < 10_000 else 4.5
    if kind == "grouped":
        subject = np.arange(rows) // 4
        frame["patient"] = subject
        eta += random.normal(0, 0.8, rows)[subject]
    return frame.assign(y=drawn(random, eta))


def _with(extra):
    return lambda frame, random: frame.assign(y=drawn(random, signal(frame) + extra(frame)))


def _mislabelled(count, distance):
    def plant(frame, random):
        frame.loc[: count - 1, ["a", "y"]] = distance, 0
        return frame

    return plant


def _noise(columns, frame, random):
    return frame.join(pd.DataFrame(random.normal(size=(len(frame), columns))).add_prefix("x"))


def _first(count, frame):
    return frame.index < count


# (the finding, how it is planted) -> a change to a sound table of two classes
FAULTS = {
    ("no_signal", "shuffled"): lambda f, r: f.assign(y=r.permutation(f.y)),
    ("no_signal", "number"): lambda f, r: f.assign(y=r.normal(size=len(f))),
    ("no_signal", "classes"): lambda f, r: f.assign(y=r.choice(list("ABC"), len(f))),
    ("overfit", "noise columns"): lambda f, r: _noise(100, f, r),
    ("overfit", "many levels"): lambda f, r: f.assign(
        h=[f"k{x}" for x in r.integers(90, size=len(f))]
    ),
    ("leakage", "noisy copy"): lambda f, r: f.assign(z=f.y + r.normal(0, 0.2, len(f))),
    ("leakage", "flipped copy"): lambda f, r: f.assign(z=f.y ^ (r.random(len(f)) < 0.03)),
    ("leakage", "amount"): lambda f, r: f.assign(z=f.y * r.exponential(size=len(f))),
    ("leakage", "number"): lambda f, r: f.assign(y=f.a * 7 + r.normal(0, 0.5, len(f))),
    ("separation", "level"): lambda f, r: f.assign(g=f.g.mask(_first(30, f) & (f.y == 0), "s")),
    ("separation", "sum"): lambda f, r: f.assign(y=1 * (f.a + f.b > 0)),
    ("few_events", "rare"): lambda f, r: f.assign(y=drawn(r, signal(f) - 4.4)),
    ("collinear", "near copy"): lambda f, r: f.assign(z=f.a + r.normal(0, 0.25, len(f))),
    ("collinear", "sum"): lambda f, r: f.assign(z=f.a + f.b + r.normal(0, 0.3, len(f))),
    ("nonlinear", "square"): _with(lambda f: 0.4 * f.c**2 - 0.4),
    ("nonlinear", "hinge"): _with(lambda f: 0.9 * f.c.abs() - 0.7),
    ("nonlinear", "logarithm"): lambda f, r: f.assign(a=np.exp(1.2 * f.a)),
    ("nonlinear", "number"): lambda f, r: f.assign(
        y=signal(f) + 0.2 * f.c**2 + r.normal(size=len(f))
    ),
    ("interaction", "numbers"): _with(lambda f: 0.5 * f.a * f.b),
    ("interaction", "level"): _with(lambda f: -0.9 * f.a * (f.g == "q")),
    ("interaction", "pure"): lambda f, r: f.assign(y=drawn(r, f.a * f.c + f.b)),
    ("influential", "one far row"): _mislabelled(1, 10.0),
    ("influential", "a slipped digit"): _mislabelled(1, 100.0),
    ("influential", "a code for missing"): _mislabelled(3, 950.0),
    ("influential", "three rows"): _mislabelled(3, 8.0),
    ("influential", "five rows"): _mislabelled(5, 15.0),
    ("influential", "ten rows"): _mislabelled(10, 10.0),
    ("influential", "number"): lambda f, r: f.assign(
        y=signal(f) + r.normal(size=len(f)) + 30 * _first(2, f)
    ),
    ("influential", "number, far rows"): lambda f, r: f.assign(
        y=signal(f) + r.normal(size=len(f)), a=f.a.mask(_first(3, f), 950.0)
    ),
    ("miscalibrated", "square"): _with(lambda f: f.a**2 - 1),
    ("miscalibrated", "logarithm"): lambda f, r: f.assign(y=drawn(r, 2 * f.a), a=np.exp(1.5 * f.a)),
    ("miscalibrated", "noise columns"): lambda f, r: _noise(150, f, r),
    ("miscalibrated", "ceiling"): lambda f, r: f.assign(
        y=drawn(r, 4 * f.a) * (r.random(len(f)) < 0.6)
    ),
    ("missing_rows", "a quarter"): lambda f, r: f.assign(a=f.a.mask(r.random(len(f)) < 0.25)),
}


def faulty(fault, rows, seed):
    return FAULTS[fault](table("binary", rows, seed), np.random.default_rng([seed, 1]))
