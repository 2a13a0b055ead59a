"""The table of odds ratios as journals print it; for a numeric outcome, of differences."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.contrasts import SHOWN, has_levels, label, moves
from logreg.design.labels import ROWS, column_with_unit
from logreg.design.variables import MISSING
from logreg.messages import column, say
from logreg.report.blocks import Block, Cell, Compound, Grid, Heading, Num, Style
from logreg.report.glossary import term
from logreg.report.topics import estimate_cells, odds_notes, phrases
from logreg.report.topics.coefficient_names import per_step
from logreg.report.topics.estimate_cells import Record
from logreg.wording import fixed

MOST_UNADJUSTED = 60  # Predictors. Each takes a fit of its own.


class Line(NamedTuple):
    """A row of the table."""

    label: str
    is_indented: bool = True
    tally: Cell = ""
    is_reference: bool = False
    unadjusted: Record | None = None
    adjusted: Record | None = None


def _tally_heading(analysis: Analysis) -> str:
    study = analysis.cases.study
    if analysis.compared[0] is None or not analysis.classes:
        return ROWS
    if study.survey_weights:
        return say("{heading} (weighted % with the event)", heading=ROWS)
    events = estimate_cells.events_heading(study)
    return events if study.sets else say("{events} (%)", events=events)


def _tallies(analysis: Analysis, name: str, output: int | None) -> dict[str, Cell]:
    """What was observed at each level. Weighted events would be no count of anything."""
    if not has_levels(analysis.cases.variables[name]):
        return {}
    bins = analysis.observed(name)

    def tally(at: int) -> Cell:
        size = bins.rows[at]
        if output is None or not analysis.classes:
            return Num(size, "count")
        share, study = bins.means[output, at], analysis.cases.study
        events = estimate_cells.events(study, size * share, size)
        if study.sets:
            return Compound(events)
        counts = fixed(size, 0) if study.survey_weights else events
        return Compound(say("{size} ({share})", size=counts, share=fixed(100 * share, 1)))

    return {code: tally(at) for at, code in enumerate(bins.x)}


def _values(analysis: Analysis, name: str) -> tuple[list[str], str | None]:
    """The levels or numbers that are compared, in their own order; and the reference."""
    variable, changes = analysis.cases.variables[name], moves(analysis.fitted, name)
    if changes[0].step:
        return [], None
    values = sorted({x for move in changes for x in (move.start, move.end)})
    return [label(variable, x) for x in values], label(variable, changes[0].start)


def predictor_lines(
    analysis: Analysis,
    name: str,
    output: int | None,
    unadjusted: list[Record],
    adjusted: list[Record],
) -> Iterator[Line]:
    """A predictor's rows. Under an interaction, the adjusted figures have rows of their own."""
    variable, tallies = analysis.cases.variables[name], _tallies(analysis, name, output)
    alone, together = (
        {None if pd.isna(row["level"]) else row["level"]: row for row in rows if not row["held"]}
        for rows in (unadjusted, adjusted)
    )

    def line(text: str, level: str | None, is_indented: bool = True) -> Line:
        return Line(
            text,
            is_indented,
            tallies.get(level or "", ""),
            level is not None and level == reference,
            alone.pop(level, None),
            together.pop(level, None),
        )

    values, reference = _values(analysis, name)
    if step := analysis.step(name):
        per = per_step(analysis, name, step)
        yield line(say("{column}, {change}", column=column(name), change=per), None, False)
    else:
        yield Line(column(name), is_indented=False)
    for level in values:
        shown = phrases.value_of(variable, level)
        is_median = level == reference and not has_levels(variable)
        yield line(say("{value} (median)", value=shown) if is_median else shown, level)
    for row in (row for row in adjusted if row["held"]):
        given = phrases.given(analysis, row)
        text = say("where {given}", given=given)
        if values:
            change = phrases.value_of(variable, row["level"])
            text = say("{change}, where {given}", change=change, given=given)
        yield Line(text, adjusted=row)
    if MISSING in together:  # A number's gap, against the value that fills it.
        yield line(phrases.compared(analysis, together[MISSING]), MISSING)


def _estimates(
    analysis: Analysis, lines: list[Line], rows: list[Record | None]
) -> list[list[Cell]]:
    """The column of these rows' intervals and, if they have any, that of their p-values."""
    known = [row for row in rows if row is not None]
    figures = iter(estimate_cells.intervals(known, bool(analysis.classes)))
    reference = estimate_cells.reference(bool(analysis.classes))
    estimates = [
        next(figures) if row else reference if line.is_reference else ""
        for line, row in zip(lines, rows, strict=True)
    ]
    p_values = [estimate_cells.p_value(row["p_value"]) if row else "" for row in rows]
    return [estimates, p_values] if any(p_values) else [estimates]


def by_predictor(
    analysis: Analysis, table: pd.DataFrame | None, output: int | None
) -> dict[str, list[Record]]:
    rows = defaultdict[str, list[Record]](list)
    for row in [] if table is None else phrases.of_class(analysis, table, output):
        rows[row["column"]].append(row)
    return rows


def _title(analysis: Analysis, output: int | None) -> str:
    if analysis.classes:
        return say("Odds ratios of {event}", event=phrases.odds(analysis, output))
    return say("Differences in {outcome}", outcome=column_with_unit(analysis.settings.outcome))


def adjusted_rows(analysis: Analysis, *names: str) -> pd.DataFrame:
    """`Analysis.contrasts`. If `is_brief`, only at each predictor's first, typical, condition."""
    table = analysis.contrasts(*names)
    if not odds_notes.is_brief(analysis):
        return table
    typical = table.groupby("column")["given"].transform("first")
    table = table[table["given"].isna() | (table["given"] == typical)]
    return table.assign(held=[()] * len(table))


def _unadjusted(analysis: Analysis) -> pd.DataFrame | None:
    """None where they would only repeat the model's own figures."""
    if len(analysis.predictors) == 1 and analysis.method != "penalized":
        return None
    strongest = analysis.ranked[:MOST_UNADJUSTED]
    return analysis.unadjusted(*(name for name in analysis.predictors if name in strongest))


def _grid(analysis: Analysis, output: int | None, unadjusted: pd.DataFrame | None) -> Grid:
    alone, together = (
        by_predictor(analysis, table, output) for table in (unadjusted, adjusted_rows(analysis))
    )
    lines = [
        line
        for name, rows in together.items()
        for line in predictor_lines(analysis, name, output, alone[name], rows)
    ]
    header, columns = [term("predictor")], list[list[Cell]]([[line.label for line in lines]])
    if any(line.tally for line in lines):
        header.append(_tally_heading(analysis))
        columns.append([line.tally for line in lines])
    spans, models = [("", 1)] * len(header), [(say("Adjusted"), [line.adjusted for line in lines])]
    if unadjusted is not None:
        models.insert(0, (term("unadjusted"), [line.unadjusted for line in lines]))
    measure = estimate_cells.heading(bool(analysis.classes))
    for heading, rows in models:
        minor = range(1, len(header))  # In the end, all that stand before the adjusted figures.
        figures = _estimates(analysis, lines, rows)
        spans.append((heading, len(figures)))
        header += [measure, term("p_value")][: len(figures)]
        columns += figures
    return Grid(
        _title(analysis, output),
        header,
        list(zip(*columns, strict=True)),
        odds_notes.footnote(analysis, unadjusted),
        spans=spans if unadjusted is not None else (),
        indented={at for at, line in enumerate(lines) if line.is_indented},
        minor=minor,
    )


def journal(analysis: Analysis) -> list[Block]:
    """A table under its heading, for each class that is compared with the baseline."""
    unadjusted = _unadjusted(analysis)
    grids = [_grid(analysis, output, unadjusted) for output in analysis.compared]
    return [block for grid in grids for block in (Heading(grid.title), grid)]


def as_numbers(analysis: Analysis) -> list[Block]:
    """Every comparison in a row of its own, with a cell for each number, to calculate with."""
    models = [(say("Adjusted"), analysis.contrasts()), (term("unadjusted"), _unadjusted(analysis))]
    measure = term("odds_ratio") if analysis.classes else say("Difference")
    header = [term("predictor"), say("Comparison"), say("Where"), say("Model"), measure]
    header += [phrases.LOW, phrases.HIGH, term("p_value")]
    style: Style = "ratio" if analysis.classes else "number4"

    def rows(output: int | None) -> list[list[Cell]]:
        return [
            [
                *(column(row["column"]), phrases.compared(analysis, row)),
                *(phrases.given(analysis, row), model),
                *(Num(row[name], style) for name in SHOWN),
                Num(row["p_value"], "p"),
            ]
            for model, table in models
            if table is not None
            for row in phrases.of_class(analysis, table, output)
        ]

    return [Grid(_title(analysis, output), header, rows(output)) for output in analysis.compared]
