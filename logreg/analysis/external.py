"""External validation: a finished model against rows that it never saw."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from logreg.analysis.assessment import Assessment
from logreg.analysis.calibration import CalibrationLine, calibration_line
from logreg.analysis.scores import Estimate, Scores
from logreg.analysis.shift import Shift
from logreg.design.cases import Cases
from logreg.design.outcomes import Outcomes
from logreg.design.replay import replay
from logreg.design.settings import Settings
from logreg.design.variables import MISSING, Category, Variable
from logreg.messages import say
from logreg.wording import quoted_column

FEW_CASES = 25

Cause = Literal["excluded", "outcome", "design", "missing", "unseen"]


class Loss(NamedTuple):
    """Rows that could not be tested. It names no value, so that it can be shared."""

    cause: Cause
    column: str | None
    rows: int

    @property
    def reason(self) -> str:
        name = quoted_column(self.column or "")
        return {
            "excluded": say("It is outside the {rows} that the model was built for."),
            "outcome": say("{column} is missing, or a class that the model lacks.", column=name),
            "design": say("Its count, weight or place in the design is missing or zero."),
            "missing": say("{column} is missing or cannot be read.", column=name),
            "unseen": say("{column} has a level that the model never saw.", column=name),
        }[self.cause]


def losses(
    truth: Outcomes,
    variables: Mapping[str, Variable],
    outcome: str,
    lost: np.ndarray,
    excluded: np.ndarray,
) -> list[Loss]:
    """The rows in the mask `lost`, each under the first cause that applies."""

    def unusable(variable: Variable) -> np.ndarray:
        return ~replay(truth.table, {variable.column: variable}, Settings(outcome)).usable

    def causes() -> Iterator[tuple[Cause, str | None, np.ndarray]]:
        yield "excluded", None, excluded
        yield "outcome", outcome, ~truth.known
        yield "design", None, ~truth.counted
        for name, variable in variables.items():
            if isinstance(variable, Category):  # With a level for gaps, only new levels fail.
                levels = tuple(dict.fromkeys([*variable.levels, MISSING]))
                yield "unseen", name, unusable(replace(variable, levels=levels))
            yield "missing", name, unusable(variable)

    found = []
    for cause, column, rows in causes():
        if count := int(np.count_nonzero(lost & rows)):
            found.append(Loss(cause, column, count))
        if not (lost := lost & ~rows).any():
            break
    return found


def familiar_rows(cases: Cases, tested: np.ndarray) -> int:
    """How many of these rows of the table belong to a subject that the model learned from."""
    if cases.study.groups is None:
        return 0
    subjects = cases.table.labels(cases.study.groups).codes
    return int(
        np.count_nonzero(np.isin(subjects[tested], subjects[cases.rows]) & (subjects[tested] >= 0))
    )


@dataclass(frozen=True, eq=False, repr=False)
class ExternalValidation(Assessment, Mapping[str, float]):
    """As a mapping: each measure, and the calibration of two classes or of a number."""

    rows: np.ndarray  # The positions of those that were tested.
    losses: list[Loss]
    shifts: list[Shift]  # Largest first. Empty if the model has no record of its training rows.
    lacking: list[str]  # The columns of the model's design that these rows do not have.
    familiar: int = 0  # The tested rows whose subject was also in training, where that is known.

    @property
    def line(self) -> CalibrationLine | None:
        """Several classes have one in each of `dichotomies` instead."""
        focus = self.scores.focus
        return calibration_line(self.scores, focus[0]) if len(focus) == 1 else None

    @property
    def is_small(self) -> bool:
        """Whether there are too few cases, or too few outside the commonest class, to trust."""
        entries = self.scores.entries
        sizes = np.bincount(entries.target, entries.cases) if self.classes else np.zeros(1)
        return entries.count - sizes.max() < FEW_CASES

    def _figures(self) -> dict[str, float]:
        line = self.line
        return {"rows": len(self.rows)} | (
            {
                "expected": line.expected,
                "observed": line.observed,
                "calibration_intercept": line.intercept.value,
                "calibration_slope": line.slope.value,
            }
            if line
            else {}
        )

    def __iter__(self) -> Iterator[str]:
        return iter([*self.scores.entries.family.measures, *self._figures()])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> float:
        if name in self.scores.entries.family.measures:
            return self.scores.value(name, self.settings.threshold)
        return self._figures()[name]

    def __repr__(self) -> str:
        return repr(dict(self))

    def interval(self, name: str) -> tuple[float, float]:
        """The 95% interval of a measure, or of the calibration's slope or intercept."""
        if name in self.scores.entries.family.measures:
            return self.scores.estimate(name, self.settings.threshold)[1:]
        line = self.line
        parts = (
            {"calibration_intercept": line.intercept, "calibration_slope": line.slope}
            if line
            else {}
        )
        return parts[name][1:]

    def change_from(self, held_out: Scores) -> Estimate:
        """Of the headline measure. The samples are independent, so margins add as squares."""
        measure = self.scores.entries.family.measures[0]
        new, old = self.scores.estimate(measure), held_out.estimate(measure)
        change = new.value - old.value
        return Estimate(
            change,
            change - float(np.hypot(new.value - new.low, old.high - old.value)),
            change + float(np.hypot(new.high - new.value, old.value - old.low)),
        )
