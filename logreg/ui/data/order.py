"""The order of the outcome's classes, in one line, and the ways to change it."""

from collections.abc import Sequence

import streamlit as st

from logreg.design import orders
from logreg.design.labels import ROWS, level_name
from logreg.design.study_editing import checked, with_order
from logreg.errors import DataError
from logreg.messages import say, spoken
from logreg.report.topics.columns import order_in_words
from logreg.ui.escaping import markdown
from logreg.ui.widgets import attempt, button, options
from logreg.ui.workspace import workspace


def line() -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    classes, evident = space.kept(
        "classes",
        settings,
        lambda: (orders.classes(table, settings), orders.evident_order(table, settings)),
    )
    if not settings.order and (len(classes) < 3 or settings.matched):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if settings.order:
            # An order keeps the labels that a filter took out, in case they return.
            present = orders.arranged(classes, settings.order) or settings.order
            order = order_in_words(settings.outcome, present)
            st.markdown(markdown(say("From low to high: {order}", order=order)), width="content")
            icon = ":material/swap_horiz:"
            button(say("Reverse"), "order-reverse", _reverse, type="tertiary", icon=icon)
            _rearranging(say("Rearrange"), settings.order, classes)
            icon = ":material/close:"
            button(say("No order"), "order-drop", _use, None, type="tertiary", icon=icon)
            return
        st.markdown(markdown(say("Its classes are modelled with no order.")), width="content")
        if evident:
            icon = ":material/sort:"
            button(say("Use their order"), "order-use", _use, evident, type="tertiary", icon=icon)
        else:
            _rearranging(say("Put them in order"), (), classes)


def _rearranging(title: str, order: Sequence[str], classes: Sequence[str]) -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    labels = dict.fromkeys([*classes, *orders.off_scale(table, settings)])
    key = f"order-{hash((settings.outcome, *order, *labels))}"  # It starts afresh with each order.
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
        st.caption(markdown(say("{rows} of a class that you leave out are set aside.", rows=ROWS)))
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
