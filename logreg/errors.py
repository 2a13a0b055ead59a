"""The errors and warnings that a user can cause."""


class DataError(ValueError):
    """Bad input. The message names the cause and what to do, for someone who cannot program."""


class NotFittedError(DataError, AttributeError):
    """An estimator was asked to predict before it was fitted."""


class ConvergenceWarning(UserWarning):
    """A descent solver stopped short of the best fit."""


class SeparationWarning(UserWarning):
    """The classes are separable, so the estimator used a remedy, not maximum likelihood."""
