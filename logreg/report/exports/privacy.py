"""The one gate between an analysis and a shared file."""

from collections.abc import Iterable
from dataclasses import replace

from logreg.analysis import Analysis
from logreg.design import names
from logreg.errors import DataError
from logreg.report.blocks import Block, Chart, Details, Grid, Notice, Row, Text
from logreg.wording import named


def check_shareable(analysis: Analysis) -> None:
    """Refuse a model that cannot be written down without values that identify someone."""
    settings, columns = analysis.settings, analysis.cases.columns
    used = {
        name
        for name in analysis.cases.variables
        if columns[name].kind == "category" or names.is_subject(name)
    }
    spelled_out = {*used, *settings.merge, *settings.reference}
    if exposed := [name for name, own in columns.items() if own.private and name in spelled_out]:
        raise DataError(
            f"The values of {named(exposed)} look like identifiers, and a shared file would list "
            "them. Leave that out of the predictors and merges, or rename it in your file if it "
            "identifies no one."
        )


def shareable(blocks: Iterable[Block]) -> list[Block]:
    """Without what points to single rows, and without remedies, which only the app can apply."""
    kept: list[Block] = []
    for block in blocks:
        match block:
            case Grid(private=True) | Chart(private=True):
                pass
            case Notice():
                kept.append(replace(block, private_text="", remedies=()))
            case Text():
                kept.append(replace(block, remedies=()))
            case Row():
                inner = shareable(block.blocks)
                kept += [Row(inner)] if len(inner) > 1 else inner
            case Details():
                if inner := shareable(block.build()):
                    kept.append(replace(block, build=inner.copy))
            case _:
                kept.append(block)
    return kept
