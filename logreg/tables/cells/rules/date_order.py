"""Whether the day or the month comes first in 01/02/2024."""

import pyarrow as pa

from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.dates import Dates
from logreg.tables.cells.rules.context import Context
from logreg.tables.records import Answer, Note, quoted


def decide(context: Context, text: pa.Array, dates: Dates, reading: Reading) -> Reading:
    name, order = context.name, "month" if dates.month_first else "day"
    if dates.open_at is None:
        context.notes.append(Note("dates", f"“{name}” was read as dates.", name))
    elif context.choice("dates"):
        other = "day" if dates.month_first else "month"
        undo = Answer(f"Put the {other} first", context.choosing("dates", f"{other}_first"))
        context.note("dates", f"“{name}” was read as dates, with the {order} first.", "", undo)
    else:
        month_first = context.choosing("dates", "month_first")
        message = (
            f"The dates in “{name}” were read with the day first, though the month could be first."
        )
        context.note("ambiguous_date", message, "", Answer("Put the month first", month_first))
        context.ask(
            "day_or_month",
            f"“{name}” has dates such as {quoted(text[dates.open_at].as_py().strip())}. "
            "Which comes first?",
            Answer("The day", context.choosing("dates", "day_first")),
            Answer("The month", month_first),
        )
    return reading.with_rule("month_first" if dates.month_first else "day_first")
