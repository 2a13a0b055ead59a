"""A first look at a table, before any model."""

import plotly.graph_objects as go

from logreg.analysis.observed import Bins, along
from logreg.charts import effects
from logreg.charts.general import bars
from logreg.design.cases import TRIAL, Cases
from logreg.design.labels import ROWS, column_with_unit
from logreg.design.study import Study
from logreg.messages import column, paragraph, say, say_count
from logreg.report.blocks import Block, Chart, Text
from logreg.report.topics import phrases
from logreg.tables import Table
from logreg.wording import listed, percent, quoted_column

# In the order in which they could change a result.
RECEIPT = {
    "ambiguous_number": say("took one of two readings of a number"),
    "ambiguous_date": say("took one of two readings of a date"),
    "rows_in_quotes": say("split rows that were in quotes"),
    "stray_quotes": say("read stray quotes as text"),
    "unreadable": say("found unreadable cells"),
    "unsaved_formulas": say("found formulas with no saved value"),
    "no_header": say("found no header"),
    "skipped_rows": say("skipped rows"),
    "skipped_columns": say("skipped columns"),
    "short_rows": say("found short rows"),
    "hidden_rows": say("found hidden rows"),
    "hidden_columns": say("found hidden columns"),
    "file_weight": say("found the file's weights"),
    "weight": say("used a column as weights"),
    "percent": say("put percentages on one scale"),
    "limits": say("read values at a limit"),
    "many_limits": say("found many values at a limit"),
    "merged_labels": say("merged spellings"),
    "synonyms": say("merged labels that mean the same"),
    "same_labels": say("merged labels that you said are the same"),
    "ticks": say("read ticks as yes or no"),
    "boxes": say("read tick boxes"),
    "stray_marks": say("passed over stray marks"),
    "merged_cells": say("filled merged cells"),
    "missing_markers": say("read markers as missing"),
    "customary_codes": say("read customary codes as missing"),
    "labelled_codes": say("read labelled non-answers as missing"),
    "missing_codes": say("read the file's own codes as missing"),
    "declared_codes": say("read declared codes as missing"),
    "outcome_non_answers": say("read non-answers as missing"),
    "number_format": say("converted formatted numbers"),
    "value_labels": say("used value labels"),
    "sheet": say("chose a sheet"),
    "encoding": say("detected the encoding"),
    "renamed": say("renamed columns"),
    "computed": say("computed new columns"),
    "dates": say("read dates"),
    "durations": say("read durations as numbers"),
    "row_names": say("found row names"),
    "trimmed": say("trimmed spaces"),
    "unused_choice": say("passed over a choice that no longer applies"),
}


def receipt_line(table: Table) -> str:
    kinds = {note.kind for note in table.notes}
    done = [phrase for kind, phrase in RECEIPT.items() if kind in kinds]
    if kinds - set(RECEIPT):
        done.append(say("tidied cells"))
    size = say(
        "{length} and {width}.",
        length=say_count("{count} row", "{count} rows", len(table)),
        width=say_count("{count} column", "{count} columns", len(table.columns)),
    )
    if not done:
        return paragraph(size, say("Read just as it is."))
    return paragraph(size, say("In reading it, logreg {steps}.", steps=listed(done, 6)))


def outcome_along(cases: Cases, name: str) -> list[Block]:
    if not len((bins := along(cases, name).shown()).rows):
        few = say(
            "There are too few {rows} at each value of {column} to draw.",
            column=quoted_column(name),
        )
        return [Text(few)]
    caption = say(
        "How {outcome} varies along {column}, with nothing else held equal. Groups of under 5 "
        "{rows} are not drawn.",
        outcome=quoted_column(cases.outcome.column),
        column=quoted_column(name),
    )
    return [Chart(_figure_along(cases, name, bins), paragraph(caption, _caveat(cases.study)))]


def _figure_along(cases: Cases, name: str, bins: Bins) -> go.Figure:
    outcome = cases.outcome.column
    classes = phrases.class_names(outcome, cases.classes)
    if cases.family.name == "ordinal":
        return effects.ordered_shares(name, bins.x, bins.means, classes, say("Share of {rows}"))
    if cases.task == "multiclass":
        return effects.by_class(name, bins, classes)
    if not classes:
        title = say("Average {outcome}", outcome=column_with_unit(outcome))
    elif cases.study.trials and cases.classes == TRIAL:
        events, trials = column(outcome), column(cases.study.trials)
        title = say("{events} as a share of {trials}", events=events, trials=trials)
    else:
        title = say("Share with {event}", event=phrases.being(outcome, cases.classes[1]))
    y = effects.outcome_axis(title, bool(classes))
    return effects.along(name, effects.levels_of(bins.x), bins, len(bins.means) - 1, [], y)


def _caveat(study: Study) -> str | None:
    if study.survey_weights:
        return say(
            "The figures are weighted by {column}.", column=quoted_column(study.survey_weights)
        )
    if study.sets:
        return say(
            "The matching fixed how many cases there are, so these shares are no risks, and they "
            "ignore the sets."
        )
    return None


def missing_costs(cases: Cases) -> list[Block]:
    account = cases.account
    if not account.gaps:
        return [Text(say("No column in the model has a missing value."))]
    caption = say(
        "Missing values cost {lost} ({share}). Leaving out a column with a long bar wins {rows} "
        "back.",
        lost=phrases.row_count(account.incomplete),
        share=percent(account.incomplete / account.eligible),
    )
    gaps = {column(name): count for name, count in account.gaps.items()}
    figure = bars(gaps, say("{Rows} with no value", Rows=ROWS))
    return [Chart(figure, caption, say("Which columns cost the most {rows}"))]
