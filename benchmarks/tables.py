"""Seeded inputs: columns correlated, unscaled and off-centre, and rows sorted by outcome."""

import numpy as np
import pandas as pd

LEVELS = (3, 8, 15, 30, 50)


def numbers(
    rows: int, columns: int, classes: int = 2, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, columns))
    X += 0.8 * random.standard_normal((rows, 1))
    scores = X @ random.normal(0, columns**-0.5, (columns, classes))
    y = (scores + random.gumbel(size=(rows, classes))).argmax(axis=1)
    X += random.normal(0, 3, columns)
    X *= 10 ** random.uniform(-1, 3, columns)
    order = np.argsort(y, kind="stable")
    return X[order], y[order]


def mixed(
    rows: int, columns: int = 10, levels: tuple[int, ...] = LEVELS, seed: int = 0
) -> pd.DataFrame:
    """Numbers, categories whose levels differ in size, and the outcome "y"."""
    random = np.random.default_rng(seed)
    X = random.standard_normal((rows, columns)) + 0.8 * random.standard_normal((rows, 1))
    score = X @ random.normal(0, columns**-0.5, columns) - 1
    X = (X + random.normal(0, 3, columns)) * 10 ** random.uniform(0, 3, columns)
    frame = pd.DataFrame(X.round(2), columns=[f"x{at}" for at in range(columns)])
    for at, count in enumerate(levels):
        shares = 1 / np.arange(1, count + 1)
        codes = random.choice(count, rows, p=shares / shares.sum())
        score += random.normal(0, 0.4, count)[codes]
        frame[f"c{at}"] = pd.Categorical.from_codes(codes, [f"level{x:02}" for x in range(count)])
    frame["y"] = (score > random.logistic(size=rows)).astype(int)
    return frame.sort_values("y", kind="stable", ignore_index=True)
