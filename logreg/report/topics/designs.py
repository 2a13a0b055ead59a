"""An order and a design in a line each, which need no fitted model and load no charts."""

from collections.abc import Sequence

from logreg.design.labels import level_name
from logreg.design.study import Study
from logreg.messages import say
from logreg.wording import listed, quoted_column


def order_in_words(outcome: str, order: Sequence[str]) -> str:
    chain, *rest = (level_name(outcome, label) for label in order)
    for label in rest:
        chain = say("{lower} < {higher}", lower=chain, higher=label)
    return chain


def survey_parts(study: Study) -> str:
    parts = []
    if study.survey_weights:
        parts.append(say("weights in {column}", column=quoted_column(study.survey_weights)))
    if study.strata:
        parts.append(say("strata in {column}", column=quoted_column(study.strata)))
    if clusters := study.clusters or study.groups:
        parts.append(say("clusters in {column}", column=quoted_column(clusters)))
    return listed(parts)


def design_in_words(study: Study, outcome: str) -> str:
    """Empty for rows that were sampled one by one."""
    if study.sets:
        sets = quoted_column(study.sets)
        return say("Cases and controls are matched in the sets of {column}.", column=sets)
    if study.trials:
        events, trials = quoted_column(outcome), quoted_column(study.trials)
        return say("{outcome} counts events out of {column}.", outcome=events, column=trials)
    return say("A survey, with {parts}.", parts=survey_parts(study)) if study.is_survey else ""
