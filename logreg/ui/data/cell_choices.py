"""The user's choices about cells: declaring missing codes, and taking any choice back."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import streamlit as st

from logreg.errors import DataError
from logreg.messages import column, say, spoken
from logreg.tables import ReadOptions, Table
from logreg.ui.data.rereading import other_reading, read_again, use_reading
from logreg.ui.escaping import bold, markdown
from logreg.ui.read_controls import reading_spinner
from logreg.ui.widgets import attempt, button, options
from logreg.ui.workspace import workspace
from logreg.wording import named, quoted, quoted_column

EVERY_COLUMN = ""  # No column has this name.
_BETWEEN_CODES = re.compile(r";|,\s")  # A comma with no space after it may be a decimal mark.

RULES_OFF = {
    "stray_quotes": say("Stray quotes are not mended."),
    "rows_in_quotes": say("Rows in quotes are not split."),
    "hidden_rows": say("Hidden rows are left out."),
    "file_weight": say("The file's weights are not used."),
    "stata_dates": say("Stata's dates stay numbers."),
    "descriptions": say("Rows under the header are data, not descriptions."),
    "header_copies": say("Copies of the header are kept."),
    "short_rows": say("Short rows are left out."),
    "rows_after_blank": say("Rows after a blank row are left out."),
    "second_table": say("A second table is read as part of the first."),
    "totals": say("Rows that look like totals are kept."),
    "notes": say("Rows that look like notes are kept."),
}


def declare_missing() -> None:
    columns = {name: column(name) for name in workspace().loaded()[0].columns}
    with (
        st.form("missing-codes", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        label, example = say("Codes that mean a missing value"), say("Such as: 99; refused")
        st.text_input(markdown(label), key="missing-typed", placeholder=spoken(example))
        offered = options({EVERY_COLUMN: say("Every column")} | columns)
        st.selectbox(markdown(say("In")), key="missing-column", **offered)
        st.form_submit_button(markdown(say("Treat as missing")), on_click=attempt, args=(_declare,))


def _declare() -> None:
    old, name = workspace().loaded()[0], st.session_state["missing-column"] or None
    codes = [
        x.strip() for x in _BETWEEN_CODES.split(st.session_state["missing-typed"]) if x.strip()
    ]
    if not codes:
        raise DataError(say("Type the code that stands for a missing value, such as 99."))
    real = [x for x in old.options.real_values if x[1] not in codes or name not in (None, x[0])]
    missing = (*old.options.missing_codes, *((name, code) for code in codes))
    with reading_spinner():
        reading, table = other_reading(
            replace(old.options, missing_codes=missing, real_values=tuple(real))
        )
        if _filled_cells(table) == _filled_cells(old):
            raise DataError(
                say(
                    "No cell there holds {codes}, or it is missing already. Put a semicolon "
                    "between codes.",
                    codes=named(codes, last="or"),
                )
            )
        use_reading(reading, table, say("the missing codes"))


def _filled_cells(table: Table) -> int:
    return int(table.frame.count().sum())


def made() -> None:
    choices = list(_choices(workspace().loaded()[0].options))
    if choices:
        st.markdown(bold(say("Your choices")))
    for field, entry, sentence in choices:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"- {markdown(sentence)}", width="stretch")
            key, icon = f"undo-{field}-{entry}", ":material/close:"
            button(say("Take back"), key, _take_back, field, entry, type="tertiary", icon=icon)


def _take_back(field: str, entry: object) -> None:
    chosen = workspace().loaded()[0].options
    rest: dict[str, Any] = {field: tuple(x for x in getattr(chosen, field) if x != entry)}
    read_again(replace(chosen, **rest))


def _choices(chosen: ReadOptions) -> Iterator[tuple[str, object, str]]:
    """Each as the field of the options, the entry in it, and a sentence."""
    for name, code in chosen.missing_codes:
        said = say("In {columns}, {code} is missing.", columns=_where(name), code=quoted(code))
        yield "missing_codes", (name, code), said
    for name, code in chosen.real_values:
        said = say("In {columns}, {code} is a real value.", columns=_where(name), code=quoted(code))
        yield "real_values", (name, code), said
    for name, spelling, level in chosen.same_labels:
        words = {"columns": _where(name), "spelling": quoted(spelling), "level": quoted(level)}
        merged = say("In {columns}, {spelling} is {level}.", **words)
        apart = say("In {columns}, {spelling} is a level of its own.", **words)
        yield "same_labels", (name, spelling, level), apart if spelling == level else merged
    for name in chosen.keep_spellings:
        yield (
            "keep_spellings",
            name,
            say("In {columns}, spellings stay apart.", columns=_where(name)),
        )
    for name, rule, choice in chosen.cell_rules:
        yield "cell_rules", (name, rule, choice), _cell_rule(_where(name), rule, choice)
    for rule in dict.fromkeys(chosen.rules_off):
        yield "rules_off", rule, RULES_OFF[rule]


def _where(name: str | None) -> str:
    return say("every column") if name is None else quoted_column(name)


def _cell_rule(columns: str, rule: str, choice: str) -> str:
    return {
        ("codes", "off"): say("In {columns}, no value is taken for a code.", columns=columns),
        ("limits", "off"): say("In {columns}, limits are not read as numbers.", columns=columns),
        ("limits", "half"): say(
            "In {columns}, a lower limit counts as half of it.", columns=columns
        ),
        ("limits", "limit"): say("In {columns}, a lower limit counts in full.", columns=columns),
        ("percent", "off"): say("In {columns}, no percent sign is assumed.", columns=columns),
        ("stray_marks", "off"): say(
            "In {columns}, stray decimal marks are not mended.", columns=columns
        ),
        ("boxes", "off"): say("In {columns}, no cell is a list of ticked boxes.", columns=columns),
        ("synonyms", "off"): say(
            "In {columns}, words that mean the same stay apart.", columns=columns
        ),
        ("ticks", "off"): say("In {columns}, blanks are missing.", columns=columns),
        ("ticks", "on"): say("In {columns}, blanks mean no.", columns=columns),
        ("dates", "day_first"): say("In {columns}, the day comes first.", columns=columns),
        ("dates", "month_first"): say("In {columns}, the month comes first.", columns=columns),
        ("century", "earlier"): say("In {columns}, the year 55 is 1955.", columns=columns),
        ("century", "later"): say("In {columns}, the year 55 is 2055.", columns=columns),
        ("months", "off"): say("In {columns}, the months are labels.", columns=columns),
        ("day_numbers", "off"): say("In {columns}, the numbers are not dates.", columns=columns),
        ("day_numbers", "on"): say("In {columns}, the numbers are dates.", columns=columns),
        ("weight", "off"): say("In {columns}, the numbers are not weights.", columns=columns),
        ("weight", "counts"): say("In {columns}, the numbers are row counts.", columns=columns),
        ("weight", "survey"): say("In {columns}, the numbers are survey weights.", columns=columns),
        ("design", "off"): say("In {columns}, there is no study design.", columns=columns),
    }[rule, choice]
