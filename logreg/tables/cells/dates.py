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
_YEAR = r"(?:1[89]|20)\d\d"
_YEAR_AND_MONTH = rf"(?i)^(?:{_YEAR}(?:[-/]\d\d?|年\d\d?月)|(?:\d\d?[-/]|{_MONTH}[- ]){_YEAR})$"
_TERM = r"\d{4}[-/][1-4]|[1-4][-/]\d{4}"  # A semester or a quarter.
_MONTHS = ["%Y-%m", "%Y/%m", "%Y年%m月", "%m/%Y", "%m-%Y", "%b %Y", "%B %Y", "%b-%Y", "%B-%Y"]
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
    month_first: bool = False
    open_at: int | None = None  # if day and month fit in either order, a cell where that matters
    are_months: bool = False  # each is then its first day
    since_1930: bool = False  # years of two digits run from then, as in Excel, and not from 1969
    open_century_at: int | None = None  # a cell where that matters


def read_dates(text: pa.Array, month_first: bool, century: str | None) -> Dates | None:
    """Read cells as dates, or give None if they do not look like dates.

    `month_first` decides where both orders fit. `century` is "earlier" or "later" for the years 30
    to 68; if None, they go where they lie closer to the other years.
    """
    sample = [cell for cell in trimmed(spread(text, 100)).to_pylist() if re.search(r"\d", cell)]
    dated = [cell for cell in sample if re.match(DATE, cell)]
    if len(dated) * 2 <= len(sample):
        return _read_months(text, sample)
    text = trimmed(text)
    try:
        iso = pc.if_else(pc.equal(text, ""), None, text).cast(pa.timestamp("us"))
        return Dates(whole(iso).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        pass
    if sum(cell[4] == "-" and cell[:4].isdigit() for cell in dated) * 2 > len(dated):
        return Dates(_parse(text, ["ISO8601"]))
    days, clock = _split_times(text)
    examples = pa.array([re.sub(_TIME, "", cell) for cell in dated])
    forms = [form for form in _forms(month_first) if _count(_parse(examples, [form]))] or _DAYS[:1]
    read = {form: _parse(days, [form]) for form in forms}
    form = max(forms, key=lambda form: _count(read[form]))
    best = read[form]
    rivals = [other for other in read.values() if _count(other) == _count(best)]
    open_at = _first(np.any([x != best for x in rivals], axis=0) & ~np.isnat(best))
    dates = Dates(best + clock, form.startswith("%m"), open_at)
    if "%y" not in form:
        return dates
    earlier = _parse(days, [form], since_1930=True) + clock
    dates = dates._replace(open_century_at=_first(earlier < dates.values))
    is_later = century == "later" if century else _span(dates.values) < _span(earlier)
    return dates if is_later else dates._replace(values=earlier, since_1930=True)


def _first(flags: np.ndarray) -> int | None:
    return int(flags.argmax()) if flags.any() else None


def _span(dates: np.ndarray) -> int:
    """In calendar years."""
    years = dates[~np.isnat(dates)].astype("M8[Y]").astype(int)
    return int(np.ptp(years)) if len(years) else 0


def _read_months(text: pa.Array, sample: list[str]) -> Dates | None:
    if not sample or not all(re.match(_YEAR_AND_MONTH, cell) for cell in sample):
        return None
    if all(map(_is_season, sample)) or all(re.fullmatch(_TERM, cell) for cell in sample):
        return None
    text = trimmed(text)
    months = _parse(text, _MONTHS)
    # One that is no month, as 2024-37, shows them all to be weeks or codes.
    is_other = np.isnat(months) & matches(text, _YEAR_AND_MONTH)
    return None if is_other.any() else Dates(months, are_months=True)


def _is_season(cell: str) -> bool:
    """As 2011-12, which runs into the next year."""
    return cell[:4].isdigit() and cell[5:] == str(int(cell[:4]) + 1)[2:]


def read_each_date(text: pa.Array, month_first: bool, since_1930: bool) -> np.ndarray:
    """Each cell in whichever form fits it, whatever the others have."""
    text = trimmed(text)
    days, clock = _split_times(text)
    iso = _parse(pc.if_else(matches(text, r"^\d{4}-\d\d?-"), text, ""), ["ISO8601"])
    others = _parse(days, _forms(month_first) + _MONTHS, since_1930) + clock
    return np.where(np.isnat(iso), others, iso)


def _forms(month_first: bool) -> list[str]:
    return sorted(_DAYS, key=lambda form: form.startswith("%m") != month_first)


def _split_times(text: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Days and times each repeat far more than their pairs do, so they are read apart."""
    times = _parse(pc.replace_substring_regex(text, _BEFORE_TIME, r"\1"), _TIMES)
    clock = np.where(
        matches(text, ":"), times - np.datetime64("1900-01-01"), np.timedelta64(0, "s")
    )
    return pc.replace_substring_regex(text, _TIME, ""), clock


def _count(dates: np.ndarray) -> int:
    return int((~np.isnat(dates)).sum())


def _parse(text: pa.Array, forms: list[str], since_1930: bool = False) -> np.ndarray:
    """Each cell in the first form that fits it. Times with an offset become UTC."""
    encoded = whole(text.dictionary_encode())
    cells = encoded.dictionary.to_numpy(zero_copy_only=False)
    dates = np.full(len(cells), np.datetime64("NaT", "us"))
    for form in forms:
        if (left := np.isnat(dates)).any():
            parsed = pd.to_datetime(cells[left], format=form, errors="coerce", utc=True)
            if since_1930 and "%y" in form:
                parsed = parsed.where(parsed.year < 2030, parsed - pd.DateOffset(years=100))
            dates[left] = parsed.tz_localize(None).as_unit("us").to_numpy()
    return dates[encoded.indices.to_numpy()]
