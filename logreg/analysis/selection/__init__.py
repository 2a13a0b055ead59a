"""Models that choose their own terms: for prediction, by an L1 penalty, or backward by AIC."""

from logreg.analysis.fitted import Fitted
from logreg.analysis.imputation.imputed import fit_cases
from logreg.analysis.selection.backward import Backward
from logreg.analysis.selection.base import Selected
from logreg.analysis.selection.l1 import Sparse
from logreg.analysis.selection.predictive import Predictive
from logreg.design.cases import Cases
from logreg.design.settings import Settings

__all__ = ["Backward", "Predictive", "Selected", "Sparse", "fit_model"]


def fit_model(cases: Cases, settings: Settings) -> Fitted:
    if settings.goal == "predict":
        return Predictive.of(cases, settings)
    if settings.l1:
        return Sparse.of(cases, settings)
    return Backward.of(cases, settings) if settings.backward else fit_cases(cases, settings)
