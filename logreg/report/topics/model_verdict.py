"""In plain words: which of the user's models does best, and how they differ."""

from dataclasses import fields

from logreg.analysis import Analysis
from logreg.analysis.model_comparison import ModelComparison
from logreg.analysis.named_models import fitting
from logreg.design.carrying import setting_name
from logreg.messages import paragraph, say, say_count
from logreg.report.blocks import Block, Notice, Num, Style, Text
from logreg.report.topics import phrases
from logreg.wording import listed, named, named_columns, quoted, quoted_column

SLIGHT = 0.01  # Of an AUC, a concordance or an R².
PURPOSES = {"explain": say("It is built to explain."), "predict": say("It is built to predict.")}
IN_A_SENTENCE = {"auc": say("AUC"), "concordance": say("concordance"), "r2": say("R²")}


def verdict(comparison: ModelComparison) -> list[Block]:
    """The leader, against the best model that it does not clearly beat, or else the runner-up."""
    (best, *others), measure, names = comparison.ranked, comparison.measure, comparison.names
    beaten = [at for at in others if comparison.judge(best, at, measure) == "first"]
    rival = next((at for at in others if at not in beaten), others[0])
    gap = comparison.difference(best, rival, measure)
    pair = {"best": quoted(names[best]), "rival": quoted(names[rival])}
    match comparison.judge(best, rival, measure):
        case "equal":
            title = say("{best} and {rival} predict about equally well.", **pair)
        case "unknown":
            title = say(
                "These {rows} cannot tell whether {best} or {rival} predicts better.", **pair
            )
        case _ if gap.value < SLIGHT:
            title = say("{best} predicts slightly better than {rival}.", **pair)
        case _:
            title = say("{best} predicts better than {rival}.", **pair)
    style: Style = "fixed3" if min(map(abs, gap)) >= 0.0005 else "fixed4"
    figures = say(
        "On unseen {rows}, the {measure} is {one} against {other}: a difference of {gap} (95% "
        "interval {interval}).",
        measure=IN_A_SENTENCE[measure],
        one=str(Num(comparison.scores(best).value(measure), style)),
        other=str(Num(comparison.scores(rival).value(measure), style)),
        gap=str(Num(gap.value, style)),
        interval=phrases.span(Num(gap.low, style), Num(gap.high, style)),
    )
    rest = [names[at] for at in beaten if at != rival]
    text = paragraph(
        figures,
        _by_log_loss(comparison, best, rival),
        _what_is_added(comparison, best, rival),
        say("{best} is ahead of {models}.", models=named(rest), **pair) if rest else None,
    )
    return [Notice("note", text, title), *_shared_rows(comparison)]


def _by_log_loss(comparison: ModelComparison, best: int, rival: int) -> str | None:
    """A ranking cannot see chances that are too bold or too timid."""
    if "log_loss" not in comparison.analyses[0].fitted.family.measures:
        return None
    side = comparison.judge(best, rival, "log_loss")
    if side not in ("first", "second") or side == comparison.judge(best, rival, comparison.measure):
        return None
    return say(
        "By log loss, which also judges the chances themselves, {model} is better.",
        model=quoted(comparison.names[best if side == "first" else rival]),
    )


def _what_is_added(comparison: ModelComparison, one: int, other: int) -> str | None:
    if (test := comparison.test(one, other)) is None:
        return None
    smaller, larger = (quoted(comparison.names[at]) for at in comparison.by_size(one, other))
    parts = {"smaller": smaller, "larger": larger, "test": test.name}
    if test.p_value < 0.05:
        return say(
            "What {larger} adds to {smaller} is clearly linked with the outcome ({test}, {p}).",
            p=phrases.p_equals(test.p_value),
            **parts,
        )
    return say(
        "There is no clear sign that {larger} adds anything to the simpler {smaller} "
        "({test}, {p}).",
        p=phrases.p_equals(test.p_value),
        **parts,
    )


def _shared_rows(comparison: ModelComparison) -> list[Block]:
    used, most = comparison.rows_used, max(comparison.rows_alone)
    if used == most:
        return []
    text = say_count(
        "To be fair to each, all are fitted here on the {count} {row} that every one of them can "
        "use. On its own, {model} uses {most:,}, so its figures differ elsewhere.",
        "To be fair to each, all are fitted here on the {count} {rows} that every one of them can "
        "use. On its own, {model} uses {most:,}, so its figures differ elsewhere.",
        used,
        model=quoted(comparison.names[comparison.rows_alone.index(most)]),
        most=most,
    )
    return [Notice("warning", text) if used < 0.9 * most else Text(text)]


def description(analysis: Analysis, first: Analysis, first_name: str) -> str:
    """The first model by its predictors, and any other by how it differs from that one."""
    if analysis is first or analysis.settings.outcome != first.settings.outcome:
        return say(
            "Relates {outcome} to {predictors}.",
            outcome=quoted_column(analysis.settings.outcome),
            predictors=named_columns(analysis.predictors, 8),
        )
    own, theirs = fitting(analysis.settings), fitting(first.settings)
    added = [name for name in analysis.predictors if name not in first.predictors]
    dropped = [name for name in first.predictors if name not in analysis.predictors]
    # The purpose has a sentence of its own, and sets the treatment of missing values.
    said = ("predictors",) if own.goal == theirs.goal else ("predictors", "goal", "missing")
    changed = dict.fromkeys(
        setting_name(field.name)
        for field in fields(own)
        if field.name not in said and getattr(own, field.name) != getattr(theirs, field.name)
    )
    parts = {
        "first": quoted(first_name),
        "added": named_columns(added, 8),
        "dropped": named_columns(dropped, 8),
    }
    predictors = {
        (False, False): say("The same predictors as {first}.", **parts),
        (True, False): say("As {first}, with {added}.", **parts),
        (False, True): say("As {first}, without {dropped}.", **parts),
        (True, True): say("As {first}, with {added} in place of {dropped}.", **parts),
    }
    return paragraph(
        predictors[bool(added), bool(dropped)],
        None if own.goal == theirs.goal else PURPOSES[own.goal],
        say("It differs in the {settings}.", settings=listed(changed)) if changed else None,
    )
