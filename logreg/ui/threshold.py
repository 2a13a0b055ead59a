"""The threshold: a slider, and one click for each usual reason to move it."""

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.decisions import threshold_for_capacity, threshold_for_costs
from logreg.ui.widgets import bound, explain, remembered
from logreg.ui.workspace import workspace
from logreg.wording import percent


def _use(label: str, threshold: float, **options: str) -> None:
    st.button(label, on_click=lambda: workspace().change(threshold=threshold), **options)  # type: ignore[arg-type]


def threshold_controls(analysis: Analysis) -> None:
    space, count = workspace(), int(analysis.cases.count)
    rate = analysis.cases.class_counts[1] / count
    bound(
        st.slider,
        "Threshold: flag a row from this predicted chance up",
        "threshold",
        analysis.settings.threshold,
        lambda new: space.change(threshold=new),
        min_value=0.0,
        max_value=1.0,
        step=0.01 if 0.05 < rate < 0.95 else 0.001,
        format="percent",
        help=explain("Threshold"),
    )
    with st.container(horizontal=True):
        _use(
            f"Use the event rate ({percent(rate)})",
            rate,
            help="Flags every row that is likelier than average.",
        )
        with st.popover("Set it from costs"):
            miss = remembered(
                st.number_input,
                "Cost of a missed case",
                "miss",
                5.0,
                min_value=1e-6,
                step=1.0,
                format="%g",
            )
            alarm = remembered(
                st.number_input,
                "Cost of a false alarm",
                "alarm",
                1.0,
                min_value=1e-6,
                step=1.0,
                format="%g",
            )
            threshold = threshold_for_costs(miss, alarm)
            _use(f"Use the cheapest threshold ({percent(threshold)})", threshold, type="primary")
        with st.popover("I can act on N cases"):
            capacity = remembered(
                st.number_input,
                f"How many of the {count:,}",
                "capacity",
                max(count // 10, 1),
                min_value=1,
                max_value=count,
            )

            def flag_so_many() -> None:
                ranking = space.analysis().validation.in_sample.ranking(1)
                space.change(
                    threshold=threshold_for_capacity(ranking, space.view.get("capacity", capacity))
                )

            st.button("Flag that many", type="primary", on_click=flag_so_many)
