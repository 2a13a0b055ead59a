"""CSV and its relatives as a sheet."""

import csv
import io
import re

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.formats import quotes
from logreg.tables.formats.parsing import count_lines, parse_by_lines, parse_whole
from logreg.tables.formats.separators import Dialect, find_dialect, first_lines, text_lines
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Note, Sheet
from logreg.tables.rows.row_sample import usual_width

_SEP_LINE = re.compile(rb'(?i)"?sep=([ -/:-@|~\t])"?[,;\t]*(?=[\r\n])')


def read_delimited(data: bytes, options: ReadOptions) -> Sheet:
    """Read UTF-8 text. Rows are numbered as a spreadsheet would; refusals name the line."""
    if data.endswith(b"\x1a"):  # the end-of-file mark of old programs
        data = data[:-1]
    if not re.search(rb'[^\s,;|"]', data):
        raise DataError(say("The file is empty; check that it was saved with the data in it."))
    declared = None
    if line := _SEP_LINE.match(data):
        declared, data = line[1].decode(), data[line.end() :]
    first = options.header_row or 1
    notes: list[Note] = []
    data = quotes.unwrap_rows(data, options, notes)
    lines = first_lines(data, first)
    dialect = find_dialect(lines, declared)
    if dialect.padded:
        data = _without_padding(quotes.mend_stray(data, dialect, options, notes)[0], dialect)
        dialect = Dialect(dialect.separator)
        lines = first_lines(data, first)
    width = usual_width(dialect.records(lines))

    sheet = parse_by_lines(data, dialect.separator, width)
    if sheet is None:
        data, breaks = quotes.mend_stray(data, dialect, options, notes)
        sheet = parse_whole(data, dialect.separator, width, count_lines(data) - breaks)
    sheet.notes = notes
    return sheet


def _without_padding(data: bytes, dialect: Dialect) -> bytes:
    """Arrow cannot skip spaces before a quote, so write such a file again without them."""
    out = io.StringIO()
    csv.writer(out, delimiter=dialect.separator).writerows(dialect.records(text_lines(data)))
    return out.getvalue().encode()
