"""Text to numbers, in one format for a whole column."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import mask, matches, pieces, trimmed, whole
from logreg.tables.cells import units
from logreg.tables.cells.rules import stray_marks
from logreg.tables.read_options import Mark
from logreg.tables.words import NUMBER_MARKERS

_GROUPING = {".": ",' ", ",": ".' "}
_ACCOUNTING_ZERO = r"^\s+[-–—]\s{2,}$"
_PLAINLY_A_POINT = r"\.(\d\d?|\d{4,})$|^-?0\."
_SAMPLE = 300
_GAPS = pa.array(["", " ", *NUMBER_MARKERS, *map(str.upper, NUMBER_MARKERS)])


class Numbers(NamedTuple):
    """A column of text read with one decimal mark."""

    numbers: np.ndarray  # NaN where a cell is not a number
    mark: Mark
    percent: np.ndarray  # where a cell has a percent sign
    formats: tuple[str, ...] = ()  # what was taken off or converted, in words for the receipt
    unit: str = ""
    with_unit: int = 0  # how many cells have it


class MarkEvidence(NamedTuple):
    """What a column's cells say about its decimal mark, in rows."""

    proving: int = 0  # are numbers only with that mark
    opposing: int = 0  # only with the other
    either: int = 0  # fit both marks but change their value, as 1,286 does

    @property
    def proves(self) -> bool:
        return self.proving > self.opposing and not stray_marks.are_slips(self.proving, self.either)

    @property
    def total(self) -> int:
        return sum(self)


def other_mark(mark: Mark) -> Mark:
    return "," if mark == "." else "."


def read_numbers(text: pa.Array, mark: Mark, unit: str | None = None) -> Numbers:
    """Read every cell that is a number under `mark`. Patterns run only if a plain cast fails.

    A cell in another unit than `unit`, or else the commonest, is not comparable, so not read.
    """
    percent = np.zeros(len(text), bool)
    if (numbers := _cast(text, mark)) is not None:
        return Numbers(numbers, mark, percent, (), unit or "")
    numbers = np.full(len(text), np.nan)
    formats: list[str] = []
    bare = matches(text, rf"^[-+]?{_digits(mark)}(?:[eE][-+]?\d+)?$")
    numbers[bare] = _ungrouped(text.filter(bare), mark, formats).cast(pa.float64()).to_numpy()
    found = Numbers(numbers, mark, percent, (), unit or "")
    if not bare.all():
        found = _read_formatted(text.filter(~bare), mark, unit)
        numbers[~bare], percent[~bare] = found.numbers, found.percent
    numbers[np.isinf(numbers)] = np.nan
    every_format = tuple(dict.fromkeys([*formats, *found.formats]))
    return found._replace(numbers=numbers, percent=percent, formats=every_format)


def best_reading(text: pa.Array, counts: np.ndarray | None) -> tuple[Numbers, MarkEvidence]:
    """The reading under which most cells are numbers, and the evidence for its mark.

    `counts` says how many rows each cell stands for. Ample evidence is not counted to the end.
    """
    if len(text) > _SAMPLE:
        guess, evidence = best_reading(text[:_SAMPLE], None)
        first = read_numbers(text, guess.mark)
    else:
        first = read_numbers(text, ".")
        points = _holds(text, ".") and matches(text, _PLAINLY_A_POINT)
        evidence = MarkEvidence(int((points & ~np.isnan(first.numbers)).sum()))
    is_ample = evidence.proving > stray_marks.FEW
    if is_ample and not _reads_more(text, first):
        return first, evidence
    if not any(_holds(text, mark) for mark in ".,"):
        return first, MarkEvidence()
    second = read_numbers(text, other_mark(first.mark))
    one, other = (~np.isnan(found.numbers) for found in (first, second))
    proving, opposing, either = (
        int(cells.sum() if counts is None else counts[cells].sum())
        for cells in (one & ~other, other & ~one, one & other & (first.numbers != second.numbers))
    )
    if opposing > proving:
        return second, MarkEvidence(opposing, proving, either)
    return first, MarkEvidence(proving, opposing, either)


def are_codes(text: pa.Array, numbers: np.ndarray) -> bool:
    """Whether digits are labels: phone numbers, with leading zeros, or too many for a float."""
    if any((part > np.floor(part)).any() for part in (numbers[:_SAMPLE], numbers)):
        return False
    if _are_phone_numbers(text[:_SAMPLE], numbers[:_SAMPLE]):
        return True
    suspects = mask(pc.starts_with(text, "0")) | mask(pc.starts_with(text, " "))
    suspects |= np.abs(numbers) >= 1e15
    if not suspects.any() or not (np.asarray(pc.binary_length(text))[suspects] > 1).any():
        return False
    cells = text.filter(suspects)
    # One "05" among ages is a slip; "01" to "12" are codes.
    padded = matches(cells, r"^\s*0\d\s*$").sum() * 10 >= len(text)
    return bool(padded or matches(cells, r"^\s*(0\d{2,}|\d{16,})\s*$").any())


def _are_phone_numbers(text: pa.Array, numbers: np.ndarray) -> bool:
    """As +34 612 345 678. Amounts that carry a plus have negative ones among them."""
    if (numbers < 0).any() or not (numbers >= 1e8).any():
        return False
    return bool(
        2 * matches(text, r"^\s*\+(\d[ \x{a0}]?){9,15}\s*$").sum() > np.isfinite(numbers).sum()
    )


def _reads_more(text: pa.Array, reading: Numbers) -> bool:
    """Whether the other mark reads any cell that this one could not."""
    failed = np.isnan(reading.numbers)
    if not failed.any():
        return False
    return not np.isnan(read_numbers(text.filter(failed), other_mark(reading.mark)).numbers).all()


def _holds(text: pa.Array, character: str) -> bool:
    """Whether any cell may hold a character, by its first byte; far quicker than a search."""
    buffers = filter(None, (piece.buffers()[2] for piece in pieces(text)))
    return any((np.frombuffer(data, np.uint8) == character.encode()[0]).any() for data in buffers)


def _cast(text: pa.Array, mark: Mark) -> np.ndarray | None:
    """The numbers, if every cell is missing or a plain number. Piece by piece, to copy little."""
    if mark == "," and _holds(text, "."):
        return None
    numbers = np.empty(len(text))
    start = 0
    for piece in pieces(text):
        cells = _with_points(piece) if mark == "," else piece
        floats = _floats(cells)
        if floats is None:
            floats = _floats(pc.ascii_trim(pc.if_else(pc.is_in(cells, _GAPS), None, cells), " "))
        if floats is None:
            return None
        numbers[start : start + len(cells)] = floats
        start += len(cells)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _floats(cells: pa.Array) -> np.ndarray | None:
    try:
        # A cast is slow to fail on many cells, so try a few first.
        cells[:30].cast(pa.float64())
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _with_points(text: pa.Array) -> pa.Array:
    """Commas as points. The lengths stay, so only the bytes need rewriting."""
    validity, offsets, data = text.buffers()
    swapped = pa.py_buffer(data.to_pybytes().replace(b",", b".")) if data else data
    return pa.Array.from_buffers(
        text.type, len(text), [validity, offsets, swapped], -1, text.offset
    )


def _digits(mark: Mark) -> str:
    """A pattern for an unsigned number, grouped in threes, in the Indian way, or not at all."""
    wholes = [rf"[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+" for group in _GROUPING[mark]]
    if mark == ".":
        wholes.append(r"[1-9]\d?(?:,\d\d)+,\d{3}")
    return rf"(?:(?:\d+|{'|'.join(wholes)})(?:[{mark}]\d*)?|[{mark}]\d+)"


def _ungrouped(text: pa.Array, mark: Mark, formats: list[str]) -> pa.Array:
    for group in _GROUPING[mark]:
        if len(text) and _holds(text, group):
            text = pc.replace_substring(text, group, "")
            formats.append(say("thousands separators"))
    return _with_points(whole(text)) if mark == "," else text


def _read_formatted(cells: pa.Array, mark: Mark, unit: str | None) -> Numbers:
    """Read cells with padding, a unit, a percent sign, brackets or a trailing minus."""
    text = trimmed(plain_characters(cells))
    zero, has_unit = np.zeros((2, len(cells)), bool)
    if has_dashes := _holds(text, "-"):
        zero |= matches(cells, _ACCOUNTING_ZERO)
    formats: list[str] = []
    if unit := units.commonest(text) if unit is None else unit:
        sign = units.pattern(unit)
        if has_dashes:
            zero |= matches(text, rf"^(?:{sign} *-[ ?]*|-[ ?]*{sign})$")
        has_unit = matches(text, rf"^[-+( ]*{sign}|{sign}[-) ]*$")
        text = trimmed(pc.if_else(has_unit, _without_unit(text, unit), text))
        formats.append(say("a currency sign") if units.is_currency(unit) else say("a unit"))
    amount = rf"{_digits(mark)}(?:[eE][-+]?\d+| *%)?"
    valid = matches(text, rf"^(?:[-+]? *{amount}|\( *{amount} *\)|{amount} *-)$")
    text = text.filter(valid)
    percent = whole(pc.match_substring(text, "%"))
    brackets = mask(pc.starts_with(text, "("))
    trailing = mask(pc.ends_with(text, "-"))
    negative = brackets | trailing | mask(pc.starts_with(text, "-"))
    digits = _ungrouped(pc.ascii_trim(text, "-+()% "), mark, formats)
    if percent.true_count:
        # An exponent gives exactly 0.435, which dividing 43.5 by 100 need not.
        digits = pc.binary_join_element_wise(digits, pc.if_else(percent, "e-2", ""), "")
    numbers = np.where(zero, 0.0, np.nan)
    numbers[valid] = digits.cast(pa.float64()).to_numpy() * np.where(negative, -1, 1)
    for used, words in (
        (percent.true_count, say("percentages as fractions of 1")),
        (brackets.any(), say("brackets as negative")),
        (trailing.any(), say("a trailing minus as negative")),
        (zero.any(), say("an accounting dash as 0")),
    ):
        if used:
            formats.append(words)
    signed = np.zeros(len(cells), bool)
    signed[valid] = mask(percent)
    return Numbers(numbers, mark, signed, tuple(formats), unit or "", int((has_unit & valid).sum()))


def _without_unit(text: pa.Array, unit: str) -> pa.Array:
    """Replacing each spelling that occurs is several times quicker than one pattern for all."""
    for spelling in units.spellings(unit):
        if _holds(text, spelling[0]):
            text = pc.replace_substring(text, spelling, "")
    return text


def plain_characters(text: pa.Array) -> pa.Array:
    """Full-width digits, typographic minus signs and special spaces as their ASCII forms."""
    if pc.all(pc.string_is_ascii(text)).as_py() is not False:
        return text
    # Normalising would turn the power 10² into 102.
    text = pc.if_else(pc.match_substring_regex(text, r"\d[¹²³⁰⁴-⁹]"), "", text)
    text = pc.utf8_normalize(text, "NFKC")
    return pc.replace_substring(pc.replace_substring_regex(text, "[−–—]", "-"), "’", "'")
