"""What was done to the data on the way from the file to the model."""

from collections.abc import Iterator

from logreg.analysis import Analysis
from logreg.design.labels import (
    LONGEST,
    column_with_unit,
    named_levels,
    quoted_level,
)
from logreg.design.roles import ColumnRole
from logreg.design.variables import MISSING, Category, Variable
from logreg.messages import amount, column, paragraph, say, say_count, spoken
from logreg.report.blocks import Block, Cell, Details, Grid, Num, Text
from logreg.report.topics import describe, imputation, phrases, selection, study
from logreg.report.topics.columns import receipt_line
from logreg.tables import Table
from logreg.wording import value

ROLES = {
    "outcome": say("Outcome"),
    "number": say("Predictor (number)"),
    "category": say("Predictor (category)"),
    "weights": say("Row count"),
    "groups": say("Subject"),
    "survey_weights": say("Survey weight"),
    "strata": say("Survey stratum"),
    "clusters": say("Survey cluster"),
    "sets": say("Matched set"),
    "trials": say("Trials"),
    "left_out": say("Left out"),
}


def overview(analysis: Analysis) -> list[Block]:
    table = analysis.table
    blocks: list[Block] = [Text(receipt_line(table), table.name)]
    # Only a note's message may be shared: its detail quotes cells.
    if notes := analysis.cases.table.notes:
        blocks.append(Details(say("How it was read"), lambda: [Text(x.message) for x in notes]))
    return [
        *blocks,
        *describe.flow(analysis),
        _columns(analysis),
        *_shortened_labels(table),
    ]


def _columns(analysis: Analysis) -> Grid:
    """If the report calls any column by a label, with the way back to the file's names."""
    header = [say("Column"), say("Role"), say("Missing"), say("How it was used")]
    columns = analysis.cases.columns
    rows = [_column(analysis, found) for found in columns.values()]
    if any(spoken(column_with_unit(name)) != name for name in columns):
        header[:1] = [say("Label"), say("Column in the file")]
        rows = [[column_with_unit(name), *row] for name, row in zip(columns, rows, strict=True)]
    return Grid(say("Columns"), header, rows)


def _shortened_labels(table: Table) -> list[Block]:
    rows = [[column(x), table.label(x)] for x in table.columns if len(table.label(x)) > LONGEST]
    return [Grid(say("Long labels"), [say("Label"), say("In full")], rows)] if rows else []


def _column(analysis: Analysis, found: ColumnRole) -> list[Cell]:
    cases, name = analysis.cases, found.name
    role, use = ROLES[found.role], found.reason
    if name in cases.account.constant:
        role, use = ROLES["left_out"], say("It has one value on the {rows} used.")
    elif why := selection.why_left_out(analysis, name):
        role, use = ROLES["left_out"], why
    elif name in cases.variables and name not in analysis.predictors:
        role, use = ROLES["left_out"], say("It is an exact mix of earlier columns.")
    elif name in cases.variables:
        use = _predictor(analysis, cases.variables[name])
        use = paragraph(
            use, imputation.in_column(analysis, name), selection.treatment(analysis, name)
        )
    elif isinstance(cases.outcome, Category) and name == cases.outcome.column:
        against = say(
            "{classes} against {baseline}.",
            classes=named_levels(name, cases.classes[1:]),
            baseline=quoted_level(name, cases.classes[0]),
        )
        if analysis.is_ordered:
            against = say("In the order {order}.", order=study.order(analysis))
        use = paragraph(against, *_recoding(analysis, cases.outcome))
    return [name, role, Num(found.profile.rows - found.profile.present, "count"), use]


def _predictor(analysis: Analysis, variable: Variable) -> str:
    name = variable.column
    filled = name in analysis.filled
    if isinstance(variable, Category):
        return paragraph(
            say(
                "{count:,} levels, compared with {reference}.",
                count=len(variable.levels),
                reference=quoted_level(name, variable.reference),
            ),
            *_recoding(analysis, variable),
            say("Missing is a level of its own.")
            if filled and MISSING in variable.levels
            else None,
        )
    shape = say("As a curve.") if name in analysis.encoding.bent else say("As a straight line.")
    if not filled or variable.fill is None:
        return shape
    median = amount(name, value(variable.fill))
    return paragraph(
        shape, say("A missing value counts as the median, {median}, and is marked.", median=median)
    )


def _recoding(analysis: Analysis, variable: Category) -> Iterator[str]:
    name = variable.column
    if variable.cuts:
        yield say("Cut into bands at {cuts}.", cuts=phrases.amounts(name, variable.cuts))
    # A saved model names no label that could be one person's, and nor does a report.
    named = analysis.model.settings.merge.get(name, {}) if variable.merge else {}
    for target in dict.fromkeys(variable.merge.values()):
        sources = [old for old, new in variable.merge.items() if new == target != old]
        merged = quoted_level(name, target)
        if common := [old for old in sources if old in named]:
            levels = named_levels(name, common, 8)
            yield say("{levels} became {merged}.", levels=levels, merged=merged)
        if rare := len(sources) - len(common):
            yield say_count(
                "{count} rare level became {merged}.",
                "{count} rare levels became {merged}.",
                rare,
                merged=merged,
            )
