"""A first look at a table, before any model."""

from logreg.analysis.observed import along
from logreg.charts import effects
from logreg.charts.general import bars
from logreg.design.cases import Cases
from logreg.report.blocks import Block, Chart, Text
from logreg.report.topics.phrases import being
from logreg.tables import Table
from logreg.wording import counted, listed, percent, quoted

# In the order in which they could change a result.
RECEIPT = {
    "ambiguous_number": "took one of two readings of a number",
    "ambiguous_date": "took one of two readings of a date",
    "unreadable": "found unreadable cells",
    "unsaved_formulas": "found formulas with no saved value",
    "no_header": "found no header",
    "skipped_rows": "skipped rows",
    "skipped_columns": "skipped columns",
    "merged_labels": "merged spellings",
    "merged_cells": "filled merged cells",
    "missing_markers": "read markers as missing",
    "missing_codes": "read declared codes as missing",
    "number_format": "converted formatted numbers",
    "value_labels": "used value labels",
    "sheet": "chose a sheet",
    "encoding": "detected the encoding",
    "renamed": "renamed columns",
    "dates": "read dates",
}


def receipt_line(table: Table) -> str:
    kinds = {note.kind for note in table.notes}
    done = [phrase for kind, phrase in RECEIPT.items() if kind in kinds]
    done += ["tidied cells"] * bool(kinds - set(RECEIPT))
    size = f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')}."
    return f"{size} " + (
        f"In reading it, logreg {listed(done, 6)}." if done else "Read just as it is."
    )


def outcome_along(cases: Cases, name: str) -> list[Block]:
    bins, outcome = along(cases, name), cases.outcome.column
    if not len(bins.shown().rows):
        return [Text(f"There are too few rows at each value of {quoted(name)} to draw.")]
    if cases.task == "multiclass":
        figure = effects.by_class(name, bins, cases.classes)
    else:
        title = (
            f"Share with {being(outcome, cases.classes[1])}"
            if cases.classes
            else f"Average {outcome}"
        )
        y = effects.outcome_axis(title, bool(cases.classes))
        figure = effects.along(
            name, effects.levels_of(bins.shown().x), bins, len(bins.means) - 1, [], y
        )
    caption = (
        f"How {quoted(outcome)} varies along {quoted(name)}, with nothing else held equal. "
        "Groups of under 5 rows are not drawn."
    )
    return [Chart(figure, caption)]


def missing_costs(cases: Cases) -> list[Block]:
    account = cases.account
    if not account.gaps:
        return [Text("No column in the model has a missing value.")]
    share = percent(account.incomplete / account.eligible)
    caption = (
        f"Missing values cost {counted(account.incomplete, 'row')} ({share}). Leaving out a "
        "column with a long bar wins rows back."
    )
    return [
        Chart(bars(account.gaps, "Rows with no value"), caption, "Which columns cost the most rows")
    ]
