"""The threshold: a slider, and one click for each usual reason to move it."""

from contextlib import suppress

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.assessment import Assessment
from logreg.analysis.decisions import Capacity, threshold_for_costs, youden
from logreg.errors import DataError
from logreg.messages import say
from logreg.report.topics import performance
from logreg.ui.escaping import markdown
from logreg.ui.render import show
from logreg.ui.widgets import bound, explain, options, remembered
from logreg.ui.workspace import workspace
from logreg.wording import percent


def _use_costs() -> None:
    space, typed = workspace(), st.session_state
    space.view.update(miss=typed["miss"], alarm=typed["alarm"])
    typed["costs_panel"] = False  # Left open, it would cover the result.
    space.change(threshold=threshold_for_costs(typed["miss"], typed["alarm"]))


def _costs() -> None:
    """In a form, so that the click brings what was typed, with or without Enter."""
    view = workspace().view
    with st.form("costs", border=False):
        for label, key, usual in (
            (say("Cost of a missed case"), "miss", 5.0),
            (say("Cost of a false alarm"), "alarm", 1.0),
        ):
            st.number_input(
                markdown(label), 1e-6, value=view.get(key, usual), step=1.0, format="%g", key=key
            )
        st.form_submit_button(
            markdown(say("Use the cheapest threshold")), type="primary", on_click=_use_costs
        )


def _use_capacity() -> None:
    space = workspace()
    limit = space.view["capacity"] = st.session_state["capacity"]
    st.session_state["capacity_panel"] = False
    space.change(threshold=_capacity(space.analysis(), limit).threshold)


def _capacity(analysis: Analysis, limit: int) -> Capacity:
    return Capacity.of(analysis.validation.in_sample.ranking(1), limit)


def _ask_capacity(count: int) -> None:
    usual = min(workspace().view.get("capacity", max(count // 10, 1)), count)
    with st.form("limit", border=False):
        st.number_input(
            markdown(say("How many of the {count:,}", count=count)), 1, count, usual, key="capacity"
        )
        st.form_submit_button(
            markdown(say("Flag that many")), type="primary", on_click=_use_capacity
        )


def threshold_controls(analysis: Analysis) -> None:
    space, count = workspace(), int(analysis.cases.count)
    rate = analysis.cases.class_shares[1]
    # Nobody works through a list of trials, or of the rows that stand for a population.
    lists_rows = not (analysis.settings.trials or analysis.validation.entries.is_weighted)
    bound(
        st.slider,
        say("Threshold: flag each {row} from this predicted chance up"),
        "threshold",
        analysis.settings.threshold,
        lambda new: space.change(threshold=new),
        min_value=0.0,
        max_value=1.0,
        step=0.01 if 0.05 < rate < 0.95 else 0.001,
        format="percent",
        help=explain("threshold"),
    )
    with st.container(horizontal=True):
        st.button(
            markdown(say("Use the event rate ({rate})", rate=percent(rate))),
            on_click=lambda: workspace().change(threshold=rate),
            help=markdown(say("Flags every {row} that is likelier than average.")),
        )
        best = youden(analysis.validation.model).threshold
        st.button(
            markdown(say("Balance both errors ({threshold})", threshold=percent(best))),
            on_click=lambda: workspace().change(threshold=best),
            help=markdown(
                say(
                    "Youden's threshold, where sensitivity and specificity have their greatest sum "
                    "on the held-out {rows}."
                )
            ),
        )
        with st.popover(markdown(say("Set it from costs")), key="costs_panel", on_change="rerun"):
            _costs()
        if lists_rows:
            with st.popover(
                markdown(say("I can act on N cases")), key="capacity_panel", on_change="rerun"
            ):
                _ask_capacity(count)
    with st.container():
        if lists_rows and (limit := space.view.get("capacity")):
            capacity = _capacity(analysis, limit)
            if capacity.threshold == analysis.settings.threshold:
                show(performance.capacity(capacity, limit), "capacity")


def judged_rows(analysis: Analysis) -> Assessment:
    """The held-out predictions or, by choice, those of a test."""
    found = {"held_out": performance.held_out(analysis)}
    with suppress(DataError):  # The test's own tab says why.
        if test := analysis.other_test or analysis.test:
            found["test"] = test
    if len(found) == 1:
        return found["held_out"]
    names = {"held_out": say("Training {rows}, held out"), "test": say("Test {rows}")}
    hint = say("Choose the threshold on the first, and then the second is a fair test of it.")
    more = {"horizontal": True, "help": hint, **options(names, escaped=True)}
    return found[remembered(st.radio, say("Figures from"), "judged_rows", "held_out", **more)]
