"""Small files for the reader's tests, built in memory."""

import io
import zipfile
from dataclasses import asdict
from xml.sax.saxutils import escape

import numpy as np
import openpyxl

from logreg.tables import ReadOptions, read_table
from logreg.tables.reading import read_grid


def read(text, **options):
    return read_table(text.encode(), **options)


def grid_of(source, **options):
    """What the first two stages hand to the third."""
    return read_grid(source, ReadOptions(**options))


def undone(table, note):
    return read_table(table.source, **asdict(note.undo))


def values(table, column):
    """A column of the frame as a list, with None for missing."""
    series = table.frame[column]
    return [None if gap else cell for cell, gap in zip(series, series.isna(), strict=True)]


def spelled(labels):
    return [labels.levels[code] if code >= 0 else None for code in labels.codes]


def notes(table, kind):
    return [note for note in table.notes if note.kind == kind]


def same_numbers(got, expected):
    np.testing.assert_array_equal(got, np.array(expected, float))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_sheet_xml(data, change):
    """An .xlsx file whose first sheet's XML went through `change`."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/worksheets/sheet1.xml"] = change(members["xl/worksheets/sheet1.xml"])
    return zipped(members)


def ods_cell(value, repeat=1):
    start = f'<table:table-cell table:number-columns-repeated="{repeat}"'
    if value is None:
        return start + "/>"
    if isinstance(value, str):
        text = f"<text:p>{escape(value)}</text:p>"
        return f'{start} office:value-type="string">{text}</table:table-cell>'
    return f'{start} office:value-type="float" office:value="{value}"/>'


def ods_row(cells, repeat=1):
    return f'<table:table-row table:number-rows-repeated="{repeat}">{cells}</table:table-row>'


def ods(rows, tail="", manifest=""):
    """An OpenDocument spreadsheet of `rows`, followed by the XML in `tail`."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    body = "".join(ods_row("".join(map(ods_cell, row or [None]))) for row in rows) + tail
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )
