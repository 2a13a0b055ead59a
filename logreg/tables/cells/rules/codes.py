"""Customary codes for a missing value: 999 among ages, or −9 among counts."""

from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa

from logreg.messages import say
from logreg.tables.arrays import spell_number
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import counted_cells
from logreg.tables.records import Answer
from logreg.wording import listed, quoted_column

_NINES = {10.0**digits - 1 for digits in range(2, 16)} | {
    99.9,
    999.9,
    9999.9,
    99.99,
    999.99,
    9999.99,
}
_BESIDE_NINES = {10.0**digits - less for digits in range(2, 16) for less in (2, 3)} | {
    float(digit * length) for digit in "78" for length in range(2, 16)
}
HIGH = frozenset(_NINES | _BESIDE_NINES)
LOW = frozenset({-9.0, *(-code for code in HIGH)})
# As often values as codes, so that only the user can say.
_DOUBTFUL_HIGH, _DOUBTFUL_LOW = frozenset({9.0}), frozenset({-1.0, -7.0, -8.0})
_MOST_SHARE = 0.25


def apply(numbers: np.ndarray, reading: Reading) -> np.ndarray:
    if not (missing := as_numbers(reading.missing)):
        return numbers
    return np.where(np.isin(_as_typed(numbers, reading), missing), np.nan, numbers)


def as_numbers(codes: Iterable[str]) -> list[float]:
    """Those of the codes that are numbers."""
    plain = (code.replace("−", "-") for code in codes)
    return [float(x) for x in plain if x.removeprefix("-").replace(".", "", 1).isdecimal()]


def _as_typed(numbers: np.ndarray, reading: Reading) -> np.ndarray:
    """In a column of percentages, 999 was read as 9.99."""
    return numbers if reading.percent_from is None else (100 * numbers).round(6)


def decide(
    context: Context, numbers: np.ndarray, reading: Reading, labelled: Collection[float] = ()
) -> Reading:
    """`numbers` are by row. Values that are `labelled` have a rule of their own."""
    typed = _as_typed(numbers, reading)
    low, high = np.fmin.reduce(typed, initial=np.inf), np.fmax.reduce(typed, initial=-np.inf)
    suspect = high in HIGH or high in _DOUBTFUL_HIGH or low in LOW or low in _DOUBTFUL_LOW
    if not suspect or context.choice("codes") == "off":
        return reading
    values, counts = _tally(typed)
    settled = {*as_numbers(context.real_values), *labelled}
    sure, possible = ([x for x in found if x not in settled] for found in _find(values, counts))
    if sure:
        note_missing(context, "customary_codes", np.isin(typed, sure), spelled(sure))
    if possible:
        cells = counted_cells(counts[np.isin(values, possible)].sum())
        others = values[~np.isin(values, [*sure, *possible])]
        ask(
            context,
            say(
                "{name} has {codes} in {cells}, and otherwise runs from {low:g} to {high:g}. "
                "Does that stand for a missing value?",
                name=quoted_column(context.name),
                codes=listed(spelled(possible)),
                cells=cells,
                low=others[0],
                high=others[-1],
            ),
            spelled(possible),
        )
    return reading.with_missing(spelled(sure))


def _tally(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values, ascending, and their counts. Hashing beats sorting every row."""
    cells = pa.array(numbers + 0.0, from_pandas=True).drop_null()  # −0 and 0 are the same.
    values, counts = (part.to_numpy() for part in cells.value_counts().flatten())
    order = values.argsort()
    return values[order], counts[order]


def spelled(codes: Iterable[float]) -> list[str]:
    return [spell_number(float(code)) for code in sorted(codes)]


def note_missing(context: Context, kind: str, rows: np.ndarray, codes: list[str]) -> None:
    context.note(
        kind,
        say(
            "In {name}, a code for no answer was read as missing in {cells}.",
            name=quoted_column(context.name),
            cells=context.cells(rows),
        ),
        say("Found {cells}.", cells=listed(codes)),
        Answer(say("Keep as values"), context.as_real(codes)),
    )


def ask(context: Context, text: str, codes: list[str]) -> None:
    context.ask(
        "possible_code",
        text,
        Answer(say("Yes, it is missing"), context.as_missing(codes)),
        Answer(say("No, it is a real value"), context.as_real(codes)),
    )


def _find(values: np.ndarray, counts: np.ndarray) -> tuple[list[float], list[float]]:
    """The codes, and the values that may be codes, among ascending values."""
    if len(values) < 2:
        return [], []
    count = dict(zip(values.tolist(), counts.tolist(), strict=True))
    low_sure, low_possible = _negative_codes(values, count)
    rest = values[len(low_sure) + len(low_possible) :]
    high_sure, high_possible = _high_codes(rest, count)
    sure, possible = low_sure + high_sure, low_possible + high_possible
    others = len(values) - len(sure) - len(possible)
    doubtful = [x for x in sure if others < 2 or count[x] > _MOST_SHARE * counts.sum()]
    return [x for x in sure if x not in doubtful], (possible + doubtful if others else [])


def _negative_codes(values: np.ndarray, count: dict[float, int]) -> tuple[list[float], list[float]]:
    negatives = values[values < 0].tolist()
    if len(negatives) == len(values):
        return [], []
    if not (LOW | _DOUBTFUL_LOW).issuperset(negatives):
        # Beside real negative values, only one that is far out may be a code.
        start = next(at for at, value in enumerate(values) if value not in LOW)
        span = values[~np.isin(values, list(HIGH))][-1] - values[start]
        return [], [
            x for x in negatives[:start] if x < min(values[start] - span, 2 * values[start])
        ]
    if negatives == [-1.0] and values[-1] <= 1:
        return [], []  # A scale from −1 to 1.
    sure = [x for x in negatives if x in LOW or (x != -1 and -9 in count)]
    return sure, [x for x in negatives if x not in sure]


def _high_codes(values: np.ndarray, count: dict[float, int]) -> tuple[list[float], list[float]]:
    end = len(values)
    while end > 1 and (values[end - 1] in HIGH or values[end - 1] in _DOUBTFUL_HIGH):
        end -= 1
    far = next((at for at in range(end, len(values)) if _is_far(values, at)), len(values))
    sure = values[far:].tolist()
    if sure and _end_in_nine(values[:far]):
        return [], sure
    if len(sure) == 1 and sure[0] not in _NINES and count[sure[0]] == 1:
        return [], sure  # One 88 may well be a real extreme.
    near = next((at for at in range(end, far) if _stands_apart(values, at, count)), far)
    if near < far and values[near] == 9 and values[near - 1] == 8:
        near -= 1
    return sure, values[near:far].tolist()


def _end_in_nine(values: np.ndarray) -> bool:
    """As prices do: beside 19, 29 and 49, a 999 may be the next of them."""
    cents = (100 * values[values > 0]).round()
    return len(cents) > 2 and bool(((cents % 1000 == 900) | (cents % 100 == 99)).all())


def _is_far(values: np.ndarray, at: int) -> bool:
    """More than twice the largest other value, and further from it than their whole range."""
    code, top = values[at], values[at - 1]
    return bool(code in HIGH and code > 2 * top and code - top > top - values[0])


def _stands_apart(values: np.ndarray, at: int, count: dict[float, int]) -> bool:
    """A tail thins out, whereas a code piles up after a gap."""
    code = values[at]
    first = at - 1 if code == 9 and at > 1 and values[at - 1] == 8 else at  # 8 goes with 9.
    top = values[first - 1]
    gap, span = values[first] - top, top - values[0]
    if gap <= max(1, span / 20) or (code == 9 and (values[:at] % 1).any()):
        return False
    piles_up = count[code] > 2 and count[code] > 2 * count[top]
    if code == 9:
        return bool(piles_up or code - top > span / 2)
    return bool(piles_up or (gap > span / 4 and (count[code] > 1 or code in _NINES)))
