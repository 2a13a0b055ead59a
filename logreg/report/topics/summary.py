"""The answer, and whether to believe it."""

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Finding
from logreg.report.blocks import Block, Details, Figure, Figures, Notice, Num, Text
from logreg.report.topics import phrases
from logreg.wording import counted, named, number, percent, quoted

RARE = 0.25
MOST_CODES = 2  # A survey can have dozens, which would bury the other notes.


def _modelled(analysis: Analysis) -> str:
    cases, outcome = analysis.cases, quoted(analysis.settings.outcome)
    rows = counted(analysis.rows_used, "row")
    if analysis.rows_used < cases.account.total:
        rows = f"{analysis.rows_used:,} of {counted(cases.account.total, 'row')}"
    if cases.weights is not None:
        rows += f", which stand for {counted(cases.count, 'case')}"
    if analysis.task == "numeric":
        return f"The model predicts {outcome}, a number. It is a linear regression on {rows}."
    if analysis.task == "multiclass":
        classes = named(analysis.classes, last="or")
        return (
            f"The model gives the chance that {outcome} is {classes}. It is a logistic regression "
            f"on {rows}."
        )
    event, share = quoted(analysis.classes[1]), percent(cases.class_counts[1] / cases.count)
    return (
        f"The model gives {phrases.chance(analysis, 1)}. It is a logistic regression on "
        f"{rows}; {share} of them are {event}."
    )


def headline_figures(analysis: Analysis) -> Figures:
    """How well it predicts rows that it has not seen, each beside guessing."""
    scores, held_out = analysis.validation.model, analysis.held_out
    if not analysis.classes:
        (r2, span), guess = phrases.score(scores.estimate("r2")), analysis.baseline
        return Figures(
            [
                Figure(
                    "Explained in unseen rows (R²)",
                    r2,
                    f"{span}; guessing gets 0",
                    "R²",
                ),
                Figure(
                    "Typical error (RMSE)",
                    Num(held_out["rmse"]),
                    f"guessing the average: {number(guess['rmse'])}",
                    "RMSE",
                ),
                Figure(
                    "Average error (MAE)",
                    Num(held_out["mae"]),
                    f"guessing the average: {number(guess['mae'])}",
                    "MAE",
                ),
            ]
        )
    (auc, span), counts = phrases.score(scores.estimate("auc")), analysis.cases.class_counts
    shares, commonest = counts / counts.sum(), analysis.classes[counts.argmax()]
    guess_note = f"always guessing {quoted(commonest)}: {percent(shares.max())}"
    if analysis.event and analysis.settings.threshold != 0.5:
        guess_note = f"at a threshold of {percent(analysis.settings.threshold)}; {guess_note}"
    figures = [
        Figure("Ranking unseen rows (AUC)", auc, f"{span}; guessing gets 0.5", "AUC"),
        Figure(
            "Unseen rows predicted right",
            Num(held_out["accuracy"], "percent"),
            guess_note,
            "Accuracy",
        ),
    ]
    if analysis.event and shares[1] < RARE:  # Here accuracy can hardly beat always guessing no.
        top = analysis.curves(1).caught(0.1) * shares[1] / 0.1
        label = f"{quoted(analysis.event)} in the likeliest tenth"
        figures.insert(
            1,
            Figure(
                label,
                Num(top, "percent"),
                f"among all rows: {percent(shares[1])}",
                "Likeliest tenth",
            ),
        )
    return Figures(figures)


def _leaders(analysis: Analysis) -> str:
    ranked, lines = analysis.fitted.ranked, phrases.lines(analysis)
    clear = [
        name
        for name in ranked[:3]
        if any(effect.is_clear(line) for effect in analysis.effects.of(name) for line in lines)
        or (
            len(analysis.fitted.encoding.involving([name])) > 1
            and phrases.is_linked(analysis, name)
        )
    ]
    if not clear:
        return ""
    return f" {quoted(clear[0])} matters most" + (
        f", then {named(clear[1:])}." if clear[1:] else "."
    )


def answer(analysis: Analysis) -> list[Block]:
    return [Text(_modelled(analysis) + _leaders(analysis)), headline_figures(analysis)]


def _notice(finding: Finding, title: str = "") -> Notice:
    return Notice(finding.severity, finding.message, title, finding.remedies, finding.private)


def verdict(analysis: Analysis) -> list[Block]:
    """One line; but a problem is spelled out, with its remedy."""
    problems = [own for own in analysis.findings if own.severity == "problem"]
    cautions = [x.brief for x in analysis.findings if x.severity == "warning"]
    if problems:
        return [_notice(problems[0], "Do not rely on this model yet.")]
    if cautions:
        return [Notice("warning", "; ".join(cautions) + ".", "Usable, with care:")]
    passed = sum(check.applies for check in analysis.checks)
    return [Notice("good", f"None of {passed} checks found a reason to worry.", "Looks sound.")]


def left_out(analysis: Analysis) -> list[Block]:
    """The notes that explain why a column that one would look for has no sentence."""
    nested = {x.name for x in analysis.cases.columns.values() if x.doubt == "nested"}
    return [
        Text(finding.message, aside=True, remedies=finding.remedies)
        for finding in analysis.findings
        if finding.kind in ("costly_gaps", "telling_gaps")
        or (finding.kind in ("redundant", "repeated_rows") and nested.intersection(finding.columns))
    ]


def notes(analysis: Analysis) -> list[Block]:
    """The findings that no check shows."""
    checked = {check.kind for check in analysis.checks}
    rest = [finding for finding in analysis.findings if finding.kind not in checked]
    codes = [finding for finding in rest if finding.kind == "maybe_category"]
    if len(codes) <= MOST_CODES:
        return list(map(_notice, rest))
    title = f"{len(codes):,} columns were read as quantities, though they could be codes"
    return [
        *(_notice(finding) for finding in rest if finding.kind != "maybe_category"),
        Details(title, lambda: list(map(_notice, codes)), "note"),
    ]


def subject(analysis: Analysis) -> Text:
    """A reminder of what a page's figures are about."""
    what = quoted(analysis.settings.outcome)
    if analysis.event:
        what = phrases.chance(analysis, 1)
    return Text(
        f"About {what}. Predictions are judged on rows that the model had not seen.", aside=True
    )
