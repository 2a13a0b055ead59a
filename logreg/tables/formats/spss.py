"""SPSS system files."""

import re
import struct

import pyarrow as pa

from logreg.messages import say
from logreg.tables.formats import durations
from logreg.tables.formats.labelled import numbers_of, read_variables, set_dates
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import CellGrid, Note
from logreg.wording import quoted_column

_DATE = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
_DURATION = re.compile(r"[DM]?TIME")
_HEADER_BYTES = 176


def read_spss(data: bytes, options: ReadOptions) -> CellGrid:
    # A compressed value can take one byte, and a .zsav file is deflated as well.
    size = len(data) * (200 if data.startswith(b"$FL3") else 4)
    grid, formats = read_variables("SPSS", data, size, options, states_encoding=True)
    numeric = [p for p, cells in enumerate(grid.columns) if cells.type == pa.float64()]  # type: ignore[union-attr]
    for position in numeric:
        if _DATE.match(formats[position]):
            set_dates(grid, position, "1582-10-14", numbers_of(grid, position))
        elif _DURATION.match(formats[position]):
            durations.set_hours(grid, position, numbers_of(grid, position))
    weight = _weight_among_numbers(data)
    if weight is not None and weight < len(numeric) and "file_weight" not in options.rules_off:
        grid.weight = numeric[weight]
        name = grid.header[grid.weight]
        message = say(
            "The file weights its rows by {name} (WEIGHT BY). Whole numbers count cases, and "
            "fractions are survey weights.",
            name=quoted_column(name),
        )
        undo = options.without("file_weight")
        grid.notes.append(Note("file_weight", message, name, "", undo, say("Count each row once")))
    return grid


def _weight_among_numbers(data: bytes) -> int | None:
    """Which numeric variable is the weight, from 0. pyreadstat does not say.

    The header gives the number of its variable record, and long text takes several records.
    """
    order = "<" if data[64] in (2, 3) else ">"
    (target,) = struct.unpack_from(f"{order}i", data, 76)
    offset, numbers = _HEADER_BYTES, 0
    for record in range(1, target + 1):
        kind, width, has_label, missing_codes = struct.unpack(
            f"{order}4i", data[offset : offset + 16].ljust(16, b"\0")
        )
        if kind != 2:
            break
        if record == target and width == 0:
            return numbers
        numbers += width == 0
        offset += 32
        if has_label:
            (length,) = struct.unpack_from(f"{order}i", data, offset)
            offset += 4 + -(-length // 4) * 4
        offset += 8 * abs(missing_codes)
    return None
