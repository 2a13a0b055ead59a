"""Delimited UTF-8 text to columns of cells, or to a refusal that names the line."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.csv

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.arrays import in_threads
from logreg.tables.formats.separators import Dialect, text_lines
from logreg.tables.records import NO_ROWS
from logreg.wording import counted

_BLOCK = 1 << 20
_MOST_LINES_IN_A_ROW = 50_000


def _refuse_quote(line: int) -> NoReturn:
    raise DataError(
        f'A quote (") opens on line {line} and is not closed; close or remove it and save the '
        "file again."
    )


class DelimitedText:
    """Delimited UTF-8 text, read quickly by Arrow or, to find a line, slowly by Python."""

    def __init__(self, data: bytes, separator: str, padded: bool = False) -> None:
        self.data, self.separator, self.padded = data, separator, padded
        self.has_quotes = b'"' in data

    def records(self) -> Iterator[tuple[list[str], list[str]]]:
        """Each row's cells, and the lines that they were written on."""
        taken: list[str] = []

        def lines() -> Iterator[str]:
            for number, line in enumerate(text_lines(self.data), 1):
                taken.append(line)
                if len(taken) > _MOST_LINES_IN_A_ROW:
                    _refuse_quote(number - len(taken) + 1)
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
        short: dict[int, int] = {}
        try:
            table = self._read_even(start, width)
        except pa.ArrowInvalid:
            table, short = self._read_uneven(pa.py_buffer(self.data)[start:], skip, width)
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
        line, last = 1, self._count_lines()
        for _, lines in self.records():
            if len(lines) > 1:
                # Two stray quotes can pair up, with whole rows between them.
                rows = width > 2 and all(s.count(self.separator) == width - 1 for s in lines)
                is_open = rows or not sound.fullmatch("".join(lines))
            else:
                is_open = line >= last and bool(unclosed.search(lines[0]))
                is_open = is_open and not sound.fullmatch(lines[0])
            if is_open:
                _refuse_quote(line)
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

    def _read_even(self, start: int, width: int) -> pa.Table:
        data = pa.py_buffer(self.data)
        if self.has_quotes:
            return self._read(data[start:], width, threads=True)
        # Arrow's own threads hold on to the memory that they parse in. Without quotes, any
        # line end is a safe place to share the work among threads that end.
        parts = []
        while start < len(data):
            end = self.data.find(b"\n", start + 4 * _BLOCK) + 1 or len(data)
            parts.append(data[start:end])
            start = end
        return pa.concat_tables(in_threads(lambda part: self._read(part, width), parts))

    def _read(
        self, body: pa.Buffer, width: int, threads: bool = False, on_uneven: object = None
    ) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            # Only without threads does Arrow number an uneven row; a large block fits a long one.
            pyarrow.csv.ReadOptions(
                column_names=[str(position) for position in range(width)],
                use_threads=threads,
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
            table = self._read(body, width, on_uneven=take)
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
