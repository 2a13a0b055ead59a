"""A table that replaces another can take its choices."""

from dataclasses import replace

import streamlit as st

from logreg.design.carrying import carry
from logreg.design.study_editing import with_evident_order
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import ReadOptions, Table
from logreg.ui.escaping import markdown
from logreg.ui.history import Source, State
from logreg.ui.read_controls import reading_spinner
from logreg.ui.widgets import button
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
        again = replace(Source.of(table), options=options).read()
        if len(wanted & set(again.columns)) >= len(wanted & set(table.columns)):
            return again, tuple(str(x) for x in again.notes if x.kind == "unused_choice")
    except DataError:
        pass
    return table, (
        say("The way the old file was read does not suit this one, so it was not used."),
    )


def _take_choices() -> None:
    space, old = workspace(), _replaced()
    if old and old.settings:
        with reading_spinner():
            table, unread = _read_as_before(old, space.loaded()[0])
            settings, dropped = (None, ()) if old.asks_outcome else carry(old.settings, table)
            if settings and old.settings.order:  # A new label may have its place in the scale.
                settings = with_evident_order(table, settings)
            step = say("taking the earlier choices")
            dropped = (*unread, *dropped)
            space.load(table, settings, step, chosen=True, dropped=dropped, models=old.models)
            space.view["said"] = say("The earlier choices now apply.")


def offer() -> None:
    old, table = _replaced(), workspace().loaded()[0]
    if not (old and old.reading and old.settings):
        return
    related = set(old.settings.columns()) & set(table.columns)
    before = old.reading.options  # These choices can change the columns' names.
    related_form = (before.sheet, before.encoding, before.header_row) != (None, None, None)
    if related or related_form:
        with st.container(horizontal=True, vertical_alignment="center"):
            question = say("Is this a new version of {file}?", file=quoted(old.reading.name))
            st.markdown(markdown(question), width="content")
            button(say("Use the same choices"), "same-choices", _take_choices)
    elif old is workspace().history.past[-1]:
        hint = say("Undo brings back {file} and your choices.", file=quoted(old.reading.name))
        st.caption(markdown(hint))


def dropped() -> None:
    if sentences := workspace().state.dropped:
        items = "".join(f"\n- {markdown(sentence)}" for sentence in sentences)
        heading = markdown(say("Some of your choices no longer apply:"))
        st.warning(f"{heading}\n{items}", icon=":material/warning:")
