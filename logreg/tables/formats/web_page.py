"""The tables of a web page, which business systems export under the name .xls."""

from itertools import zip_longest

import lxml.html
import numpy as np
import pyarrow as pa
from lxml import etree

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import limits
from logreg.tables.records import Book, NoTableError, Sheet


def read_web_page(utf8: bytes) -> Book:
    page = etree.fromstring(utf8, lxml.html.HTMLParser(encoding="utf-8", huge_tree=True))
    if page is None or page.find(".//table") is None:
        raise DataError(say("This web page has no table; save the table as CSV."))
    etree.strip_elements(page, "script", "style", with_tail=False)
    for block in page.iter("br", "p", "div", "li"):  # Lines of a cell must not run together.
        block.text, block.tail = " " + (block.text or ""), " " + (block.tail or "")
    tables = {f"Table {number}": table for number, table in enumerate(page.iter("table"), 1)}
    # A table that holds other tables is usually there for the layout.
    inner = tuple(name for name, table in tables.items() if table.find(".//table") is None)
    return Book(tuple(tables), inner, lambda name: _sheet(name, tables[name]))


def _sheet(name: str, table: lxml.html.HtmlElement) -> Sheet:
    rows: list[list[str]] = []
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row spanned, and the text
    width = 0
    # Rows may be wrapped in a form, and the foot may be written before the body.
    lines = [line for line in table.iter("tr") if next(line.iterancestors("table")) is table]
    lines.sort(key=lambda line: line.getparent().tag == "tfoot")
    for index, line in enumerate(lines):
        row: list[str] = []
        for cell in [*line.iterchildren("td", "th"), None]:
            while merged.get(len(row), (-1, ""))[0] >= index:
                row.append(merged[len(row)][1])
            if cell is None:
                break
            texts = [" ".join(cell.text_content().split())] + [""] * (_span(cell, "colspan") - 1)
            if (height := _span(cell, "rowspan")) > 1:
                # A value is for every row that it spans, but a column's name is not.
                carried = texts if index else [""] * len(texts)
                merged |= {c: (index + height - 1, t) for c, t in enumerate(carried, len(row))}
            row += texts
            limits.check_shape(len(lines), width := max(width, len(row)))
        rows.append(row)
    if not any(map(any, rows)):
        raise NoTableError(say("“{name}” is empty; choose another table of the page.", name=name))
    columns = [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
    return Sheet(columns, np.arange(1, len(rows) + 1))


def _span(cell: lxml.html.HtmlElement, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return max(1, int(given)) if given.isdecimal() and len(given) < 6 else 1
