"""Printing users' text, which must not be able to command the terminal."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import TextIO

from logreg.messages import spoken

# Control characters other than a line feed, and the marks that reorder a line.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str, stream: TextIO) -> str:
    """With an escape such as \\x1b for each control, and for what the stream cannot encode."""
    shown = _CONTROLS.sub(lambda found: ascii(found.group())[1:-1], text)
    encoding = stream.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def _line(text: str, stream: TextIO) -> str:
    return visible(spoken(text), stream).replace("\n", "\\n")


def tell(message: str) -> None:
    """One line on standard error."""
    print(_line(message, sys.stderr), file=sys.stderr)


def print_file(content: bytes) -> None:
    """UTF-8 text: as it is into a pipe or a file, and made harmless for a terminal."""
    if sys.stdout.isatty():
        print(visible(content.decode("utf-8-sig"), sys.stdout), end="")
    else:
        sys.stdout.buffer.write(content)


def print_table(rows: Sequence[Sequence[str]], text_columns: int) -> None:
    """The first few columns are set to the left, and the rest to the right."""
    cells = [[_line(cell, sys.stdout) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (
            cell + gaps[at] if at < text_columns else gaps[at] + cell for at, cell in enumerate(row)
        )
        print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    """Joiners and combining accents take no room."""
    letters = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
