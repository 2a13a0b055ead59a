"""A workbook whose live formulas score the rows that are pasted into it.

The sheets reach each other's rows by INDEX and ROW, never by address, so that sorting, cutting or
deleting pasted rows cannot put a score beside the wrong one.
"""

import io
from collections import Counter
from collections.abc import Sequence
from numbers import Integral

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_col_to_name
from xlsxwriter.worksheet import Worksheet

from logreg.analysis import Model
from logreg.analysis.portable.expressions import Expression, Step, otherwise, steps_of, total, when
from logreg.analysis.portable.scoring import Scoring
from logreg.design.labels import voice
from logreg.design.variables import Number, Variable
from logreg.errors import DataError
from logreg.messages import column, say, speaking, spoken
from logreg.report.exports.bulk_sheet import PERCENT, write_text
from logreg.report.exports.cell_formulas import ROW, Formulas, first_equal
from logreg.report.exports.workbook import Sheet
from logreg.report.topics import case, deployment
from logreg.tables import fold_label
from logreg.wording import quoted

HEADER = 4  # The number of the row that has the columns' names.
USUAL_ROWS, FEWEST_ROWS, MOST_FORMULAS = 1000, 20, 200_000
MOST_COLUMNS, MOST_ROWS = 16_384, 1_048_576 - HEADER - 1  # Excel's; the last row raises the alarm.
PASTE_WIDTH = 700  # Columns that are searched for the model's, unless it needs more.
SHEETS = {
    "rows": say("Score rows"),
    "about": say("About"),
    "steps": say("Steps"),
    "tables": say("Tables"),
}
FINE, GAP, OUTSIDE, UNSCORED = range(4)  # What a row's note says of a predictor, the gravest last.


def scoring_workbook(model: Model, rows: int | None = None) -> bytes:
    """With formulas for so many rows; by default 1,000, or fewer for a large model."""
    if rows is not None and not (isinstance(rows, Integral) and 0 < rows <= MOST_ROWS):
        raise DataError(say("A workbook can score from 1 to {most:,} rows.", most=MOST_ROWS))
    with speaking(voice(None, model.settings)):
        return _Writer(model, rows).write()


def _status(variable: Variable, scoring: Scoring) -> Step:
    name, value = variable.column, scoring.values[variable.column]
    status: Expression = FINE
    if isinstance(variable, Number):
        outside = when(value < variable.low, OUTSIDE, when(value > variable.high, OUTSIDE, FINE))
        status = otherwise(outside, GAP)
    known = total([0 * x for x in scoring.needs[name]], "known", name)
    return Step("status", name, otherwise(known + status, UNSCORED))


def _notes(name: str) -> list[str]:
    """One for each status but the first."""
    return [
        say("{name} was missing, and filled in.", name=column(name)),
        say("{name} is outside the training range.", name=column(name)),
        say("Not scored: check {name}.", name=column(name)),
    ]


class _Writer:
    def __init__(self, model: Model, rows: int | None) -> None:
        self.model, self.scoring = model, Scoring.of(model)
        self.names = {key: spoken(name) for key, name in SHEETS.items()}
        self.on = {key: quote_sheetname(name) + "!" for key, name in self.names.items()}
        self.outputs = [Step("result", "", x) for x in self.scoring.predictions]
        self.statuses = [_status(x, self.scoring) for x in model.variables.values()]
        # The cells come first, and the statuses and the outputs each side by side at the end.
        ends = [*self.statuses, *self.outputs]
        inner = steps_of(*(step.operands[0] for step in ends))
        self.steps = list(dict.fromkeys([*self.scoring.inputs.values(), *inner, *ends]))
        if len(self.steps) > MOST_COLUMNS:
            raise DataError(say("This model has too many predictors for a workbook. Use fewer."))
        self.rows = rows or max(
            FEWEST_ROWS, min(USUAL_ROWS, MOST_FORMULAS // len(self.steps) // 10 * 10)
        )
        self.first = len(case.outputs(model)) + bool(model.classes) + 1  # The first pasted column.
        last = self.first + max(PASTE_WIDTH, 2 * len(self.scoring.inputs))
        self.pasted = f"{self.on['rows']}${xl_col_to_name(self.first)}:${xl_col_to_name(last)}"
        cells = {name: self._cell(at) for at, name in enumerate(self.scoring.inputs)}
        self.formulas = Formulas(self.steps, cells, self.names["tables"])

    def write(self) -> bytes:
        file = io.BytesIO()
        with Workbook(file, {"in_memory": True}) as self.book:
            front = self.book.add_worksheet(self.names["rows"])
            about = Sheet(self.book, self.names["about"])
            about.blocks(deployment.about_workbook(self.model))
            self._steps(self.book.add_worksheet(self.names["steps"]))
            self._front(front)
            self._tables(self.book.add_worksheet(self.names["tables"]))
        return file.getvalue()

    def _cell(self, at: int) -> str:
        """An empty cell or an error is empty text, and a truth value is its English word."""
        cell = f"INDEX({self.pasted},ROW(),{xl_col_to_name(at)}${HEADER - 1})"
        truth = f'IF({cell},"TRUE","FALSE")'
        return f'IFERROR(IF(ISBLANK({cell}),"",IF(ISLOGICAL({cell}),{truth},{cell})),"")'

    def _fill(self, sheet: Worksheet, position: int, formula: str, *style: object) -> None:
        for row in range(HEADER, HEADER + self.rows):
            own = formula.replace(ROW, str(row + 1))
            sheet.write_formula(row, position, own, *(style or [None]), "")

    def _steps(self, sheet: Worksheet) -> None:
        bold = self.book.add_format({"bold": True})
        write_text(sheet, 0, 0, spoken(deployment.ABOUT_STEPS))
        for at, step in enumerate(self.steps):
            write_text(sheet, HEADER - 3, at, step.column, bold)
            write_text(sheet, HEADER - 1, at, step.role, bold)
            self._fill(sheet, at, self.formulas.definition(step))
        headers = f"INDEX({self.pasted},{HEADER},0)"
        alike = Counter(" ".join(fold_label(x).split()) for x in self.scoring.inputs)
        for at, name in enumerate(self.scoring.inputs):  # Where each column is.
            wanted = f"{xl_col_to_name(at)}{HEADER - 2}"
            tidied = f'LOWER(TRIM(SUBSTITUTE({headers},CHAR(10)," ")))'
            loosely = first_equal(tidied, f"LOWER(TRIM({wanted}))")
            is_unique = alike[" ".join(fold_label(name).split())] == 1
            found = f"IFERROR({first_equal(headers, wanted)},{loosely if is_unique else 'NA()'})"
            sheet.write_formula(HEADER - 2, at, found, None, at + 1)
        sheet.set_column(0, len(self.steps), 14)
        sheet.freeze_panes(HEADER, 0)

    def _own(self, steps: Sequence[Step]) -> str:
        """The cells of these neighbouring steps, in the formula's own row."""
        first, last = (self.formulas.letters[steps[at]] for at in (0, -1))
        return f"INDEX({self.on['steps']}${first}:${last},ROW(),{int(len(steps) == 1)})"

    def _texts(self, title: str, texts: Sequence[str]) -> str:
        """A range with these texts."""
        return self.formulas.table(spoken(title), dict(enumerate(map(spoken, texts), 1)))[1]

    def _input_row(self, row: int) -> str:
        return f"{self.on['steps']}$A${row}:${xl_col_to_name(len(self.scoring.inputs) - 1)}${row}"

    def _results(self) -> list[tuple[str, str]]:
        """The heading and the formula of each column of results."""
        model, outputs = self.model, self.outputs
        results = [
            (case.predicted(model, at), self._own([outputs[at]])) for at in case.outputs(model)
        ]
        if model.classes:
            chances, classes = (
                self._own(outputs),
                self._texts(say("Class"), case.class_names(model)),
            )
            position = f"MATCH(MAX({chances}),{chances},0)"
            if len(model.classes) == 2:
                threshold = self.formulas.table(
                    spoken(say("Threshold")), {1: model.settings.threshold}
                )[1]
                position = f"IF({self._own(outputs[1:])}<INDEX({threshold},1),1,2)"
            results.append((say("Predicted"), f"INDEX({classes},{position})"))
        statuses = self._own(self.statuses)
        notes = self._texts(say("Note"), [x for name in model.variables for x in _notes(name)])
        worst = f"MAX({statuses})"
        note = f"INDEX({notes},{UNSCORED}*(MATCH({worst},{statuses},0)-1)+{worst})"
        return [*results, (say("Note"), f'IF({worst}={FINE},"",{note})')]

    def _alarm(self) -> str:
        """What is wrong with the pasted rows as a whole."""
        lacking = [
            say("Nothing is scored: the header row lacks the column {name}.", name=quoted(name))
            for name in self.scoring.inputs
        ]
        too_many = say(
            "Only the first {count:,} rows are scored. Paste the others in their turn.",
            count=self.rows,
        )
        texts = self._texts(say("Warning"), [*lacking, too_many])
        first = f"SUMPRODUCT(MATCH(1,--ISERROR({self._input_row(HEADER - 1)}),0))"
        beyond = f"COUNTA(INDEX({self.pasted},{HEADER + self.rows + 1},0))"
        return f'IFERROR(INDEX({texts},{first}),IF({beyond},INDEX({texts},{len(lacking) + 1}),""))'

    def _front(self, sheet: Worksheet) -> None:
        style, corner = self.book.add_format, f"{xl_col_to_name(self.first)}{HEADER}"
        heading = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"}
        tint = {"bg_color": "#EAF2F9"}
        write_text(sheet, 0, 0, spoken(case.about(self.model)), style({"bold": True}))
        write_text(sheet, 1, 0, spoken(deployment.how_to_paste(corner, self.rows)))
        sheet.write_formula(2, 0, self._alarm(), style({"bold": True, "font_color": "#C43E00"}), "")
        is_empty = f"COUNTA(INDEX({self.pasted},ROW(),0))=0"
        is_idle = f"OR({is_empty},ISERROR(SUM({self._input_row(HEADER - 1)})))"
        results = self._results()
        for at, (title, formula) in enumerate(results):
            is_figure = at < len(case.outputs(self.model))
            look = {"align": "right" if is_figure else "left", "indent": 1, **tint}
            write_text(sheet, HEADER - 1, at, spoken(title), style(heading | look))
            pattern = {"num_format": PERCENT} if is_figure and self.model.classes else {}
            self._fill(sheet, at, f'IF({is_idle},"",IFERROR({formula},""))', style(look | pattern))
            sheet.set_column(at, at, 44 if at == len(results) - 1 else 14)
        for at, name in enumerate(self.scoring.inputs, self.first):
            write_text(sheet, HEADER - 1, at, name, style(heading))
            sheet.set_column(at, at, min(max(len(name) + 2, 12), 30))
        sheet.set_row(HEADER - 1, 48)
        sheet.freeze_panes(HEADER, 0)
        sheet.set_selection(corner)

    def _tables(self, sheet: Worksheet) -> None:
        bold = self.book.add_format({"bold": True})
        for at, title in enumerate([say("Table"), say("Key"), say("Value")]):
            write_text(sheet, 0, at, spoken(title), bold)
        for row, entry in enumerate(self.formulas.entries, 1):
            for at, cell in enumerate(entry):
                if isinstance(cell, str):
                    write_text(sheet, row, at, cell)
                else:
                    sheet.write_number(row, at, cell)
        sheet.set_column(0, 2, 28)
        sheet.freeze_panes(1, 0)
