"""Predictions beside what happened, whether from folds or from other rows."""

from dataclasses import dataclass
from typing import NamedTuple

from logreg.analysis.calibration import CalibrationLine, calibration_line
from logreg.analysis.decisions import Curves, curves
from logreg.analysis.scores import Scores
from logreg.design.settings import Settings


class Dichotomy(NamedTuple):
    """A class against the rest; of an ordered outcome, that class or higher against lower."""

    position: int  # Of the class.
    scores: Scores
    output: int  # Where `scores` holds its chance.

    @property
    def curves(self) -> Curves:
        return curves(self.scores, self.output)

    @property
    def line(self) -> CalibrationLine:
        return calibration_line(self.scores, self.output)


@dataclass(frozen=True, eq=False)
class Assessment:
    scores: Scores
    settings: Settings
    classes: tuple[str, ...]  # Empty for a numeric outcome.

    @property
    def is_binary(self) -> bool:
        return len(self.classes) == 2

    @property
    def is_ordered(self) -> bool:
        return self.scores.entries.is_ordered

    @property
    def dichotomies(self) -> list[Dichotomy]:
        """Those with rows on both sides, which other rows need not have."""
        scores = self.scores
        if self.is_ordered:
            found = [Dichotomy(at, scores.at_least(at), 1) for at in range(1, len(self.classes))]
        else:
            found = [Dichotomy(at, scores, at) for at in scores.focus if self.classes]
        return [
            x
            for x in found
            for counts in [x.scores.entries.class_counts]
            if 0 < counts[x.output] < counts.sum()
        ]
