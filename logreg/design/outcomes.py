"""What happened in new rows, read by a model's own outcome and design."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.design.cases import TRIAL
from logreg.design.new_cells import find_columns
from logreg.design.replay import replay
from logreg.design.sampling import Sampling
from logreg.design.settings import AUTO, Settings, Survey
from logreg.design.study import Study
from logreg.design.variables import Category, Variable
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Table
from logreg.wording import quoted


def as_table(rows: Table | pd.DataFrame) -> Table:
    if not isinstance(rows, Table | pd.DataFrame):
        raise DataError("Pass the rows as a Table from read_table, or as a DataFrame.")
    return rows if isinstance(rows, Table) else Table.from_frame(rows)


def stated_study(settings: Settings) -> Study:
    """The roles that the settings name, without those that were left to be found."""
    survey = settings.survey or Survey()
    weights, groups = (None if x == AUTO else x for x in (settings.weights, settings.groups))
    return Study(
        weights, groups, settings.trials, None, survey.weights, survey.strata, survey.clusters
    )


def study_in(table: Table, study: Study, settings: Settings) -> Study:
    """The roles whose columns these rows have. A file's own weight stands in for the model's."""
    headers = find_columns([name for name in study if name], table.columns)
    found = Study(*(headers.get(name or "") for name in study))
    own, is_weighted = table.weight_column, found.weights or found.survey_weights or study.trials
    if own is None or is_weighted or settings.weights != AUTO:
        return found
    if found.is_survey or (table.numbers(own) % 1 > 0).any():
        return found._replace(survey_weights=own)
    return found._replace(weights=own)


@dataclass(frozen=True, eq=False)
class Outcomes:
    table: Table
    study: Study  # Under this table's headers.
    lacking: list[str]  # The columns of the model's design that the table does not have.
    known: np.ndarray  # (n_rows,): a mask of the rows with an outcome that the model has.
    counts: np.ndarray | None  # (n_rows,): of cases; or (n_rows, 2), of each class's trials.
    values: np.ndarray  # (n_rows,), coded like a target. For trials, the events.

    @classmethod
    def read(cls, table: Table, outcome: Variable, study: Study, settings: Settings) -> "Outcomes":
        name, found = outcome.column, study_in(table, study, settings)
        lacking = [old for old, new in zip(study, found, strict=True) if old and not new]
        if not study.trials:
            truth = replay(table, {name: outcome}, Settings(name))
            return cls(
                table, found, lacking, truth.usable, found.counts(table, name), truth.values[name]
            )
        assert isinstance(outcome, Category)
        headers = find_columns([name, study.trials], table.columns)
        for absent in (x for x in (name, study.trials) if x not in headers):
            raise DataError(
                say(
                    "These rows lack {name}, so their events cannot be counted. Add that column, "
                    "under the same name.",
                    name=quoted(absent),
                )
            )
        events, trials = table.numbers(headers[name]), found.counts(table, headers[name])
        assert trials is not None
        counts = np.column_stack([trials - events, events])
        return cls(
            table,
            found,
            lacking,
            ~np.isnan(events),
            counts[:, [*map(TRIAL.index, outcome.levels)]],
            events,
        )

    @property
    def described(self) -> np.ndarray:
        """A mask of the rows that have a value in each column of the design."""
        return ~np.any([np.zeros_like(self.known), *self.study.gaps(self.table).values()], axis=0)

    @property
    def counted(self) -> np.ndarray:
        """A mask of the rows that stand for any case."""
        amounts = self.study.case_weights(self.table) if self.counts is None else self.counts
        if amounts is None:
            return np.ones_like(self.known)
        return self.described & amounts.reshape(len(self.known), -1).any(axis=1)

    def n_cases(self, rows: np.ndarray) -> float:
        return len(rows) if self.counts is None else float(self.counts[rows].sum())

    def sample(
        self, rows: np.ndarray, overdispersed: bool
    ) -> tuple[np.ndarray, np.ndarray, Sampling]:
        """Positions, target and sampling. A row of trials stands once for each class."""
        study, target = self.study, self.values[rows]
        counts = None if self.counts is None else self.counts[rows]
        if study.groups and len(np.unique(self.table.labels(study.groups).codes[rows])) < 3:
            study = study._replace(groups=None)  # As at one new site, which the test is then about.
        if counts is not None and study.trials:
            at, target = np.nonzero(counts)
            rows, counts = rows[at], counts[at, target]
        return rows, target, study.sampling(self.table, rows, counts, self.described, overdispersed)
