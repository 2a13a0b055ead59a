"""Stratified, seeded folds that depend on what the rows hold and not on their order."""

from dataclasses import dataclass

import numpy as np

from logreg.design.cases import Cases
from logreg.design.variables import Category, Variable
from logreg.memo import once
from logreg.models.splits import Split
from logreg.parallel import each

FOLDS = 5
MOST_ASSIGNED = 5_000_000  # Counted rows beyond this are shared evenly instead of one by one.


def _ranks(variable: Category) -> np.ndarray:
    return np.argsort(np.argsort(variable.levels)).astype(np.int16)


def _position(variable: Variable, values: np.ndarray) -> np.ndarray:
    """From 0 to 1, whatever the units or the order of the levels."""
    if isinstance(variable, Category):
        return (_ranks(variable) / len(variable.levels)).take(values)
    position = values - variable.low
    position /= variable.high - variable.low
    return position if variable.fill is None else np.nan_to_num(position, nan=-1.0)


@dataclass(frozen=True, eq=False)
class StratifiedFolds:
    cases: Cases

    @once
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows by stratum, then by their key; and their strata."""
        key, strata = self._keys()
        order = np.argsort(key)
        order = order[np.argsort(strata[order], kind="stable")]
        return order, strata[order]

    def _keys(self) -> tuple[np.ndarray, np.ndarray]:
        """A random projection of each row's values, and its stratum."""
        cases, random = self.cases, np.random.default_rng(0)
        directions = {name: random.uniform(0.5, 1) for name in sorted(cases.variables)}

        def project(rows: slice) -> np.ndarray:
            key = _position(cases.outcome, cases.target[rows])
            for name, direction in directions.items():
                key += direction * _position(cases.variables[name], cases.values[name][rows])
            return key

        spans = [slice(at, at + 2**16) for at in range(0, len(cases.rows), 2**16)]
        key = np.concatenate(list(each(project, spans)))
        if isinstance(cases.outcome, Category):
            strata = _ranks(cases.outcome)[cases.target]
        else:
            strata = (_position(cases.outcome, cases.target) * 9.999).astype(np.int16)
        return key, strata

    @once
    def _fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        """A random whole number for each distinct row, whose sums are exact; and the strata."""
        key, strata = self._keys()
        distinct, which = np.unique(key, return_inverse=True)
        return np.random.default_rng(0).integers(2**30, size=len(distinct))[which], strata

    def split(self, sample_weight: np.ndarray | None, seed: int = 0) -> list[Split]:
        """The cases of a row with a count are assigned one by one."""
        random, size = np.random.default_rng(seed), len(self.cases.rows)
        if self.cases.groups is not None:
            return self._split_clusters(self.cases.groups, sample_weight, random)
        order, strata = self._sorted()
        if sample_weight is not None:
            even = sample_weight // FOLDS if sample_weight.sum() > MOST_ASSIGNED else 0.0
            copies = (sample_weight - FOLDS * even).astype(np.intp)[order]
            order, strata = np.repeat(order, copies), np.repeat(strata, copies)
        assigned = np.arange(len(order)) % FOLDS
        for stratum in np.split(assigned, np.flatnonzero(np.diff(strata)) + 1):
            random.shuffle(stratum)
        if sample_weight is None:
            fold_of = np.empty(size, np.int8)
            fold_of[order] = assigned
            folds = [Split(np.flatnonzero(fold_of == fold), None) for fold in range(FOLDS)]
        else:
            held = [
                even + np.bincount(order[assigned == fold], None, size) for fold in range(FOLDS)
            ]
            folds = [Split(np.flatnonzero(counts), counts[counts > 0]) for counts in held]
        return [fold for fold in folds if len(fold.rows)]

    def _split_clusters(
        self, groups: np.ndarray, weights: np.ndarray | None, random: np.random.Generator
    ) -> list[Split]:
        """Subjects in order of their mean outcome; each run of five goes to five folds."""
        fingerprints, strata = self._fingerprints()
        row_weight = np.ones(len(groups)) if weights is None else weights
        if self.cases.sampling.counts is None:  # Rounding in survey weights would decide the ties.
            row_weight = np.sign(row_weight)
        sizes = np.bincount(groups, row_weight)
        present = np.flatnonzero(sizes)
        means = np.bincount(groups, row_weight * strata)[present] / sizes[present]
        contents = np.bincount(groups, row_weight * fingerprints)[present]
        tie_breaks = random.random(len(present))[np.argsort(np.argsort(contents))]
        runs = random.permuted(np.tile(np.arange(FOLDS), (-(-len(present) // FOLDS), 1)), axis=1)
        fold_of = np.full(len(sizes), -1)
        fold_of[present[np.lexsort((tie_breaks, means))]] = runs.ravel()[: len(present)]
        fold_of_row = (
            fold_of[groups] if weights is None else np.where(weights > 0, fold_of[groups], -1)
        )
        held = [np.flatnonzero(fold_of_row == fold) for fold in range(FOLDS)]
        return [
            Split(rows, None if weights is None else weights[rows]) for rows in held if len(rows)
        ]
