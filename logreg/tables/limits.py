"""How much may be read. Each limit is checked before the memory is taken."""

from logreg.errors import DataError
from logreg.files import too_large
from logreg.messages import say

MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 10_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 120_000_000
# What the process that reads a workbook, or an SPSS or Stata file, may take.
READER_BASE_MEMORY = 400 << 20
READER_MEMORY_PER_BYTE = 40
MAX_READER_MEMORY = 6 << 30


def reader_memory(size: int) -> int:
    return min(READER_BASE_MEMORY + READER_MEMORY_PER_BYTE * size, MAX_READER_MEMORY)


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(too_large(MAX_BYTES))


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            say(
                "The file unpacks to more than the limit of {limit:,} MB; "
                "save the table as CSV, or with fewer rows or columns.",
                limit=MAX_UNPACKED_BYTES >> 20,
            )
        )


def allows_shape(rows: int, columns: int) -> bool:
    return rows <= MAX_ROWS and rows * columns <= MAX_CELLS


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            say(
                "The table has more than the limit of {limit:,} columns; "
                "save a copy with fewer columns.",
                limit=MAX_COLUMNS,
            )
        )
    if rows > MAX_ROWS:
        raise DataError(
            say(
                "The table has more than the limit of {limit:,} rows; save a copy with fewer rows.",
                limit=MAX_ROWS,
            )
        )
    if rows * columns > MAX_CELLS:
        raise DataError(
            say(
                "The table has more than the limit of {limit:,} cells; "
                "save a copy with fewer cells.",
                limit=MAX_CELLS,
            )
        )
