"""Apply every remedy that keeps the rows, the predictors and the question as they are."""

from contextlib import suppress
from dataclasses import dataclass

from logreg.analysis.analysis import Analysis, analyze
from logreg.analysis.checks.answers import Remedy
from logreg.errors import DataError
from logreg.messages import say
from logreg.progress import checkpoint

MOST_STEPS = 6


def safe_remedies(analysis: Analysis) -> list[Remedy]:
    """Bends come first, because a missed bend can pass for an interaction."""
    findings = [finding for finding in analysis.findings if finding.severity != "note"]
    findings.sort(key=lambda finding: finding.kind != "nonlinear")
    return [remedy for finding in findings for remedy in finding.remedies if remedy.is_safe]


@dataclass(frozen=True, eq=False)
class Remedied:
    before: Analysis
    after: Analysis
    applied: tuple[Remedy, ...]


def remedied(analysis: Analysis) -> Remedied:
    """One at a time, with the checks run again after each."""
    after, applied = analysis, list[Remedy]()
    while len(applied) < MOST_STEPS and (step := _step(after)):
        after = step[0]
        applied.append(step[1])
    return Remedied(analysis, after, tuple(applied))


def _step(analysis: Analysis) -> tuple[Analysis, Remedy] | None:
    """The first remedy that gives a model, and that does not separate the classes."""
    for remedy in safe_remedies(analysis):
        checkpoint(say("Applying the remedies"))
        with suppress(DataError):
            changed = analyze(analysis.table, analysis.settings.but(**remedy.changes))
            if changed.rows_used == analysis.rows_used and changed.method == analysis.method:
                return changed.tested_on(analysis.other_rows), remedy
    return None
