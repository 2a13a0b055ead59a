"""What the coefficients are called."""

from collections.abc import Iterator
from itertools import product

from logreg.design.encoding import Encoding
from logreg.design.labels import crossed, level_name
from logreg.design.terms import INTERCEPT, Bend, Gap, Interaction, Key, Main, Term
from logreg.design.variables import MISSING, Category
from logreg.messages import column, say


def coefficient_names(encoding: Encoding) -> dict[Key, Key]:
    """For each coefficient's key, the same key made of messages."""
    names = {INTERCEPT: Key(say("(intercept)"))}
    for term in encoding.terms:
        names |= zip((slot.key for slot in term.slots()), _names(term), strict=True)
    return names


def _names(term: Term) -> Iterator[Key]:
    """In the order of the term's slots."""
    name = term.columns[0]
    if isinstance(term, Interaction):
        categories = [x for x in (term.first, term.second) if isinstance(x, Category)]
        for levels in product(
            *([level_name(x.column, code) for code in x.levels] for x in categories)
        ):
            both = say("{one} × {other}", one=levels[0], other=levels[1]) if levels[1:] else None
            yield Key(crossed(*term.columns), both or next(iter(levels), None))
    elif isinstance(term, Bend):
        for number in range(1, len(term.knots) - 1):
            yield Key(column(name), say("(bend {number})", number=number))
    elif isinstance(term, Gap):
        yield Key(column(name), say("(present)"))
        yield Key(column(name), level_name(name, MISSING))
    elif isinstance(term, Main) and isinstance(term.variable, Category):
        yield from (Key(column(name), level_name(name, code)) for code in term.variable.levels)
    else:
        yield Key(column(name))
