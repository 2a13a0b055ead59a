"""Multiple imputation beside R's mice: 20 sets of 10,000 × 20, imputed, fitted and pooled."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.timing import BESIDE, beside, best_time
from logreg import Settings, Table
from logreg.analysis.imputation.imputed import impute
from logreg.design.cases import select_cases

HEADER = BESIDE
ROWS, SETS, EMPTY = 10_000, 20, 0.1
MICE = f"""
rows <- read.csv(commandArgs(TRUE), stringsAsFactors = TRUE, na.strings = "")
model <- reformulate(setdiff(names(rows), "y"), "y")
cat(system.time({{
  sets <- mice::mice(rows, m = {SETS}, seed = 1, printFlag = FALSE)
  mice::pool(lapply(mice::complete(sets, "all"), function(x) glm(model, binomial, x)))
}})[["elapsed"]])
"""


def _with_gaps(frame: pd.DataFrame) -> pd.DataFrame:
    """In every other predictor."""
    random = np.random.default_rng(0)
    names = frame.columns[:-1:2]
    return frame.assign(**{x: frame[x].mask(random.random(ROWS) < EMPTY) for x in names})


def ours(frame: pd.DataFrame) -> object:
    settings = Settings("y", missing="impute")
    return impute(select_cases(Table.from_frame(frame), settings), settings, SETS).estimates


def _has_mice() -> bool:
    check = ["Rscript", "-e", "library(mice)"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def theirs(frame: pd.DataFrame) -> float:
    """With mice's default of 5 iterations, where we make 10."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(rows := Path(folder, "rows.csv"), index=False)
        (script := Path(folder, "mice.R")).write_text(MICE)
        return float(subprocess.check_output(["Rscript", script, rows]))


def run() -> Iterator[list[str]]:
    if not (has_mice := _has_mice()):
        print("R with the package mice was not found, so only logreg is timed.")
    frames = {
        "20 numbers": tables.mixed(ROWS, 20, ()),
        "14 numbers and 6 categories": tables.mixed(ROWS, 14, (2, 2, 3, 3, 5, 5)),
    }
    for name, frame in frames.items():
        frame = _with_gaps(frame)
        work = f"Imputation, {SETS} sets of {ROWS:,} rows, {name}"
        yield beside(
            work, best_time(partial(ours, frame)), "mice", theirs(frame) if has_mice else None
        )
