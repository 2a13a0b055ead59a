"""A pandas DataFrame as a grid."""

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.arrays import from_objects, spell
from logreg.tables.cells.levels import to_labels
from logreg.tables.formats import durations
from logreg.tables.records import CellGrid, Cells, Declared

# In `DataFrame.attrs`: the columns of a Table's own frame whose levels are already settled.
SETTLED = "logreg_settled_levels"
_TRUTH = ("False", "True")


def grid_from_frame(frame: pd.DataFrame) -> CellGrid:
    try:
        return _grid(frame)
    except UnicodeEncodeError as error:
        raise DataError(
            say(
                "The text {text} was read in the wrong encoding. Read its file with read_table, "
                "which finds the encoding.",
                text=ascii(error.object[:40]),
            )
        ) from None


def _grid(frame: pd.DataFrame) -> CellGrid:
    header = pa.array(map(_name, frame.columns), pa.string()).to_pylist()  # Arrow checks the text.
    grid = CellGrid(header, [], np.arange(1, len(frame) + 1), truth=_TRUTH)
    settled = frame.attrs.get(SETTLED, ())
    for position, (_, series) in enumerate(frame.items()):
        if not isinstance(series.dtype, pd.CategoricalDtype):
            grid.columns.append(cells := _cells_from_series(series))
            if not isinstance(cells, list) and (seconds := durations.seconds_in(cells)) is not None:
                durations.set_hours(grid, position, seconds)
            continue
        codes = series.cat.codes.to_numpy(copy=True)
        names = [spell(level, _TRUTH) for level in series.cat.categories]
        indices = pa.array(codes, mask=codes < 0)
        grid.columns.append(pa.DictionaryArray.from_arrays(indices, pa.array(names, pa.string())))
        if series.cat.ordered or header[position] in settled:
            labels = to_labels(codes, names, sort=False)
            grid.declared[position] = Declared(labels, bool(series.cat.ordered))
    return grid


def without_float32_noise(numbers: np.ndarray) -> np.ndarray:
    """0.1 for what single precision stores as 0.10000000149. Whole numbers are exact already."""
    shortest = pa.array(numbers).cast(pa.string()).cast(pa.float64()).to_numpy()
    return np.where(numbers == np.floor(numbers), numbers, shortest)


def _name(label: object) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(filter(None, (spell(part, _TRUTH) for part in parts)))


def _cells_from_series(series: pd.Series) -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        return _cells_from_series(series.sparse.to_dense())
    if isinstance(dtype, pd.StringDtype | pd.ArrowDtype) or dtype.kind in "biufMm":
        # A copy, since Arrow would share memory that the caller may later write to.
        native = dtype.newbyteorder("=") if isinstance(dtype, np.dtype) else dtype
        native = np.dtype(float) if native == np.longdouble else native
        return pa.array(series.astype(native).copy(), from_pandas=True)
    cells = series.to_numpy(object, copy=True)
    cells[series.isna().to_numpy()] = None
    return from_objects(cells.tolist())
