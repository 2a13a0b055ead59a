"""Text to dates, in one format for a whole column."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import matches, spread, trimmed, whole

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
_TIMES = ["%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p"]
_TIME = r"[ T,]+\d\d?:\d\d.*"
_BEFORE_TIME = r"^[^:]*[ T,](\d\d?:)|^[^:]*$"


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
        return Dates(whole(iso).to_numpy(zero_copy_only=False), False)
    except pa.ArrowInvalid:
        pass
    if sum(cell[4] == "-" and cell[:4].isdigit() for cell in dated) * 2 > len(dated):
        return Dates(_parse(text, ["ISO8601"]), False)
    # Days and times each repeat far more than their pairs do.
    times = _parse(pc.replace_substring_regex(text, _BEFORE_TIME, r"\1"), _TIMES)
    clock = np.where(
        matches(text, ":"), times - np.datetime64("1900-01-01"), np.timedelta64(0, "s")
    )
    days = pc.replace_substring_regex(text, _TIME, "")
    examples = pa.array([re.sub(_TIME, "", cell) for cell in dated])
    forms = [form for form in _DAYS if _count(_parse(examples, [form]))] or _DAYS[:1]
    best, *others = sorted((_parse(days, [form]) for form in forms), key=_count, reverse=True)
    rivals = [other for other in others if _count(other) == _count(best)]
    return Dates(best + clock, any(not np.array_equal(rival, best, True) for rival in rivals))


def _count(dates: np.ndarray) -> int:
    return int((~np.isnat(dates)).sum())


def _parse(text: pa.Array, forms: list[str]) -> np.ndarray:
    """Each cell in the first form that fits it. Times with an offset become UTC."""
    encoded = whole(text.dictionary_encode())
    cells = encoded.dictionary.to_numpy(zero_copy_only=False)
    dates = np.full(len(cells), np.datetime64("NaT", "us"))
    for form in forms:
        if (left := np.isnat(dates)).any():
            parsed = pd.to_datetime(cells[left], format=form, errors="coerce", utc=True)
            dates[left] = parsed.tz_localize(None).as_unit("us").to_numpy()
    return dates[encoded.indices.to_numpy()]
