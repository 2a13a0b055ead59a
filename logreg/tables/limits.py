"""How much may be read. Each limit is checked before the memory is taken."""

from logreg.errors import DataError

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
        raise DataError(
            f"The file is larger than the limit of {MAX_BYTES >> 20:,} MB; "
            "save a copy with fewer rows or columns."
        )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20:,} MB; "
            "save the table as CSV, or with fewer rows or columns."
        )


def allows_shape(rows: int, columns: int) -> bool:
    return rows <= MAX_ROWS and rows * columns <= MAX_CELLS


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise DataError(
                f"The table has more than the limit of {limit:,} {what}; "
                f"save a copy with fewer {what}."
            )
