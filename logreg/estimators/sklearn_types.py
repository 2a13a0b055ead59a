"""scikit-learn's tags, errors and warnings, used only where the program has imported it."""

import sys
from functools import cache
from typing import Any

from logreg.errors import NotFittedError


def tags(estimator_type: str) -> Any:
    from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

    return Tags(
        estimator_type=estimator_type,
        target_tags=TargetTags(required=True),
        input_tags=InputTags(sparse=True),
        classifier_tags=ClassifierTags() if estimator_type == "classifier" else None,
        regressor_tags=RegressorTags() if estimator_type == "regressor" else None,
    )


def conversion_warning() -> type[Warning]:
    return getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", UserWarning)


def not_fitted_error(message: str) -> NotFittedError:
    """Ours, and scikit-learn's as well, so that code can catch either."""
    exceptions = sys.modules.get("sklearn.exceptions")
    return (_with_base(exceptions.NotFittedError) if exceptions else NotFittedError)(message)


@cache
def _with_base(base: type) -> type:
    def reduce(error: Exception) -> tuple:  # Pickle cannot find this class by its name.
        return not_fitted_error, error.args

    return type("NotFittedError", (NotFittedError, base), {"__reduce__": reduce})
