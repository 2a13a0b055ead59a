"""How a predictor was spread in training, and how far other rows have moved from that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from logreg.analysis.inference.wald import Test
from logreg.design.cases import Cases
from logreg.design.replay import replay
from logreg.design.sampling import Sampling
from logreg.design.settings import Settings
from logreg.design.terms import Values
from logreg.design.variables import OTHER, Category, Variable, quantiles
from logreg.memo import latest
from logreg.tables import Table

MOST_SORTED = 50_000  # Rows. A sample of this many places the edges well enough.
NOTABLE = 0.1  # The customary limit of the stability index.
ALPHA = 0.01


def _told_apart(variable: Variable) -> Variable:
    """Where rare and new labels are scored as a common level, they are still counted apart."""
    if isinstance(variable, Category) and variable.other not in (None, OTHER):
        return replace(variable, levels=(*variable.levels, OTHER), other=OTHER)
    return variable


@dataclass(frozen=True)
class Distribution:
    """A category's levels; or a number's bins up to each edge, above the last, and missing."""

    n_cases: float
    shares: tuple[float, ...]
    edges: tuple[float, ...] = ()
    mean: float | None = None

    @classmethod
    def of(
        cls,
        variable: Variable,
        values: np.ndarray,
        sampling: Sampling,
        edges: tuple[float, ...] | None = None,
    ) -> "Distribution":
        weights, mean = sampling.weights, None
        if isinstance(variable, Category):
            codes, size, edges = values, len(variable.levels), ()
        else:
            edges = _edges(values, sampling) if edges is None else edges
            codes, size = np.zeros(len(values), np.int8), len(edges) + 2
            for edge in edges:
                codes += values > edge
            codes[absent := np.isnan(values)] = size - 1
            if not absent.all():
                present = ~absent if absent.any() else slice(None)
                mean = float(
                    np.average(values[present], 0, None if weights is None else weights[present])
                )
        shares = np.bincount(codes, weights, size) / sampling.total_weight
        return cls(sampling.n_cases, tuple(shares.tolist()), edges, mean)

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any], variable: Variable) -> "Distribution":
        shares, edges = (tuple(map(float, plain[key])) for key in ("shares", "edges"))
        variable = _told_apart(variable)
        size = len(variable.levels) if isinstance(variable, Category) else len(edges) + 2
        if len(shares) != size:
            raise ValueError(variable.column)
        mean = None if plain["mean"] is None else float(plain["mean"])
        return cls(float(plain["n_cases"]), shares, edges, mean)


def _edges(values: np.ndarray, sampling: Sampling) -> tuple[float, ...]:
    """Up to nine quantiles. Where ties merge some, the lowest value gets a bin of its own."""
    every, weights = slice(None, None, len(values) // MOST_SORTED + 1), sampling.weights
    shares = np.linspace(0, 1, int(np.clip(sampling.n_cases // 20, 3, 10)) + 1)[:-1]
    found = quantiles(values[every], shares, None if weights is None else weights[every])
    inner = np.unique(found[1:])
    return tuple((inner if len(inner) == len(found) - 1 else np.unique(found)).tolist())


@latest
def distributions(cases: Cases, variables: Mapping[str, Variable]) -> dict[str, Distribution]:
    """Of the training rows, read as a model with these variables reads new ones."""
    variables = {name: _told_apart(x) for name, x in variables.items()}
    others = {name: x for name, x in variables.items() if x != cases.variables[name]}
    reread = replay(cases.table, others, Settings(cases.outcome.column)).values if others else {}
    values = cases.values | {name: column[cases.rows] for name, column in reread.items()}
    return {name: Distribution.of(x, values[name], cases.sampling) for name, x in variables.items()}


class Shift(NamedTuple):
    column: str
    level: str | None  # Of a category, the one whose share moved most.
    training: float  # That share, or a number's mean.
    test: float
    psi: float  # The population stability index.
    has_shifted: bool

    @classmethod
    def of(
        cls, variable: Variable, before: Distribution, values: np.ndarray, sampling: Sampling
    ) -> "Shift":
        after = Distribution.of(variable, values, sampling, before.edges)
        shares, sizes = np.array([before.shares, after.shares]), [before.n_cases, after.n_cases]
        # A bin that one side lacks gets half a case of the smaller sample, or PSI is infinite.
        filled = shares[:, shares.any(axis=0)]
        old, new = np.where(filled > 0, filled, np.minimum(0.5 / min(sizes), filled.max(axis=0)))
        psi, df = float((new - old) @ np.log(new / old)), len(old) - 1
        size = 1 / (1 / sizes[0] + 1 / sizes[1])  # With no shift, size × psi is about χ².
        has_shifted = psi - df / size >= NOTABLE and Test.of(size * psi, df).p_value < ALPHA
        level, (training, test) = None, np.array([before.mean, after.mean], float)
        if isinstance(variable, Category):
            gain = (shares[1] - shares[0]).round(12)
            at = int(np.lexsort((gain, np.abs(gain)))[-1])  # Of two levels, the one that grew.
            level, (training, test) = variable.levels[at], shares[:, at]
        return cls(variable.column, level, float(training), float(test), psi, has_shifted)


def shifts(
    variables: Mapping[str, Variable],
    training: Mapping[str, Distribution],
    table: Table,
    values: Values,
    at: np.ndarray,
    sampling: Sampling,
) -> list[Shift]:
    """Of the rows `at`, largest first. `values` are the table's, as the model read them."""
    apart = {name: _told_apart(variables[name]) for name in training}
    if others := {name: x for name, x in apart.items() if x is not variables[name]}:
        values = {**values, **replay(table, others, Settings("")).values}
    found = [Shift.of(x, training[name], values[name][at], sampling) for name, x in apart.items()]
    return sorted(found, key=lambda shift: (not shift.has_shifted, -shift.psi))
