"""Public tables, and what R gives for them. data/README.md has the credits."""

import json
from functools import cache
from pathlib import Path

import logreg

DATA = Path(__file__).parent / "data"
R = json.loads((DATA / "r_values.json").read_text())


@cache
def public_table(name):
    return logreg.read_table(DATA / f"{name}.csv")


@cache
def as_in_r(name):
    return logreg.analyze(public_table(name), **R[name]["analyze"])
