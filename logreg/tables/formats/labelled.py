"""What SPSS and Stata files share: variables with labels, value labels and missing codes."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import limits
from logreg.tables.arrays import spell
from logreg.tables.formats.dataframe import without_float32_noise
from logreg.tables.formats.decoding import to_utf8
from logreg.tables.formats.isolation import ReaderError, ReaderMemoryError, run_isolated
from logreg.tables.quoting import LISTED, counted_cells, named_rows
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import CellGrid, Note, ValueLabels
from logreg.wording import listed, quoted_column

_FIRST_DAY, _END_OF_DAYS = np.datetime64("0001-01-01", "us"), np.datetime64("10000-01-01", "us")


def read_variables(
    program: str, data: bytes, size: int, options: ReadOptions, states_encoding: bool
) -> tuple[CellGrid, list[str]]:
    """The grid, and each column's display format. `size` is the most that the file unpacks to."""
    reader, settings = {"SPSS": ("read_sav", {"user_missing": True}), "Stata": ("read_dta", {})}[
        program
    ]
    damaged = say(
        "The {program} file is damaged or cut off; save it again, or export it as CSV.",
        program=program,
    )
    # ISO 8859-1 hands the bytes on unchanged, to be decoded as any other file's are.
    is_raw = bool(options.encoding) or not states_encoding
    given: dict[str, Any] = {**settings, "encoding": "ISO-8859-1" if is_raw else None}
    try:
        columns, found = run_isolated("variables", size, reader, data, limits.MAX_CELLS, given)
    except ReaderMemoryError:
        raise DataError(
            say(
                "The {program} file needs more than the limit of memory, so it is damaged or too "
                "large; save it again with fewer rows or columns, or export it as CSV.",
                program=program,
            )
        ) from None
    except ReaderError as error:
        if not is_raw and ("encoding" in str(error) or "codec" in str(error)):
            raise DataError(
                say(
                    "Some text in the {program} file is not in the encoding that the file "
                    "states; choose its encoding. If none fits, the file is damaged.",
                    program=program,
                )
            ) from None
        raise DataError(damaged) from None
    meta = SimpleNamespace(**found)
    limits.check_shape(meta.number_rows or 0, meta.number_columns)
    if not all(columns) or len(set(map(len, columns.values()))) != 1:
        raise DataError(damaged)

    grid = CellGrid([], [], np.arange(1, meta.number_rows + 1))
    decode = _decoder(grid, columns, meta, options) if is_raw else lambda text: text
    for name, cells in columns.items():
        _add_column(grid, name, cells, meta, decode)
    return grid, [meta.original_variable_types.get(name) or "" for name in columns]


def numbers_of(grid: CellGrid, position: int) -> np.ndarray:
    return np.asarray(grid.columns[position], float)


def set_dates(grid: CellGrid, position: int, epoch: str, seconds: np.ndarray) -> None:
    """Make a column dates, from the seconds since `epoch`."""
    start = np.datetime64(epoch, "us")
    low, high = ((day - start) / np.timedelta64(1, "s") for day in (_FIRST_DAY, _END_OF_DAYS))
    valid = (seconds >= low) & (seconds < high - 1)
    offsets = np.round(np.where(valid, seconds, 0) * 1000).astype("timedelta64[ms]")
    dates = pa.array(start + offsets, mask=~valid)
    is_days = not (offsets.astype(np.int64) % 86_400_000).any()
    grid.columns[position] = dates.cast(pa.date32()) if is_days else dates
    grid.shown.pop(position, None)
    grid.value_labels.pop(position, None)
    if (far := ~valid & ~np.isnan(seconds)).any():
        name, rows = grid.header[position], grid.row_numbers[far]
        message = say(
            "In {name}, dates outside the years 1 to 9999 leave {cells} missing ({where}).",
            name=quoted_column(name),
            cells=counted_cells(len(rows)),
            where=named_rows(rows),
        )
        grid.notes.append(Note("unreadable", message, name))


def _decoder(
    grid: CellGrid, columns: dict[str, Any], meta: Any, options: ReadOptions
) -> Callable[[Any], Any]:
    """Decode all the file's text at once, and give the function that looks each piece up."""
    pieces = [*columns, *meta.column_labels]
    for labels in meta.variable_value_labels.values():
        pieces += [*labels, *labels.values()]
    for cells in columns.values():
        pieces += dict.fromkeys(cells) if isinstance(cells, list) else ()
    raw = [text for text in dict.fromkeys(pieces) if isinstance(text, str) and not text.isascii()]
    # A piece may hold line breaks, so they are counted to cut the pieces apart again.
    decoded = to_utf8("\n".join(raw).encode("latin-1"), options)
    lines = iter(decoded.text.decode().split("\n"))
    texts = {text: "\n".join(next(lines, "") for _ in text.split("\n")) for text in raw}
    grid.found = ReadOptions(encoding=decoded.codec)
    grid.notes += decoded.notes
    grid.questions += decoded.questions
    return lambda text: texts.get(text, text)


def _add_column(
    grid: CellGrid, key: str, cells: Any, meta: Any, decode: Callable[[Any], Any]
) -> None:
    position, name = len(grid.columns), decode(key)
    if isinstance(cells, list):
        series = pd.Series(list(map(decode, cells)), dtype="str")
    elif meta.readstat_variable_types[key] == "float":
        series = pd.Series(without_float32_noise(cells.astype(np.float32)))
    else:
        series = pd.Series(cells)
    grid.header.append(name)
    grid.columns.append(pa.array(series, from_pandas=True))
    missing = pd.Series(False, series.index)
    for bounds in meta.missing_ranges.get(key, []):
        missing |= series.between(decode(bounds["lo"]), decode(bounds["hi"]))
    if missing.any():
        rows = grid.row_numbers[missing]
        message = say(
            "In {name}, the file's own codes for a missing value leave {cells} missing ({where}).",
            name=quoted_column(name),
            cells=counted_cells(len(rows)),
            where=named_rows(rows),
        )
        codes = listed([spell(code) for code in series[missing].unique()], LISTED)
        grid.notes.append(
            Note("missing_codes", message, name, say("The codes are {codes}.", codes=codes))
        )
        grid.shown[position] = grid.columns[position]
        grid.columns[position] = pa.array(series.mask(missing), from_pandas=True)
    if labels := meta.variable_value_labels.get(key):
        names = {decode(code): decode(label) for code, label in labels.items()}
        grid.value_labels[position] = ValueLabels(
            names, meta.variable_measure.get(key) == "ordinal"
        )
    if label := decode(meta.column_names_to_labels.get(key) or "").strip():
        grid.labels[position] = label
