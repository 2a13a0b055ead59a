"""From a spreadsheet to a logistic regression, explained in plain words.

Each name loads its module on first use, so importing this costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from logreg import metrics as metrics
    from logreg.analysis import Analysis as Analysis
    from logreg.analysis import Model as Model
    from logreg.analysis import analyze as analyze
    from logreg.analysis import load_model as load_model
    from logreg.analysis.model_comparison import compare_models as compare_models
    from logreg.design.row_rules import Holdout as Holdout
    from logreg.design.row_rules import Keep as Keep
    from logreg.design.settings import Settings as Settings
    from logreg.design.settings import Survey as Survey
    from logreg.errors import ConvergenceWarning as ConvergenceWarning
    from logreg.errors import DataError as DataError
    from logreg.errors import SeparationWarning as SeparationWarning
    from logreg.estimators import LinearRegression as LinearRegression
    from logreg.estimators import LogisticRegression as LogisticRegression
    from logreg.models.descent import Descent as Descent
    from logreg.project import Project as Project
    from logreg.project import load_project as load_project
    from logreg.report.exports import excel_report as excel_report
    from logreg.report.exports import figures_zip as figures_zip
    from logreg.report.exports import html_report as html_report
    from logreg.report.exports import python_script as python_script
    from logreg.report.exports import scored_csv as scored_csv
    from logreg.report.exports import scored_workbook as scored_workbook
    from logreg.report.exports import scoring_workbook as scoring_workbook
    from logreg.report.exports import word_report as word_report
    from logreg.tables import Table as Table
    from logreg.tables import read_pasted as read_pasted
    from logreg.tables import read_table as read_table

# Here, and not in the package's metadata, because the app also runs from a plain checkout.
__version__ = "0.5.0"

_HOMES = {
    "analysis": ("Analysis", "Model", "analyze", "load_model"),
    "analysis.model_comparison": ("compare_models",),
    "design.row_rules": ("Holdout", "Keep"),
    "design.settings": ("Settings", "Survey"),
    "errors": ("ConvergenceWarning", "DataError", "SeparationWarning"),
    "estimators": ("LinearRegression", "LogisticRegression"),
    "models.descent": ("Descent",),
    "project": ("Project", "load_project"),
    "report.exports": (
        "excel_report",
        "figures_zip",
        "html_report",
        "python_script",
        "scored_csv",
        "scored_workbook",
        "scoring_workbook",
        "word_report",
    ),
    "tables": ("Table", "read_pasted", "read_table"),
}
__all__ = sorted(["metrics", *(name for names in _HOMES.values() for name in names)])


def __getattr__(name: str) -> Any:
    if name == "metrics":
        return import_module("logreg.metrics")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"logreg.{home}"), name)
    raise AttributeError(f"module 'logreg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
