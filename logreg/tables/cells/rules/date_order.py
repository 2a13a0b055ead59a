"""Whether the day or the month comes first in 01/02/2024."""

import pyarrow as pa

from logreg.messages import say
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.dates import Dates
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import quoted_cell
from logreg.tables.records import Answer, Note
from logreg.wording import quoted_column


def decide(context: Context, text: pa.Array, dates: Dates, reading: Reading) -> Reading:
    day_first = context.choosing("dates", "day_first")
    month_first = context.choosing("dates", "month_first")
    if dates.are_months:
        context.note(
            "dates",
            say(
                "{name} was read as dates, each the first of its month.",
                name=quoted_column(context.name),
            ),
            "",
            Answer(say("Read as labels"), context.choosing("months", "off")),
        )
    elif dates.open_at is None:
        message = say("{name} was read as dates.", name=quoted_column(context.name))
        context.notes.append(Note("dates", message, context.name))
    elif context.choice("dates") and dates.month_first:
        message = say(
            "{name} was read as dates, with the month first.", name=quoted_column(context.name)
        )
        context.note("dates", message, "", Answer(say("Put the day first"), day_first))
    elif context.choice("dates"):
        message = say(
            "{name} was read as dates, with the day first.", name=quoted_column(context.name)
        )
        context.note("dates", message, "", Answer(say("Put the month first"), month_first))
    else:
        message = say(
            "The dates in {name} were read with the day first, though the month could be first.",
            name=quoted_column(context.name),
        )
        context.note("ambiguous_date", message, "", Answer(say("Put the month first"), month_first))
        context.ask(
            "day_or_month",
            say(
                "{name} has dates such as {cell}. Which comes first?",
                name=quoted_column(context.name),
                cell=quoted_cell(text[dates.open_at].as_py().strip()),
            ),
            Answer(say("The day"), day_first),
            Answer(say("The month"), month_first),
        )
    return reading.with_rule("month_first" if dates.month_first else "day_first")
