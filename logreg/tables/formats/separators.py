"""Find what separates the cells of a text file."""

import csv
import io
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from logreg.tables.rows.row_sample import SAMPLE_ROWS, is_value, usual_width

# Stands in for the separator of a file with one column.
NO_SEPARATOR = "\x1f"
_SEPARATORS = "\t;,|"
_SAMPLE_CHARACTERS = 200_000
_ONE_NUMBER = re.compile(r"\W*(?:\d+|\d{1,3}(?:[., ]\d{3})+)(?:[.,]\d+)?\W*")

# The default refuses a cell of more than 128 KB, which free text can reach.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


class Dialect(NamedTuple):
    separator: str
    padded: bool = False  # spaces after a separator are not part of the next cell

    def records(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded)


def text_lines(data: bytes) -> io.TextIOWrapper:
    """The lines of UTF-8 text with their own line ends, decoded as they are needed."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def first_lines(data: bytes, start: int) -> list[str]:
    """Enough lines from line `start` on to judge a file by."""
    lines = list(islice(text_lines(data), start - 1, start + SAMPLE_ROWS))
    # A few long lines say as much as many short ones.
    return lines[: max(5, bisect(list(accumulate(map(len, lines))), _SAMPLE_CHARACTERS))]


def find_dialect(lines: list[str], declared: str | None) -> Dialect:
    text = "".join(lines)
    dialects = [
        Dialect(separator, _is_padded(text, separator))
        for separator in declared or _SEPARATORS
        if declared or separator in text
    ]
    if declared:
        return dialects[0]
    scores = {dialect: _score(lines, dialect) for dialect in dialects}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    spaces = Dialect(" ", padded=True)
    return spaces if _is_spaced(lines, spaces) else Dialect(NO_SEPARATOR)


def _is_padded(text: str, separator: str) -> bool:
    """Whether a space comes between a separator and an opening quote."""
    unquoted = re.sub(rf'(?m)(^|[{separator}])"[^"]*(?:""[^"]*)*"', r"\1", text)
    return bool(re.search(rf'[{separator}] +"', unquoted))


def _score(lines: list[str], dialect: Dialect) -> float:
    """A vote of the rows that agree on their width; 0 if they do not make a table.

    A cell counts for more if no rival separator is left in it, which tells `1,5;2,5` apart.
    """
    rows = [row for row in dialect.records(lines) if "".join(row).strip() or len(row) > 1]
    width = usual_width(rows)
    first = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if first is None:
        return 0
    split = sum(len(row) > 1 for row in rows)
    if first and (split < 2 or split * 2 <= len(rows) - first or _is_one_column(rows, dialect)):
        return 0
    agreeing = [row for row in rows if len(row) == width]
    rival = re.compile(f'[{_SEPARATORS}"]')
    cells = [cell for row in agreeing[:30] for cell in row[:100]]
    clean = sum(not rival.search(cell) or is_value(cell) for cell in cells)
    # Lines vote, so that a quote which swallows many of them does not lose the vote.
    votes = sum(1 + "".join(row).count("\n") for row in agreeing)
    return votes * (1 + clean / len(cells))


def _is_one_column(rows: list[list[str]], dialect: Dialect) -> bool:
    """Whether the commas under a one-word header are all inside numbers: 1,5."""
    split = [",".join(row) for row in rows if len(row) > 1]
    return dialect.separator == "," and all(_ONE_NUMBER.fullmatch(line) for line in split)


def _is_spaced(lines: list[str], dialect: Dialect) -> bool:
    """Spaces also come inside labels, so they separate only if all rows agree and hold numbers."""
    rows = [row for row in dialect.records(lines) if row]
    width = usual_width(rows)
    return (
        len(rows) > 1
        and len(rows[0]) >= max(2, width - 1)
        and all(len(row) == width for row in rows[1:])
        and any(is_value(cell) for cell in rows[-1])
        and (width > 2 or all(is_value(cell) for cell in rows[-1]))
        and not _ONE_NUMBER.fullmatch(" ".join(rows[-1]))
    )
