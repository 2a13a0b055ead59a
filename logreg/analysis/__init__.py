"""Fit, inference, validation, checks and comparison; and the saved model."""

from logreg.analysis.analysis import Analysis, analyze
from logreg.analysis.model import Model, load_model

__all__ = ["Analysis", "Model", "analyze", "load_model"]
