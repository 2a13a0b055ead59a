"""Numbers and dates that a user types about a column, read as that column is written."""

import re

import numpy as np
import pyarrow as pa

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Table
from logreg.tables.cells.dates import read_each_date
from logreg.tables.cells.numbers import read_numbers
from logreg.wording import quoted, value

_THOUSANDS = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"


def decimal_mark(table: Table, name: str) -> str | None:
    """None where the file stores numbers and not text, and so shows no mark."""
    return table.decimal(name) if table.found.decimal else None


def as_typed(number: float, mark: str | None) -> str:
    """A number as it should be typed."""
    return value(number).replace(",", "").replace(".", mark or ".")


def typed_number(text: str, mark: str | None) -> float | None:
    """None for nothing. `mark` decides only where both marks fit, as in 1,500."""
    if not (text := text.strip()):
        return None
    with_point, with_comma = (
        float(read_numbers(pa.array([text]), each, "").numbers[0]) for each in (".", ",")
    )
    if np.isnan(with_point) and np.isnan(with_comma):
        raise DataError(
            say(
                "{text} is not a number. Type one such as {example}.",
                text=quoted(text),
                example=as_typed(12.5, mark),
            )
        )
    if mark is None and "," in text and re.fullmatch(_THOUSANDS, text):
        raise DataError(_unclear(text, mark))
    is_comma = np.isnan(with_point) or (mark == "," and not np.isnan(with_comma))
    return with_comma if is_comma else with_point


def cut_points(text: str, mark: str | None = ".") -> list[float]:
    """From "18 40", "18, 40" or "18,5; 25". A bare "18,40" is one number only by the mark."""
    parts = [part for part in re.split(r"[;；，、\s]+|,(?!\d)", text) if part]
    if not parts:
        raise DataError(say("Type the values to cut at as plain numbers, such as: 18 40 65"))
    for part in parts:
        # Without semicolons, a comma may be meant to separate; and "1 000" would be two cuts.
        may_separate = ";" not in text or re.fullmatch(_THOUSANDS, part)
        if ("," in part and mark != "," and may_separate) or re.match(r"0\d\d", part):
            raise DataError(_unclear(text.strip(), mark))
    return [number for part in parts if (number := typed_number(part, mark)) is not None]


def _unclear(text: str, mark: str | None) -> str:
    return say(
        "{text} is unclear. Write decimals as in {example}, with no thousands marks, and put a "
        "space between numbers.",
        text=quoted(text),
        example=as_typed(12.5, mark),
    )


def typed_day(text: str, table: Table, name: str, is_end: bool) -> str | None:
    """As 2024-01-31, or None for nothing. A year alone is its first day, or as an end its last."""
    if not (text := text.strip()):
        return None
    if re.fullmatch(r"[12]\d{3}", text):
        return f"{text}-12-31" if is_end else f"{text}-01-01"
    if re.fullmatch(r"\d{4}-\d\d?", text):
        text = ""  # pandas would take a month for its first day, which is wrong for an end.
    rules = table.reading(name).rules
    day_first, month_first = (
        read_each_date(pa.array([text]), order, "since_1930" in rules)[0] for order in (False, True)
    )
    if np.isnat(day_first):
        raise DataError(say("Type a whole date, such as 2024-01-31, or a year."))
    if day_first != month_first and "." not in text and not _shows_order(table, name):
        raise DataError(
            say(
                "In {text}, either the day or the month could be first. Type it as in 2024-01-31.",
                text=quoted(text),
            )
        )
    return str((month_first if "month_first" in rules else day_first).astype("M8[D]"))


def _shows_order(table: Table, name: str) -> bool:
    """Whether the column's own cells are written as in 31/01/2024 or 01/31/2024."""
    first = int(table.frame[name].notna().argmax())
    return bool(re.match(r"\s*\d\d?[-/.]\d", str(table.cells(name)[first])))
