"""CSV and its relatives as a grid."""

import csv
import io
import re
from itertools import islice

import numpy as np

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.formats.parsing import DelimitedText
from logreg.tables.formats.separators import Dialect, find_dialect, text_lines, usual_width
from logreg.tables.options import ReadOptions
from logreg.tables.records import Cells, Grid, Note
from logreg.tables.rows.body import find_body
from logreg.tables.rows.header import SAMPLE_ROWS, Header, Sample, find_header

EMPTY = "The file is empty; check that it was saved with the data in it."
_SEP_LINE = re.compile(rb'(?i)"?sep=([ -/:-@|~\t])"?[,;\t]*(?:\r\n?|\n)')


def read_delimited(data: bytes, header_row: int | None) -> Grid:
    """Read UTF-8 text. Rows are numbered as a spreadsheet would; refusals name the line."""
    if data.endswith(b"\x1a"):  # the end-of-file mark of old programs
        data = data[:-1]
    if not re.search(rb'[^\s,;|"]', data):
        raise DataError(EMPTY)
    declared = _SEP_LINE.match(data)
    dialect = find_dialect(data, declared[1].decode() if declared else None, header_row or 1)
    if dialect.padded:
        data = _without_padding(data, dialect)
    text = DelimitedText(data, dialect.separator)

    rows = []
    for row, _ in islice(text.records(), SAMPLE_ROWS + (header_row or 0)):
        limits.check_shape(0, len(row))
        rows.append(row)
    if declared:
        rows[0] = [""]
    if not any(map(Sample.folded, rows)):
        raise DataError(EMPTY)
    header = find_header(rows, np.arange(1, len(rows) + 1), header_row)
    names, width = _fit_header(text, header, rows[header.body :])
    columns, short = text.parse(header.body, width)
    numbers = np.arange(header.body + 1, header.body + 1 + len(columns[0]))

    body = find_body(names, columns, numbers)
    for index, count in short.items():
        if body.rows[index] and count <= body.columns[-1]:
            text.refuse_ragged(int(numbers[index]), count, body.columns[-1] + 1)
    kept: list[Cells] = []
    for position in body.columns:
        column, columns[position] = columns[position], None
        kept.append(column if body.rows.all() else column.filter(body.rows))
    return Grid(
        header=[names[position] for position in body.columns],
        columns=kept,
        row_numbers=numbers[body.rows],
        notes=header.notes + body.notes,
        set_aside=body.set_aside,
        found=ReadOptions(header_row=header.row),
        separator=dialect.separator,
    )


def _without_padding(data: bytes, dialect: Dialect) -> bytes:
    """Arrow cannot skip spaces before a quote, so write such a file again without them."""
    DelimitedText(data, dialect.separator, padded=True).check_quotes(0)
    out = io.StringIO()
    csv.writer(out, delimiter=dialect.separator).writerows(dialect.records(text_lines(data)))
    return out.getvalue().encode()


def _fit_header(
    text: DelimitedText, header: Header, rows: list[list[str]]
) -> tuple[list[str], int]:
    """The names and the width of the table, where header and rows differ in length."""
    rows = [row for row in rows if "".join(row).strip()]
    names, width = header.cells, usual_width(rows)
    if not names:
        return [""] * width, width
    named = max(position for position, name in enumerate(names, 1) if name.strip())
    full = [row for row in rows if len(row) == width]
    if width <= len(names) or not any("".join(row[len(names) :]).strip() for row in full):
        width = max(width, named)
        return (names + [""] * width)[:width], width
    if width == len(names) + 1 and len({row[0] for row in full}) == len(rows) > 2:
        message = "The header is one name short, so the first column was taken for row names."
        header.notes.append(Note("row_names", message))
        return ["", *names], width
    return names, len(names)
