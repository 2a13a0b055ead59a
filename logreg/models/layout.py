"""Check the X that an estimator is given, and view it as a matrix without copying."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from logreg.errors import DataError
from logreg.models.fitting import MAX_COEFFICIENTS
from logreg.models.inputs import real_numbers
from logreg.models.matrix import Factor, Matrix, Part, Scaled

SAMPLE = 100
OFF_CENTRE = 12  # In widths of the middle 80%. Beyond this, centring saves digits worth its cost.


def _table(X: Any) -> pd.DataFrame | np.ndarray:
    table = X if isinstance(X, pd.DataFrame) else real_numbers(X, "X")
    if table.ndim != 2:
        raise DataError(
            f"X must have rows and columns, but its shape is {table.shape}. "
            "For a single predictor, pass X.reshape(-1, 1)."
        )
    if not len(table):
        raise DataError("X has no rows.")
    return table


def _coded(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Codes, and the levels that they stand for, some of which may not occur."""
    categorical = pd.Categorical(column.array)
    if categorical.codes.min() < 0:
        raise DataError(f"Column {column.name!r} of X has missing values (NaN). Remove those rows.")
    return categorical.codes, categorical.categories


@dataclass(frozen=True, eq=False)
class Layout:
    """The columns of the X that an estimator was fitted on, and the levels of its categories."""

    names: tuple[Any, ...] | None
    levels: tuple[pd.Index | None, ...]
    centre: np.ndarray | None = None

    @classmethod
    def learn(cls, X: Any, centred: bool = True) -> "Layout":
        table = _table(X)
        if isinstance(table, np.ndarray):
            layout = cls(None, (None,) * table.shape[1])
            sample = table[:: len(table) // SAMPLE + 1].astype(float, copy=False)
        else:
            levels = tuple(_levels(column) for _, column in table.items())
            layout = cls(tuple(table.columns), levels)
            numeric = [index for index, own in enumerate(levels) if own is None]
            sample = table.iloc[:: len(table) // SAMPLE + 1, numeric].to_numpy(
                float, na_value=np.nan
            )
        ranked, tenth = np.sort(sample, axis=0), len(sample) // 10
        medians = ranked[len(sample) // 2]  # One far-out row would drag a mean away from the rest.
        if centred and (np.abs(medians) > OFF_CENTRE * (ranked[~tenth] - ranked[tenth])).any():
            return cls(layout.names, layout.levels, medians)
        return layout

    @property
    def features(self) -> list[str]:
        """A name for each coefficient: every level of a category has one."""
        names = self.names or [f"x{index}" for index in range(len(self.levels))]
        return [
            feature
            for name, levels in zip(names, self.levels, strict=True)
            for feature in ([str(name)] if levels is None else [f"{name}[{x}]" for x in levels])
        ]

    def matrix(self, X: Any) -> Matrix:
        table = _table(X)
        if isinstance(table, pd.DataFrame) and self.names and tuple(table.columns) != self.names:
            if absent := [name for name in self.names if name not in table]:
                raise DataError(f"X lacks the column {absent[0]!r}, which the model was fitted on.")
            table = table[list(self.names)]
        if table.shape[1] != len(self.levels):
            raise DataError(
                f"X has {table.shape[1]} columns, but the model was fitted on {len(self.levels)}."
            )
        if isinstance(table, pd.DataFrame):
            columns = zip(table.items(), self.levels, strict=True)
            parts = [_part(column, levels) for (_, column), levels in columns]
        elif any(levels is not None for levels in self.levels):
            raise DataError("The model was fitted on categories, so X must be a DataFrame.")
        else:
            parts = [table.T]
        return Matrix(
            parts if self.centre is None else list(_centred(parts, self.centre)), len(table)
        )

    def references(self, matrix: Matrix) -> np.ndarray:
        """The column of the first level of each category."""
        return 1 + (matrix.is_level[1:] & (matrix.owner[1:] > matrix.owner[:-1])).nonzero()[0]

    def uncentring(self, matrix: Matrix) -> np.ndarray:
        """c such that the intercept in the units given is θ₀ − θ · c."""
        offsets = np.zeros(matrix.width)
        if self.centre is not None:
            offsets[np.flatnonzero(~matrix.is_level)[1:]] = self.centre
        return offsets


def _centred(parts: list[Part], centre: np.ndarray) -> Iterator[Part]:
    at = 0
    for part in parts:
        if isinstance(part, np.ndarray):
            yield Scaled(part, centre[at : (at := at + len(part)), None], far=True)
        else:
            yield part


def _levels(column: pd.Series) -> pd.Index | None:
    if column.dtype.kind in "mMc":
        raise DataError(f"Column {column.name!r} of X holds neither real numbers nor categories.")
    kind = pd.api.types.infer_dtype(column)
    if kind in ("floating", "integer", "mixed-integer-float", "boolean", "decimal"):
        return None
    codes, levels = _coded(column)
    levels = levels[np.bincount(codes, minlength=len(levels)) > 0]
    if len(levels) > MAX_COEFFICIENTS:
        raise DataError(
            f"Column {column.name!r} has {len(levels):,} levels; the limit is "
            f"{MAX_COEFFICIENTS:,} coefficients. Leave it out, or merge its levels."
        )
    return levels


def _part(column: pd.Series, levels: pd.Index | None) -> Part:
    if levels is None:
        values = column.to_numpy(object, na_value=np.nan) if _is_masked(column) else column
        return real_numbers(values, f"Column {column.name!r} of X")[None]
    codes, found = _coded(column)
    if not found.equals(levels):
        known = levels.get_indexer(found).astype(np.int32)[codes]
        if known.min() < 0:
            level = found[codes[known.argmin()]]
            raise DataError(f"Column {column.name!r} has the level {level!r}, unseen in fitting.")
        codes = known
    return Factor(codes, len(levels))


def _is_masked(column: pd.Series) -> bool:
    return not isinstance(column.dtype, np.dtype) and column.hasnans
