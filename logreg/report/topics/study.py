"""The study's design in words: for the answer, and for the methods paragraph."""

from collections.abc import Iterator

from logreg.analysis import Analysis
from logreg.design.sampling import SurveySample
from logreg.messages import say, say_count
from logreg.report.topics.designs import order_in_words, survey_parts
from logreg.wording import quoted_column


def order(analysis: Analysis) -> str:
    """As "low < middle < high"."""
    return order_in_words(analysis.settings.outcome, analysis.classes)


def matched_sets(analysis: Analysis) -> str:
    count = analysis.cases.sampling.n_clusters
    return say_count("{count} matched set", "{count} matched sets", count)


def in_answer(analysis: Analysis) -> str | None:
    if not (study := analysis.cases.study).is_survey:
        return None
    return say("Every figure allows for the survey's {parts}.", parts=survey_parts(study))


def standard_errors(analysis: Analysis) -> Iterator[str]:
    """For the methods paragraph."""
    sampling, study = analysis.cases.sampling, analysis.cases.study
    if isinstance(sampling, SurveySample):
        yield say(
            "The analysis allowed for the survey design ({parts}), with Taylor-linearised standard "
            "errors on {df:,.0f} degrees of freedom and no finite-population correction.",
            parts=survey_parts(study),
            df=sampling.df(0),
        )
        if analysis.cases.account.gaps.keys() & set(study.needed):
            yield say(
                "Any {row} with no weight, stratum or cluster was left out of the design. Other "
                "excluded {rows} stayed in it, as in a subpopulation analysis."
            )
        elif analysis.cases.account.used < analysis.cases.account.total:
            yield say("Excluded {rows} stayed in the design, as in a subpopulation analysis.")
        if (sampling.stratum_sizes == 1).any():
            yield say("Strata with a single cluster were centred on the grand mean.")
    elif study.groups:
        yield say(
            "Standard errors are cluster-robust, for {count:,} clusters in {column}.",
            count=sampling.n_clusters,
            column=quoted_column(study.groups),
        )
    elif not sampling.is_simple:
        yield say("Standard errors are robust to overdispersion: each row's trials are a cluster.")
