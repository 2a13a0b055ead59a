"""Text to dates, in one format for a whole column."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import spread, trimmed

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)^(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|"
    rf"\d\d?[- ]{_MONTH}[- ,]+\d\d(?:\d\d)?|{_MONTH} \d\d?,? \d{{4}})(?:[ T,]+\d\d?:\d\d.*)?$"
)
_DAYS = [
    *(f"%Y{gap}%m{gap}%d" for gap in "/."),
    "%Y年%m月%d日",
    *(
        gap.join((*order, year))
        for gap in "/.-"
        for order in (("%d", "%m"), ("%m", "%d"))
        for year in ("%Y", "%y")
    ),
    *(f"%d{gap}%{month}{gap}%{year}" for gap in " -" for month in "bB" for year in "Yy"),
    *(f"%{month} %d{gap}%Y" for month in "bB" for gap in (", ", " ")),
]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


class Dates(NamedTuple):
    values: np.ndarray  # NaT where a cell is not a date
    ambiguous: bool  # read as day first, though month first fits as well


def read_dates(text: pa.Array) -> Dates | None:
    """Read cells as dates, or give None if they do not look like dates."""
    sample = [cell for cell in trimmed(spread(text, 100)).to_pylist() if re.search(r"\d", cell)]
    dated = [cell for cell in sample if re.match(DATE, cell)]
    if len(dated) * 2 <= len(sample):
        return None
    text = trimmed(text)
    try:
        iso = pc.if_else(pc.equal(text, ""), None, text).cast(pa.timestamp("us"))
        return Dates(iso.to_numpy(zero_copy_only=False), False)
    except pa.ArrowInvalid:
        pass
    times = _TIMES if any(":" in cell for cell in dated) else [""]
    days = [day for day in _DAYS if _count(_parse([_day_of(cell) for cell in dated], [day]))]
    readings = [_parse(text, [day + time for time in times] + ["ISO8601"]) for day in days]
    readings = sorted(readings or [_parse(text, ["ISO8601"])], key=_count, reverse=True)
    rivals = [reading for reading in readings[1:] if _count(reading) == _count(readings[0])]
    return Dates(readings[0], any(not np.array_equal(r, readings[0], True) for r in rivals))


def _day_of(cell: str) -> str:
    return re.sub(r"[ T,]+\d\d?:\d\d.*", "", cell)


def _count(dates: np.ndarray) -> int:
    return int((~np.isnat(dates)).sum())


def _parse(text: pa.Array | list[str], forms: list[str]) -> np.ndarray:
    """Each cell in the first form that fits it. Times with an offset become UTC."""
    cells = np.array(text, dtype=object)
    dates = np.full(len(cells), np.datetime64("NaT", "us"))
    for form in forms:
        if (left := np.isnat(dates)).any():
            parsed = pd.to_datetime(cells[left], format=form, errors="coerce", utc=True)
            dates[left] = parsed.tz_localize(None).as_unit("us").to_numpy()
    return dates
