"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Iterable
from typing import Literal

from logreg.messages import column, joined, say

NOTHING = "–"


def number(value: float, digits: int = 3) -> str:
    """Rounded to about `digits` significant digits, but never within its whole part."""
    if math.isnan(value):
        return NOTHING
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits - 1}e}".replace("-", "−")
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def value(amount: float) -> str:
    """A value of one of the user's columns. Years and the like get no thousands mark."""
    text = number(amount, 6)
    return text.replace(",", "") if abs(amount) < 10_000 else text


def fixed(amount: float, decimals: int = 2) -> str:
    if not math.isfinite(amount):
        return number(amount)
    return f"{round(amount, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def ratio(amount: float) -> str:
    """An odds ratio: two decimals as in journals, and more where those would hide it."""
    if amount >= 1e6:
        return "> 1,000,000"
    if amount < 1e-4:
        return "< 0.0001"
    if 0 < abs(amount - 1) < 0.01:
        return fixed(amount, min(-math.floor(math.log10(abs(amount - 1))), 8))
    return fixed(amount) if 0.1 <= amount < 100 else number(amount, 2)


def percent(share: float) -> str:
    """Whole percents, with decimals near the ends, where 0% or 100% would mislead."""
    if math.isnan(share):
        return NOTHING
    edge = 100 * min(abs(share), abs(1 - share))
    if 0 < edge < 0.01:
        return say("under 0.01%") if share < 0.5 else say("over 99.99%")
    return fixed(100 * share, 0 if edge == 0 or edge >= 9.95 else 1 if edge >= 0.1 else 2) + "%"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2)


def listed(items: Iterable[str], most: int = 5, last: Literal["and", "or"] = "and") -> str:
    """As "a, b and c", cut short after `most`."""
    items = list(items)
    if len(items) > most:
        items = [*items[: most - 1], say("{count:,} more", count=len(items) - most + 1)]
    if len(items) < 2:
        return items[0] if items else ""
    first = joined(say(", "), items[:-1])
    if last == "or":
        return say("{first} or {last}", first=first, last=items[-1])
    return say("{first} and {last}", first=first, last=items[-1])


def quoted(text: str) -> str:
    return say("“{text}”", text=text)


def named(texts: Iterable[str], most: int = 5, last: Literal["and", "or"] = "and") -> str:
    return listed(map(quoted, texts), most, last)


def quoted_column(name: str) -> str:
    return quoted(column(name))


def named_columns(names: Iterable[str], most: int = 5, last: Literal["and", "or"] = "and") -> str:
    return named(map(column, names), most, last)


def graded(severity: str, finding: str) -> str:
    """Where no colour or mark shows how grave a finding is."""
    return {
        "problem": say("Problem: {finding}", finding=finding),
        "warning": say("Warning: {finding}", finding=finding),
        "note": say("Note: {finding}", finding=finding),
    }[severity]


def round_step(size: float) -> float:
    """The nearest of 1, 2, 5, 10, 20, 50 and so on."""
    power = 10.0 ** math.floor(math.log10(size))
    return min((m * power for m in (1, 2, 5, 10)), key=lambda step: abs(math.log(step / size)))
