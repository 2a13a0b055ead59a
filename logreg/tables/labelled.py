"""SPSS and Stata files, with their value labels and missing codes."""

import io
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.arrays import spell
from logreg.tables.frames import cells_from_series
from logreg.tables.labels import to_labels
from logreg.tables.records import Declared, Grid, Note, listed, named_rows, quoted
from logreg.wording import counted

_NO_ANSWER = re.compile(r"(?i)missing|refus|(don.?t|not) know|unknown|no answer|not applic|n/a")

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
    position, stored = len(grid.columns), series
    grid.columns.append(cells_from_series(series))
    labels = meta.variable_value_labels.get(name, {})
    missing = _declared_missing(series, meta.missing_ranges.get(name, []))
    values = sorted(value for value in series[~missing].dropna().unique() if value != "")
    labelled = [value for value in values if value in labels]
    is_category = len(labelled) * 2 > len(values)
    if not is_category:
        # Among measurements, a label such as "refused" marks a code, declared or not.
        missing = missing | series.isin([v for v in labelled if _NO_ANSWER.search(labels[v])])
    if missing.any():
        rows = grid.row_numbers[missing]
        message = (
            f"In “{name}”, the file's own codes for a missing value leave "
            f"{counted(len(rows), 'cell')} missing ({named_rows(rows)})."
        )
        codes = listed([spell(code) for code in series[missing].unique()])
        grid.notes.append(Note("missing_codes", message, name, f"The codes are {codes}."))
        series = series.mask(missing)
        grid.masked[position] = cells_from_series(series)
    if not is_category:
        return

    uses = Counter(labels[value].strip() for value in labelled)
    names = [_level(value, labels.get(value, "").strip(), uses) for value in values]
    levels = to_labels(pd.Index(values).get_indexer(series), names, sort=False)
    numbers = series.to_numpy(float) if series.dtype.kind in "iuf" else None
    ordered = meta.variable_measure.get(name) == "ordinal"
    grid.declared[position] = Declared(levels, ordered, numbers)
    # Written back out, a code would lose its meaning, so a cell is its label.
    spelled = labels | dict(zip(values, names, strict=True))
    written = {code: spelled.get(code) or spell(code) for code in stored.dropna().unique()}
    grid.columns[position] = pa.array(stored.map(written), pa.string(), from_pandas=True)
    each = [f"{spell(value)} is {quoted(labels[value])}" for value in labelled]
    message = f"The codes in “{name}” were replaced by their value labels."
    grid.notes.append(Note("value_labels", message, name, f"{listed(each)}."))


def _declared_missing(series: pd.Series, ranges: list[dict[str, Any]]) -> pd.Series:
    missing = pd.Series(False, series.index)
    for bounds in ranges:
        missing |= series.between(bounds["lo"], bounds["hi"])
    return missing


def _level(value: Any, label: str, uses: Counter[str]) -> str:
    """The label, with its code if another code has the same label."""
    if not label:
        return spell(value)
    return label if uses[label] == 1 else f"{label} ({spell(value)})"
