"""The report's text and tables as a workbook, with numbers as numbers."""

import io
import math
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from logreg.analysis import Analysis, Model
from logreg.design.labels import voice
from logreg.messages import paragraph, say, speaking, spoken
from logreg.report.blocks import (
    Block,
    Cards,
    Cell,
    Chart,
    Code,
    Compound,
    Details,
    Figures,
    Grid,
    Heading,
    Notice,
    Num,
    Row,
    Text,
)
from logreg.report.exports import outline
from logreg.report.exports.bulk_sheet import write_text
from logreg.report.topics import case, odds_ratios

COLUMNS, WIDTH, FIRST_WIDTH = 6, 17, 34  # Prose spans the columns; widths are in characters.
LINE_HEIGHT, MAX_HEIGHT = 15, 409  # Points.
SEVERITIES = {
    "good": say("Good:"),
    "note": say("Note:"),
    "warning": say("Warning:"),
    "problem": say("Problem:"),
}
PATTERNS = {
    "count": "#,##0",
    "percent": "0.0%",
    "p": "[<0.001]0.0E+00;0.000",
    "ratio": "[<0.1]0.0000;0.000",
    "percent1": "0.0%",
    "percent2": "0.00%",
    **{f"fixed{places}": f"#,##0.{'0' * places}" for places in range(1, 8)},
}


def excel_report(analysis: Analysis, language: str | None = None) -> bytes:
    with speaking(voice(analysis.table, analysis.settings, language)):
        return _workbook(analysis)


def _workbook(analysis: Analysis) -> bytes:
    sections, file = outline.sections(analysis, with_curves=False), io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        for section in sections:
            sheet = Sheet(book, spoken(section.name))
            is_first = section is sections[0]
            heading = outline.title(analysis) if is_first else section.heading
            cover = (outline.byline(analysis), analysis.settings.note) if is_first else ()
            sheet.prose(heading, bold=True, font_size=14)
            sheet.blocks([*(Text(text, aside=True) for text in cover if text), *section.blocks])
        Sheet(book, spoken(say("As numbers"))).blocks(odds_ratios.as_numbers(analysis))
    return file.getvalue()


def one_sheet(model: Model, title: str, blocks: Sequence[Block]) -> bytes:
    """A workbook with nothing but these blocks about a model."""
    model.check_shareable()
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = Sheet(book, spoken(title))
        sheet.prose(title, bold=True, font_size=14)
        sheet.blocks([Text(case.about(model)), *blocks])
    return file.getvalue()


class Sheet:
    """Writes blocks one under the other. Charts are for the HTML report only."""

    def __init__(self, book: Workbook, name: str) -> None:
        self._sheet, self._row, self._heading = book.add_worksheet(name), 0, ""
        self._style = cache(lambda **style: book.add_format({"valign": "top", **style}))
        self._sheet.set_column(0, 0, FIRST_WIDTH)
        self._sheet.set_column(1, 12, WIDTH)
        self._sheet.hide_gridlines(2)
        self._sheet.fit_to_pages(1, 0)

    def blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            match block:
                case Heading():
                    self._title(block.text)
                case Text():
                    labelled = say("{label}: {text}", label=block.label, text=block.text)
                    self.prose(labelled if block.label else block.text, italic=block.aside)
                case Notice():
                    self.prose(paragraph(block.title or SEVERITIES[block.severity], block.text))
                case Code():
                    for line in spoken(block.text).splitlines():
                        self.prose(line)
                case Figures():
                    for figure in block.items:
                        self._cells([figure.label, figure.value, figure.note], wrap=False)
                    self._row += 1
                case Cards():
                    self.blocks(Text(card.text) for card in block.items)
                case Grid():
                    self._grid(block)
                case Row():
                    self.blocks(block.blocks)
                case Details() if not all(isinstance(x, Chart | Row) for x in block.build()):
                    self._title(block.title)
                    self.blocks(block.build())

    def prose(self, text: str, **style: Any) -> None:
        """Excel does not fit a merged row to its text, so the height is estimated."""
        text = spoken(text)
        letters = FIRST_WIDTH + (COLUMNS - 1) * WIDTH
        height = LINE_HEIGHT * style.get("font_size", 11) / 11 * (len(text.encode()) // letters + 1)
        wrapped = self._style(text_wrap=True, **style)
        self._sheet.merge_range(self._row, 0, self._row, COLUMNS - 1, "", wrapped)
        write_text(self._sheet, self._row, 0, text, wrapped)
        self._sheet.set_row(self._row, min(height + 3, MAX_HEIGHT))
        self._row += 1

    def _title(self, text: str) -> None:
        if text != self._heading:
            self._row, self._heading = self._row + 1, text
            self.prose(text, bold=True)

    def _grid(self, grid: Grid) -> None:
        self._title(grid.title)
        first = 0
        for name, width in grid.spans:
            style = self._style(bold=True, align="center_across")
            for at, text in enumerate([spoken(name), *[""] * (width - 1)], first):
                write_text(self._sheet, self._row, at, text, style)
            first += width
        self._row += bool(grid.spans)
        for at, (name, is_numeric) in enumerate(zip(grid.header, grid.numeric, strict=True)):
            side = "right" if is_numeric else "left"
            style = self._style(bold=True, bottom=1, text_wrap=True, align=side, indent=int(at > 0))
            write_text(self._sheet, self._row, at, spoken(name), style)
        self._row += 1
        for at, row in enumerate(grid.rows):
            self._cells(row, indented=at in grid.indented)
        if grid.caption:
            self.prose(grid.caption, italic=True)

    def _cells(self, cells: Sequence[Cell], wrap: bool = True, indented: bool = False) -> None:
        for at, cell in enumerate(cells):
            if isinstance(cell, Num) and math.isfinite(cell.value):
                style = self._style(
                    num_format=PATTERNS.get(cell.style, "General"), align="right", indent=1
                )
                self._sheet.write_number(self._row, at, cell.value, style)
            elif text := spoken(str(cell)):
                side = "right" if isinstance(cell, Compound) else "left"
                style = self._style(text_wrap=wrap, align=side, indent=int(at > 0 or indented))
                write_text(self._sheet, self._row, at, text, style)
        self._row += 1
