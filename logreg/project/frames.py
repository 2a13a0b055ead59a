"""A table that came from a DataFrame has no file, so a project stores its columns as Parquet.

Each field's metadata has the column's header, and says how its values stand for cells. The
schema's has the receipt.
"""

import io
import json
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from logreg.errors import DataError
from logreg.messages import say
from logreg.project.plain import from_plain, to_plain
from logreg.tables import Note, ReadOptions, Table, limits
from logreg.tables.arrays import is_number, spell
from logreg.tables.formats.dataframe import SETTLED

Stored = tuple[Any, dict[str, Any]]  # A column's values, and its metadata.


def to_parquet(table: Table) -> bytes:
    """The cells as they came, so that they are cleaned as before, and go back out as they came.

    Where the DataFrame's own type decided, as a Categorical's order does, the cells alone give
    another column, and the typed one is stored instead.
    """
    columns = {name: _cells(table, name) for name in table.columns}
    content = _write(table, columns)
    if typed := _differences(table, from_parquet(content, table.options)):
        content = _write(table, columns | {name: _typed(table, name) for name in typed})
        if lost := _differences(table, from_parquet(content, table.options)):
            raise DataError(
                say(
                    "The column “{name}” cannot be stored exactly. Convert it to numbers or text.",
                    name=lost[0],
                )
            )
    return content


def from_parquet(content: bytes, options: ReadOptions) -> Table:
    frame, notes = _read(content)
    return replace(Table.from_frame(frame, **vars(options)), notes=notes)


def read_again(table: Table, options: ReadOptions) -> Table:
    """The table that the same DataFrame would give with other options."""
    frame = _read(to_parquet(table))[0]
    return replace(Table.from_frame(frame, **vars(options)), name=table.name)


def _read(content: bytes) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    file = pq.ParquetFile(pa.BufferReader(content))
    limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
    batches, size = [], 0
    for batch in file.iter_batches():
        limits.check_unpacked(size := size + batch.nbytes)
        batches.append(batch)
    stored = pa.Table.from_batches(batches, file.schema_arrow)
    about = [json.loads(field.metadata[b"logreg"]) for field in stored.schema]
    frame = pd.DataFrame(dict(enumerate(map(_series, stored.columns, about))))
    frame.columns = pd.Index([column["header"] for column in about])
    frame.attrs[SETTLED] = [column["header"] for column in about if "levels" in column]
    notes = from_plain(tuple[Note, ...], json.loads(stored.schema.metadata[b"logreg"]))
    return frame, notes


def _cells(table: Table, name: str) -> Stored:
    cells = table.cells(name)
    if isinstance(cells, list):
        return pa.array(map(_as_json, cells), pa.string()), {"mixed": True}
    return cells, {}


def _as_json(cell: Any) -> str:
    cell = cell.item() if isinstance(cell, np.number | np.bool_) else cell
    if cell is None or isinstance(cell, int):
        return json.dumps(cell)
    return json.dumps(float(cell) if is_number(cell) else spell(cell))


def _typed(table: Table, name: str) -> Stored:
    if table.kinds[name] != "category":
        return pa.array(table.frame[name], from_pandas=True), {}
    codes, levels = table.labels(name)
    return pa.array(codes), {"levels": levels, "ordered": table.is_ordered(name)}


def _series(values: pa.ChunkedArray, about: dict[str, Any]) -> pd.Series:
    if "levels" in about:
        labels = pd.Categorical.from_codes(values.to_numpy(), about["levels"], about["ordered"])
        return pd.Series(labels)
    if "mixed" in about:
        return pd.Series(list(map(json.loads, values.to_pylist())), dtype=object)
    return pd.Series(pd.arrays.ArrowExtensionArray(values))


def _write(table: Table, columns: dict[str, Stored]) -> bytes:
    schema = pa.schema(
        pa.field(name, values.type, metadata={"logreg": json.dumps({"header": header, **about})})
        for header, (name, (values, about)) in zip(table.header, columns.items(), strict=True)
    )
    schema = schema.with_metadata({"logreg": json.dumps(to_plain(table.notes))})
    file = io.BytesIO()
    pq.write_table(pa.table([values for values, _ in columns.values()], schema=schema), file)
    return file.getvalue()


def _differences(table: Table, other: Table) -> list[str]:
    frame, other_frame = table.frame, other.frame
    return [
        name
        for name in table.columns
        if not frame[name].equals(other_frame[name])
        or (table.kinds[name] == "category" and table.labels(name)[1] != other.labels(name)[1])
    ]
