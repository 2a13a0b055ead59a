"""The frozen encoding: the one way from column values to the design matrix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress
from typing import Any

import numpy as np

from logreg.design.cases import Cases
from logreg.design.settings import Settings
from logreg.design.terms import (
    INTERCEPT,
    SAVED_TERMS,
    Bend,
    Gap,
    Interaction,
    Key,
    Main,
    Slot,
    Term,
    Values,
    Variables,
)
from logreg.design.variables import Number, Variable, median
from logreg.errors import DataError
from logreg.memo import once
from logreg.messages import say
from logreg.models.fitting import MAX_COEFFICIENTS
from logreg.models.matrix import Matrix
from logreg.wording import quoted, quoted_column


@dataclass(frozen=True)
class Encoding:
    terms: tuple[Term, ...]

    @classmethod
    def learn(cls, cases: Cases, settings: Settings) -> "Encoding":
        """Bends and interactions of columns that are not in the model are passed over."""
        if INTERCEPT.column in cases.variables:
            raise DataError(
                say(
                    "{column} is the name of the model's constant. Rename that column, or leave "
                    "it out.",
                    column=quoted_column(INTERCEPT.column),
                )
            )
        terms: list[Term] = []
        for name, variable in cases.variables.items():
            terms.append(Main(variable))
            if name in settings.splines:
                terms.append(_bend(variable, cases))
            if gap := Gap.learn(variable, cases.values[name]):
                terms.append(gap)
        for pair in settings.interactions:
            if pair[0] == pair[1] or set(pair) & set(settings.splines):
                raise DataError(
                    say(
                        "The interaction of {first} and {second} needs two different predictors, "
                        "neither of which bends.",
                        first=quoted_column(pair[0]),
                        second=quoted_column(pair[1]),
                    )
                )
            if set(pair) <= set(cases.variables):
                terms.append(Interaction(*(cases.variables[name] for name in pair)))
        encoding, equations = cls(tuple(terms)), len(cases.family.compared)
        if (total := equations * encoding.width) > MAX_COEFFICIENTS:
            largest = max(terms, key=lambda term: term.width)
            raise DataError(
                say(
                    "The model would need {total:,} coefficients; the limit is {limit:,}. "
                    "Use fewer predictors, levels or classes: {term} takes {count:,}.",
                    total=total,
                    limit=MAX_COEFFICIENTS,
                    term=quoted(largest.label),
                    count=equations * largest.width,
                )
            )
        return encoding

    def to_plain(self) -> list[dict[str, Any]]:
        return [term.to_plain() for term in self.terms]

    @classmethod
    def from_plain(cls, plain: Sequence[Mapping[str, Any]], variables: Variables) -> "Encoding":
        return cls(tuple(SAVED_TERMS[term["kind"]].from_plain(term, variables) for term in plain))

    @property
    def width(self) -> int:
        return 1 + sum(term.width for term in self.terms)

    def relearned(self, values: Values, weights: np.ndarray) -> "Encoding":
        """With the medians and knots of the rows that have weight, or itself if it has none.

        Centres and scales can stay: they change no unpenalised fit, and a penalty is scaled anew.
        """
        filled = {t.variable.column for t in self.terms if isinstance(t, Gap)}
        if not filled and not any(isinstance(term, Bend) for term in self.terms):
            return self
        variables = {
            name: replace(variable, fill=median(values[name], weights))
            if isinstance(variable, Number) and name in filled
            else variable
            for name, variable in self.variables.items()
        }
        return Encoding(tuple(term.relearned(variables, values, weights) for term in self.terms))

    @property
    def variables(self) -> dict[str, Variable]:
        return {t.variable.column: t.variable for t in self.terms if isinstance(t, Main)}

    @property
    def bent(self) -> list[str]:
        """The numbers that bend."""
        return [term.variable.column for term in self.terms if isinstance(term, Bend)]

    @property
    def pairs(self) -> list[tuple[str, ...]]:
        """The columns of each interaction."""
        return [term.columns for term in self.terms if isinstance(term, Interaction)]

    def matrix(self, values: Values) -> Matrix:
        rows = values[self.terms[0].columns[0]].shape[0]
        return Matrix([term.part(values) for term in self.terms], rows)

    def slots(self) -> list[Slot]:
        """One for each column of the matrix."""
        return [Slot(INTERCEPT, {INTERCEPT: 1.0}), *(s for t in self.terms for s in t.slots())]

    def references(self) -> np.ndarray:
        """The matrix's columns for reference levels."""
        starts = accumulate((term.width for term in self.terms), initial=1)
        pairs = zip(starts, self.terms, strict=False)
        return np.array([start + at for start, term in pairs for at in term.references()], int)

    def reporting(self, kept: np.ndarray) -> tuple[list[Key], np.ndarray]:
        """The reported coefficients, and the matrix, (reported, kept), that makes them from θ."""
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
        remains = np.repeat([True, *needed], [1, *(term.width for term in self.terms)])
        return Encoding(tuple(compress(self.terms, needed))), (np.cumsum(remains) - 1)[kept]

    def involving(self, columns: Collection[str]) -> list[int]:
        """The positions of the terms that use all of these columns."""
        some = self._users().get(next(iter(columns)), []) if columns else range(len(self.terms))
        return [at for at in some if set(columns) <= set(self.terms[at].columns)]

    @once
    def _users(self) -> dict[str, list[int]]:
        users: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            for name in set(term.columns):
                users.setdefault(name, []).append(at)
        return users


def _bend(variable: Variable, cases: Cases) -> Bend:
    if isinstance(variable, Number):
        bend = Bend.learn(variable, cases.values[variable.column], cases.weights)
        if bend.width:
            return bend
    raise DataError(
        say(
            "{column} cannot bend: only a number with three or more values can.",
            column=quoted_column(variable.column),
        )
    )
