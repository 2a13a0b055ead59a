"""The estimators, their objectives and their solvers."""

from logreg.models.linear import LinearRegression
from logreg.models.logistic import LogisticRegression

__all__ = ["LinearRegression", "LogisticRegression"]
