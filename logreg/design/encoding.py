"""The frozen encoding: the one way from column values to the design matrix."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from logreg.design.cases import Cases
from logreg.design.settings import Settings
from logreg.design.terms import (
    INTERCEPT,
    Bend,
    Gap,
    Interaction,
    Key,
    Main,
    Slot,
    Term,
    Values,
    width,
)
from logreg.design.variables import Number, Variable, median
from logreg.errors import DataError
from logreg.models.fitting import MAX_COEFFICIENTS
from logreg.models.matrix import Matrix
from logreg.wording import quoted


@dataclass(frozen=True)
class Encoding:
    terms: tuple[Term, ...]

    @classmethod
    def learn(cls, cases: Cases, settings: Settings) -> "Encoding":
        """Bends and interactions of columns that are not in the model are passed over."""
        terms: list[Term] = []
        for name, variable in cases.variables.items():
            terms.append(Main(variable))
            if name in settings.splines:
                terms.append(_bend(variable, cases))
            if isinstance(variable, Number) and variable.fill is not None:
                terms += [Gap(variable)] if np.isnan(cases.values[name]).any() else []
        for pair in settings.interactions:
            if pair[0] == pair[1] or set(pair) & set(settings.splines):
                raise DataError(
                    f"The interaction of {quoted(pair[0])} and {quoted(pair[1])} needs two "
                    "different predictors, neither of which bends."
                )
            if set(pair) <= set(cases.variables):
                terms.append(Interaction(*(cases.variables[name] for name in pair)))
        encoding, equations = cls(tuple(terms)), max(len(cases.classes) - 1, 1)
        if (total := equations * encoding.width) > MAX_COEFFICIENTS:
            largest = max(terms, key=_size)
            raise DataError(
                f"The model would need {total:,} coefficients; the limit is {MAX_COEFFICIENTS:,}. "
                f"Use fewer predictors, levels or classes: {quoted(' × '.join(largest.columns))} "
                f"takes {equations * _size(largest):,}."
            )
        return encoding

    @property
    def width(self) -> int:
        return 1 + sum(map(_size, self.terms))

    def relearned(self, values: Values, weights: np.ndarray) -> "Encoding":
        """With the medians and knots of the rows that have weight, or itself if it has none.

        Centres and scales can stay: they change no unpenalised fit, and a penalty is scaled anew.
        """
        filled = {t.variable.column for t in self.terms if isinstance(t, Gap)}
        if not filled and not any(isinstance(term, Bend) for term in self.terms):
            return self
        variables = {
            name: replace(own, fill=median(values[name], weights))
            if isinstance(own, Number) and name in filled
            else own
            for name, own in self.variables.items()
        }

        def again(term: Term) -> Term:
            own = [variables[name] for name in term.columns]
            if not isinstance(term, Bend):
                return type(term)(*own)  # type: ignore[arg-type]
            assert isinstance(own[0], Number)
            knots = Bend.learn(own[0], values[own[0].column], weights).knots
            return Bend(own[0], knots if len(knots) == len(term.knots) else term.knots)

        return Encoding(tuple(map(again, self.terms)))

    @property
    def variables(self) -> dict[str, Variable]:
        return {t.variable.column: t.variable for t in self.terms if isinstance(t, Main)}

    def matrix(self, values: Values) -> Matrix:
        rows = len(values[self.terms[0].columns[0]])
        return Matrix([term.part(values) for term in self.terms], rows)

    def slots(self) -> list[Slot]:
        """One for each column of the matrix."""
        return [Slot(INTERCEPT, {INTERCEPT: 1.0}), *(s for t in self.terms for s in t.slots())]

    def references(self) -> np.ndarray:
        return np.flatnonzero([slot.is_reference for slot in self.slots()])

    def reporting(self, kept: np.ndarray) -> tuple[list[Key], np.ndarray]:
        """The reported coefficients, and the matrix that makes them from θ of the kept columns."""
        slots = self.slots()
        keys = [slot.key for slot in slots if not slot.is_reference]
        position = {key: at for at, key in enumerate(keys)}
        mapping = np.zeros((len(keys), len(kept)))
        for at, column in enumerate(kept):
            for key, share in slots[column].equals.items():
                mapping[position[key], at] = share
        present = mapping.any(axis=1)
        return [keys[at] for at in np.flatnonzero(present)], mapping[present]

    def pruned(self, kept: np.ndarray, used: Collection[str]) -> tuple["Encoding", np.ndarray]:
        """Without the terms of other columns than `used`, and where the kept columns now stand."""
        needed = [set(term.columns) <= set(used) for term in self.terms]
        remains = np.repeat([True, *needed], [1, *map(_size, self.terms)])
        return Encoding(tuple(compress(self.terms, needed))), (np.cumsum(remains) - 1)[kept]

    def involving(self, columns: Collection[str]) -> list[int]:
        """The positions of the terms that use all of these columns."""
        return [at for at, term in enumerate(self.terms) if set(columns) <= set(term.columns)]


def _bend(variable: Variable, cases: Cases) -> Bend:
    if isinstance(variable, Number):
        bend = Bend.learn(variable, cases.values[variable.column], cases.weights)
        if bend.slots():
            return bend
    raise DataError(
        f"{quoted(variable.column)} cannot bend: only a number with three or more values can."
    )


def _size(term: Term) -> int:
    if isinstance(term, Interaction):
        return width(term.first) * width(term.second)
    return width(term.variable) if isinstance(term, Main) else len(term.slots())
