"""What was decided about a column's cells. A model saves it, and scoring replays it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

ReplayedRule = Literal[
    "limits",
    "stray_marks",
    "boxes",
    "synonyms",
    "ticks",
    "day_first",
    "month_first",
    "since_1930",  # Years of two digits run from then, and not from 1969.
    "format_from_rows",  # Nothing was saved of the numbers' format, so the new rows decide it.
]
REPLAYED: tuple[ReplayedRule, ...] = get_args(ReplayedRule)


@dataclass(frozen=True)
class Reading:
    rules: tuple[ReplayedRule, ...] = ()  # those in force
    separator: str = ""  # of a text file; it hints at the decimal mark
    unit: str = ""
    missing: tuple[str, ...] = ()  # codes and words
    halve_up_to: float = 0.0  # a lower limit up to this is read as half of itself
    one_percent: float = 0.01  # what "1%" is
    percent_from: float | None = None  # a bare number of this size or more is a percentage
    spellings: Mapping[str, str] = field(default_factory=dict, hash=False)  # to their levels

    def with_rule(self, rule: ReplayedRule) -> "Reading":
        return replace(self, rules=(*self.rules, rule))

    def with_missing(self, codes: Collection[str]) -> "Reading":
        return replace(self, missing=tuple(dict.fromkeys([*self.missing, *codes])))

    def with_spellings(self, spellings: Mapping[str, str]) -> "Reading":
        return replace(self, spellings={**self.spellings, **spellings})

    def limited_to(self, levels: Collection[str]) -> "Reading":
        """Without a trace of other levels, which must reach no shared file."""
        kept = {old: level for old, level in self.spellings.items() if level in levels}
        return replace(self, spellings=kept)
