"""The order of labels that are ranges of a number: "under 6 months", "1-2 years", "$50k+"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from logreg.design import scale_words
from logreg.design.scale_words import found_in, scale_of, words_of

_THOUSANDS = {"k": 1e3, "thousand": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4, "lakh": 1e5}
_THOUSANDS |= dict.fromkeys(("million", "mio", "mn"), 1e6) | {"billion": 1e9, "bn": 1e9, "亿": 1e8}
# In minutes. Twelve months are exactly a year.
_PERIODS = {
    word: minutes
    for words, minutes in (
        ("minutes minute mins min minuten 分钟", 1),
        ("hours hour hrs hr h stunden stunde heures heure horas hora 小时", 60),
        ("days day tage tag jours jour días día 天 日", 1440),
        ("weeks week wks wk wochen woche semaines semaine semanas semana 周 星期", 7 * 1440),
        ("months month mos mo monate monat mois meses mes 个月 月", 30.5 * 1440),
        ("years year yrs yr jahre jahr ans an años año 年 岁 周岁", 366 * 1440),
    )
    for word in words.split()
}
_TIMES, _PERIOD = ("|".join(sorted(x, key=len, reverse=True)) for x in (_THOUSANDS, _PERIODS))
_END = r"(?![^\W\d\u4e00-\u9fff])"  # Of a word. Chinese has none.
# A hyphen straight after a number or a word is a dash.
_AMOUNT = re.compile(
    r"((?:(?:^|(?<=[(\[,<>=≤≥])|(?<=[a-z,<>=≤≥] ))-)?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:e[-+]\d\d)?)"
    rf"(?: ?({_TIMES}){_END})?"
)
_LASTING = re.compile(rf"[^\d/每]*?(?<![a-z])({_PERIOD}){_END}")
_RATE = re.compile(rf"(?:/ ?|\b(?:per|a|an|each|pro|par|por) |每)({_PERIOD}){_END}")
# Amounts in words. After a number, as in "2 hours daily", they are not the amount.
_IN_WORDS = {
    r"\bonce\b": "1",
    r"\btwice\b": "2",
    r"^(?:daily|every day)$": "1/day",
    r"\bweekly$": "1/week",
    r"\bmonthly$": "1/month",
    rf"(?:(?<=than )|(?<=under )|(?<=over ))(?:an?|one)(?= (?:{_PERIOD})$)": "1",
    rf"半(?={_PERIOD})": "0.5",
}
_NUMBERING = re.compile(r"^\d+(?:[_)]|[.:] ) ?")


class Range(NamedTuple):
    low: float
    side: int  # −1 for "under", 1 for "over".
    high: float


class _Written(NamedTuple):
    numbers: list[float]
    periods: list[float | None]  # What each number counts, in minutes.
    per: float | None  # Likewise, of a rate such as "2 times a week".
    side: int
    unit: str  # Any other.


def ranges(texts: Sequence[str]) -> list[Range] | None:
    """Of folded labels, if each begins where another has ended."""
    if not any(map(str.isdigit, "".join(texts))):
        return None
    if all(map(_NUMBERING.match, texts)):
        texts = [_NUMBERING.sub("", text) for text in texts]
    zeros = scale_of(scale_words.ZERO)
    written = [_read("0" if words_of(x) in zeros else x) for x in _with_plain_numbers(texts)]
    if (
        not all(0 < len(x.numbers) <= 2 for x in written)
        or len({x.unit for x in written} - {""}) > 1
    ):
        return None
    if not any(x.side or len(x.numbers) == 2 for x in written):
        return None
    if (amounts := _in_one_unit(written)) is None:
        return None
    found = [Range(x[0], label.side, x[-1]) for x, label in zip(amounts, written, strict=True)]
    ends = [end for low, _, high in sorted(found) for end in (low, high)]
    # An open end in the middle gives away a unit that is not known here: "under 500 g", "1-2 kg".
    sides = [side * (low == high) for low, side, high in sorted(found) if low or side or high]
    return found if ends == sorted(ends) and sides == sorted(sides) else None


def _with_plain_numbers(texts: Sequence[str]) -> list[str]:
    """In digits, with no marks between thousands, and with decimal points."""
    has_decimal_point = any(re.search(r"(?<![\d.])0?\.\d|\d\.(?!\d{3}(?!\d))\d", x) for x in texts)
    marks = ",'’ \u00a0\u202f" + "." * (not has_decimal_point)

    def plain(text: str) -> str:
        text = re.sub(r"([$€£][\d.]+)m\b", r"\1mn", text.replace("−", "-"))
        for words, amount in () if any(map(str.isdigit, text)) else _IN_WORDS.items():
            text = re.sub(words, amount, text)
        if re.fullmatch(r"[(\[][^,]+,[^,]+[)\]]", text):  # As R and pandas write an interval.
            return text
        return re.sub(
            r"(?<=\d),(?=\d)", ".", re.sub(rf"(?<=\d)[{marks}](?=\d{{3}}(?!\d))", "", text)
        )

    return list(map(plain, texts))


def _read(text: str) -> _Written:
    rate, text = _RATE.search(text), _RATE.sub(" ", text)
    amounts = list(_AMOUNT.finditer(text))
    numbers = [float(x[1]) * _THOUSANDS.get(x[2], 1) for x in amounts]
    if len(amounts) == 2 and not amounts[0][2]:
        if (scaled := numbers[0] * _THOUSANDS.get(amounts[1][2], 1)) <= numbers[1]:
            numbers[0] = scaled  # As "15-25k".
        elif re.fullmatch(r"\d{4} ?[-–/] ?\d\d", text):
            numbers[1] += numbers[0] // 100 * 100  # As "1960-64".
    lasting = [_LASTING.match(text, x.end()) for x in amounts]
    periods = [_PERIODS[found[1]] if (found := x or lasting[-1]) else None for x in lasting]
    words = words_of(re.sub(rf"(?<![a-z])(?:{_PERIOD}){_END}", " ", _AMOUNT.sub(" ", text)))
    is_above = bool(found_in(words, scale_words.ABOVE)) or text.endswith("-")
    side = is_above - bool(found_in(words, scale_words.BELOW))
    unit = "" if side else words.removesuffix("s").rpartition(" ")[2]
    per = _PERIODS[rate[1]] if rate else None
    return _Written(numbers, periods, per, side, "" if unit in scale_of(scale_words.TO) else unit)


def _in_one_unit(written: list[_Written]) -> list[list[float]] | None:
    """Where the labels count in several periods, each must name its own."""
    some = [x for x in written if any(x.numbers)]
    periods, pers = {period for x in some for period in x.periods}, {x.per for x in some}
    if len(periods - {None}) < 2 and len(pers - {None}) < 2 and not (len(periods) > 1 < len(pers)):
        return [x.numbers for x in written]
    if any(None in units and len(units) > 1 for units in (periods, pers)):
        return None
    return [
        [n * (period or 1) / (x.per or 1) for n, period in zip(x.numbers, x.periods, strict=True)]
        for x in written
    ]
