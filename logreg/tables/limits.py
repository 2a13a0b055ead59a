"""How much may be read. Each limit is checked before the memory is taken."""

from logreg.errors import DataError

MAX_BYTES = 2**30
MAX_UNPACKED_BYTES = 2**30
MAX_ROWS = 10_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 120_000_000
# A sheet's cells cost far more memory than a text file's, empty ones among them.
MAX_SHEET_CELLS = 20_000_000
MAX_EMPTY_SHEET_CELLS = 6_000_000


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
