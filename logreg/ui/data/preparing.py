"""Keeping some rows, merging levels and cutting numbers into bands."""

import re
from collections.abc import Callable

import streamlit as st

from logreg.design import editing
from logreg.design.cases import MAX_LEVELS
from logreg.design.roles import Column
from logreg.design.settings import Keep, Settings
from logreg.design.variables import band_names, read_labels
from logreg.errors import DataError
from logreg.ui.escaping import markdown
from logreg.ui.widgets import attempt, remembered
from logreg.ui.workspace import workspace
from logreg.wording import listed, named, quoted, value


def _submit(label: str, changed: Callable[[Settings], Settings]) -> None:
    space = workspace()
    st.form_submit_button(
        label, on_click=attempt, args=(lambda: space.use(changed(space.loaded()[1])),)
    )


def _keep(column: Column) -> None:
    name, state, profile = column.name, st.session_state, column.profile
    table, settings = workspace().loaded()
    earlier = settings.keep.get(name)
    by_range = profile.kind == "number" and (column.kind == "number" or not _has_levels(column))
    if by_range:
        with st.container(horizontal=True):
            for label, end in (("From", profile.low), ("To", profile.high)):
                st.number_input(
                    label, value=None, format="%g", placeholder=value(end), key=f"{label}-{name}"
                )
    else:
        levels = (earlier and earlier.levels) or table.labels(name).levels
        st.multiselect("Levels to keep", levels, key=f"levels-{name}")

    def changed(settings: Settings) -> Settings:
        rule = (
            Keep(None, state[f"From-{name}"], state[f"To-{name}"])
            if by_range
            else Keep(state[f"levels-{name}"] or None)
        )
        if rule == Keep():
            raise DataError("Say which rows to keep first.")
        return editing.with_keep(settings, name, rule)

    _submit("Keep these rows", changed)


def _merge(column: Column) -> None:
    name, state, (table, settings) = column.name, st.session_state, workspace().loaded()
    levels = read_labels(
        table, name, settings.bands.get(name, ()), settings.merge.get(name, {})
    ).levels
    st.multiselect("Levels to merge", levels, key=f"merged-{name}")
    st.text_input(
        "Name of the merged level", key=f"label-{name}", placeholder="Their names, joined"
    )

    def changed(settings: Settings) -> Settings:
        chosen, label = state[f"merged-{name}"], state[f"label-{name}"].strip()
        if len(chosen) < 2 - bool(label):
            raise DataError("Choose at least two levels to merge.")
        return editing.with_merge(settings, name, chosen, label or " or ".join(chosen))

    _submit("Merge", changed)


def cut_points(text: str) -> list[float]:
    """ "18, 40", or "18.5; 25", or "18,5; 25". A bare "1,000" could be several things."""
    cuts = [cut for cut in re.split(r"[;\s]+|,(?!\d)", text.replace("−", "-")) if cut]
    for cut in cuts:
        if "," in cut and (";" not in text or re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cut)):
            raise DataError(
                f"{quoted(cut)} is unclear. Put a space between numbers, use a point for "
                "decimals, and no thousands marks."
            )
    try:
        return [float(cut.replace(",", ".")) for cut in cuts or [""]]
    except ValueError:
        raise DataError("Type the values to cut at as plain numbers, such as: 18 40 65") from None


def _bands(column: Column) -> None:
    name, profile = column.name, column.profile
    hint = (
        f"Values between {value(profile.low)} and {value(profile.high)}, with spaces between them"
    )
    st.text_input(
        "Cut at", key=f"cuts-{name}", placeholder=hint, help="Each band includes its lower end."
    )
    _submit(
        "Cut into bands",
        lambda old: editing.with_bands(old, name, cut_points(st.session_state[f"cuts-{name}"])),
    )


def _has_levels(column: Column) -> bool:
    return 1 < (column.profile.distinct or 0) <= 10 * MAX_LEVELS


def _in_force(settings: Settings) -> list[tuple[str, Settings]]:
    """Each step in words, and the settings without it."""
    steps = [
        (
            f"Keeping rows where {quoted(name)} {rule}.",
            settings.but(keep=editing.without(settings.keep, name)),
        )
        for name, rule in settings.keep.items()
    ]
    for name, cuts in settings.bands.items():
        steps.append(
            (
                f"{quoted(name)} is cut into {listed(band_names(cuts), 8)}.",
                editing.with_bands(settings, name, ()),
            )
        )
    for name, merge in settings.merge.items():
        for label in dict.fromkeys(merge.values()):
            rest = {old: new for old, new in merge.items() if new != label}
            undone = editing.without_merge(settings, name, label)
            steps.append(
                (
                    f"In {quoted(name)}, {quoted(label)} stands for "
                    f"{named(x for x in merge if x not in rest)}.",
                    undone,
                )
            )
    return steps


def prepare() -> None:
    space = workspace()
    settings = space.loaded()[1]
    steps = st.container()
    for text, undone in _in_force(settings):
        with steps.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(text), width="content")
            st.button(
                "Undo",
                key=f"undo-step-{text}",  # By its place, a late click would hit the next step.
                type="tertiary",
                icon=":material/undo:",
                on_click=space.use,
                args=(undone,),
            )
    columns = [own for own in space.columns().values() if not own.private]
    actions = {
        "Keep some rows": (
            _keep,
            [c for c in columns if c.profile.kind == "number" or _has_levels(c)],
        ),
        "Merge levels": (
            _merge,
            [
                c
                for c in columns
                if c.kind == "category" and (_has_levels(c) or c.name in settings.bands)
            ],
        ),
        "Cut a number into bands": (_bands, [c for c in columns if c.profile.kind == "number"]),
    }
    action = remembered(
        st.segmented_control,
        "What to do",
        "action",
        "Keep some rows",
        options=list(actions),
        required=True,
        label_visibility="collapsed",
    )
    form, suitable = actions[action]
    if not suitable:
        st.markdown("This table has no column for that.")
        return
    by_name = {own.name: own for own in suitable}
    name = remembered(
        st.selectbox, "Column", "prepared", suitable[0].name, options=list(by_name), width=320
    )
    with st.form(f"{action}-{name}", clear_on_submit=True, border=False, width=520):
        form(by_name[name])
