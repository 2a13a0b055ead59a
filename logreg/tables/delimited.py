"""CSV and its relatives as a grid. Arrow parses; this decides what its rows mean."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.csv

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.body import find_body
from logreg.tables.header import SAMPLE_ROWS, Header, find_header
from logreg.tables.records import NO_ROWS, Cells, Grid, Note, ReadOptions, counted
from logreg.tables.separators import Dialect, find_dialect, text_lines, usual_width

EMPTY = "The file is empty; check that it was saved with the data in it."
_SEP_LINE = re.compile(rb'(?i)"?sep=([ -/:-@|~\t])"?[,;\t]*(?:\r\n?|\n)')
_BLOCK = 1 << 20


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
    text = _Text(data, dialect.separator)

    rows = [row for row, _ in islice(text.records(), SAMPLE_ROWS + (header_row or 0))]
    limits.check_shape(0, max(map(len, rows)))
    if declared:
        rows[0] = []
    if not any("".join(row).strip() for row in rows):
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
        found=ReadOptions(header_row=header.row),
        separator=dialect.separator,
    )


def _without_padding(data: bytes, dialect: Dialect) -> bytes:
    """Arrow cannot skip spaces before a quote, so write such a file again without them."""
    _Text(data, dialect.separator, padded=True).check_quotes(0)
    out = io.StringIO()
    csv.writer(out, delimiter=dialect.separator).writerows(dialect.records(text_lines(data)))
    return out.getvalue().encode()


def _fit_header(text: "_Text", header: Header, rows: list[list[str]]) -> tuple[list[str], int]:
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


class _Text:
    """Delimited UTF-8 text, read quickly by Arrow or, to find a line, slowly by Python."""

    def __init__(self, data: bytes, separator: str, padded: bool = False) -> None:
        self.data, self.separator, self.padded = data, separator, padded
        self.has_quotes = b'"' in data

    def records(self) -> Iterator[tuple[list[str], list[str]]]:
        """Each row's cells, and the lines that they were written on."""
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for line in text_lines(self.data):
                taken.append(line)
                yield line

        for row in Dialect(self.separator, self.padded).records(lines()):
            yield row, taken.copy()
            taken.clear()

    def parse(self, skip: int, width: int) -> tuple[list[pa.ChunkedArray], dict[int, int]]:
        """The columns after `skip` rows, and the number of cells in each row that was short."""
        head = [line for _, lines in islice(self.records(), skip) for line in lines]
        start = len("".join(head).encode())
        if start == len(self.data):
            self.check_quotes(width)
            raise DataError(NO_ROWS)
        lines = self._count_lines() - len(head)
        limits.check_shape(lines, width)
        body = pa.py_buffer(self.data)[start:]
        short: dict[int, int] = {}
        try:
            table = self._read(body, width)
        except pa.ArrowInvalid:
            table, short = self._read_uneven(body, skip, width)
        last_line = self.data[-_BLOCK:].rstrip().rpartition(b"\n")[2]
        if table.num_rows != lines or len(head) != skip or last_line.count(b'"') % 2:
            self.check_quotes(width)
        return table.columns, short

    def check_quotes(self, width: int) -> None:
        """Refuse a quote that swallows the lines after it, which parsers do without a word."""
        if not self.has_quotes:
            return
        gap = re.escape(self.separator)
        cell = rf'(?: *"(?:[^"]++|"")*+" *|(?!{" *" * self.padded}")[^{gap}\r\n]*+)'
        sound = re.compile(rf"{cell}(?:{gap}{cell})*+[\r\n]*")
        unclosed = re.compile(rf'(?:^|{gap})"(?:[^"]++|"")*+\Z')
        line = 1
        for _, lines in self.records():
            if len(lines) > 1:
                # Two stray quotes can pair up, with whole rows between them.
                rows = width > 2 and all(s.count(self.separator) == width - 1 for s in lines)
                is_open = rows or not sound.fullmatch("".join(lines))
            else:
                is_open = bool(unclosed.search(lines[0]) and not sound.fullmatch(lines[0]))
            if is_open:
                raise DataError(
                    f'A quote (") opens on line {line} and is not closed; close or remove it and '
                    "save the file again."
                )
            line += len(lines)

    def refuse_ragged(self, row: int, count: int, width: int) -> NoReturn:
        self.check_quotes(width)
        line = 1 + sum(len(lines) for _, lines in islice(self.records(), row - 1))
        if count > width:
            remedy = "remove the extra value, or put quotes around one that holds the separator"
        elif line >= self._count_lines():
            remedy = "the file may have been cut off, so export it again or remove that line"
        else:
            remedy = "add the missing values or remove that line"
        raise DataError(
            f"Line {line} has {counted(count, 'value')} where the table has "
            f"{counted(width, 'column')}; {remedy}."
        )

    def _count_lines(self) -> int:
        end = b"\n" if b"\n" in self.data else b"\r"
        data = np.frombuffer(self.data, np.uint8)
        blocks = (data[start : start + _BLOCK] for start in range(0, len(data), _BLOCK))
        ends = sum(int(np.count_nonzero(block == ord(end))) for block in blocks)
        return ends + (not self.data.endswith(end))

    def _read(self, body: pa.Buffer, width: int, on_uneven: object = None) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            # Only without threads does Arrow number an uneven row; a large block fits a long one.
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(width)],
                use_threads=on_uneven is None,
                block_size=_BLOCK if on_uneven is None else 16 * _BLOCK,
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=self.has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )

    def _read_uneven(
        self, body: pa.Buffer, skip: int, width: int
    ) -> tuple[pa.Table, dict[int, int]]:
        """Pad short rows, which may be notes or totals, and cut empty cells off long ones."""
        uneven: dict[int, list[str]] = {}
        too_long: list[tuple[int, int]] = []

        def take(row: pyarrow.csv.InvalidRow) -> str:
            cells = next(csv.reader([row.text], delimiter=self.separator))
            if "".join(cells[width:]).strip():
                too_long.append((skip + row.number, len(cells)))
                return "error"
            uneven[row.number - 1] = cells[:width]
            return "skip"

        try:
            table = self._read(body, width, take)
        except pa.ArrowInvalid:
            if too_long:
                self.refuse_ragged(*too_long[0], width)
            self.check_quotes(width)
            raise DataError(
                "A line of this file is too long to be a row; save the table again as CSV."
            ) from None
        padded = [cells + [""] * (width - len(cells)) for cells in uneven.values()]
        patch = [pa.array([row[i] for row in padded], pa.string()) for i in range(width)]
        is_uneven = np.zeros(table.num_rows + len(uneven), bool)
        is_uneven[list(uneven)] = True
        table = pa.concat_tables([table, pa.table(patch, names=table.column_names)])
        if is_uneven[: len(is_uneven) - len(uneven)].any():
            table = table.take(np.argsort(np.argsort(is_uneven, kind="stable")))
        return table, {index: len(cells) for index, cells in uneven.items() if len(cells) < width}
