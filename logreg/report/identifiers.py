"""Keeps identifiers out of shared files. The model file needs this too, so it loads no plotly."""

from logreg.analysis import Analysis
from logreg.design import names
from logreg.errors import DataError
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
