"""Bytes to UTF-8 text."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice
from types import MappingProxyType

from logreg.errors import DataError

ENCODINGS = MappingProxyType(
    {
        "Unicode (UTF-8)": "utf-8",
        "Unicode (UTF-16)": "utf-16",
        "Western European (Windows-1252)": "cp1252",
        "Western European (Mac)": "mac-roman",
        "Western European (DOS)": "cp850",
        "Central European (Windows-1250)": "cp1250",
        "Baltic (Windows-1257)": "cp1257",
        "Cyrillic (Windows-1251)": "cp1251",
        "Cyrillic (KOI8-R)": "koi8-r",
        "Greek (Windows-1253)": "cp1253",
        "Turkish (Windows-1254)": "cp1254",
        "Hebrew (Windows-1255)": "cp1255",
        "Arabic (Windows-1256)": "cp1256",
        "Thai (Windows-874)": "cp874",
        "Vietnamese (Windows-1258)": "cp1258",
        "Chinese, simplified (GBK)": "gb18030",
        "Chinese, traditional (Big5)": "cp950",
        "Japanese (Shift JIS)": "cp932",
        "Japanese (EUC-JP)": "euc_jp",
        "Korean (Windows-949)": "cp949",
    }
)
_SAMPLE_CELLS = 5000
_BLOCK = 1 << 18


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark, and the codec that it was in."""
    if encoding is None and data.isascii() and b"\0" not in data:
        return data, "utf-8"
    name = ENCODINGS.get(encoding, encoding) if encoding else _detect(data)
    try:
        codec = codecs.lookup(name).name.removesuffix("-sig")
        return _transcoded(data, codec).removeprefix(codecs.BOM_UTF8), codec
    except LookupError:
        raise DataError(f"“{name}” is not a known text encoding; choose another.") from None
    except UnicodeError:
        line = data.count(b"\n", 0, _first_fault(data, codec)) + 1
        raise DataError(
            f"Line {line} is not valid {encoding_name(codec)} text; choose the file's encoding, "
            "or save it again as “CSV UTF-8”."
        ) from None


def encoding_name(codec: str) -> str:
    return next((name for name, known in ENCODINGS.items() if known == codec), codec)


def _transcoded(data: bytes, codec: str) -> bytes:
    """A strict decode, block by block: as one string the text would take several times its size."""
    text = io.TextIOWrapper(io.BytesIO(data), codec, newline="")
    out = io.BytesIO()
    while block := text.read(_BLOCK):
        if codec != "utf-8":
            out.write(block.encode())
    return data if codec == "utf-8" else out.getvalue()


def _first_fault(data: bytes, codec: str) -> int:
    try:
        data.decode(codec)
    except UnicodeDecodeError as error:
        return error.start
    return 0


def _telling_cells(data: bytes) -> Iterator[bytes]:
    stream = io.BytesIO(data)
    while block := stream.read(_BLOCK) + stream.readline():
        if not block.isascii():
            yield from (cell for cell in re.split(rb'[,;\t\r\n"]', block) if not cell.isascii())


def _detect(data: bytes) -> str:
    import chardet

    # chardet scores only the start of its input, so leave out the cells that tell it nothing.
    # It is misled by one word repeated down a column, and by digits beside a currency sign.
    # UTF-16 cannot be cut apart as bytes, and its zero bytes tell enough.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:200]
    words = (cell.translate(None, b"0123456789.") for cell in _telling_cells(data))
    sample = data if is_wide else b" ".join(dict.fromkeys(islice(words, _SAMPLE_CELLS)))
    name = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )["encoding"]
    if name is None:
        raise DataError("This file is not a table; save your data as CSV or as an Excel workbook.")
    return name
