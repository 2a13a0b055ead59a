"""What someone needs to know who scores rows with the workbook or the SQL."""

from logreg.analysis import Model
from logreg.design.labels import level_name
from logreg.design.variables import MISSING, OTHER, Number, Variable
from logreg.messages import paragraph, say
from logreg.report.blocks import Block, Heading, Text
from logreg.report.topics import case
from logreg.wording import named, percent, quoted, value

MOST_LEVELS = 12
ABOUT_STEPS = say(
    "The calculation, row for row, under each column's name. #N/A stands for a value that is not "
    "known. Change nothing here."
)
CELLS = say(
    "Gaps, missing-value codes such as 999, the spellings that the model has met, case and outer "
    "spaces are dealt with as in logreg. Other text in place of a number or a date, such as "
    "“12 kg” or “<5”, leaves that row without a score."
)


def how_to_paste(corner: str, rows: int) -> str:
    return say(
        "Paste up to {count:,} rows with their header at {corner}, or type under the names. The "
        "columns can be in any order, among others.",
        count=rows,
        corner=corner,
    )


def about_workbook(model: Model) -> list[Block]:
    return [
        Heading(say("What this workbook does")),
        Text(
            paragraph(case.about(model), say("It needs no macros, and holds no row of the data."))
        ),
        *([Text(_threshold(model))] if len(model.classes) == 2 else []),
        Text(CELLS),
        Text(say("Clear the earlier rows before you paste others.")),
        Heading(say("What each predictor takes")),
        *(
            Text(paragraph(_takes(x), _without_value(x)), x.column)
            for x in model.shareable().variables.values()
        ),
    ]


def _threshold(model: Model) -> str:
    return say(
        "It predicts {level} from a chance of {threshold} up. That threshold is on the sheet of "
        "tables, where you can change it.",
        level=quoted(case.class_names(model)[1]),
        threshold=percent(model.settings.threshold),
    )


def _takes(variable: Variable) -> str:
    if variable.recipe:
        return case.definition(variable)
    if isinstance(variable, Number):
        low, high = value(variable.low), value(variable.high)
        return say("A number. The model learned from {low} to {high}.", low=low, high=high)
    if variable.cuts:
        return say("A number, which is put into its band.")
    codes = dict.fromkeys(x for x in (*variable.levels, *variable.merge) if x != MISSING)
    levels = (level_name(variable.column, x) if x == OTHER else x for x in codes)
    return say("One of {levels}.", levels=named(levels, MOST_LEVELS, "or"))


def _without_value(variable: Variable) -> str:
    if isinstance(variable, Number):
        if variable.fill is None:
            return say("A row with a gap gets no score.")
        return say("A gap is filled in.")
    if variable.other is not None:
        other = quoted(level_name(variable.column, variable.other))
        return say("Any other label counts as {other}.", other=other)
    if MISSING in variable.levels:
        return say("A gap is a level of its own.")
    return say("A row with a gap gets no score.")
