"""Whether to believe the answer, for the model's purpose; and what the remedies changed."""

from dataclasses import replace

import numpy as np

from logreg.analysis import Analysis
from logreg.analysis.checks.answers import Finding
from logreg.analysis.remedies import Remedied
from logreg.messages import joined, paragraph, say, say_count
from logreg.report.blocks import Block, Cell, Grid, Notice, Num, Text
from logreg.report.topics import phrases

WEAK = {"auc": 0.65, "concordance": 0.65, "r2": 0.1}  # Under this, single rows are barely foretold.
SEMICOLON = say("; ")
AND_THAT = say(", and that ")
# Findings that leave the figures true as averages. Any other casts doubt on them, and comes first.
SIMPLIFYING = ("nonlinear", "interaction", "unequal_odds")
UNRELIABLE = say("Do not rely on this model yet.")
SOUND = {
    "explain": say("Looks sound for explaining."),
    "predict": say("Looks sound for predicting."),
}


def notice(finding: Finding, title: str = "") -> Notice:
    return Notice(finding.severity, finding.message, title, finding.remedies, finding.private)


def problems(analysis: Analysis) -> list[Finding]:
    """The findings that make the model unreliable, the gravest first."""
    return [finding for finding in analysis.findings if finding.severity == "problem"]


def unreliable(problem: Finding) -> Notice:
    return notice(problem, UNRELIABLE)


def _weakness(analysis: Analysis) -> str | None:
    """Said beside "sound", which would otherwise be read as "accurate"."""
    measure = next(iter(analysis.held_out))
    if not analysis.has_predictions or analysis.held_out[measure] >= WEAK[measure]:
        return None
    return say("The model tells little about any single {row}.")


def _cautions(warnings: list[Finding], most: int | None) -> Notice:
    doubts = [x for x in warnings if x.kind not in SIMPLIFYING]
    briefs = list(dict.fromkeys(x.brief for x in [*doubts, *warnings]))
    if most and not doubts:
        text = say(
            "The real pattern is more complex than the model, so read its figures as averages. "
            "The other checks found nothing that would change the answer."
        )
    else:
        rest = len(briefs[most:]) if most else 0
        more = say_count(
            "The checks have {count} more caution.", "The checks have {count} more cautions.", rest
        )
        text = paragraph(
            say("Keep in mind that {cautions}.", cautions=joined(AND_THAT, briefs[:most])),
            more if rest else None,
        )
    title = say("Use it with care.") if doubts else say("A useful but simplified picture.")
    return Notice("warning", text, title)


def verdict(analysis: Analysis, most: int | None = None) -> list[Block]:
    """With all of its cautions, or the `most` that matter. A problem comes with its remedy."""
    if grave := problems(analysis):
        return [unreliable(grave[0])]
    count = sum(check.applies for check in analysis.checks)
    text = say("None of {count} checks found a reason to worry.", count=count)
    if any(finding.is_waived for finding in analysis.findings):
        text = say(
            "None of {count} checks found anything that would change the answer.", count=count
        )
    found = Notice("good", text, SOUND[analysis.settings.goal])
    if warnings := [x for x in analysis.findings if x.severity == "warning"]:
        found = _cautions(warnings, most)
    return [replace(found, text=paragraph(found.text, _weakness(analysis)))]


def before_and_after(result: Remedied) -> list[Block]:
    if not result.applied:
        return [Text(say("Nothing was changed: the {rows} cannot support these remedies."))]
    pair = (result.before, result.after)
    warnings = [sum(x.severity != "note" for x in each.findings) for each in pair]
    rows: list[list[Cell]] = [[say("Warnings"), *(Num(count, "count") for count in warnings)]]
    measures, error = list(result.after.held_out), "log_loss" if result.after.classes else "rmse"
    old, new = (each.fitted.fit.run.theta for each in pair)
    is_same_fit = len(old) == len(new) and np.allclose(old, new)  # Then only the folds differ.
    for measure in measures:
        if measure in (measures[0], error) and not is_same_fit:
            name, style = phrases.MEASURES[measure]
            label = say("{measure}, on unseen {rows}", measure=name)
            rows.append([label, *(Num(each.held_out[measure], style) for each in pair)])
    rows.append([say("Coefficients"), Num(len(old), "count"), Num(len(new), "count")])
    done = say_count(
        "Applied {count} remedy: {remedies}.",
        "Applied {count} remedies: {remedies}.",
        len(result.applied),
        remedies=joined(SEMICOLON, [remedy.label for remedy in result.applied]),
    )
    flatter = say("These {rows} chose the new terms, so their p-values and gains flatter a little.")
    has_new_terms = result.after.encoding.width > result.before.encoding.width
    header = ["", say("Before"), say("After")]
    return [
        Text(done),
        Grid(say("Before and after"), header, rows, flatter if has_new_terms else ""),
    ]
