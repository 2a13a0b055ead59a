"""Delimited UTF-8 text to columns of cells, with Arrow."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from logreg.errors import DataError
from logreg.messages import say
from logreg.parallel import each
from logreg.tables import limits
from logreg.tables.arrays import MAX_THREADS
from logreg.tables.records import Sheet

_PART = 4 << 20
_BLOCK = 16 << 20  # No row can be longer.


class _Part(NamedTuple):
    columns: list[pa.ChunkedArray]
    lengths: np.ndarray


def count_lines(data: bytes) -> int:
    end = line_end(data)
    octets = np.frombuffer(data, np.uint8)
    blocks = (octets[start : start + _PART] for start in range(0, len(octets), _PART))
    ends = sum(int(np.count_nonzero(block == ord(end))) for block in blocks)
    return ends + (not data.endswith(end))


def parse_by_lines(data: bytes, separator: str, width: int) -> Sheet | None:
    """The quick way, in threads. None if a quote runs over a line's end, or may do so."""
    lines, end, has_quotes = count_lines(data), line_end(data), b'"' in data
    if has_quotes and not limits.allows_shape(lines, width):
        return None
    limits.check_shape(lines, width)
    # Arrow's own threads hold on to the memory that they parse in, so the work is shared here.
    parts, start = [], 0
    while start < len(data):
        stop = data.find(end, start + _PART) + 1 or len(data)
        if data.count(b'"', data.rfind(end, 0, stop - 1) + 1, stop) % 2:
            return None
        parts.append(pa.py_buffer(data)[start:stop])
        start = stop
    try:
        parsed = each(lambda p: _parse(p, separator, width, lines), parts, max_threads=MAX_THREADS)
        sheet = _joined(list(parsed), separator)
    except DataError:
        if has_quotes:
            return None
        raise
    return sheet if len(sheet.row_numbers) == lines or not has_quotes else None


def parse_whole(data: bytes, separator: str, width: int, rows: int) -> Sheet:
    """The way for cells that hold line breaks, in a file of about `rows` rows."""
    limits.check_shape(rows, width)
    columns, lengths = _parse(pa.py_buffer(data), separator, width, rows)
    if b"\r" in data:
        # Arrow drops the \n of a quoted \r\n that straddles two blocks, so make all breaks alike.
        for position, column in enumerate(columns):
            columns[position] = pc.replace_substring(
                pc.replace_substring(column, "\r\n", "\n"), "\r", "\n"
            )
    return _joined([_Part(columns, lengths)], separator)


def line_end(data: bytes) -> bytes:
    return b"\n" if b"\n" in data else b"\r"


def _parse(data: pa.Buffer, separator: str, width: int, rows: int) -> _Part:
    """Arrow reads rows of one length at a time, so each other length gets a turn of its own."""
    indices: dict[int, list[int]] = defaultdict(list)
    texts: dict[int, list[str]] = defaultdict(list)

    def put_by(row: pyarrow.csv.InvalidRow) -> str:
        indices[row.actual_columns].append(row.number - 1)
        texts[row.actual_columns].append(row.text)
        return "skip"

    even = _read(data, separator, width, put_by)
    if not texts:
        return even
    limits.check_shape(rows, max(texts))
    others = [
        _read(pa.py_buffer("\n".join([*lines, ""]).encode()), separator, length)
        for length, lines in texts.items()
    ]
    moved = np.concatenate(list(indices.values()))
    columns, lengths = _stacked([even, *others])
    order = np.argsort(np.concatenate([np.delete(np.arange(len(lengths)), moved), moved]))
    return _Part([column.take(order) for column in columns], lengths[order])


def _read(data: pa.Buffer, separator: str, width: int, on_uneven: object = None) -> _Part:
    limits.check_shape(0, width)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            # Only without threads does Arrow number an uneven row.
            pyarrow.csv.ReadOptions(
                column_names=list(map(str, range(width))), use_threads=False, block_size=_BLOCK
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
    except pa.ArrowInvalid:
        raise DataError(
            say("A line of this file is too long to be a row; save the table again as CSV.")
        ) from None
    return _Part(table.columns, np.full(table.num_rows, width, np.int16))


def _stacked(parts: list[_Part]) -> _Part:
    """One part under another, with empty cells to the right of the narrower ones."""
    width = max(len(part.columns) for part in parts)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    for columns, lengths in parts:
        blank = [pa.repeat("", len(lengths))] if len(columns) < width else []
        for position, pile in enumerate(chunks):
            pile += columns[position].chunks if position < len(columns) else blank
    stacked = [pa.chunked_array(pile, pa.string()) for pile in chunks]
    return _Part(stacked, np.concatenate([part.lengths for part in parts]))


def _joined(parts: list[_Part], separator: str) -> Sheet:
    columns, lengths = _stacked(parts)
    return Sheet(columns, np.arange(1, len(lengths) + 1), separator=separator, lengths=lengths)
