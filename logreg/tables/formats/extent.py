"""Measure a workbook's sheets before they are loaded.

calamine allocates every cell between a sheet's corners, and a failed allocation ends the
process. A sheet's declared dimension can be stale, so the cells themselves are counted.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from logreg.errors import DataError
from logreg.tables.limits import MAX_EMPTY_SHEET_CELLS, MAX_SHEET_CELLS

_BLOCK = 4 << 20
# Cells that are only formatted are empty elements, and take no room.
_CELL = re.compile(rb"""<c\s(?:[^>]*?\s)??r=["']([A-Za-z]+)(\d+)["'][^>]*+(?<!/)>(?!</)""")
_ANY_CELL = re.compile(rb"<c[\s>/]")
_UNPLACED_CELL = re.compile(rb"<c(?:>|\s(?!r=|[^>]*\sr=))")
_ROW = re.compile(rb"""<row\s(?:[^>]*?\s)??r=["'](\d+)""")
_UNSAVED_FORMULA = re.compile(rb"</f>\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_EMPTY_TEXT_FORMULA = re.compile(rb't="str"[^>]*><f[^>]*>[^<]*' + _UNSAVED_FORMULA.pattern)


@dataclass
class Extent:
    """The lowest and the rightmost filled cell, as (row, column) from 1."""

    lowest: tuple[int, int] = (0, 0)
    rightmost: tuple[int, int] = (0, 0)
    filled: int = 0
    unsaved_formulas: int = 0

    def include(self, row: int, column: int) -> None:
        self.lowest = max(self.lowest, (row, column))
        self.rightmost = max(self.rightmost, (row, column), key=lambda cell: cell[::-1])

    @property
    def size(self) -> int:
        return self.lowest[0] * self.rightmost[1]

    def check(self, sheet: str) -> None:
        if self.size - self.filled > MAX_EMPTY_SHEET_CELLS:
            corners = " and ".join(dict.fromkeys(map(_address, (self.lowest, self.rightmost))))
            raise DataError(
                f"Sheet “{sheet}” reaches as far as {corners}, past the limit of "
                f"{MAX_EMPTY_SHEET_CELLS:,} empty cells; delete any stray cell far from the "
                "table, or save the table as CSV."
            )
        if self.size > MAX_SHEET_CELLS:
            raise DataError(
                f"Sheet “{sheet}” has more than the limit of {MAX_SHEET_CELLS:,} cells; "
                "save it as CSV."
            )


def xlsx_extent(archive: ZipFile, sheet: str) -> Extent:
    extent = Extent()
    rows = 0
    for block in _row_blocks(archive, _sheet_path(archive, sheet)):
        if cells := _CELL.findall(block):
            numbers = list(map(int, map(itemgetter(1), cells)))
            lowest = cells[numbers.index(max(numbers))]
            for letters, row in (lowest, *dict(cells).items()):
                extent.include(int(row), _column_number(letters))
            extent.filled += len(cells)
        if _UNPLACED_CELL.search(block):
            # A cell without an address follows the one before it.
            widths = [len(_ANY_CELL.findall(row)) for row in block.split(b"</row>")]
            rows = max([rows + len(widths), *map(int, _ROW.findall(block))])
            extent.include(rows, max(widths))
            extent.filled += len(_UNPLACED_CELL.findall(block))
        if unsaved := len(_UNSAVED_FORMULA.findall(block)):
            extent.unsaved_formulas += unsaved - len(_EMPTY_TEXT_FORMULA.findall(block))
        if extent.filled > MAX_SHEET_CELLS:
            break
    return extent


def check_ods(archive: ZipFile) -> None:
    """Check all sheets together, since opening an OpenDocument file loads them all."""
    extent, name = Extent(), ""
    earlier = row = column = 0
    height = 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal extent, name, earlier, row, column, height
        if tag in ("table:table-cell", "table:covered-table-cell"):
            width = int(attributes.get("table:number-columns-repeated", 1))
            column += width
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                extent.include(row, column)
                extent.filled += width * height
                extent.check(name)
        elif tag == "table:table-row":
            height = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + height, 0
        elif tag == "table:table":
            earlier += extent.size
            extent, name, row = Extent(), attributes.get("table:name", ""), 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    if earlier + extent.size > MAX_SHEET_CELLS:
        raise DataError(
            f"The sheets together have more than the limit of {MAX_SHEET_CELLS:,} cells; "
            "save the one that you need as CSV."
        )


def _sheet_path(archive: ZipFile, sheet: str) -> str:
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def elements(path: str, tag: str) -> Iterator[dict[str, str]]:
        for element in ElementTree.fromstring(archive.read(members[path])).iterfind(
            f".//{{*}}{tag}"
        ):
            yield {key.rpartition("}")[2]: value for key, value in element.attrib.items()}

    ids = {entry["name"]: entry["id"] for entry in elements("xl/workbook.xml", "sheet")}
    links = elements("xl/_rels/workbook.xml.rels", "Relationship")
    target = {link["Id"]: link["Target"] for link in links}[ids[sheet]]
    return members[posixpath.normpath(posixpath.join("/xl", target)).lstrip("/").lower()]


def _row_blocks(archive: ZipFile, path: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end with a row, without its namespace prefix."""
    with archive.open(path) as stream:
        pending = stream.read(_BLOCK)
        prefix = re.search(rb"<(\w+:)worksheet", pending[:1000])
        while pending:
            more = stream.read(_BLOCK)
            cut = pending.rfind(b"row>") + 4 if more and b"row>" in pending else len(pending)
            block, pending = pending[:cut], pending[cut:] + more
            yield block.replace(prefix[1], b"") if prefix else block


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _address(cell: tuple[int, int]) -> str:
    row, column = cell
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    return f"{letters}{row}"
