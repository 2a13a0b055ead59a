"""Text to numbers, in one format for a whole column."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, matches, pieces, spread, trimmed, whole
from logreg.tables.options import Mark
from logreg.tables.words import NUMBER_MARKERS

_CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|NT|MX|[ACRS])?\$|[€£¥₹₽₩₺₪₫฿₴₦₱]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|"
    r"SEK|NOK|DKK|PLN|CZK|BRL|MXN|RUB|ZAR|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|Rp|руб\.?|元|円|원"
)
_MEASURE = (
    r"[mk]?g|lbs?|oz|[mck]m|m[23]?|ft|mi|m[lL]|mmHg|bpm|mg/d[lL]|mmol/[lL]|kg/m2|km/h|mph|kWh|"
    r"kcal|°[CF]?|years?|yrs?|months?|weeks?|days?|hours?|hrs?|h|min|sec|ms|Jahre|ans|años|岁|歳"
)
# A one-letter measure needs its space: "3g" and "5m" may be anything.
_UNIT = re.compile(
    rf"[-+(\s]*({_CURRENCY})[-+(\s\d.,].*|[^a-zA-Z]*?[\d)\s-]({_CURRENCY})[\s)]*|"
    rf"[-+]?[\d.,\s]*\d(?:\s|(?![a-z]$))({_MEASURE})"
)
_GROUPING = {".": ",' ", ",": ".' "}
_ACCOUNTING_ZERO = r"^\s+[-–—]\s{2,}$"
_PLAINLY_A_POINT = r"\.(\d\d?|\d{4,})$|^-?0\."
_SAMPLE = 300
_GAPS = pa.array(["", " ", *NUMBER_MARKERS, *map(str.upper, NUMBER_MARKERS)])


class Reading(NamedTuple):
    """A column of text read with one decimal mark."""

    numbers: np.ndarray  # NaN where a cell is not a number
    mark: Mark
    formats: tuple[str, ...]  # what was taken off or converted, in words for the receipt


def other_mark(mark: Mark) -> Mark:
    return "," if mark == "." else "."


def read_numbers(text: pa.Array, mark: Mark) -> Reading:
    """Read every cell that is a number under `mark`. Patterns run only if a plain cast fails."""
    if (numbers := _cast(text, mark)) is not None:
        return Reading(numbers, mark, ())
    numbers = np.full(len(text), np.nan)
    formats: list[str] = []
    bare = matches(text, rf"^[-+]?{_digits(mark)}(?:[eE][-+]?\d+)?$")
    numbers[bare] = _ungrouped(text.filter(bare), mark, formats).cast(pa.float64()).to_numpy()
    if not bare.all():
        numbers[~bare] = _read_formatted(text.filter(~bare), mark, formats)
    numbers[np.isinf(numbers)] = np.nan
    return Reading(numbers, mark, tuple(dict.fromkeys(formats)))


def best_reading(text: pa.Array, counts: np.ndarray | None) -> tuple[Reading, bool | None]:
    """The reading under which most cells are numbers, and whether the cells prove its mark.

    The proof is False if both marks fit but disagree (1,286), and None if the mark is of no
    consequence. `counts` says how many rows each cell stands for.
    """
    if len(text) > _SAMPLE:
        guess, proven = best_reading(text[:_SAMPLE], None)
        first = read_numbers(text, guess.mark)
    else:
        first = read_numbers(text, ".")
        proven = (matches(text, _PLAINLY_A_POINT) & ~np.isnan(first.numbers)).any()
    if proven and not _reads_more(text, first):
        return first, True
    if not any(_holds(text, mark) for mark in ".,"):
        return first, None
    second = read_numbers(text, other_mark(first.mark))
    lead = np.average(
        np.isnan(second.numbers).astype(np.int8) - np.isnan(first.numbers), weights=counts
    )
    if lead:
        return (first if lead > 0 else second), True
    return first, (None if np.array_equal(first.numbers, second.numbers, True) else False)


def are_codes(text: pa.Array, numbers: np.ndarray) -> bool:
    """Whether digits are labels: they have leading zeros, or are too many for a float."""
    if any((part > np.floor(part)).any() for part in (numbers[:_SAMPLE], numbers)):
        return False
    suspects = mask(pc.starts_with(text, "0")) | mask(pc.starts_with(text, " "))
    cells = text.filter(suspects | (np.abs(numbers) >= 1e15))
    # One "05" among ages is a slip; "01" to "12" are codes.
    padded = matches(cells, r"^\s*0\d\s*$").sum() * 10 >= len(text)
    return bool(padded or matches(cells, r"^\s*(0\d{2,}|\d{16,})\s*$").any())


def _reads_more(text: pa.Array, reading: Reading) -> bool:
    """Whether the other mark reads any cell that this one could not."""
    failed = np.isnan(reading.numbers)
    if not failed.any():
        return False
    return not np.isnan(read_numbers(text.filter(failed), other_mark(reading.mark)).numbers).all()


def _holds(text: pa.Array, character: str) -> bool:
    """Whether any cell may hold an ASCII character; far quicker than a search cell by cell."""
    buffers = filter(None, (piece.buffers()[2] for piece in pieces(text)))
    return any((np.frombuffer(data, np.uint8) == ord(character)).any() for data in buffers)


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
            formats.append("thousands separators")
    return _with_points(whole(text)) if mark == "," else text


def _read_formatted(cells: pa.Array, mark: Mark, formats: list[str]) -> np.ndarray:
    """Read cells with padding, a unit, a percent sign, brackets or a trailing minus."""
    text = trimmed(_plain_characters(cells))
    zero = matches(cells, _ACCOUNTING_ZERO)
    if unit := _commonest_unit(text):
        sign = re.escape(unit)
        zero |= matches(text, rf"^(?:{sign} *-[ ?]*|-[ ?]*{sign})$")
        outside = pc.match_substring_regex(text, rf"^[-+( ]*{sign}|{sign}[-) ]*$")
        text = trimmed(pc.if_else(outside, pc.replace_substring(text, unit, ""), text))
        formats.append("a currency sign" if re.fullmatch(_CURRENCY, unit) else "a unit")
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
        (percent.true_count, "percentages as fractions of 1"),
        (brackets.any(), "brackets as negative"),
        (trailing.any(), "a trailing minus as negative"),
        (zero.any(), "an accounting dash as 0"),
    ):
        if used:
            formats.append(words)
    return numbers


def _plain_characters(text: pa.Array) -> pa.Array:
    """Full-width digits, typographic minus signs and special spaces as their ASCII forms."""
    if pc.all(pc.string_is_ascii(text)).as_py() is not False:
        return text
    # Normalising would turn the power 10² into 102.
    text = pc.if_else(pc.match_substring_regex(text, r"\d[¹²³⁰⁴-⁹]"), "", text)
    text = pc.utf8_normalize(text, "NFKC")
    return pc.replace_substring(pc.replace_substring_regex(text, "[−–—]", "-"), "’", "'")


def _commonest_unit(text: pa.Array) -> str | None:
    """The column's currency or measure. A cell in any other is not comparable, so not read."""
    cells = spread(text.filter(matches(text, r"[^-+\d.,%() ]")), _SAMPLE).to_pylist()
    found = (_UNIT.fullmatch(cell) for cell in cells if len(cell) < 40)
    units = Counter(match[match.lastindex or 0] for match in found if match)
    return max(sorted(units), key=units.__getitem__, default=None)
