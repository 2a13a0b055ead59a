"""The design of the study: the columns that say how the rows were sampled, and what can combine."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from logreg.design.roles import ColumnRole
from logreg.design.sampling import MatchedSets, Sampling, SurveySample
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Table
from logreg.wording import quoted_column

MAX_COUNT = 1e12
MAX_PAIRS = 2_000_000  # Of a case and a control, beyond ten for each row. Time grows with these.

# Each feature's name in a refusal, and the later ones that it cannot be combined with.
FEATURES: dict[str, tuple[str, tuple[str, ...]]] = {
    "sets": (
        say("matched sets"),
        ("survey", "trials", "order", "weights", "groups", "impute", "descent", "predict"),
    ),
    "trials": (say("events out of trials"), ("survey", "order", "weights", "impute")),
    "survey": (say("a survey design"), ("weights", "backward")),
    "order": (say("an ordered outcome"), ("descent",)),
    "weights": (say("row counts"), ("impute",)),
    "groups": (say("a subject column"), ("clusters", "backward")),
    "clusters": (say("a survey's clusters"), ()),
    "impute": (say("multiple imputation"), ("descent", "predict", "l1", "l2", "backward")),
    "descent": (say("gradient descent"), ("predict", "l1")),
    "predict": (say("a model built for prediction"), ("l1", "l2", "backward")),
    "l1": (say("an L1 penalty"), ("l2", "backward")),
    "l2": (say("an L2 penalty"), ("backward",)),
    "overdispersed": (say("errors that allow for overdispersion"), ("backward",)),
    "backward": (say("backward selection by AIC"), ()),
}


class Study(NamedTuple):
    """The name of the column in each role, if any."""

    weights: str | None = None
    groups: str | None = None
    trials: str | None = None
    sets: str | None = None
    survey_weights: str | None = None
    strata: str | None = None
    clusters: str | None = None

    @classmethod
    def of(cls, columns: dict[str, ColumnRole], settings: Settings) -> "Study":
        holders: dict[str, str] = {column.role: name for name, column in columns.items()}
        if settings.survey and settings.survey.strata:  # It may be a predictor too.
            holders["strata"] = settings.survey.strata
        return cls(*map(holders.get, cls._fields))

    @property
    def is_survey(self) -> bool:
        return bool(self.survey_weights or self.strata or self.clusters)

    @property
    def needed(self) -> list[str]:
        """The columns in which every row in use must have a value. A row can lack a subject."""
        return [name for name in self._replace(groups=None) if name is not None]

    def check_combination(self, settings: Settings) -> None:
        asked = self._asdict() | {
            "survey": self.is_survey,
            "order": settings.order,
            "impute": settings.missing == "impute",
            "l1": settings.l1,
            "l2": settings.l2,
            "backward": settings.backward,
            "descent": settings.solver != "newton",
            "predict": settings.goal == "predict",
            "overdispersed": settings.overdispersed,
        }
        for feature, (name, rivals) in FEATURES.items():
            for rival in (x for x in rivals if asked[feature] and asked[x]):
                raise DataError(
                    say(
                        "logreg does not support {one} together with {other}. Use only one of "
                        "them.",
                        one=name,
                        other=FEATURES[rival][0],
                    )
                )

    def gaps(self, table: Table) -> dict[str, np.ndarray]:
        amounts = (self.weights, self.trials, self.survey_weights)
        return {
            name: np.isnan(table.numbers(name)) if name in amounts else table.labels(name).codes < 0
            for name in self.needed
        }

    def counts(self, table: Table, outcome: str) -> np.ndarray | None:
        """How many cases each of the table's rows holds."""
        if self.weights:
            fraction = say("is a fraction. If these are survey weights, give the column that role")
            return _whole_numbers(table, self.weights, say("Row counts"), fraction)
        if self.trials is None:
            return None
        trials = _whole_numbers(table, self.trials, say("Trials"), say("is a fraction"))
        fraction = say("is a fraction. Give the number of events, not their share")
        if (wrong := _whole_numbers(table, outcome, say("Events"), fraction) > trials).any():
            raise DataError(
                say(
                    "{events} in row {number} is more than {trials}, and there cannot be more "
                    "events than trials.",
                    events=quoted_column(outcome),
                    number=table.row_numbers[wrong.argmax()],
                    trials=quoted_column(self.trials),
                )
            )
        return trials

    def case_weights(self, table: Table) -> np.ndarray | None:
        if self.survey_weights is None:
            return None
        weights = _numbers(table, self.survey_weights)
        if (wrong := weights < 0).any():
            raise DataError(
                say(
                    "Survey weights cannot be negative, but {column} in row {number} is.",
                    column=quoted_column(self.survey_weights),
                    number=table.row_numbers[wrong.argmax()],
                )
            )
        if not (weights > 0).any():
            raise DataError(
                say(
                    "No weight in {column} is above 0, so no {row} would count.",
                    column=quoted_column(self.survey_weights),
                )
            )
        return weights

    def sampling(
        self,
        table: Table,
        rows: np.ndarray,
        counts: np.ndarray | None,
        surveyed: np.ndarray,
        overdispersed: bool = False,
    ) -> Sampling:
        """Of `rows`, with these counts. `surveyed` masks all rows that are part of the design."""
        if self.sets:
            return MatchedSets(len(rows), clusters=_codes(table, self.sets, rows))
        if self.is_survey:
            return self._survey_sample(table, rows, np.flatnonzero(surveyed))
        if self.groups:
            return Sampling(len(rows), counts, cluster_codes(table, self.groups, rows))
        if self.trials and overdispersed:  # Each row's trials are a cluster.
            return Sampling(len(rows), counts, np.unique(rows, return_inverse=True)[1])
        return Sampling(len(rows), counts)

    def _survey_sample(self, table: Table, rows: np.ndarray, surveyed: np.ndarray) -> SurveySample:
        strata = _codes(table, self.strata, surveyed) if self.strata else np.zeros_like(surveyed)
        units = np.arange(len(surveyed))
        if name := self.clusters or self.groups:  # Its numbering may start afresh in each stratum.
            cells = strata * len(surveyed) + _codes(table, name, surveyed)
            units, distinct = pd.factorize(cells, sort=True)
            strata = distinct // len(surveyed)
        weights = self.case_weights(table)
        weights = None if weights is None else weights[rows] / weights[rows].mean()
        units = units if len(rows) == len(units) else units[np.searchsorted(surveyed, rows)]
        sample = SurveySample(len(rows), None, units, weights, strata=strata)
        if sample.df(0) < 1 or sample.n_clusters < 3:
            raise DataError(
                say(
                    "The survey's design leaves nothing to measure its sampling error by: the "
                    "{rows} in use need three clusters or more, with two in some stratum. Check "
                    "which columns are the strata and the clusters."
                )
            )
        return sample


def _numbers(table: Table, name: str) -> np.ndarray:
    if np.isnan(numbers := table.numbers(name)).all():
        raise DataError(
            say(
                "{column} holds no numbers, so it cannot count or weight the rows.",
                column=quoted_column(name),
            )
        )
    return numbers


def _whole_numbers(table: Table, name: str, what: str, fraction: str) -> np.ndarray:
    counts = _numbers(table, name)
    faults = (
        (counts < 0, say("is negative")),
        (counts > MAX_COUNT, say("is above a million million")),
        (counts % 1 > 0, fraction),
    )
    for wrong, fault in faults:
        if wrong.any():
            raise DataError(
                say(
                    "{what} must be whole numbers, but {column} in row {number} {fault}.",
                    what=what,
                    column=quoted_column(name),
                    number=table.row_numbers[wrong.argmax()],
                    fault=fault,
                )
            )
    return counts


def _codes(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    """Numbered from 0. A row with no value is a group of its own."""
    codes = table.labels(name).codes[rows].astype(np.intp)
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]


def cluster_codes(table: Table, name: str, rows: np.ndarray) -> np.ndarray:
    if (groups := _codes(table, name, rows)).max() < 2:
        raise DataError(
            say(
                "{column} names fewer than three subjects, too few to be the subject.",
                column=quoted_column(name),
            )
        )
    return groups


def check_sets(name: str, sets: np.ndarray, is_case: np.ndarray) -> None:
    cases, sizes = np.bincount(sets, is_case), np.bincount(sets)
    if len(sizes) < 3:
        raise DataError(
            say(
                "Fewer than three sets of {column} hold both a case and a control. Check that it "
                "names the matched sets.",
                column=quoted_column(name),
            )
        )
    if cases @ (sizes - cases) > MAX_PAIRS + 10 * len(sets):
        raise DataError(
            say(
                "The sets of {column} are too large for the exact conditional likelihood, which is "
                "limited to about {limit:,} pairs of a case and a control. Sets this large need "
                "none: make the column a category among the predictors.",
                column=quoted_column(name),
                limit=MAX_PAIRS,
            )
        )
