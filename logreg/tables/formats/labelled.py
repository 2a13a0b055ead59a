"""SPSS and Stata files, with their value labels and missing codes."""

import io
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.arrays import spell
from logreg.tables.records import Grid, Note, ValueLabels, listed, named_rows
from logreg.wording import counted

_TRIAL = """
import io, sys, pyreadstat
pyreadstat.read_sav(io.BytesIO(sys.stdin.buffer.read()), metadataonly=True, output_format="dict")
"""


def _damaged(program: str) -> DataError:
    return DataError(
        f"The {program} file is damaged or cut off; save it again, or export it as CSV."
    )


def read_spss(data: bytes) -> Grid:
    # Damaged value labels crash pyreadstat, and would end the app for every visitor, so another
    # process tries them first. Its exit code is 1 for an ordinary error, which recurs below.
    trial = subprocess.run([sys.executable, "-Pc", _TRIAL], input=data, capture_output=True)
    if trial.returncode not in (0, 1):
        raise _damaged("SPSS")
    return _read(data, "SPSS", pyreadstat.read_sav, user_missing=True)


def read_stata(data: bytes) -> Grid:
    return _read(data, "Stata", pyreadstat.read_dta)


def _read(data: bytes, program: str, reader: Callable[..., Any], **options: bool) -> Grid:
    try:
        _, meta = reader(io.BytesIO(data), metadataonly=True)
        width = max(meta.number_columns, 1)
        limits.check_shape(meta.number_rows or 0, width)
        # The row count may be absent, so read at most one row more than is allowed.
        most = min(limits.MAX_ROWS, limits.MAX_CELLS // width) + 1
        frame, meta = reader(io.BytesIO(data), row_limit=meta.number_rows or most, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        raise _damaged(program) from None
    if frame.columns.hasnans:
        raise _damaged(program)
    limits.check_shape(len(frame), width)
    grid = Grid(list(frame.columns), [], np.arange(1, len(frame) + 1))
    for name, series in frame.items():
        _add_column(grid, name, series, meta)
    return grid


def _add_column(grid: Grid, name: str, series: pd.Series, meta: Any) -> None:
    position = len(grid.columns)
    grid.columns.append(pa.array(series, from_pandas=True))
    missing = _declared_missing(series, meta.missing_ranges.get(name, []))
    if missing.any():
        rows = grid.row_numbers[missing]
        message = (
            f"In “{name}”, the file's own codes for a missing value leave "
            f"{counted(len(rows), 'cell')} missing ({named_rows(rows)})."
        )
        codes = listed([spell(code) for code in series[missing].unique()])
        grid.notes.append(Note("missing_codes", message, name, f"The codes are {codes}."))
        grid.shown[position] = grid.columns[position]
        grid.columns[position] = pa.array(series.mask(missing), from_pandas=True)
    if labels := meta.variable_value_labels.get(name):
        ordered = meta.variable_measure.get(name) == "ordinal"
        grid.value_labels[position] = ValueLabels(labels, ordered)
    if label := (meta.column_names_to_labels.get(name) or "").strip():
        grid.labels[position] = label


def _declared_missing(series: pd.Series, ranges: list[dict[str, Any]]) -> pd.Series:
    missing = pd.Series(False, series.index)
    for bounds in ranges:
        missing |= series.between(bounds["lo"], bounds["hi"])
    return missing
