"""Quotes that do not mean what CSV takes them to mean."""

import re
from collections.abc import Iterator
from typing import NoReturn

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.cells.levels import fold
from logreg.tables.formats.parsing import line_end
from logreg.tables.formats.separators import NO_SEPARATOR, Dialect, find_dialect, first_lines
from logreg.tables.quoting import LISTED
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Note
from logreg.tables.rows.row_sample import RowSample, is_value, usual_width
from logreg.tables.words import NUMBER_MARKERS
from logreg.wording import listed

# A line that is one quoted cell. A spreadsheet may have added empty cells after it.
_WRAPPED = r'(?<![^\r\n])"((?:[^"\r\n]++|"")++)"[;,\t]*+(?![^\r\n])'
_REST_OF_LINE = re.compile(rb"[^\r\n]*")
_JUDGED_BYTES = 20_000


def unwrap_rows(data: bytes, options: ReadOptions, notes: list[Note]) -> bytes:
    """A CSV file that was opened with the wrong separator is saved with whole rows in quotes."""
    if "rows_in_quotes" in options.rules_off or not _has_wrapped_rows(data, options):
        return data
    message = say("Whole rows were enclosed in quotes, and were split into their cells.")
    undo = options.without("rows_in_quotes")
    notes.append(Note("rows_in_quotes", message, undo=undo, undo_label=say("Leave them whole")))
    return re.sub(_WRAPPED.encode(), lambda row: row[1].replace(b'""', b'"'), data)


def _has_wrapped_rows(data: bytes, options: ReadOptions) -> bool:
    lines = [line for line in first_lines(data, options.header_row or 1) if line.strip()]
    wrapped = {line: row for line in lines if (row := re.match(_WRAPPED, line))}
    if not wrapped:
        return False
    bare = [wrapped[line][1].replace('""', '"') if line in wrapped else line for line in lines]
    dialect = find_dialect(bare, None)
    # With the table's own separator after it, the quoted text is just a row's first cell.
    if dialect.separator in (NO_SEPARATOR, " ") or any(
        row[0].endswith(dialect.separator) for row in wrapped.values()
    ):
        return False
    rows = [_cells(line, dialect) for line in bare]
    width = usual_width(rows)
    inner = [row for row, line in zip(rows, lines, strict=True) if line in wrapped]
    outer = [row for row, line in zip(rows, lines, strict=True) if line not in wrapped]
    # One quoted column of "Smith, Jo" or "red,blue" has a name that does not split.
    if any(len(row) == width for row in outer):
        whole = [row for row in inner if len(row) == width and not _is_spaced(row)]
        return len(whole) * 2 > len(inner)
    split = [row for row in inner if len(row) > 1]
    with_numbers = [any(is_value(fold(cell)) for cell in row) for row in split]
    has_header = not any(with_numbers[:1]) and sum(with_numbers) * 2 >= len(split)
    return len(split) > 1 and (len(rows[0]) > 1 or (has_header and width > 2))


def mend_stray(
    data: bytes, dialect: Dialect, options: ReadOptions, notes: list[Note]
) -> tuple[bytes, int]:
    """The text with stray quotes escaped, and the number of line breaks left inside cells.

    Parsers let a quote swallow the lines after it without a word. Two that pair up around whole
    rows are ordinary characters; one that is never properly closed is refused.
    """
    gap = dialect.separator.encode()
    end = line_end(data)
    shape = _RowShape(data, dialect, options)
    pieces, lines, done, breaks = [], [], 0, 0
    line = 1
    for start, stop in _open_cells(data, dialect):
        spanned = data.count(end, start, stop)
        # A file with thousands of such cells means them, so there only the long ones are judged.
        is_meant = "stray_quotes" in options.rules_off or (breaks > 10_000 and spanned < 10)
        if is_meant or not shape.has_rows(start, stop):
            breaks += spanned
            continue
        line += data.count(end, done, start)
        lines += [line, line + spanned]
        line += spanned
        inside = data[start : stop - 1]
        first = re.match(rb"[^\r\n%b]*" % re.escape(gap), inside)
        assert first
        last = b'""""' if inside.endswith((gap, b"\n", b"\r")) else b'"'
        escaped = b'"' + first[0].replace(b'"', b'""') + b'"'
        pieces += [data[done:start], escaped, inside[first.end() :], last]
        done = stop
    if not lines:
        return data, breaks
    message = say(
        'The quotes (") on lines {lines} have whole rows between them, '
        "so they were read as ordinary characters.",
        lines=listed(map(str, lines), LISTED),
    )
    undo = options.without("stray_quotes")
    notes.append(Note("stray_quotes", message, undo=undo, undo_label=say("Read as one cell")))
    return b"".join([*pieces, data[done:]]), breaks


def _open_cells(data: bytes, dialect: Dialect) -> Iterator[tuple[int, int]]:
    """Where each quoted cell that runs over a line's end starts and stops."""
    edge = rb"\r\n" + re.escape(dialect.separator.encode())
    # In a padded file, a quote also opens a cell after spaces.
    opens = edge + b" " if dialect.padded else edge
    # Skip plain text, quotes inside a cell, and quoted cells that close on their own line.
    pattern = re.compile(
        rb'(?:[^"]++|(?<=[^%b])"|"(?:[^"\r\n]++|"")*+")*+' % opens
        + rb'("(?:[^"]++|"")*+)(" *(?![^%b]))?' % edge
    )
    position = 0
    while cell := pattern.match(data, position):
        if not cell[2]:
            _refuse(data, cell.start(1))
        position = cell.end(1) + 1
        yield cell.start(1), position


def _refuse(data: bytes, position: int) -> NoReturn:
    line = data.count(line_end(data), 0, position) + 1
    raise DataError(
        say(
            'A quote (") opens on line {line} and is not closed; close or remove it and save the '
            "file again.",
            line=line,
        )
    )


class _RowShape:
    """What a row of this file looks like, learnt from the rows that stand on one line."""

    def __init__(self, data: bytes, dialect: Dialect, options: ReadOptions) -> None:
        self.data, self.dialect = data, dialect
        records = dialect.records(first_lines(data, options.header_row or 1))
        rows = [row for row in records if row and not re.search("[\r\n]", "".join(row))]
        self.width = usual_width(rows)
        self.widths = {len(row) for row in rows if len(row) * 2 > self.width}
        self.numeric = RowSample(rows or [[]]).numeric
        self.is_spaced = sum(map(_is_spaced, rows)) * 2 > len(rows)

    def has_rows(self, start: int, stop: int) -> bool:
        """Whether the lines that a quoted cell spans are each a row of the table."""
        data, gap = self.data, self.dialect.separator.encode()
        if self.width < 2 or data.count(gap, start, stop) < min(self.widths) - 1:
            return False
        before = data[_line_start(data, start) : start]
        inside = data[start + 1 : min(stop - 1, start + _JUDGED_BYTES)]
        after = _REST_OF_LINE.match(data, stop)
        assert after
        text = before + inside + (after[0] if stop - start <= _JUDGED_BYTES else b"")
        lines = [line for line in text.decode(errors="ignore").splitlines() if line.strip()]
        # With two columns, a few lines of an address can pass for rows.
        enough = len(lines) > (1 if self.width > 2 else 3)
        return enough and sum(map(self._is_row, lines)) >= 0.6 * len(lines)

    def _is_row(self, line: str) -> bool:
        cells = _cells(line, self.dialect)
        # Numbers in their places show a row even if it has a separator too many.
        if len(cells) > self.width and self.numeric:
            cells = cells[: self.width]
        if len(cells) not in self.widths:
            return False
        numbers = [fold(cells[column]) for column in self.numeric if column < len(cells)]
        fitting = sum(not cell or is_value(cell) or cell in NUMBER_MARKERS for cell in numbers)
        return fitting >= 0.75 * len(numbers) and (self.is_spaced or not _is_spaced(cells))


def _line_start(data: bytes, position: int) -> int:
    floor = max(0, position - _JUDGED_BYTES)
    feed = max(floor, data.rfind(b"\n", floor, position) + 1)
    return max(feed, data.rfind(b"\r", feed, position) + 1)


def _cells(line: str, dialect: Dialect) -> list[str]:
    return next(dialect.records([line]), [])


def _is_spaced(cells: list[str]) -> bool:
    """Whether a space follows a separator, as it follows a comma in a sentence."""
    return any(cell.startswith(" ") for cell in cells[1:])
