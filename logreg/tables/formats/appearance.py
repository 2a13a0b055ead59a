"""What a spreadsheet shows besides its cells' values."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal

# A row's number from 1, and a column's position from 0.
Address = tuple[int, int]

_LITERAL = r'\\.|"[^"]*"|[-/ ()+]'
_PADDED = re.compile(rf"(?:{_LITERAL})*0(?:{_LITERAL})*(?:0(?:{_LITERAL})*)+")
_PERCENT = re.compile(r"[#,]*0+(?:\.(0*)#*)?(\\? ?)%")


@dataclass
class Appearance:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formats: dict[str, list[Address]] = field(default_factory=dict)  # by number format
    uncomputed: list[Address] = field(default_factory=list)  # formulas with no value saved


def changes_meaning(number_format: str) -> bool:
    """Whether a number in this format would not be recognised without it."""
    return as_code(1, number_format) is not None or as_percent(1, number_format) is not None


def is_kept(number_format: str) -> bool:
    return changes_meaning(number_format) or is_currency(number_format)


def is_currency(number_format: str) -> bool:
    """Whether it has a currency sign. [$-409] only names a locale."""
    signs = re.sub(r"\[\$-[^\]]*\]", "", number_format)
    return any(unicodedata.category(character) == "Sc" for character in signs)


def as_code(number: float, number_format: str) -> str | None:
    """The number in a format of fixed digits, such as 00000 or 000-00-0000; None in another."""
    pattern = _first_section(number_format)
    if not _PADDED.fullmatch(pattern) or number < 0 or number % 1:
        return None
    tokens = re.findall(rf"0|{_LITERAL}", pattern)
    places = tokens.count("0")
    digits = f"{int(number):0{places}}"
    # Digits that the format has no place for go before its first one.
    parts = iter([digits[: len(digits) - places + 1], *digits[len(digits) - places + 1 :]])
    return "".join(next(parts) if t == "0" else t.removeprefix("\\").strip('"') for t in tokens)


def as_percent(number: float, number_format: str) -> str | None:
    """The number in a percent format, with any digits that the format hides; None in another."""
    pattern = _PERCENT.fullmatch(_first_section(number_format))
    if not pattern:
        return None
    percent = (Decimal(f"{number:.15g}") * 100).normalize()
    places = max(len(pattern[1] or ""), -int(percent.as_tuple().exponent))
    return f"{percent:.{places}f}{pattern[2][-1:]}%"


def _first_section(number_format: str) -> str:
    """The part for positive numbers, without colours, locales and alignment."""
    return re.sub(r"\[(?![<>=])[^\]]*\]|_.", "", number_format.partition(";")[0])
