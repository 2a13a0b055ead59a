"""How often 95% intervals hold the truth, when the gaps depend on the outcome and on `z`."""

import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from logreg import analyze

HEADER = ("Study", "Covered", "Worst comparison", "Complete rows: worst")
TABLES = int(os.environ.get("LOGREG_TABLES", "150"))
Random = np.random.Generator


def straight(row: Any) -> Any:
    return 0.7 * row["x"] - 0.5 * row["z"] + 0.6 * (row["g"] == "b") - 0.4 * (row["g"] == "c")


def bent(row: Any) -> Any:
    """A U with straight arms, which a spline can follow."""
    return straight(row) - 0.7 * row["x"] + 1.6 * np.hypot(row["x"], 1) - 2.2


def crossed(row: Any) -> Any:
    return straight(row) + 0.5 * row["x"] * row["z"] + 0.7 * row["z"] * (row["g"] == "b")


class Study(NamedTuple):
    outcome: str = "binary"
    signal: Callable[[Any], Any] = straight
    design: str = "simple"
    rows: int = 600


STUDIES = {
    "Two classes": Study(),
    "Two classes, 150 rows": Study(rows=150),
    "Two classes, a bend": Study(signal=bent),
    "Two classes, interactions": Study(signal=crossed),
    "Three classes": Study("multiclass"),
    "Ordered": Study("ordered"),
    "Ordered, interactions": Study("ordered", crossed),
    "A number": Study("numeric"),
    "A number, a bend": Study("numeric", bent),
    "A number, interactions": Study("numeric", crossed),
    "150 subjects, with g of the subject": Study("numeric", design="subjects"),
    "A survey that samples by the outcome": Study(design="survey"),
}


def _outcome(kind: str, eta: np.ndarray, random: Random) -> np.ndarray:
    if kind == "numeric":
        return eta + random.normal(size=len(eta))
    if kind == "multiclass":
        return (np.outer([0, 1, 1], eta) + random.gumbel(size=(3, len(eta)))).argmax(axis=0)
    cuts = [0] if kind == "binary" else [-1, 0, 1]
    return np.digitize(eta + random.logistic(size=len(eta)), cuts)


def table(study: Study, seed: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows and their settings. Each of `x` and `g` lacks about three values in ten."""
    random, is_survey = np.random.default_rng(seed), study.design == "survey"
    size = study.rows * (2 if is_survey else 1)
    unit = np.arange(size) // {"simple": 1, "subjects": 4, "survey": 20}[study.design]
    of_g = unit if study.design == "subjects" else np.arange(size)

    def alike() -> np.ndarray:
        return (random.normal(size=size)[unit] + random.normal(size=size)) / 2**0.5

    z = alike()
    x = 0.5 * z + 0.75**0.5 * alike()
    leaning = np.bincount(of_g, z) / np.bincount(of_g)
    g = np.digitize(0.8 * leaning + random.logistic(size=len(leaning)), [-0.3, 1])[of_g]
    frame = pd.DataFrame({"x": x, "z": z, "g": np.array(list("abc"))[g]})
    eta = study.signal(frame).to_numpy()
    if study.design == "subjects":
        eta = eta + 0.8 * random.normal(size=size)[unit]
    y = frame["y"] = _outcome(study.outcome, eta, random)
    risk = -1.1 + 0.8 * (y - y.mean()) / y.std() + 0.6 * z
    frame["x"] = frame["x"].mask(random.random(size) < expit(risk))
    risk = np.bincount(of_g, risk) / np.bincount(of_g)
    frame["g"] = frame["g"].mask((random.random(len(risk)) < expit(risk))[of_g])

    settings: dict[str, Any] = {"reference": {"g": "a"}, "groups": None}
    if study.signal is bent:
        settings["splines"] = ["x"]
    if study.signal is crossed:
        settings["interactions"] = [("x", "z"), ("g", "z")]
    if study.outcome == "ordered":
        settings["order"] = range(4)
    if study.outcome == "multiclass":
        settings["reference"]["y"] = "0"
    if study.design == "subjects":
        frame["patient"], settings["groups"] = unit, "patient"
    if is_survey:
        chance = expit(0.4 * x + y - 0.5)
        frame = frame.assign(weight=1 / chance, stratum=unit % 4, psu=unit)
        frame = frame[random.random(size) < chance]
        settings["survey"] = {"weights": "weight", "strata": "stratum", "clusters": "psu"}
    return frame, settings


def truths(study: Study, comparisons: pd.DataFrame) -> np.ndarray:
    def truth(row: Any) -> float:
        held = {"x": 0.0, "z": 0.0, "g": "a"} | dict(row.held)
        ends = (0, row.step) if pd.notna(row.step) else (row.reference, row.level)
        start, end = (
            study.signal({k: _read(k, x) for k, x in (held | {row.column: at}).items()})
            for at in ends
        )
        return end - start

    return np.array(list(map(truth, comparisons.itertuples())))


def _read(name: str, shown: Any) -> Any:
    return shown if name == "g" else float(str(shown).replace("−", "-"))


def trial(study: Study, seed: int) -> pd.DataFrame:
    """For each comparison: whether each analysis covered the truth."""
    frame, settings = table(study, seed)
    imputation = analyze(frame, "y", ["x", "z", "g"], missing="impute", **settings).imputation
    assert imputation is not None
    pooled, complete = imputation.pooled, imputation.complete
    truth = truths(study, pooled)
    result = {"column": pooled["column"]}
    for name, found in (("pooled", pooled), ("complete", complete)):
        result[name] = found is not None and (found.ci_low < truth) & (truth < found.ci_high)
    result["place"] = pooled.groupby("column").cumcount()
    return pd.DataFrame(result)


def run() -> Iterator[list[str]]:
    for name, study in STUDIES.items():
        trials = pd.concat(trial(study, seed) for seed in range(TABLES))
        each = trials.groupby(["column", "place"])
        yield [
            name,
            f"{trials['pooled'].mean():.1%}",
            f"{each['pooled'].mean().min():.1%}",
            f"{each['complete'].mean().min():.1%}",
        ]
