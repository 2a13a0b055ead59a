"""Widgets that show a value kept elsewhere, so that no page can show a stale choice."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from logreg.errors import DataError
from logreg.report.glossary import GLOSSARY
from logreg.ui.escaping import markdown
from logreg.ui.workspace import workspace

Value = TypeVar("Value")


def explain(term: str) -> str:
    """A glossary entry, for `help=`."""
    return markdown(GLOSSARY[term])


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """In a callback: bad input changes nothing, and is reported at the top of the page."""
    try:
        action(*arguments, **keywords)
    except DataError as error:
        st.session_state["refusal"] = str(error)


def show_refusal() -> None:
    slot = st.container()  # Always there, so that what follows keeps its place.
    if refusal := st.session_state.pop("refusal", None):
        slot.error(markdown(refusal), icon=":material/error:")


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Value,
    apply: Callable[[Value], object],
    /,
    **options: Any,
) -> Value:
    """A widget that shows `value`, and hands a new one to `apply` before the page reruns."""
    st.session_state[key] = value
    widget(
        markdown(label), key=key, on_change=lambda: attempt(apply, st.session_state[key]), **options
    )
    return value


def setting(widget: Callable[..., Any], label: str, name: str, **options: Any) -> Any:
    """A widget for one field of the settings."""
    value = getattr(workspace().loaded()[1], name)
    shown = [x for x in value if x in options["options"]] if isinstance(value, tuple) else value
    return bound(
        widget, label, name, shown, lambda new: workspace().change(**{name: new}), **options
    )


def remembered(
    widget: Callable[..., Any], label: str, key: str, default: Value, **options: Any
) -> Value:
    """A choice of view, which survives a page switch but not a new table."""
    view = workspace().view
    value = view.get(key, default)
    if "options" in options and value not in options["options"]:
        value = default
    if "max_value" in options and not options["min_value"] <= value <= options["max_value"]:
        value = default
    return bound(
        widget, label, key, value, lambda new: workspace().view.update({key: new}), **options
    )


def tab(labels: Sequence[str], key: str) -> str:
    """Draw tabs and return the open one's label. What the caller draws next is its content."""
    view = workspace().view
    current = view[key] if view.get(key) in labels else labels[0]
    st.session_state[key] = current
    st.tabs(
        labels, key=key, on_change=lambda: workspace().view.update({key: st.session_state[key]})
    )
    return current


def class_picker(classes: Sequence[str], label: str = "Class", skip_baseline: bool = False) -> int:
    """The position of the class to show. Only three or more classes need choosing."""
    offered = list(classes[skip_baseline:])
    if len(classes) < 3:
        return max(len(classes) - 1, 0)
    return classes.index(
        remembered(st.selectbox, label, "class", offered[0], options=offered, width=240)
    )
