"""Stata data files."""

import re

import numpy as np

from logreg.messages import say
from logreg.tables.formats import durations
from logreg.tables.formats.labelled import numbers_of, read_variables, set_dates
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import CellGrid, Note
from logreg.wording import quoted_column

# The letter is the unit that is counted from 1960. The rest only says how to display it.
_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")
_CLOCK_ONLY = re.compile(r"%-?t[cC](?:HH|Hh|hH|hh)(?:MM|mm|SS|ss|am|AM|[:._s])*")
_MONTHS = {"m": 1, "q": 3, "h": 6}
_DAY = 86_400


def read_stata(data: bytes, options: ReadOptions) -> CellGrid:
    # Stata 14, whose format is 118, was the first to use Unicode.
    is_unicode = data.startswith(b"<stata_dta>") and b"<release>117" not in data[:40]
    grid, formats = read_variables("Stata", data, 2 * len(data), options, is_unicode)
    for position, display in enumerate(formats):
        date = _DATE.match(display)
        if not date or "stata_dates" in options.rules_off:
            continue
        seconds = _seconds(numbers_of(grid, position), date[1] or "d")
        if _CLOCK_ONLY.fullmatch(display) and not (np.abs(seconds) > 365 * _DAY).any():
            durations.set_hours(grid, position, seconds)
            continue
        set_dates(grid, position, "1960-01-01", seconds)
        name = grid.header[position]
        message = say(
            "{name} has one of Stata's date formats, and was read as dates.",
            name=quoted_column(name),
        )
        undo = options.without("stata_dates")
        grid.notes.append(Note("dates", message, name, "", undo, say("Read as numbers")))
    return grid


def _seconds(counts: np.ndarray, unit: str) -> np.ndarray:
    """From 1960 to the start of each millisecond, day, week, month, quarter or half-year."""
    if unit in "cC":
        return counts / 1000
    # Far beyond the year 9999 still, but safe to compute with.
    whole = np.floor(np.nan_to_num(counts).clip(-1e7, 1e7)).astype(np.int64)
    if unit == "d":
        days = whole
    elif unit == "w":  # Each of Stata's years has 52 weeks, and the first starts on 1 January.
        days = _days_to_month(whole // 52 * 12) + whole % 52 * 7
    else:
        days = _days_to_month(whole * _MONTHS[unit])
    return np.where(np.isnan(counts), np.nan, days * float(_DAY))


def _days_to_month(months: np.ndarray) -> np.ndarray:
    starts = np.datetime64("1960-01") + months.astype("timedelta64[M]")
    return (starts.astype("datetime64[D]") - np.datetime64("1960-01-01")).astype(np.int64)
