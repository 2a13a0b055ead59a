"""The study's design, in one line, and the way to change it. A plain table has none."""

from functools import partial

import streamlit as st

from logreg.design import editing
from logreg.design.cases import select_cases
from logreg.design.roles import Role
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.study_editing import checked, with_design
from logreg.errors import DataError
from logreg.messages import column, say
from logreg.report.topics.designs import design_in_words
from logreg.tables import Table
from logreg.ui.escaping import markdown
from logreg.ui.widgets import bound, options, setting
from logreg.ui.workspace import workspace

NONE = ""  # No column has this name.
PICKERS: dict[Role, str] = {
    "survey_weights": say("Survey weight: how many people each {row} represents"),
    "strata": say("Strata: the groups that were sampled separately"),
    "clusters": say("Clusters: the groups that were sampled whole (PSUs)"),
    "sets": say("Matched sets: each case with its controls"),
    "trials": say("Trials: what the events are counted out of"),
}


def line() -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    study = Study.of(space.columns(), settings)
    roles: list[Role] = ["survey_weights", "strata", "clusters"] if study.is_survey else []
    roles += [role for role in PICKERS if role not in roles and getattr(study, role)]
    if not roles:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(markdown(design_in_words(study, settings.outcome)), width="content")
        title = markdown(say("Change the design"))
        with st.popover(title, icon=":material/edit:", type="tertiary", key="design"):
            for role in roles:
                holder = getattr(study, role)  # A survey with no clusters has its subjects.
                _picker(role, holder or (study.groups if role == "clusters" else None))
            if study.trials:
                label = say("Allow for {rows} that vary more than chance (overdispersion)")
                setting(st.checkbox, label, "overdispersed")
    if cause := space.kept("design fault", settings, lambda: _fault(table, settings)):
        st.warning(markdown(cause), icon=":material/warning:")


def give(role: Role, name: str | None) -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    if name:
        space.use(editing.with_role(table, settings, name, role))
    else:
        space.use(with_design(table, settings, role, None))


def _picker(role: Role, holder: str | None) -> None:
    space = workspace()
    counts = role in ("survey_weights", "trials")
    offered = {NONE: say("None")} | {
        name: column(name)
        for name, x in space.columns().items()
        if name == holder or (x.role != "outcome" and (x.profile.kind == "number" or not counts))
    }
    key, apply = f"design-{role}", partial(give, role)
    bound(st.selectbox, PICKERS[role], key, holder or NONE, apply, width=400, **options(offered))
    if role == "strata" and holder:
        is_used = holder in (space.loaded()[1].predictors or ())
        label = say("The strata are a predictor too")
        bound(st.checkbox, label, "strata-predict", is_used, partial(_predict_by, holder))


def _predict_by(name: str, wanted: bool) -> None:
    space = workspace()
    table, settings = space.prepared(), space.loaded()[1]
    chosen = [x for x in editing.predictors(table, settings) if x != name] + [name] * wanted
    if wanted and space.columns()[name].kind == "number":
        settings = editing.with_kind(settings, name, "category")
    space.use(checked(table, editing.with_predictors(settings, space.columns(), chosen)))


def _fault(table: Table, settings: Settings) -> str:
    """Why there is no model, said here, where the design can be mended."""
    try:
        select_cases(table, settings)
    except DataError as error:
        return str(error)
    return ""
