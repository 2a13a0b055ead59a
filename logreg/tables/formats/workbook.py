"""Open an Excel or OpenDocument workbook and choose its sheet."""

import io
import zlib
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from logreg.errors import DataError
from logreg.tables import limits
from logreg.tables.formats.extent import Extent, check_ods, xlsx_extent
from logreg.tables.formats.sheet import grid_from_sheet
from logreg.tables.options import ReadOptions
from logreg.tables.records import Grid, NoTableError, Note, listed, quoted
from logreg.wording import counted

_PASSWORD = "The file is protected by a password; save a copy without the password."
_DAMAGED = "The workbook is damaged or cut off; download or save it again."
_DAMAGE = (
    CalamineError,
    BadZipFile,
    zlib.error,
    ParseError,
    ExpatError,
    EOFError,
    KeyError,
    NotImplementedError,
)


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        return _choose_sheet(_Workbook(data), options)
    except PasswordError:
        raise DataError(_PASSWORD) from None
    except _DAMAGE:
        raise DataError(_DAMAGED) from None
    except BaseException as error:
        # A panic in calamine's Rust code is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise DataError(_DAMAGED) from None


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self.xlsx: ZipFile | None = None
        self.is_ods = False
        if data.startswith(b"PK"):
            self._check_archive(ZipFile(io.BytesIO(data)))
        elif "EncryptedPackage".encode("utf-16-le") in data:
            raise DataError(_PASSWORD)
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self.book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def _check_archive(self, archive: ZipFile) -> None:
        members = archive.infolist()
        names = {member.filename.replace("\\", "/").lower() for member in members}
        if any(member.flag_bits & 1 for member in members):
            raise DataError(_PASSWORD)
        if any(member.header_offset < 0 for member in members):
            raise BadZipFile
        limits.check_unpacked(sum(member.file_size for member in members))
        if "xl/workbook.xml" in names:
            self.xlsx = archive
        elif "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise DataError(_PASSWORD)
            check_ods(archive)
            self.is_ods = True
        elif "xl/workbook.bin" in names:
            raise DataError("This is a binary Excel workbook (.xlsb); save it as .xlsx or CSV.")
        else:
            raise DataError(
                "This file is a zip archive or a document, not a table; unpack it, or save the "
                "table as CSV or as an Excel workbook."
            )

    def read(self, name: str, header_row: int | None) -> Grid:
        extent = xlsx_extent(self.xlsx, name) if self.xlsx else Extent()
        extent.check(name)
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=not self.is_ods)
        remedy = "open the file in a spreadsheet program and save it again"
        try:
            grid = grid_from_sheet(
                sheet, [] if self.is_ods else sheet.merged_cell_ranges, header_row
            )
        except NoTableError:
            if extent.unsaved_formulas:
                raise NoTableError(f"The formulas have no saved values; {remedy}.") from None
            raise
        if extent.unsaved_formulas:
            count = counted(extent.unsaved_formulas, "formula")
            message = f"No value was saved for {count}, read as missing; {remedy}."
            grid.notes.append(Note("unsaved_formulas", message))
        grid.found, grid.sheets = replace(grid.found, sheet=name), self.names
        return grid


def _choose_sheet(book: _Workbook, options: ReadOptions) -> Grid:
    """The first visible sheet that is clearly a table; failing that, the fullest."""
    if options.sheet is not None:
        if options.sheet not in book.names:
            raise DataError(
                f"The workbook has no sheet “{options.sheet}”; choose one of "
                f"{listed([quoted(name) for name in book.names])}."
            )
        return book.read(options.sheet, options.header_row)
    grids, refusals = [], []
    for name in book.visible or book.names:
        try:
            grids.append(book.read(name, options.header_row))
        except NoTableError as refusal:
            refusals.append(refusal)
            continue
        if _is_clearly_a_table(grids[-1]):
            grids = grids[-1:]
            break
    if not grids:
        raise refusals[0] if refusals else DataError("The workbook is empty; add the table to it.")
    grid = max(grids, key=lambda grid: len(grid.row_numbers) * len(grid.columns))
    if len(book.names) > 1:
        name = str(grid.found.sheet)
        message = f"Sheet {book.names.index(name) + 1} of {len(book.names)} was read."
        grid.notes.insert(0, Note("sheet", message, detail=f"Its name is {quoted(name)}."))
    return grid


def _is_clearly_a_table(grid: Grid) -> bool:
    """A cover sheet has one column of notes, or two short ones of names and values."""
    return len(grid.columns) > 2 or (len(grid.columns) == 2 and len(grid.row_numbers) >= 15)
