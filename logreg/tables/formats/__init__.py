"""The first stage: tell a file's format from its content, and hand it to that format's reader."""

import re

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.formats.decoding import Decoded, to_utf8
from logreg.tables.formats.delimited import read_delimited
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Book, CellGrid, Sheet

FILE_TYPES = (
    *("csv", "tsv", "tab", "txt", "dat"),
    *("xlsx", "xlsm", "xls", "ods"),
    *("sav", "zsav", "dta", "parquet"),
)
_OTHER_FILES = {
    rb"(?s)PK\x03\x04.{26}logreg-project\.json": say(
        "This file is a logreg project; open it on the Data page."
    ),
    rb'\s*\{\s*"format":\s*"logreg-model"': say(
        "This file is a saved model, not a table; open it on the Predict page, or with "
        "“logreg predict”."
    ),
    rb"%PDF-": say(
        "This file is a PDF, not a table; save the table as CSV or as an Excel workbook (.xlsx)."
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": say(
        "This file is a picture, not a table; "
        "save the table as CSV or as an Excel workbook (.xlsx)."
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": say(
        "This file is compressed; unpack it first."
    ),
    rb"\x1c\0{7}ENCRYPTED": say(  # SPSS
        "The file is protected by a password; save a copy without the password."
    ),
}
_WEB_PAGE = (
    rb"(?i)\s*<(!doctype|!--|\?xml|(html|head|meta|title|link|style|body|div|table|h\d|p)[\s>])"
)
_OTHER_TEXTS = {
    _WEB_PAGE: (
        say(
            "This file is XML or a web page with no table; open it in a spreadsheet and "
            "save the table as CSV or as an Excel workbook (.xlsx)."
        )
    ),
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': say(
        "This file is JSON, not a table; save the table as CSV or as an Excel workbook (.xlsx)."
    ),
    rb"\{\\rtf": say(
        "This file is a text document, not a table; "
        "save the table as CSV or as an Excel workbook (.xlsx)."
    ),
    rb"(?s)(?>.*?[\x00-\x08\x0e-\x19]){12}": say(
        "This file is not a table; save the table as CSV or as an Excel workbook (.xlsx)."
    ),
}


def read_bytes(data: bytes, options: ReadOptions) -> Sheet | Book | CellGrid:
    _refuse(data, _OTHER_FILES)
    # Each reader is imported when it is needed, since its library is slow to load.
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        from logreg.tables.formats.spreadsheets import read_workbook

        return read_workbook(data)
    if data.startswith((b"$FL2", b"$FL3")):
        from logreg.tables.formats.spss import read_spss

        return read_spss(data, options)
    if re.match(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", data):
        from logreg.tables.formats.stata import read_stata

        return read_stata(data, options)
    if re.match(rb"PAR1[\x00-\x08\x15-\x1f]", data):
        from logreg.tables.formats.parquet import read_parquet

        return read_parquet(data)

    decoded = to_utf8(data, options)
    content = read_text(decoded.text, options)
    if isinstance(content, Sheet):
        return _with_encoding(content, decoded)
    return content._replace(load=lambda name: _with_encoding(content.load(name), decoded))


def read_text(utf8: bytes, options: ReadOptions) -> Sheet | Book:
    if re.match(_WEB_PAGE, utf8[:1000]) and re.search(rb"(?i)<t[dh][\s>]", utf8):
        from logreg.tables.formats.web_page import read_web_page

        return read_web_page(utf8)
    _refuse(utf8, _OTHER_TEXTS)
    return read_delimited(utf8, options)


def _with_encoding(sheet: Sheet, decoded: Decoded) -> Sheet:
    sheet.encoding = decoded.codec
    sheet.notes[:0] = decoded.notes
    sheet.questions += decoded.questions
    return sheet


def _refuse(data: bytes, reasons: dict[bytes, str]) -> None:
    for start, reason in reasons.items():
        if re.match(start, data[:1000]):
            raise DataError(reason)
