"""Excel and OpenDocument workbooks."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from logreg.errors import DataError
from logreg.messages import paragraph, say
from logreg.tables import limits
from logreg.tables.formats.appearance import Appearance
from logreg.tables.formats.isolation import ReaderError, ReaderMemoryError, run_isolated
from logreg.tables.formats.ods import ods_appearance, with_durations
from logreg.tables.formats.worksheet import Worksheet
from logreg.tables.formats.xlsx import Package
from logreg.tables.records import Book, NoTableError, Sheet, UnreadableError
from logreg.wording import listed

_PASSWORD = say("The file is protected by a password; save a copy without the password.")
_DAMAGED = say("The workbook is damaged or cut off; download or save it again.")
_DAMAGE = (
    *(ReaderError, BadZipFile, zlib.error, ParseError, ExpatError),
    *(EOFError, LookupError, ValueError, NotImplementedError),
)
# The stream that holds an encrypted .xlsx, or the FILEPASS record after the start of an .xls.
_ENCRYPTED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))
    + rb"|\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00\x00\x00)?\x2f\x00",
    re.DOTALL,
)


def read_workbook(data: bytes) -> Book:
    with _refusing_damage():
        workbook = _Workbook(data)
        sheets = workbook.sheet_names()
    names, visible = tuple(name for name, _ in sheets), tuple(name for name, seen in sheets if seen)
    return Book(names, visible, workbook.load)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except ReaderMemoryError:
        raise _too_large(say("The workbook needs more than the limit of memory.")) from None
    except _DAMAGE:
        raise UnreadableError(_DAMAGED) from None


def _too_large(cause: str) -> UnreadableError:
    remedy = say(
        "Delete any stray cell far from the table (Ctrl+End finds it), or save the table as CSV. "
        "The file may also be damaged."
    )
    return UnreadableError(paragraph(cause, remedy))


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self.data, self.size = data, len(data)
        self.xlsx: Package | None = None
        self.ods: ZipFile | None = None
        if data.startswith(b"PK"):
            self._open_archive(ZipFile(io.BytesIO(data)))
        elif _ENCRYPTED.search(data):
            raise DataError(_PASSWORD)

    def _open_archive(self, archive: ZipFile) -> None:
        members = archive.infolist()
        if any(member.flag_bits & 1 for member in members):
            raise DataError(_PASSWORD)
        self.size = sum(member.file_size for member in members)
        limits.check_unpacked(self.size)
        package = Package(archive)
        if package.is_workbook():
            self.xlsx = package
        elif "mimetype" in package.members and b"spreadsheet" in archive.read("mimetype"):
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise DataError(_PASSWORD)
            self.ods = archive
        elif package.main.endswith(".bin"):
            raise DataError(
                say("This is a binary Excel workbook (.xlsb); save it as .xlsx or CSV.")
            )
        else:
            raise DataError(
                say(
                    "This file is a zip archive or a document, not a table; unpack it, or save the "
                    "table as CSV or as an Excel workbook."
                )
            )

    def sheet_names(self) -> list[tuple[str, bool]]:
        try:
            return run_isolated("sheet_names", self.size, self.data)
        except ReaderError as error:
            if isinstance(error, ReaderMemoryError) or not self.data.startswith(b"PK"):
                raise
        # calamine refuses harmless faults in a zip's headers, which spreadsheets overlook.
        self.data = _repacked(ZipFile(io.BytesIO(self.data)))
        try:
            return run_isolated("sheet_names", self.size, self.data)
        except ReaderError:
            # Opening an .ods loads all its sheets, and calamine does not say if one is too large.
            if self.ods:
                ods_appearance(self.ods, "")  # This fails if the XML is damaged instead.
                raise ReaderMemoryError from None
            raise

    def load(self, name: str) -> Sheet:
        with _refusing_damage():
            try:
                cells = run_isolated("sheet_cells", self.size, self.data, name, self.ods is None)
            except ReaderMemoryError:
                raise _too_large(self._why_too_large(name)) from None
            if not cells["columns"]:
                raise NoTableError(
                    say("Sheet “{name}” is empty; choose a sheet that holds the table.", name=name)
                )
            appearance = self._appearance(name)
        if self.ods:
            cells["columns"] = {p: with_durations(c) for p, c in cells["columns"].items()}
        return Worksheet(**cells).to_sheet(appearance)

    def _why_too_large(self, name: str) -> str:
        if self.xlsx and (ends := self.xlsx.farthest_cells(name)):
            return say(
                "Sheet “{name}” needs more than the limit of memory, since it reaches as far as "
                "{cells}.",
                name=name,
                cells=listed(ends),
            )
        return say("Sheet “{name}” needs more than the limit of memory.", name=name)

    def _appearance(self, name: str) -> Appearance:
        if self.xlsx:
            return self.xlsx.appearance(name)
        if self.ods:
            return ods_appearance(self.ods, name)
        try:
            return Appearance(**run_isolated("xls_appearance", self.size, self.data, name))
        except ReaderError:
            return Appearance()  # xlrd is stricter than calamine, which has read the values.


def _repacked(archive: ZipFile) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, archive.read(name))
    return out.getvalue()
