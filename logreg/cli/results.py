"""What `logreg fit` prints of an analysis."""

import shlex
from itertools import chain

import pandas as pd

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Finding
from logreg.analysis.model import NO_CHANCES
from logreg.cli.choices import DESIGN
from logreg.cli.reading_options import options_for
from logreg.cli.terminal import print_table, tell
from logreg.design.cases import TRIAL
from logreg.design.hints import open_questions
from logreg.design.labels import quoted_level
from logreg.design.variables import Number
from logreg.messages import paragraph, say, say_count
from logreg.report.topics import selection_words
from logreg.report.topics.designs import design_in_words, order_in_words
from logreg.wording import graded, named_columns, quoted_column


def tell_about(analysis: Analysis) -> None:
    table = analysis.cases.table  # Its receipt covers the outcome and the computed columns too.
    for note in table.notes:
        tell(paragraph(note.message, note.detail))
    for question in open_questions(table, analysis.cases.columns):
        tell(say("Question: {question}", question=question.text))
        for answer in question.answers:
            words = options_for(answer.options, table.options)
            tell(say("  {answer}: {options}", answer=answer.label, options=words))
    tell(what_was_fitted(analysis))
    _tell_idle_terms(analysis)
    if analysis.settings.backward:
        tell(selection_words.FLATTERS)
    if design := design_in_words(analysis.cases.study, analysis.settings.outcome):
        tell(paragraph(design, None if analysis.has_predictions else NO_CHANCES))
    for finding in analysis.findings:
        tell(graded(finding.severity, paragraph(finding.message, finding.private)))
        if typed := shlex.join(_design_options(finding)):
            tell(say("  {answer}: {options}", answer=finding.remedies[0].label, options=typed))


def _tell_idle_terms(analysis: Analysis) -> None:
    """The settings keep such a choice for when its column comes back, and say nothing."""
    asked = dict.fromkeys(chain(analysis.settings.splines, *analysis.settings.interactions))
    if idle := [x for x in asked if analysis.cases.columns[x].role not in ("number", "category")]:
        text = say(
            "Only a predictor can bend or interact, so no such term is fitted for {columns}.",
            columns=named_columns(idle, last="or"),
        )
        tell(graded("note", text))


def _design_options(finding: Finding) -> list[str]:
    """What to type for a finding's remedy, if that is about the kind of study."""
    if finding.kind == "ordered_outcome":
        changes = finding.remedies[0].changes
        aside = ["--off-scale", *changes["off_scale"]] if "off_scale" in changes else []
        return ["--order", *changes["order"], *aside]
    if finding.kind == "overdispersed" and finding.severity == "warning":
        return ["--overdispersed"]
    options: dict[str, str] = {role: "--" + name.replace("_", "-") for name, role in DESIGN.items()}
    option = options.get(finding.kind.removeprefix("possible_"))
    return [option, finding.columns[0]] if option else []


def what_was_fitted(analysis: Analysis) -> str:
    name = analysis.settings.outcome
    subject = outcome = quoted_column(name)
    if analysis.is_ordered:
        order = order_in_words(name, analysis.classes)
        subject = say("the log-odds of a higher {outcome} ({order})", outcome=outcome, order=order)
    elif analysis.settings.trials and analysis.event == TRIAL[1]:
        subject = say("the log-odds of an event in {outcome}", outcome=outcome)
    elif analysis.event is not None:
        event = quoted_level(name, analysis.event)
        subject = say("the log-odds that {outcome} is {event}", outcome=outcome, event=event)
    elif analysis.classes:
        subject = say(
            "the log-odds of each class of {outcome} against {baseline}",
            outcome=outcome,
            baseline=quoted_level(name, analysis.classes[0]),
        )
    method = {
        "mle": say("maximum likelihood"),
        "firth": say("Firth's method"),
        "ols": say("least squares"),
        "penalized": selection_words.penalty(analysis)
        or say("an L2 penalty of {strength:g}", strength=analysis.l2),
    }[analysis.method]
    if analysis.cases.study.sets and analysis.method == "mle":
        method = say("the exact conditional likelihood")
    return say_count(
        "Fitted {subject}, using {method} and {used:,} of {count} {row}.",
        "Fitted {subject}, using {method} and {used:,} of {count} {rows}.",
        len(analysis.table),
        subject=subject,
        method=method,
        used=analysis.rows_used,
    )


def print_estimates(analysis: Analysis) -> None:
    """The coefficients, and below them the odds ratios that are not those of one coefficient.

    An ordered outcome's cutpoints come last.
    """
    table, ratios = analysis.coefficients, analysis.odds_ratios
    names = ["class"] * (analysis.task == "multiclass" and not analysis.is_ordered) + [
        "column",
        "level",
    ]
    if not analysis.classes:
        _print(table, names)
        return
    apart = {*ratios["column"][ratios["given"].notna()], *analysis.encoding.bent, *analysis.steps}
    for name, variable in analysis.cases.variables.items():
        if (
            isinstance(variable, Number)
            and variable.two_valued
            and variable.high - variable.low != 1
        ):
            apart.add(name)  # No two rows are one unit apart.
    plain = table["column"].isin(set(analysis.predictors) - apart)
    _print(table.assign(odds_ratio=table["odds_ratio"].where(plain)), names)
    if len(rest := ratios[ratios["column"].isin(apart)]):
        print()
        _print(rest, [*names, "reference", "given"])
    if analysis.is_ordered:
        print()
        _print(analysis.cutpoints, ["lower", "higher"])


def _print(table: pd.DataFrame, names: list[str]) -> None:
    figures = table.select_dtypes("number").dropna(axis="columns", how="all")
    shown = figures.map(lambda x: "-" if pd.isna(x) else f"{x:.6g}")
    cells = table[names].fillna("").join(shown)
    print_table([list(cells), *cells.to_numpy().tolist()], len(names))
