"""The rules about formats and rows that `ReadOptions.rules_off` can switch off."""

from typing import Literal, get_args

Rule = Literal[
    "stray_quotes",
    "rows_in_quotes",
    "hidden_rows",
    "file_weight",
    "stata_dates",
    "descriptions",
    "header_copies",
    "short_rows",
    "rows_after_blank",
    "second_table",
    "totals",
    "notes",
]
RULES: tuple[Rule, ...] = get_args(Rule)
