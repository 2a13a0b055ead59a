"""The calls to the native readers. isolation.py runs this file as a script.

It imports nothing of logreg, so that it starts quickly, and returns only plain values.
"""

import io
import os
import pickle
import sys
from typing import Any


def sheet_names(data: bytes) -> list[tuple[str, bool]]:
    """Each worksheet's name, and whether it is visible."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = CalamineWorkbook.from_filelike(io.BytesIO(data)).sheets_metadata
    return [
        (sheet.name, sheet.visible == SheetVisibleEnum.Visible)
        for sheet in sheets
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def sheet_cells(data: bytes, name: str, has_merges: bool) -> dict[str, Any]:
    """A sheet's filled columns by position from 0, its rows' numbers from 1, and its merges."""
    from python_calamine import CalamineWorkbook, CellError

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
    if sheet.start is None:
        return {"columns": {}, "numbers": [], "merges": []}
    top, left = sheet.start
    merges = sheet.merged_cell_ranges if has_merges else []
    # A stray cell can put a million empty rows in the way; the first of each run is enough.
    rows, numbers, follows_filled = [], [], False
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True), 1):
        is_filled = row.count(None) < len(row)
        if is_filled or follows_filled or (sheet.width == 1 and number > top):
            rows.append(row)
            numbers.append(number)
        follows_filled = is_filled
    columns: dict[int, list[Any]] = {}
    for position, cells in enumerate(zip(*rows, strict=True), left):
        if CellError in set(map(type, cells)):
            columns[position] = [c.value if isinstance(c, CellError) else c for c in cells]
        elif cells.count(None) < len(cells):
            columns[position] = list(cells)
    return {"columns": columns, "numbers": numbers, "merges": merges}


def xls_appearance(data: bytes, name: str) -> dict[str, Any]:
    """The fields of an Appearance, which calamine does not read."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    styles = [getattr(book.format_map.get(xf.format_key), "format_str", "") for xf in book.xf_list]
    formats: dict[str, list[tuple[int, int]]] = {}
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            style = kind == xlrd.XL_CELL_NUMBER and styles[sheet.cell_xf_index(row, column)]
            if style and "0" in style:
                formats.setdefault(style, []).append((row + 1, column))
    return {
        "hidden_rows": {row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden},
        "hidden_columns": {column for column, info in sheet.colinfo_map.items() if info.hidden},
        "formats": formats,
    }


def variables(reader: str, data: bytes, most_cells: int, options: dict[str, Any]) -> Any:
    """An SPSS or Stata file's columns and metadata. Only the metadata if it has too many cells."""
    import numpy as np
    import pyreadstat

    def read(**more: Any) -> Any:
        return getattr(pyreadstat, reader)(
            io.BytesIO(data),
            output_format="dict",
            disable_datetime_conversion=True,
            **options,
            **more,
        )

    _, meta = read(metadataonly=True)
    most_rows = most_cells // max(meta.number_columns, 1)
    if (meta.number_rows or 0) > most_rows:
        return {}, vars(meta)
    # The row count may be absent, so read at most one row more than is allowed.
    columns, meta = read(row_limit=meta.number_rows or most_rows + 1)
    for name, cells in columns.items():
        if meta.readstat_variable_types[name] != "string":
            columns[name] = np.array(cells, float)
    return columns, vars(meta)


def main() -> None:
    sys.path[:], function, arguments = pickle.load(sys.stdin.buffer)
    # Whatever a library prints must not mix with the result.
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        result = globals()[function](*arguments)
    except (ImportError, MemoryError) as error:
        result = error
    except Exception as error:
        result = Exception(str(error))
    with out:
        pickle.dump(result, out)


if __name__ == "__main__":
    main()
