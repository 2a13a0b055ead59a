"""One module for each kind of outcome. `base.Family` says what a new one must provide."""

from logreg.models.families.base import Family, ParameterIndex
from logreg.models.families.gaussian import Gaussian
from logreg.models.families.multinomial import Multinomial

__all__ = ["Family", "ParameterIndex", "family_for"]


def family_for(n_classes: int) -> Family:
    """A numeric outcome has no classes, and the binomial is the multinomial with two."""
    return Multinomial(n_classes) if n_classes else Gaussian()
