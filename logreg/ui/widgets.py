"""Widgets that show a value kept elsewhere, so that no page can show a stale choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from logreg.analysis import Analysis
from logreg.design.labels import quoted_level
from logreg.errors import DataError
from logreg.languages import in_language
from logreg.messages import Message, column, level, say, spoken
from logreg.report.glossary import GLOSSARY
from logreg.ui.escaping import markdown
from logreg.ui.workspace import workspace

Value = TypeVar("Value")

CLASS = say("Class")
CHOOSE = say("Choose options")  # Streamlit's own placeholder is always in English.


def explain(term: str) -> str:
    """A glossary entry, for `help=`."""
    return markdown(GLOSSARY[term])


def options(names: Mapping[Any, str], escaped: bool = False) -> dict[str, Any]:
    """The arguments of a widget that offers keys and shows their messages.

    Radio buttons and pills show Markdown, so they need `escaped`; select boxes show plain text.
    """
    texts = {key: markdown(name) if escaped else spoken(name) for key, name in names.items()}
    return {"options": list(texts), "format_func": lambda key: texts.get(key, key)}


def column_options(names: Iterable[str]) -> dict[str, Any]:
    return options({name: column(name) for name in names})


def button(
    label: str, key: str, action: Callable[..., object], *arguments: Any, **more: Any
) -> None:
    """A button whose `action` may refuse."""
    st.button(markdown(label), key, on_click=attempt, args=(action, *arguments), wrap=True, **more)


def attempt(action: Callable[..., object], *arguments: Any, **keywords: Any) -> None:
    """In a callback: bad input changes nothing, and is reported at the top of the page."""
    try:
        with in_language(workspace().language):  # Callbacks run before the page has a voice.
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
    **more: Any,
) -> Value:
    """A widget that shows `value`, and hands a new one to `apply` before the page reruns."""
    st.session_state[key] = value
    if widget == st.multiselect and more["options"]:
        more.setdefault("placeholder", CHOOSE)
    for name, said in (("help", markdown), ("placeholder", spoken)):
        if isinstance(more.get(name), Message):
            more[name] = said(more[name])
    widget(
        markdown(label), key=key, on_change=lambda: attempt(apply, st.session_state[key]), **more
    )
    return value


def setting(widget: Callable[..., Any], label: str, name: str, **more: Any) -> Any:
    """A widget for one field of the settings."""
    value = getattr(workspace().loaded()[1], name)
    shown = [x for x in value if x in more["options"]] if isinstance(value, tuple) else value
    return bound(widget, label, name, shown, lambda new: workspace().change(**{name: new}), **more)


def remembered(
    widget: Callable[..., Any], label: str, key: str, default: Value, **more: Any
) -> Value:
    """A choice of view, which survives a page switch but not a new table."""
    view = workspace().view
    value = view.get(key, default)
    if "options" in more and value not in more["options"]:
        value = default
    if "max_value" in more and not more["min_value"] <= value <= more["max_value"]:
        value = default
    return bound(widget, label, key, value, lambda new: workspace().view.update({key: new}), **more)


def tab(titles: Mapping[str, str], key: str) -> str:
    """Draw tabs and return the open one's key. What the caller draws next is its content."""
    labels = {name: markdown(title) for name, title in titles.items()}
    names = {label: name for name, label in labels.items()}
    view = workspace().view
    current = view[key] if view.get(key) in labels else next(iter(labels))
    st.session_state[key] = labels[current]
    st.tabs(
        list(names),
        key=key,
        on_change=lambda: workspace().view.update({key: names.get(st.session_state[key])}),
    )
    return current


def class_picker(
    classes: Sequence[str],
    label: str = CLASS,
    skip_baseline: bool = False,
    key: str = "class",
    usual: int = 0,
) -> int:
    """The index of the outcome's class to show. Only three or more classes need choosing."""
    if len(classes) < 3:
        return max(len(classes) - 1, 0)
    offered = list(classes[1:] if skip_baseline else classes)
    outcome = workspace().loaded()[1].outcome
    names = options({name: level(outcome, name) for name in offered})
    return classes.index(remembered(st.selectbox, label, key, offered[usual], width=240, **names))


def compared_picker(analysis: Analysis) -> int | None:
    """One of `Analysis.compared`."""
    if len(analysis.compared) == 1:
        return analysis.compared[0]
    baseline = quoted_level(analysis.settings.outcome, analysis.classes[0])
    label = say("Class to compare with {level}", level=baseline)
    return class_picker(analysis.classes, label, skip_baseline=True)
