"""A table that replaces another can take its choices."""

from dataclasses import replace

import streamlit as st

from logreg.design.carrying import carry
from logreg.errors import DataError
from logreg.tables import ReadOptions, Table
from logreg.ui.escaping import markdown
from logreg.ui.history import Reading, State
from logreg.ui.reading import reading_spinner
from logreg.ui.widgets import attempt
from logreg.ui.workspace import workspace
from logreg.wording import quoted


def _replaced() -> State | None:
    """The last work on another table, for as long as the present one is untouched."""
    space = workspace()
    others = (x for x in reversed(space.history.past) if x.chosen and x.source is not space.source)
    return None if space.state.chosen else next(others, None)


def _suited(options: ReadOptions, table: Table) -> ReadOptions:
    """The old corrections, except where the new file leaves no doubt about its own form."""
    unsure_mark = any(note.kind == "ambiguous_number" for note in table.notes)
    return replace(
        options,
        sheet=options.sheet if options.sheet in table.sheets else None,
        encoding=None if table.found.encoding == "utf-8" else options.encoding,
        decimal=options.decimal if unsure_mark else None,
    )


def _read_as_before(old: State, table: Table) -> tuple[Table, tuple[str, ...]]:
    assert old.reading
    assert old.settings
    options, wanted = _suited(old.reading.options, table), set(old.settings.columns())
    if options == table.options:
        return table, ()
    try:
        again = replace(Reading.of(table), options=options).read()
        if len(wanted & set(again.columns)) >= len(wanted & set(table.columns)):
            return again, tuple(str(x) for x in again.notes if x.kind == "unused_choice")
    except DataError:
        pass
    return table, ("The way the old file was read does not suit this one, so it was not used.",)


def _take_choices() -> None:
    space, old = workspace(), _replaced()
    if old and old.settings:
        with reading_spinner():
            table, unread = _read_as_before(old, space.loaded()[0])
            settings, dropped = carry(old.settings, table)
            step = "taking the earlier choices"
            space.load(table, settings, step, chosen=True, dropped=(*unread, *dropped))
            space.view["said"] = "The earlier choices now apply."


def offer() -> None:
    old, table = _replaced(), workspace().loaded()[0]
    if not (old and old.reading and old.settings):
        return
    related = set(old.settings.columns()) & set(table.columns)
    related_form = old.reading.options != ReadOptions()
    if related or related_form:
        with st.container(horizontal=True, vertical_alignment="center"):
            question = f"Is this a new version of {quoted(old.reading.name)}?"
            st.markdown(markdown(question), width="content")
            st.button("Use the same choices", on_click=attempt, args=(_take_choices,))
    elif old is workspace().history.past[-1]:
        st.caption(markdown(f"Undo brings back {quoted(old.reading.name)} and your choices."))


def dropped() -> None:
    if sentences := workspace().state.dropped:
        items = "".join(f"\n- {markdown(sentence)}" for sentence in sentences)
        st.warning(f"Some of your choices no longer apply:\n{items}", icon=":material/warning:")
