"""Parquet files."""

from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import limits
from logreg.tables.formats.dataframe import grid_from_frame, without_float32_noise
from logreg.tables.records import CellGrid


def read_parquet(data: bytes) -> CellGrid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        meta = file.metadata
        limits.check_shape(meta.num_rows, meta.num_columns)
        groups = (meta.row_group(index) for index in range(meta.num_row_groups))
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        # Repeated text is stored once, so its full size shows only as it is read.
        batches, size = [], 0
        for batch in file.iter_batches():
            batches.append(batch)
            limits.check_unpacked(size := size + batch.nbytes)
        table = pa.Table.from_batches(batches, file.schema_arrow).replace_schema_metadata()
        table.validate(full=True)
        described = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise DataError(say("The Parquet file is damaged or cut off; export it again.")) from None
    # An index that pandas stored without a name is not data.
    table = table.select([i for i, n in enumerate(table.column_names) if n != "__index_level_0__"])
    pandas_types = {column.get("field_name"): column for column in described}
    columns = [
        _series(cells, pandas_types.get(name, {}))
        for name, cells in zip(table.column_names, table.columns, strict=True)
    ]
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    return grid_from_frame(frame.set_axis(table.column_names, axis="columns"))


def _series(cells: pa.ChunkedArray, stored: dict[str, Any]) -> pd.Series:
    """Parquet holds a month, or a category of numbers, as integers; pandas notes what they were."""
    if isinstance(cells.type, pa.BaseExtensionType):
        cells = pa.chunked_array([piece.storage for piece in cells.chunks], cells.type.storage_type)
    if str(stored.get("numpy_type")).startswith("period["):
        ordinals = cells.fill_null(pd.NaT.value).to_numpy()
        return pd.Series(pd.arrays.PeriodArray(ordinals, pd.PeriodDtype(stored["numpy_type"])))
    if pa.types.is_float32(cells.type):
        return pd.Series(without_float32_noise(cells.to_numpy()))
    if pa.types.is_dictionary(cells.type):
        return cells.to_pandas()
    series = pd.Series(pd.arrays.ArrowExtensionArray(cells))
    if stored.get("pandas_type") == "categorical" and not pa.types.is_nested(cells.type):
        ordered = bool((stored.get("metadata") or {}).get("ordered"))
        return series.astype(pd.CategoricalDtype(ordered=ordered))
    return series
