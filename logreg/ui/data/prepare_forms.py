"""The forms of the Prepare tab. Each reads its fields when its button is handled."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import Any

import streamlit as st

from logreg.design import editing, tallies
from logreg.design.categories import MAX_LEVELS
from logreg.design.computed import free_name, prepared
from logreg.design.formulas import OPERATIONS, Computed
from logreg.design.inclusion import column_roles
from logreg.design.roles import ColumnRole
from logreg.design.row_rules import Keep
from logreg.design.settings import Settings
from logreg.design.typed_values import as_typed, cut_points, decimal_mark, typed_day, typed_number
from logreg.design.variables import read_labels
from logreg.errors import DataError
from logreg.messages import level, say, spoken
from logreg.tables import Table
from logreg.ui.escaping import markdown
from logreg.ui.widgets import column_options, options, remembered
from logreg.ui.workspace import workspace

WIDTH = 520
Change = Callable[[Settings], Settings]

QUANTILES = {
    2: say("Halves (at the median)"),
    3: say("Thirds (tertiles)"),
    4: say("Quarters (quartiles)"),
    5: say("Fifths (quintiles)"),
    10: say("Tenths (deciles)"),
}
WAYS_TO_CUT = {"values": say("At values that I choose"), "quantiles": say("Into equal groups")}

# Each operation's name in the menu, and the labels of its fields.
MENU = {
    "log": (say("Logarithm"), [say("Column")]),
    "log1p": (say("Logarithm of 1 plus the value, for zeros"), [say("Column")]),
    "ratio": (say("Ratio"), [say("Column"), say("Divided by")]),
    "difference": (say("Difference"), [say("Column"), say("Minus")]),
    "sum": (say("Sum of items"), [say("Items")]),
    "mean": (say("Mean of items"), [say("Items")]),
    "days": (say("Days between two dates"), [say("From"), say("To")]),
    "year": (say("Year of a date"), [say("Column")]),
    "month": (say("Month of a date"), [say("Column")]),
}


def apply_change(change: Change, place: str) -> bool:
    """In a callback. A refusal is shown beside its cause, since the top may be out of sight."""
    space = workspace()
    try:
        space.use(change(space.loaded()[1]))
    except DataError as error:
        st.session_state[f"refusal-{place}"] = str(error)
        return False
    return True


def show_refusal_at(place: str) -> None:
    slot = st.container()  # Always there, so that what follows keeps its place.
    if refusal := st.session_state.pop(f"refusal-{place}", None):
        slot.error(markdown(refusal), icon=":material/error:")


def _form(key: str) -> AbstractContextManager[Any]:
    return st.form(key, border=False, width=WIDTH)


def _submit(label: str, change: Change, blanks: dict[str, Any]) -> None:
    """The fields go back to `blanks` on success. After a refusal they stay, to be corrected."""

    def submit() -> None:
        if apply_change(change, "form"):
            st.session_state.update(blanks)

    st.form_submit_button(markdown(label), on_click=submit)


def _loaded() -> tuple[Table, Settings]:
    """The table with its computed columns."""
    table, settings = workspace().loaded()
    return prepared(table, settings), settings


def _offered(suits: Callable[[ColumnRole], bool]) -> dict[str, ColumnRole]:
    columns = column_roles(*workspace().loaded())
    found = {
        name: column for name, column in columns.items() if suits(column) and not column.private
    }
    if not found:
        st.markdown(markdown(say("This table has no column for that.")))
    return found


def _pick(suits: Callable[[ColumnRole], bool]) -> ColumnRole | None:
    if not (columns := _offered(suits)):
        return None
    first, names = next(iter(columns)), column_options(columns)
    return columns[remembered(st.selectbox, say("Column"), "prepared", first, width=320, **names)]


def _has_levels(column: ColumnRole) -> bool:
    return 1 < (column.profile.distinct or 0) <= 10 * MAX_LEVELS


def _pick_levels(label: str, key: str, name: str, levels: Iterable[str]) -> None:
    st.multiselect(
        markdown(label),
        key=key,
        placeholder=spoken(say("Choose the levels")),
        **options({x: level(name, x) for x in levels}),
    )


def _keep() -> None:
    column = _pick(lambda column: column.profile.kind in ("number", "date") or _has_levels(column))
    if column is None:
        return
    (table, settings), name, state = _loaded(), column.name, st.session_state
    earlier = settings.keep.get(name)
    is_category = column.kind == "category" and name not in settings.bands
    by_levels = _has_levels(column) and (is_category or column.profile.distinct == 2)
    if earlier is not None:
        by_levels = earlier.levels is not None
    blanks: dict[str, Any] = (
        {f"levels-{name}": []} if by_levels else {f"From-{name}": "", f"To-{name}": ""}
    )
    mark = decimal_mark(table, name)

    def typed_rule() -> Keep:
        if by_levels:
            return Keep(state[f"levels-{name}"] or None)
        start, end = (state[key] for key in blanks)
        if column.profile.kind != "date":
            return Keep(low=typed_number(start, mark), high=typed_number(end, mark))
        return Keep(
            since=typed_day(start, table, name, False), until=typed_day(end, table, name, True)
        )

    def change(settings: Settings) -> Settings:
        if (rule := typed_rule()) == Keep():
            raise DataError(say("Say which {rows} to keep first."))
        narrowed = editing.with_keep(settings, name, rule)
        if not tallies.remaining(table, narrowed)[-1].any():
            raise DataError(
                say("No {row} would remain where {condition}.", condition=rule.condition(name))
            )
        return narrowed

    with _form(f"keep-{name}"):
        if by_levels:
            levels = (earlier and earlier.levels) or table.labels(name).levels
            _pick_levels(say("Levels to keep"), f"levels-{name}", name, levels)
        else:
            with st.container(horizontal=True):
                fields = zip((say("From"), say("To")), blanks, _ends(table, column), strict=True)
                for label, key, end in fields:
                    st.text_input(markdown(label), key=key, placeholder=end)
            st.caption(markdown(say("Both ends are included. Either can stay empty.")))
        _submit(say("Keep these {rows}"), change, blanks)


def _ends(table: Table, column: ColumnRole) -> list[str]:
    """The lowest and the highest value, as they would be typed."""
    if column.profile.kind == "date":
        dates = table.frame[column.name]
        return [end.date().isoformat() for end in (dates.min(), dates.max())]
    mark = decimal_mark(table, column.name)
    return [as_typed(end, mark) for end in (column.profile.low, column.profile.high)]


def _merge() -> None:
    (table, settings), state = _loaded(), st.session_state
    column = _pick(lambda x: x.kind == "category" and (_has_levels(x) or x.name in settings.bands))
    if column is None:
        return
    name = column.name
    labels = read_labels(table, name, settings.bands.get(name, ()), settings.merge.get(name, {}))

    def change(settings: Settings) -> Settings:
        chosen, label = state[f"merged-{name}"], state[f"label-{name}"].strip()
        if len(chosen) < (1 if label else 2):
            raise DataError(say("Choose at least two levels to merge."))
        label = label or editing.merged_name(table, settings, name, chosen)
        return editing.with_merge(settings, name, chosen, label)

    with _form(f"merge-{name}"):
        _pick_levels(say("Levels to merge"), f"merged-{name}", name, labels.levels)
        st.text_input(
            markdown(say("Name of the merged level")),
            key=f"label-{name}",
            placeholder=spoken(say("Their names, joined")),
        )
        _submit(say("Merge"), change, {f"merged-{name}": [], f"label-{name}": ""})


def _bands() -> None:
    if (column := _pick(lambda column: column.profile.kind == "number")) is None:
        return
    table, name, state = _loaded()[0], column.name, st.session_state
    ways = options(WAYS_TO_CUT, escaped=True)
    way = remembered(st.radio, say("How to cut"), "way_to_cut", "values", horizontal=True, **ways)

    def change(settings: Settings) -> Settings:
        if way == "values":
            cuts = cut_points(state[f"cuts-{name}"], decimal_mark(table, name))
        else:
            cuts = list(tallies.quantile_cuts(table, name, state["quantiles"], settings))
        return editing.with_bands(settings, name, cuts)

    with _form(f"bands-{way}-{name}"):
        if way == "values":
            low, high = _ends(table, column)
            hint = say(
                "Values between {low} and {high}, with spaces between them", low=low, high=high
            )
            st.text_input(
                markdown(say("Cut at")),
                key=f"cuts-{name}",
                placeholder=spoken(hint),
                help=markdown(say("Each band includes its lower end.")),
            )
        else:
            st.selectbox(
                markdown(say("Groups")),
                index=2,
                key="quantiles",
                width=320,
                help=markdown(say("Equal values stay together, so the groups may differ in size.")),
                **options(QUANTILES),
            )
        _submit(say("Cut into bands"), change, {f"cuts-{name}": ""})


def _compute() -> None:
    menu = options({key: title for key, (title, _) in MENU.items()})
    operation = remembered(
        st.selectbox, say("What to compute"), "operation", "log", width=320, **menu
    )
    table, state, takes_items = _loaded()[0], st.session_state, OPERATIONS[operation].arity is None

    def suits(column: ColumnRole) -> bool:
        if OPERATIONS[operation].takes_dates:
            return column.profile.kind == "date"
        # The items of a questionnaire are often codes with names.
        return column.profile.kind == "number" or (
            takes_items and bool(table.code_names(column.name))
        )

    if not (columns := _offered(suits)):
        return
    labels = {f"source-{operation}-{at}": label for at, label in enumerate(MENU[operation][1])}
    name_key = f"name-{operation}"

    def change(settings: Settings) -> Settings:
        chosen = [state[key] for key in labels]
        if not all(chosen):
            raise DataError(say("Choose what to compute it from first."))
        sources = tuple(chosen[0] if takes_items else chosen)
        name = " ".join(state[name_key].split()) or free_name(table, operation, sources)
        step = Computed(name, operation, sources)
        return editing.with_computed(workspace().loaded()[0], settings, step)

    with _form(f"compute-{operation}"):
        with st.container(horizontal=True):
            for key, label in labels.items():
                if takes_items:
                    st.multiselect(
                        markdown(label),
                        key=key,
                        wrap=True,
                        placeholder=spoken(say("Choose the columns")),
                        **column_options(columns),
                    )
                else:
                    st.selectbox(
                        markdown(label),
                        index=None,
                        key=key,
                        placeholder=spoken(say("Choose the column")),
                        **column_options(columns),
                    )
        st.text_input(
            markdown(say("Name of the new column")),
            key=name_key,
            placeholder=spoken(say("Optional")),
        )
        blanks: dict[str, Any] = {key: [] if takes_items else None for key in labels}
        _submit(say("Add the column"), change, {**blanks, name_key: ""})


ACTIONS = {
    "keep": (say("Keep some {rows}"), _keep),
    "merge": (say("Merge levels"), _merge),
    "bands": (say("Cut a number into bands"), _bands),
    "compute": (say("Compute a column"), _compute),
}
