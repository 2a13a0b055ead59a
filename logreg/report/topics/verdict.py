"""Whether to believe the answer, for the model's purpose; and what the remedies changed."""

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Finding
from logreg.analysis.checks.generalisation import HEADLINES
from logreg.analysis.remedies import Remedied
from logreg.messages import paragraph, say, say_count
from logreg.report.blocks import Block, Cell, Grid, Notice, Num, Text
from logreg.report.topics import phrases

WEAK = {"auc": 0.65, "concordance": 0.65, "r2": 0.1}  # Under this, single rows are barely foretold.
SEMICOLON = say("; ")
TITLES = {
    "explain": (say("Looks sound for explaining."), say("Usable for explaining, with care:")),
    "predict": (say("Looks sound for predicting."), say("Usable for predicting, with care:")),
}


def notice(finding: Finding, title: str = "") -> Notice:
    return Notice(finding.severity, finding.message, title, finding.remedies, finding.private)


def _weakness(analysis: Analysis) -> str | None:
    """Said beside "sound", which would otherwise be read as "accurate"."""
    measure = next(iter(analysis.held_out))
    if not analysis.has_predictions or analysis.held_out[measure] >= WEAK[measure]:
        return None
    return say(
        "It tells little about any single {row}: its {measure} on unseen {rows} is {value}.",
        measure=HEADLINES[measure],
        value=str(Num(analysis.held_out[measure], "fixed2")),
    )


def verdict(analysis: Analysis) -> list[Block]:
    """One line; but a problem is spelled out, with its remedy."""
    problems = [x for x in analysis.findings if x.severity == "problem"]
    cautions = list(dict.fromkeys(x.brief for x in analysis.findings if x.severity == "warning"))
    sound, usable = TITLES[analysis.settings.goal]
    if problems:
        return [notice(problems[0], say("Do not rely on this model yet."))]
    if cautions:
        text = say("{cautions}.", cautions=phrases.joined(SEMICOLON, cautions))
        return [Notice("warning", paragraph(text, _weakness(analysis)), usable)]
    count = sum(check.applies for check in analysis.checks)
    text = say("None of {count} checks found a reason to worry.", count=count)
    if any(finding.is_waived for finding in analysis.findings):
        text = say(
            "None of {count} checks found anything that would change the answer.", count=count
        )
    return [Notice("good", paragraph(text, _weakness(analysis)), sound)]


def before_and_after(result: Remedied) -> list[Block]:
    if not result.applied:
        return [Text(say("Nothing was changed: the {rows} cannot support these remedies."))]
    pair = (result.before, result.after)
    warnings = [sum(x.severity != "note" for x in each.findings) for each in pair]
    rows: list[list[Cell]] = [[say("Warnings"), *(Num(count, "count") for count in warnings)]]
    measures, error = list(result.after.held_out), "log_loss" if result.after.classes else "rmse"
    for measure in measures:
        if measure in (measures[0], error):
            name, style = phrases.MEASURES[measure]
            label = say("{measure}, on unseen {rows}", measure=name)
            rows.append([label, *(Num(each.held_out[measure], style) for each in pair)])
    rows.append(
        [say("Coefficients"), *(Num(len(each.fitted.fit.run.theta), "count") for each in pair)]
    )
    done = say_count(
        "Applied {count} remedy: {remedies}.",
        "Applied {count} remedies: {remedies}.",
        len(result.applied),
        remedies=phrases.joined(SEMICOLON, [remedy.label for remedy in result.applied]),
    )
    flatter = say("These {rows} chose the new terms, so their p-values and gains flatter a little.")
    has_new_terms = result.after.encoding.width > result.before.encoding.width
    header = ["", say("Before"), say("After")]
    return [
        Text(done),
        Grid(say("Before and after"), header, rows, flatter if has_new_terms else ""),
    ]
