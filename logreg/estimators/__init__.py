"""Logistic and linear regression on arrays and DataFrames, in scikit-learn's style."""

from logreg.estimators.linear import LinearRegression
from logreg.estimators.logistic import LogisticRegression

__all__ = ["LinearRegression", "LogisticRegression"]
