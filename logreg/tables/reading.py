"""The way in: from a path, bytes, an open file or pasted text to a Table."""

import io
import os
from pathlib import PureWindowsPath
from typing import IO, Any

from logreg.errors import DataError
from logreg.files import read_whole
from logreg.messages import say
from logreg.tables import limits
from logreg.tables.arrays import release_memory
from logreg.tables.formats import read_bytes, read_text
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import NO_ROWS, Book, CellGrid, Sheet
from logreg.tables.rows.book import grid_from_book
from logreg.tables.rows.sheet import grid_from_sheet
from logreg.tables.table import Table, table_from_grid

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any]


def read_table(source: Source, *, name: str | None = None, **options: Any) -> Table:
    """Read a table from a path, bytes or an open file. The content tells the format.

    `options` are the fields of `ReadOptions`, such as `sheet`, `encoding`, `header_row` and
    `decimal`. One left as None is found from the file; `Table.found` says what was used.
    """
    chosen = ReadOptions.of(options)
    content = _content(source)
    table = table_from_grid(read_grid(content, chosen), _file_name(source, name), chosen, content)
    release_memory()
    return table


def read_pasted(text: str, *, name: str = "Pasted cells", **options: Any) -> Table:
    """Read cells copied from a spreadsheet. Takes the options of `read_table`."""
    if not text.strip():
        raise DataError(
            say("The pasted text is empty; copy the cells with their header row first.")
        )
    return read_table(io.StringIO(text, newline=""), name=name, **options)


def _file_name(source: Source, name: str | None) -> str:
    path = name or (
        source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    )
    if not isinstance(path, str | os.PathLike):
        return "table"
    # A Windows path is split at either kind of slash. On Linux a name may be no valid Unicode.
    return PureWindowsPath(path).name.encode(errors="replace").decode()


def _content(source: Source) -> bytes | str:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        return read_whole(source, limits.MAX_BYTES)
    if not hasattr(source, "seekable"):
        raise DataError(
            "Pass a path, bytes or an open file. For a DataFrame, use Table.from_frame."
        )
    try:
        if source.seekable():
            source.seek(0)
        blocks = []
        size = 0
        while block := source.read(64 << 20):
            blocks.append(block)
            limits.check_bytes(size := size + len(block))
    except UnicodeDecodeError:
        raise DataError(
            say("The file was opened as text in the wrong encoding; pass its path instead.")
        ) from None
    return blocks[0][:0].join(blocks) if blocks else b""


def read_grid(data: bytes | str, options: ReadOptions) -> CellGrid:
    """The file's header and rows of data, with the cells not yet typed."""
    limits.check_bytes(len(data))
    if isinstance(data, str):
        found: Sheet | Book | CellGrid = read_text(
            data.removeprefix("\ufeff").encode(errors="replace"), options
        )
    else:
        found = read_bytes(data, options)
    match found:
        case Book():
            grid = grid_from_book(found, options)
        case Sheet():
            grid = grid_from_sheet(found, options)
        case _:  # The format itself says what its columns are.
            grid = found
    if not len(grid.row_numbers):
        raise DataError(NO_ROWS)
    return grid
