"""What was done to the data on the way from the file to the model."""

from logreg.analysis import Analysis
from logreg.design.roles import Column
from logreg.design.variables import Category, Variable
from logreg.report.blocks import Block, Cell, Details, Grid, Num, Text
from logreg.report.topics.columns import receipt_line
from logreg.wording import counted, listed, named, quoted, value

ROLES = {
    "outcome": "Outcome",
    "number": "Predictor (number)",
    "category": "Predictor (category)",
    "weights": "Row count",
    "groups": "Subject",
    "left_out": "Left out",
}


def overview(analysis: Analysis) -> list[Block]:
    table = analysis.table
    blocks: list[Block] = [Text(receipt_line(table), table.name)]
    if (
        notes := analysis.cases.table.notes
    ):  # Only a note's message may be shared: its detail quotes cells.
        blocks.append(Details("How it was read", lambda: [Text(x.message) for x in notes]))
    columns = [_column(analysis, own) for own in analysis.cases.columns.values()]
    return [
        *blocks,
        Grid("Rows", ["Step", "Rows"], _rows(analysis)),
        Grid("Columns", ["Column", "Role", "Missing", "How it was used"], columns),
    ]


def choice_of_rows(analysis: Analysis) -> str:
    """ "age is at least 18 and n is not 0": what a row had to meet."""
    settings = analysis.settings
    rules = [f"{name} {rule}" for name, rule in settings.keep.items()]
    if counter := analysis.cases.weight_column:
        rules.append(f"{counter} is not 0")
    return listed(rules, 20)


def _rows(analysis: Analysis) -> list[list[Cell]]:
    account = analysis.cases.account
    lost = {
        "Left out as repeats of an earlier row": account.duplicates,
        f"Left out by keeping only rows where {choice_of_rows(analysis)}": account.filtered,
        "Left out for a missing value": account.incomplete,
        "Left out as the only row of their class": len(account.rare_classes),
        "Left out as the only row of their level": sum(account.lone_levels.values()),
    }
    steps = {
        "In the table": account.total,
        **{step: rows for step, rows in lost.items() if rows},
        "Used": analysis.rows_used,
    }
    return [[step, Num(rows, "count")] for step, rows in steps.items()]


def _column(analysis: Analysis, column: Column) -> list[Cell]:
    cases, name = analysis.cases, column.name
    role, use = ROLES[column.role], column.reason
    if name in cases.account.constant:
        role, use = ROLES["left_out"], "It has one value on the rows used."
    elif name in cases.variables and name not in analysis.predictors:
        role, use = ROLES["left_out"], "It is an exact mix of earlier columns."
    elif name in cases.variables:
        use = _predictor(analysis, cases.variables[name])
    elif isinstance(cases.outcome, Category) and name == cases.outcome.column:
        use = f"{named(cases.classes[1:])} against {quoted(cases.classes[0])}."
        use += _recoding(cases.outcome)
    return [name, role, Num(column.profile.rows - column.profile.present, "count"), use]


def _predictor(analysis: Analysis, variable: Variable) -> str:
    filled = variable.column in analysis.fitted.filled
    if isinstance(variable, Category):
        return (
            f"{counted(len(variable.levels), 'level')}, compared with {quoted(variable.reference)}."
            + _recoding(variable)
            + (" Missing is a level of its own." if filled else "")
        )
    shape = "As a curve." if variable.column in analysis.settings.splines else "As a straight line."
    if filled and variable.fill is not None:
        return (
            f"{shape} A missing value counts as the median, {value(variable.fill)}, and is marked."
        )
    return shape


def _recoding(variable: Category) -> str:
    text = f" Cut into bands at {listed(map(value, variable.cuts), 12)}." if variable.cuts else ""
    for target in dict.fromkeys(variable.merge.values()):
        if sources := [old for old, new in variable.merge.items() if new == target != old]:
            text += f" {named(sources, 8)} became {quoted(target)}."
    return text
