"""What all tables of estimates share: intervals, p-values and counts, as journals print them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from logreg import wording
from logreg.analysis.contrasts import SHOWN
from logreg.design.study import Study
from logreg.messages import say
from logreg.report.blocks import Cell, Compound, Num
from logreg.report.glossary import term_as

Record = Mapping[str, Any]  # A row of `Analysis.contrasts`.

MOST_DECIMALS = 7  # Past these, a figure has significant digits instead.
MOST_PADDING = 2  # Decimals that a row takes on for the sake of the others.
TINY_RATIO, LARGE_RATIO = 0.02, 10  # One takes a third decimal alone; the other is never padded.
LARGEST_RATIO = 1e6


def _decimals_needed(row: Record, are_ratios: bool) -> int:
    """Enough to tell the ends of the interval apart; for an odds ratio, two or more."""
    estimate, low, high = (row[name] for name in SHOWN)
    if not are_ratios:
        return max(1 - math.floor(math.log10(max(high - low, 1e-300))), 0)
    if estimate < 0.5:
        return 2
    return max(math.ceil(-math.log10(max((high - low) / 2, 1e-300))), 2)


def _figure(amount: float, decimals: int, is_ratio: bool) -> str:
    if decimals > MOST_DECIMALS:
        return wording.number(amount, decimals + 1 if is_ratio and decimals < 15 else 4)
    if is_ratio and amount >= LARGEST_RATIO:
        return wording.ratio(amount)
    if is_ratio and round(amount, decimals) == 0:
        return "< " + wording.fixed(10**-decimals, decimals)
    return wording.fixed(amount, decimals)


def intervals(rows: Sequence[Record], are_ratios: bool) -> list[Cell]:
    """As "1.52 (1.10 to 2.09)". All have the same decimals, unless one is far from the rest."""
    needed = {
        at: _decimals_needed(row, are_ratios)
        for at, row in enumerate(rows)
        if all(math.isfinite(row[name]) for name in SHOWN)
    }
    most = min(needed.values(), default=0) + MOST_PADDING
    shared = max((decimals for decimals in needed.values() if decimals <= most), default=0)

    def cell(at: int) -> Cell:
        if at not in needed:
            return say("cannot be estimated")
        decimals = max(needed[at], shared)
        if are_ratios and rows[at]["shown"] < TINY_RATIO:
            decimals = max(decimals, 3)
        elif are_ratios and rows[at]["shown"] >= LARGE_RATIO:
            decimals = needed[at]
        estimate, low, high = (_figure(rows[at][name], decimals, are_ratios) for name in SHOWN)
        return Compound(say("{estimate} ({low} to {high})", estimate=estimate, low=low, high=high))

    return list(map(cell, range(len(rows))))


def p_value(p: float) -> Cell:
    """With three decimals, so that a column of them lines up. Empty where there is none."""
    return "" if math.isnan(p) else Num(p, "p" if p < 0.001 else "fixed3")


def heading(are_ratios: bool) -> str:
    ratio = term_as("odds_ratio", say("Odds ratio (95% CI)"))
    return ratio if are_ratios else say("Difference (95% CI)")


def reference(are_ratios: bool) -> Compound:
    return Compound(say("1 (reference)") if are_ratios else say("0 (reference)"))


def events_heading(study: Study) -> str:
    if study.sets:
        return say("Cases/controls")
    return say("Events/trials") if study.trials else say("Events/{rows}")


def events(study: Study, count: float, size: float) -> str:
    """Where cases were matched with controls, their share of the rows is no risk."""
    out_of = size - count if study.sets else size
    return say("{events}/{size}", events=wording.fixed(count, 0), size=wording.fixed(out_of, 0))
