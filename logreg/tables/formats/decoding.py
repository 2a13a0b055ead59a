"""Bytes to UTF-8 text."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

from logreg.errors import DataError
from logreg.messages import say
from logreg.tables.quoting import quoted_cell
from logreg.tables.read_options import ReadOptions
from logreg.tables.records import Answer, Note, Question

ENCODINGS = MappingProxyType(
    {
        say("Unicode (UTF-8)"): "utf-8",
        say("Unicode (UTF-16)"): "utf-16",
        say("Western European (Windows-1252)"): "cp1252",
        say("Western European (Mac)"): "mac-roman",
        say("Western European (DOS)"): "cp850",
        say("Central European (Windows-1250)"): "cp1250",
        say("Baltic (Windows-1257)"): "cp1257",
        say("Cyrillic (Windows-1251)"): "cp1251",
        say("Cyrillic (KOI8-R)"): "koi8-r",
        say("Greek (Windows-1253)"): "cp1253",
        say("Turkish (Windows-1254)"): "cp1254",
        say("Hebrew (Windows-1255)"): "cp1255",
        say("Arabic (Windows-1256)"): "cp1256",
        say("Thai (Windows-874)"): "cp874",
        say("Vietnamese (Windows-1258)"): "cp1258",
        say("Chinese, simplified (GBK)"): "gb18030",
        say("Chinese, traditional (Big5)"): "cp950",
        say("Japanese (Shift JIS)"): "cp932",
        say("Japanese (EUC-JP)"): "euc_jp",
        say("Korean (Windows-949)"): "cp949",
    }
)
_SAMPLE_CELLS = 5000
_FEW_WORDS = 4
_BLOCK = 1 << 18


class Decoded(NamedTuple):
    text: bytes  # UTF-8, without a byte-order mark
    codec: str  # that the text was in
    notes: list[Note]
    questions: list[Question]


def to_utf8(data: bytes, options: ReadOptions) -> Decoded:
    encoding = options.encoding
    if encoding is None and data.isascii() and b"\0" not in data:
        return Decoded(data, "utf-8", [], [])
    sample = b"" if encoding else _telling_sample(data)
    names = [ENCODINGS.get(encoding, encoding)] if encoding else _likely_encodings(sample)
    text, codec = _decoded(data, names[0])
    if codec == "utf-8":
        return Decoded(text, codec, [], [])
    message = say(
        "The text was read as {encoding}; if letters look wrong, choose another encoding.",
        encoding=encoding_name(codec),
    )
    return Decoded(text, codec, [Note("encoding", message)], _questions(sample, names, options))


def _decoded(data: bytes, name: str) -> tuple[bytes, str]:
    try:
        codec = codecs.lookup(name).name.removesuffix("-sig")
        return _transcoded(data, codec).removeprefix(codecs.BOM_UTF8), codec
    except LookupError:
        raise DataError(
            say("“{name}” is not a known text encoding; choose another.", name=name)
        ) from None
    except UnicodeError:
        line = data.count(b"\n", 0, _first_fault(data, codec)) + 1
        raise DataError(
            say(
                "Line {line} is not valid {encoding} text; choose the file's encoding, "
                "or save it again as “CSV UTF-8”.",
                line=line,
                encoding=encoding_name(codec),
            )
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


def _telling_sample(data: bytes) -> bytes:
    # chardet scores only the start of its input, so leave out the cells that tell it nothing.
    # It is misled by one word repeated down a column, and by digits beside a currency sign.
    # UTF-16 cannot be cut apart as bytes, and its zero bytes tell enough.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:200]
    words = (cell.translate(None, b"0123456789.") for cell in _telling_cells(data))
    return data if is_wide else b" ".join(dict.fromkeys(islice(words, _SAMPLE_CELLS)))


def _likely_encodings(sample: bytes) -> list[str]:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(sample, True, encoding_era=era, prefer_superset=True)
    if guesses[0]["encoding"] is None:
        raise DataError(
            say("This file is not a table; save your data as CSV or as an Excel workbook.")
        )
    return [guess["encoding"] for guess in guesses if guess["encoding"]]


def _questions(sample: bytes, names: list[str], options: ReadOptions) -> list[Question]:
    """A guess from a few words can be wrong, so show them as each likely encoding spells them."""
    if len(sample) > _SAMPLE_CELLS or names[0].lower().startswith("utf"):
        return []
    words = list(dict.fromkeys(word for word in re.split(rb"[\s<>]", sample) if not word.isascii()))
    letters = sum(byte > 127 for word in words for byte in word)
    if not 0 < len(words) <= _FEW_WORDS or letters > 8 * _FEW_WORDS:
        return []
    offered = {codecs.lookup(codec).name: codec for codec in ENCODINGS.values()}
    likely = [codecs.lookup(name).name for name in names]
    answers: dict[str, Answer] = {}
    for codec in (likely[0], *(codec for codec in likely if codec in offered)):
        spelled = b", ".join(words).decode(codec, errors="replace")
        if "\ufffd" not in spelled and spelled.isprintable():
            label = say(
                "{words}: {encoding}", words=quoted_cell(spelled), encoding=encoding_name(codec)
            )
            chosen = replace(options, encoding=offered.get(codec, codec))
            answers.setdefault(spelled, Answer(label, chosen))
    if len(answers) < 2:
        return []
    text = say(
        "Is {words} spelled right? The encoding had to be guessed.",
        words=quoted_cell(next(iter(answers))),
    )
    return [Question("encoding", None, text, tuple(answers.values())[:4])]
