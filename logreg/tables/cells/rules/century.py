"""Whether 13/03/55 is in 1955, as a birth would be, or in 2055, as the end of a loan."""

import pyarrow as pa

from logreg.messages import say
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.dates import Dates
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import quoted_cell
from logreg.tables.records import Answer
from logreg.wording import quoted_column


def decide(context: Context, text: pa.Array, dates: Dates, reading: Reading) -> Reading:
    if dates.open_century_at is not None:
        name = quoted_column(context.name)
        earlier = Answer(say("1930 to 1968"), context.choosing("century", "earlier"))
        later = Answer(say("2030 to 2068"), context.choosing("century", "later"))
        taken, other = (earlier, later) if dates.since_1930 else (later, earlier)
        context.note(
            "ambiguous_date",
            say(
                "In {name}, the years 30 to 68 were read as {years}.", name=name, years=taken.label
            ),
            "",
            Answer(say("Read as {years}", years=other.label), other.options),
        )
        if not context.choice("century"):
            question = say(
                "{name} has dates such as {cell}. What do the years 30 to 68 stand for?",
                name=name,
                cell=quoted_cell(text[dates.open_century_at].as_py().strip()),
            )
            context.ask("century", question, taken, other)
    return reading.with_rule("since_1930") if dates.since_1930 else reading
