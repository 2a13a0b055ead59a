"""A first look at a table, before any model."""

from collections.abc import Sequence

from logreg.analysis.observed import along
from logreg.charts import effects
from logreg.charts.general import bars
from logreg.design.cases import Cases
from logreg.design.labels import ROWS, column_with_unit, level_name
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


def order_in_words(outcome: str, order: Sequence[str]) -> str:
    chain, *rest = (level_name(outcome, label) for label in order)
    for label in rest:
        chain = say("{lower} < {higher}", lower=chain, higher=label)
    return chain


def design_in_words(study: Study, outcome: str) -> str:
    """Empty for rows that were sampled one by one."""
    shown = {role: quoted_column(name) for role, name in study._asdict().items() if name}
    survey = {
        "survey_weights": say("weights in {column}", column=shown.get("survey_weights")),
        "strata": say("strata in {column}", column=shown.get("strata")),
        "clusters": say("clusters in {column}", column=shown.get("clusters")),
    }
    parts = listed(part for role, part in survey.items() if role in shown)
    sets = say("Cases and controls are matched in the sets of {column}.", column=shown.get("sets"))
    trials = say(
        "{outcome} counts events out of {column}.",
        outcome=quoted_column(outcome),
        column=shown.get("trials"),
    )
    return paragraph(
        parts and say("A survey, with {parts}.", parts=parts),
        study.sets and sets,
        study.trials and trials,
    )


def outcome_along(cases: Cases, name: str) -> list[Block]:
    bins, outcome = along(cases, name), cases.outcome.column
    if not len(bins.shown().rows):
        return [
            Text(
                say(
                    "There are too few {rows} at each value of {column} to draw.",
                    column=quoted_column(name),
                )
            )
        ]
    if cases.task == "multiclass":
        figure = effects.by_class(name, bins, phrases.class_names(outcome, cases.classes))
    else:
        title = (
            say("Share with {event}", event=phrases.being(outcome, cases.classes[1]))
            if cases.classes
            else say("Average {outcome}", outcome=column_with_unit(outcome))
        )
        y = effects.outcome_axis(title, bool(cases.classes))
        figure = effects.along(
            name, effects.levels_of(bins.shown().x), bins, len(bins.means) - 1, [], y
        )
    caption = say(
        "How {outcome} varies along {column}, with nothing else held equal. Groups of under 5 "
        "{rows} are not drawn.",
        outcome=quoted_column(outcome),
        column=quoted_column(name),
    )
    return [Chart(figure, caption)]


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
