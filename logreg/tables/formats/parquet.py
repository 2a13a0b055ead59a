"""Parquet files."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.formats.frames import grid_from_frame
from logreg.tables.records import Grid


def read_parquet(data: bytes) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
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
    except (pa.ArrowException, OSError, UnicodeError):
        raise DataError("The Parquet file is damaged or cut off; export it again.") from None
    # An index that pandas stored without a name is not data.
    table = table.select([i for i, n in enumerate(table.column_names) if n != "__index_level_0__"])
    return grid_from_frame(table.to_pandas(types_mapper=_pandas_type))


def _pandas_type(kind: pa.DataType) -> pd.ArrowDtype | None:
    """Arrow's own types keep whole numbers with gaps whole; a dictionary is a category."""
    return None if pa.types.is_dictionary(kind) else pd.ArrowDtype(kind)
