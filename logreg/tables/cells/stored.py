"""Columns that the source stored as numbers or as dates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import EXACT_WHOLE, whole
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Cells


def stored_column(values: Cells, shown: Cells, reading: Reading) -> TypedColumn | None:
    """The column, if all of it was stored so."""
    if isinstance(values, list):
        return None
    kind = values.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        if values.null_count == len(values):
            return TypedColumn("empty", shown, np.full(len(values), np.nan), reading=reading)
        local = pc.local_timestamp(values) if getattr(kind, "tz", None) else values
        dates = whole(local.cast(pa.timestamp("us"), safe=False))
        return TypedColumn("date", shown, dates.to_numpy(zero_copy_only=False), reading=reading)
    numbers = as_floats(values)
    return None if numbers is None else TypedColumn("number", shown, numbers, reading=reading)


def as_floats(values: pa.Array | pa.ChunkedArray) -> np.ndarray | None:
    """None unless they are numbers that floats hold exactly."""
    kind = values.type
    if pa.types.is_integer(kind):
        if any(abs(end or 0) > EXACT_WHOLE for end in pc.min_max(values).as_py().values()):
            return None
    elif not (pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return None
    # Through text, a decimal becomes the float nearest to it.
    exact = values.cast(pa.string()) if pa.types.is_decimal(kind) else values
    return whole(exact.cast(pa.float64(), safe=False)).to_numpy(zero_copy_only=False)
