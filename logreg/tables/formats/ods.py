"""The parts of an OpenDocument spreadsheet that calamine does not read."""

import datetime
import re
from collections import defaultdict
from typing import Any
from xml.parsers import expat
from zipfile import ZipFile

from logreg.tables.formats.appearance import Appearance, changes_meaning

_CELLS = ("table:table-cell", "table:covered-table-cell")
# Excel's size. Empty rows and columns are often repeated up to the sheet's edge, or beyond.
_MOST_ROWS, _MOST_COLUMNS = 1 << 20, 1 << 14
_DURATION = re.compile(r"(-?)PT(\d{1,9})H(\d\d)M(\d\d(?:\.\d+)?)S")


def with_durations(cells: list[Any]) -> list[Any]:
    """calamine leaves a time of a day or more as it is stored: PT25H00M00S."""

    def parsed(cell: Any) -> Any:
        if not isinstance(cell, str) or not (parts := _DURATION.fullmatch(cell)):
            return cell
        hours, minutes, seconds = (float(parts[1] + part) for part in parts.groups()[1:])
        return datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)

    return list(map(parsed, cells))


def ods_appearance(archive: ZipFile, sheet: str) -> Appearance:
    reader = _Reader(sheet)
    for member in ("styles.xml", "content.xml"):
        if member in archive.namelist():
            parser = expat.ParserCreate()
            parser.StartElementHandler = reader.start
            with archive.open(member) as stream:
                parser.ParseFile(stream)
    return reader.appearance


class _Reader:
    def __init__(self, sheet: str) -> None:
        self.sheet, self.is_inside = sheet, False
        self.appearance = Appearance(formats=defaultdict(list))
        self.formats: dict[str, str] = {}  # by a style's name, as Excel would write them
        self.number_style = ("", "")  # the name and the suffix of the one being read
        self.column_styles: list[str] = []
        self.rows, self.column = range(1, 1), 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.is_inside = attributes.get("table:name") == self.sheet
        elif self.is_inside:
            self._in_table(tag, attributes)
        elif tag.startswith("number:") and tag.endswith("-style"):
            suffix = {"number:number-style": "", "number:percentage-style": "%"}.get(tag, "?")
            self.number_style = (attributes.get("style:name", ""), suffix)
        elif tag == "number:number":
            digits, places = (
                "0" * min(int(attributes.get(f"number:{key}", 0)), 30)
                for key in ("min-integer-digits", "decimal-places")
            )
            name, suffix = self.number_style
            if changes_meaning(code := f"{digits}.{places}".rstrip(".") + suffix):
                self.formats[name] = code
        elif known := self.formats.get(attributes.get("style:data-style-name", "")):
            self.formats[attributes.get("style:name", "")] = known

    def _in_table(self, tag: str, attributes: dict[str, str]) -> None:
        width = min(int(attributes.get("table:number-columns-repeated", 1)), _MOST_COLUMNS)
        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag in _CELLS:
            columns = range(self.column, self.column + width)
            self.column += width
            for column in columns if self.formats and "office:value" in attributes else ():
                inherited = self.column_styles[column : column + 1] or [""]
                if code := self.formats.get(attributes.get("table:style-name", inherited[0])):
                    self.appearance.formats[code] += [(row, column) for row in self.rows]
        elif tag == "table:table-row":
            stop = self.rows.stop + int(attributes.get("table:number-rows-repeated", 1))
            self.rows, self.column = range(self.rows.stop, min(stop, _MOST_ROWS + 1)), 0
            self.appearance.hidden_rows.update(self.rows if is_hidden else ())
        elif tag == "table:table-column" and (first := len(self.column_styles)) < _MOST_COLUMNS:
            self.column_styles += [attributes.get("table:default-cell-style-name", "")] * width
            self.appearance.hidden_columns.update(range(first, first + width) if is_hidden else ())
