"""Train's tab for one exposure: choose the question, read the answer, and open the rest."""

from collections.abc import Sequence

import streamlit as st

from logreg.analysis import Analysis
from logreg.analysis.exposure import Exposure, candidates, obstacle
from logreg.analysis.exposure.subgroups import offered
from logreg.design.editing import with_role
from logreg.messages import say
from logreg.report.blocks import Notice
from logreg.report.topics import exposure as topic
from logreg.ui.escaping import markdown
from logreg.ui.render import show
from logreg.ui.widgets import bound, button, column_options, compared_picker
from logreg.ui.workspace import workspace
from logreg.wording import quoted_column


def draw(analysis: Analysis) -> None:
    exposure = topic.chosen(analysis)
    with st.container(horizontal=True):
        _choose(analysis, exposure)
        output = compared_picker(analysis) if exposure else None
    if exposure is None:
        _without(analysis)
        return
    with st.container():
        show(topic.answer(analysis, output), "exposure answer")
    parts = [
        ("adjustment", topic.adjustment, _first_adjustment, True),
        ("risks", topic.risks, None, not exposure.why_no_risks),
        ("dose_response", topic.dose_response, None, exposure.has_doses),
        ("subgroups", topic.subgroups, _grouping, bool(_groupings(exposure))),
    ]
    for key, part, control, applies in parts:
        if not applies:
            continue
        panel = st.expander(markdown(topic.TITLES[key]), key=f"exposure {key}", on_change="rerun")
        if panel.open:
            with panel:
                if control:
                    control(exposure)
                show(part(analysis, output), f"exposure {key}")


def _choose(analysis: Analysis, exposure: Exposure | None) -> None:
    bound(
        st.selectbox,
        say("Which predictor is the question?"),
        "exposure",
        exposure and exposure.name,
        lambda name: workspace().change(exposure=name),
        index=None,
        placeholder=say("Choose the exposure"),
        width=320,
        **column_options(candidates(analysis.fitted)),
    )


def _without(analysis: Analysis) -> None:
    """An exposure that has left the predictors stays chosen, and comes back with them."""
    name = analysis.settings.exposure
    if name is None or (reason := obstacle(analysis.fitted, name)) is None:
        text = say(
            "If your study is about one predictor, such as a treatment or a risk factor, choose it "
            "to see its link before and after adjustment, in risks as well as odds, and within "
            "subgroups. The reports then include it."
        )
        st.markdown(markdown(text))
        return
    show([Notice("note", reason)], "no exposure")
    role = analysis.cases.columns[name]
    with st.container(horizontal=True):
        if role.role == "left_out" and not (role.private or role.doubt):
            label = say("Make {column} a predictor", column=quoted_column(name))
            button(label, "restore exposure", _restore, name)
        button(say("Have no exposure"), "clear exposure", lambda: workspace().change(exposure=None))


def _restore(name: str) -> None:
    table, settings = workspace().loaded()
    workspace().use(with_role(table, settings, name, workspace().columns()[name].kind))


def _columns(label: str, field: str, chosen: Sequence[str], names: Sequence[str]) -> None:
    bound(
        st.multiselect,
        label,
        field,
        [name for name in chosen if name in names],
        lambda new: workspace().change(**{field: new}),
        placeholder=say("Choose columns"),
        **column_options(names),
    )


def _first_adjustment(exposure: Exposure) -> None:
    if len(exposure.others) > 1:
        label = say("Adjust an in-between model (Model 2) for")
        _columns(label, "adjust_first", exposure.first, exposure.others)


def _groupings(exposure: Exposure) -> list[str]:
    """With any that were chosen, so that they can be taken out again."""
    return list(dict.fromkeys([*offered(exposure.fitted, exposure.name), *exposure.grouping]))


def _grouping(exposure: Exposure) -> None:
    _columns(say("Subgroups by"), "subgroups", exposure.grouping, _groupings(exposure))
