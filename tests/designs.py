"""The public tables of each study design, what R gives for them, and tables with a known truth."""

import json

import numpy as np
import pandas as pd
from reference_values import DATA
from synthetic import predictors, signal

R = json.loads((DATA / "design_values.json").read_text())
SURVEY = {"weights": "pw", "strata": "region", "clusters": "district"}


def frame(name):
    return pd.read_csv(DATA / f"{name}.csv")


def figures(table, *columns):
    return table[list(columns or ("estimate", "std_error"))].to_numpy()


def ratings(rows=600, seed=0, spread=0.0):
    """Proportional odds hold, unless `spread` makes the noise grow with c."""
    random = np.random.default_rng(seed)
    table = predictors(random, rows)
    latent = signal(table) + random.logistic(size=rows) * np.exp(spread * table.c)
    return table.assign(y=np.searchsorted([-1.5, 0, 1, 2.5], latent) + 1)


def matched(sets=150, size=4, cases=1, seed=0):
    """With one case a set, the conditional logistic model is the true one."""
    random = np.random.default_rng(seed)
    table = predictors(random, sets * size).assign(set=np.repeat(np.arange(sets), size))
    utility = signal(table) + random.gumbel(size=len(table))
    return table.assign(y=1 * (utility.groupby(table.set).rank(ascending=False) <= cases))
