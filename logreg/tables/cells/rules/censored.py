"""Limits among numbers: "<1.0" is half the limit, and "75+" the limit."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import matches, trimmed
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules.context import Context
from logreg.tables.records import Answer, Note
from logreg.wording import listed, quoted_column

_BELOW = (
    r"(?i)^(?:[<≤≦⩽＜]=?|=<|(?:under|below|less than) ) *| (?:or|and) (?:less|under|younger)$|以下$"
)
_ABOVE = (
    r"(?i)^(?:[>≥≧⩾＞]=?|=>|(?:over|above|more than) ) *|"
    r" (?:or|and) (?:more|over|above|older)$|以上$"
)
_PLUS = r"([\d%]) ?[+＋]( |$)"
_SMALL, _MOST_SHARE = 0.25, 0.25


def split(text: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each cell's side (−1 for a lower limit, 1 for an upper, or 0), and the rest of it."""
    text = trimmed(text)
    below, above = matches(text, _BELOW), matches(text, f"{_ABOVE}|{_PLUS}")
    if below.any() or above.any():
        text = pc.replace_substring_regex(text, f"{_BELOW}|{_ABOVE}", "")
        text = pc.replace_substring_regex(text, _PLUS, r"\1\2")
    return above.astype(np.int8) - below, text


def apply(numbers: np.ndarray, side: np.ndarray, reading: Reading) -> np.ndarray:
    if "limits" not in reading.rules:
        return np.where(side == 0, numbers, np.nan)
    return np.where(_halved(numbers, side, reading.halve_up_to), numbers / 2, numbers)


def _halved(numbers: np.ndarray, side: np.ndarray, up_to: float) -> np.ndarray:
    return (side < 0) & (numbers > 0) & (numbers <= up_to)


def decide(context: Context, numbers: np.ndarray, side: np.ndarray, reading: Reading) -> Reading:
    """`numbers` and `side` are by row."""
    choice, name = context.choice("limits"), context.name
    if choice == "off" or not side.any():
        return reading
    # Half of a detection limit is a fair guess; half of "<18" or "<1950" is not.
    up_to = max(_SMALL * float(np.nanquantile(numbers, 0.95)), 0.0)
    large = (side < 0) & (numbers > up_to)
    if large.any() and choice == "half":
        up_to = float(numbers[large].max())
    halved = _halved(numbers, side, up_to)
    undo = Answer(say("Read them as missing"), context.choosing("limits", "off"))
    kept = (side != 0) & ~halved
    as_half = say(
        "In {name}, a limit in {cells} was read as half the limit.",
        name=quoted_column(name),
        cells=context.cells(halved),
    )
    as_limit = say(
        "In {name}, a limit in {cells} was read as the limit itself.",
        name=quoted_column(name),
        cells=context.cells(kept),
    )
    for rows, message in ((halved, as_half), (kept, as_limit)):
        if rows.any():
            detail = say("Found {cells}.", cells=_spelled(numbers, side, rows))
            context.note("limits", message, detail, undo)
    if np.count_nonzero(side) > _MOST_SHARE * np.count_nonzero(~np.isnan(numbers)):
        message = say(
            "Over a quarter of {name} is only known to lie beyond a limit, so its effect is "
            "rough. Consider cutting it into bands.",
            name=quoted_column(name),
        )
        context.notes.append(Note("many_limits", message, name))
    if large.any() and choice is None:
        context.ask(
            "lower_limit",
            say(
                "{name} has {limits} among its numbers. What should stand in for that?",
                name=quoted_column(name),
                limits=_spelled(numbers, side, large),
            ),
            Answer(say("The limit itself"), context.choosing("limits", "limit")),
            Answer(say("Half the limit"), context.choosing("limits", "half")),
            Answer(say("Read every limit as missing"), undo.options),
        )
    return replace(reading.with_rule("limits"), halve_up_to=up_to)


def _spelled(numbers: np.ndarray, side: np.ndarray, rows: np.ndarray) -> str:
    below = [say("“below {limit:g}”", limit=x) for x in np.unique(numbers[rows & (side < 0)])]
    above = [say("“above {limit:g}”", limit=x) for x in np.unique(numbers[rows & (side > 0)])]
    return listed(below + above)
