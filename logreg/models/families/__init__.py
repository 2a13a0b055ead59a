"""One module for each kind of outcome. `base.Family` says what a new one must provide."""

from logreg.models.families.base import Family
from logreg.models.families.conditional import Conditional
from logreg.models.families.gaussian import Gaussian
from logreg.models.families.multinomial import Multinomial
from logreg.models.families.ordinal import Ordinal

__all__ = ["Family", "family_for"]


def family_for(n_classes: int, is_ordered: bool = False, is_matched: bool = False) -> Family:
    """A numeric outcome has no classes. Two are the binomial, whether ordered or not."""
    if not n_classes:
        return Gaussian()
    if is_matched:
        return Conditional(n_classes)
    return Ordinal(n_classes) if is_ordered and n_classes > 2 else Multinomial(n_classes)
