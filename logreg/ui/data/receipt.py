"""How the table was read, and reading it another way."""

from dataclasses import replace

import streamlit as st

from logreg.design.carrying import carry, new_names, renamed, respelled
from logreg.report.topics.columns import receipt_line
from logreg.tables import ReadOptions
from logreg.ui.escaping import markdown
from logreg.ui.history import Reading
from logreg.ui.reading import DECIMALS, MOST_NOTES, overrides, reading_spinner, sheet_picker
from logreg.ui.widgets import attempt
from logreg.ui.workspace import workspace


def read_again(options: ReadOptions) -> None:
    """The choices stay, as far as they still apply."""
    space = workspace()
    (old, settings), step = space.loaded(), "the change to how the table is read"
    with reading_spinner():
        table = replace(Reading.of(old), options=options).read()
        # Another encoding gives the columns other names, which the options have to follow.
        following = ReadOptions(**renamed(vars(options), new_names(old, table)))
        if (following := replace(following, sheet=options.sheet)) != options:
            table = replace(Reading.of(old), options=following).read()
        settings = respelled(settings, old, table)
        if settings.outcome in table.columns or len(settings.changes()) > 1:
            settings, dropped = carry(settings, table)
            space.load(table, settings, step, chosen=True, dropped=dropped)
        else:
            space.load(table, None, step, chosen=True)


def summary() -> None:
    space = workspace()
    table = space.loaded()[0]
    st.markdown(f"**{markdown(table.name)}:** {markdown(receipt_line(table))}")
    for note in [x for x in table.notes if x.kind == "ambiguous_number"][:1]:
        st.warning(markdown(str(note)), icon=":material/warning:")
        other = replace(
            table.options,
            decimal="," if table.decimal(note.column or table.columns[0]) == "." else ".",
        )
        st.button(
            f"Read numbers as {DECIMALS[str(other.decimal)]}",
            on_click=attempt,
            args=(read_again, other),
        )


def sheets() -> None:
    sheet_picker(workspace().loaded()[0], read_again, "sheet")


def details() -> None:
    table = workspace().loaded()[0]
    options = table.options
    if not table.notes:
        st.markdown("Nothing was skipped, converted, merged or assumed.")
    for note in table.notes[:MOST_NOTES]:
        st.markdown(f"- {markdown(str(note))}")
        if note.kind == "merged_labels" and note.column:
            apart = replace(options, keep_spellings=(*options.keep_spellings, note.column))
            st.button(
                "Undo this merge",
                key=f"undo-merge-{note.column}",
                type="tertiary",
                icon=":material/undo:",
                on_click=attempt,
                args=(read_again, apart),
            )
    if rest := table.notes[MOST_NOTES:]:
        st.expander(f"{len(rest):,} more").text("\n".join(map(str, rest)))
    if options.keep_spellings:
        st.button(
            "Merge spellings again",
            on_click=attempt,
            args=(read_again, replace(options, keep_spellings=())),
        )
    if table.found.header_row is not None:
        overrides(options, table.found, read_again, "read", table.found.encoding is not None)
