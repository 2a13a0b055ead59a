"""The order of the outcome's classes, in one line, and the ways to change it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from logreg.design import orders
from logreg.design.labels import level_name
from logreg.design.non_answers import without_non_answers
from logreg.design.settings import Settings
from logreg.design.study_editing import checked, with_order
from logreg.errors import DataError
from logreg.messages import say, spoken
from logreg.report.topics.designs import order_in_words
from logreg.tables import Table
from logreg.ui.escaping import markdown
from logreg.ui.widgets import attempt, button, options
from logreg.ui.workspace import workspace


class Classes(NamedTuple):
    present: Sequence[str]
    evident: Sequence[str] | None

    @classmethod
    def of(cls, table: Table, settings: Settings) -> "Classes":
        if not settings.order:  # A yes or no with a few cells of "unknown" has two classes.
            table = without_non_answers(table, settings)
        return cls(orders.classes(table, settings), orders.evident_order(table, settings))


def line() -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    found = space.kept("classes", settings, lambda: Classes.of(table, settings))
    if settings.order:
        _in_force(settings.outcome, settings.order, found)
    elif len(found.present) > 2 and not settings.matched:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(say("Its classes are modelled with no order.")), width="content")
            if found.evident:
                _link(say("Use their order"), "sort", _use, found.evident)
            else:
                _rearranging(say("Put them in order"), found)


def _in_force(outcome: str, order: Sequence[str], found: Classes) -> None:
    # An order keeps the labels that a filter took out, in case they return.
    chain = order_in_words(outcome, orders.arranged(found.present, order) or order)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(markdown(say("From low to high: {order}", order=chain)), width="content")
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            _link(say("Reverse"), "swap_horiz", _reverse)
            _rearranging(say("Rearrange"), found)
            _link(say("No order"), "close", _use, None)


def _link(label: str, icon: str, action: Callable[..., None], *arguments: object) -> None:
    button(label, f"order-{icon}", action, *arguments, type="tertiary", icon=f":material/{icon}:")


def _rearranging(title: str, found: Classes) -> None:
    settings = workspace().loaded()[1]
    labels = tuple(found.present)
    key = f"order-{hash((settings.outcome, settings.order, labels))}"  # Afresh for each order.
    with (
        st.popover(markdown(title), icon=":material/sort:", type="tertiary", key=f"panel-{key}"),
        st.form("order", border=False, width=420),
    ):
        st.multiselect(
            markdown(say("Pick the classes one by one, from the lowest to the highest")),
            key=key,
            placeholder=spoken(say("The lowest first")),
            wrap=True,
            select_all=False,
            **options({label: level_name(settings.outcome, label) for label in labels}),
        )
        st.caption(markdown(say("The {rows} of a class that you leave out are set aside.")))
        st.form_submit_button(markdown(say("Use this order")), on_click=attempt, args=(_pick, key))


def _pick(key: str) -> None:
    if len(order := st.session_state[key]) < 2:
        raise DataError(say("The order is as it was. Pick its classes first, from the lowest up."))
    _use(order)


def _reverse() -> None:
    if order := workspace().loaded()[1].order:
        _use(order[::-1])


def _use(order: Sequence[str] | None) -> None:
    space = workspace()
    table = space.prepared()
    space.use(checked(table, with_order(table, space.loaded()[1], order)))
