"""Dates that lost their format in a spreadsheet: 45292 under "visit_date" is 1 January 2024."""

import re
from dataclasses import replace

import numpy as np

from logreg.messages import say
from logreg.tables.arrays import spell, spell_number
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Answer
from logreg.wording import quoted_column

_DAY_ZERO = np.datetime64("1899-12-30", "us")
_FIRST, _LAST = 3654, 58441  # 1910 and 2060.
# 1970. R, SAS and Stata count from other days, and their numbers stay below this.
_SURE_FROM = 25569
_DATE_NAME = re.compile(
    r"\b(?:dates?|dob|fecha|(?:birth|start|end|due|visit|order|hire)date|birthday|timestamp)\b"
    r"|datum\b|日期|日付|дата"
)
_AMOUNT_NAME = re.compile(r"\b(?:to date|(?:at|on|by|per|since|from|until)\b.*\bdate|days|id)\b")


def decide(context: Context, column: TypedColumn) -> TypedColumn:
    """The column of numbers, as dates if its name and all its values say so."""
    choice, name = context.choice("day_numbers"), context.name
    if column.kind != "number" or choice == "off" or not (choice or _is_date_name(name)):
        return column
    days = column.values[~np.isnan(column.values)]
    if not choice and (column.unit or days.min() < _FIRST or days.max() > _LAST):
        return column
    if not 0 < days.min() <= days.max() < 2 * _LAST:
        return column
    example = {"number": spell_number(float(days[0])), "date": level(days[0])}
    as_numbers = context.choosing("day_numbers", "off")
    if not choice and np.median(days) < _SURE_FROM:
        context.ask(
            "possible_dates",
            say(
                "Does {name} hold dates? In Excel, {number} stands for {date}.",
                name=quoted_column(name),
                **example,
            ),
            Answer(say("Yes, they are dates"), context.choosing("day_numbers", "on")),
            Answer(say("No, they are numbers"), as_numbers),
        )
        return column
    context.note(
        "day_numbers",
        say(
            "{name} holds Excel's numbers for days, and was read as dates.",
            name=quoted_column(name),
        ),
        say("{number} was read as {date}.", **example),
        Answer(say("Read as numbers"), as_numbers),
    )
    return replace(column, kind="date", values=_dates(column.values), is_plain=False)


def level(number: float) -> str | None:
    """The date that a number stands for, as a column of dates spells it."""
    return spell(_dates(np.array([number])).item()) if 0 < number < 2 * _LAST else None


def _dates(days: np.ndarray) -> np.ndarray:
    return _DAY_ZERO + np.round(days * 86_400).astype("timedelta64[s]")


def _is_date_name(name: str) -> bool:
    """Not "sales_to_date" or "balance at due date", which are amounts."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", name).lower()
    return bool(_DATE_NAME.search(words)) and not _AMOUNT_NAME.search(words)
