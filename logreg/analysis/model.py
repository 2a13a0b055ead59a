"""A fitted model on its own: enough to score new rows, with no training data."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import IO, Any

import numpy as np
import pandas as pd

from logreg.analysis import model_file
from logreg.analysis.estimates import Estimates
from logreg.analysis.external import ExternalValidation, familiar_rows, losses
from logreg.analysis.observed import FEWEST_ROWS
from logreg.analysis.scores import Entries, Scores
from logreg.analysis.shift import Distribution, shifts
from logreg.design.cases import Cases
from logreg.design.encoding import Encoding
from logreg.design.expected import expected_events
from logreg.design.outcomes import Outcomes, as_table, stated_study
from logreg.design.replay import TOO_FAR, NewRows, excluded_rows, replay
from logreg.design.settings import Settings
from logreg.design.study import Study
from logreg.design.variables import Category, Number, Variable
from logreg.errors import DataError
from logreg.files import read_whole, write_whole
from logreg.messages import paragraph, say
from logreg.numerics import numerics
from logreg.tables import Table
from logreg.wording import named, quoted, quoted_column

MAX_BYTES = 2**29  # Of a file. The largest model of any version takes a third of this.
NO_CHANCES = say(
    "A matched study gives odds ratios but no chances to predict, because its design fixed how "
    "many cases each set has."
)


@dataclass(frozen=True, eq=False)
class Explanation:
    """One case. Each array has an entry for each class, or one for a numeric outcome."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    typical: np.ndarray  # The prediction for a case with every value typical.
    pushes: dict[str, np.ndarray]  # What each value adds, against the typical value in its place.
    outside: list[str]  # The columns whose value is outside the training range.


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    outcome: Variable
    estimates: Estimates
    method: str
    rows_used: int
    identifiers: tuple[str, ...] = ()  # The identifier columns whose values it spells out.
    study: Study | None = None  # Older files have only the roles that their settings name,
    distributions: Mapping[str, Distribution] = field(default_factory=dict)  # and none of these.

    @property
    def classes(self) -> tuple[str, ...]:
        """The baseline first, so that the event of two classes is the second."""
        return self.outcome.levels if isinstance(self.outcome, Category) else ()

    @property
    def variables(self) -> dict[str, Variable]:
        return self.encoding.variables

    @property
    def encoding(self) -> Encoding:
        return self.estimates.encoding

    def _predictions(self, values: Mapping[str, np.ndarray]) -> np.ndarray:
        if not self.estimates.family.has_predictions:
            raise DataError(NO_CHANCES)
        return self.estimates.predict(self.encoding.matrix(values))

    def decide(self, predictions: np.ndarray) -> np.ndarray:
        """From (n_outputs, n_samples), the position in `classes` to predict, or the number."""
        return self.estimates.family.decide(predictions, self.settings.threshold)

    def _scored(self, rows: Table | pd.DataFrame) -> tuple[NewRows, np.ndarray]:
        if not isinstance(rows, Table | pd.DataFrame):
            raise DataError("Pass the rows as a Table from read_table, or as a DataFrame.")
        new = replay(rows, self.variables, self.settings)
        return new, np.where(new.usable, self._predictions(new.values), np.nan)

    @numerics()
    def predict(self, rows: Table | pd.DataFrame) -> pd.DataFrame:
        """One row out for each row in. One that cannot be scored says why in its note."""
        new, predictions = self._scored(rows)
        result: dict[str, Any] = {"predicted": self.decide(predictions)}
        if self.classes:
            codes = np.where(new.usable, result["predicted"], -1)
            result["predicted"] = pd.array(self.classes, dtype="str").take(codes, allow_fill=True)
            result |= {
                f"probability_{x}": chances
                for x, chances in zip(self.classes, predictions, strict=True)
            }
            result |= expected_events(rows, self.settings.trials, result.get("probability_yes"))
        index = rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame(result | {"note": new.notes}, index=index)

    def excluded(self, rows: Table) -> np.ndarray:
        """The rows outside those that the model was built on."""
        return excluded_rows(rows, self.settings)

    def has_outcome(self, rows: Table) -> bool:
        """Whether any of these rows says what happened."""
        try:
            return bool(self._outcomes(rows).known.any())
        except DataError:
            return self.outcome.column in rows.columns

    def _outcomes(self, rows: Table) -> Outcomes:
        study = self.study or stated_study(self.settings)
        return Outcomes.read(rows, self.outcome, study, self.settings)

    def validate(self, rows: Table | pd.DataFrame) -> ExternalValidation:
        """Test the model on rows that have the outcome, with its own weights and clusters."""
        table = as_table(rows)
        return self._validated(table, np.arange(len(table)))

    def validate_set_aside(self, cases: Cases) -> ExternalValidation:
        """On the test rows of the table that it was fitted to."""
        found = self._validated(cases.table, cases.account.test_rows)
        return replace(found, familiar=familiar_rows(cases, found.rows))

    @numerics()
    def _validated(self, table: Table, positions: np.ndarray) -> ExternalValidation:
        (new, predictions), truth = self._scored(table), self._outcomes(table)
        offered, excluded = np.isin(np.arange(len(table)), positions), self.excluded(table)
        usable = offered & truth.known & truth.counted & new.usable & ~excluded
        lost = losses(truth, self.variables, self.outcome.column, offered & ~usable, excluded)
        rows = np.flatnonzero(usable)
        if truth.n_cases(rows) < FEWEST_ROWS:
            too_few = say(
                "A test needs {fewest} {rows} or more, and {count:,} of these {total:,} can be "
                "used.",
                fewest=FEWEST_ROWS,
                count=len(rows),
                total=len(positions),
            )
            raise DataError(
                paragraph(too_few, *(x.reason for x in sorted(lost, key=lambda x: -x.rows)[:1]))
            )
        at, target, sampling = truth.sample(rows, self.settings.overdispersed)
        if target.min() == target.max():
            raise DataError(
                say(
                    "{column} is the same in all of the test {rows}, so there is nothing to tell "
                    "apart. Test on more {rows}.",
                    column=quoted_column(self.outcome.column),
                )
            )
        return ExternalValidation(
            Scores(Entries.single(self.estimates.family, sampling, target), predictions[:, at]),
            self.settings,
            self.classes,
            rows,
            lost,
            shifts(self.variables, self.distributions, table, new.values, at, sampling),
            truth.lacking,
        )

    @numerics()
    def explain(self, case: Mapping[str, str | float]) -> Explanation:
        """A case, given by level or number for each predictor; typical where it has none."""
        variables = self.variables
        if unknown := [name for name in case if name not in variables]:
            raise DataError(say("The model has no predictor {names}.", names=named(unknown)))
        values = {}
        for at, (name, variable) in enumerate(variables.items()):
            # Row 0 is the case, the last is typical throughout, and those between in one column.
            given = _encoded(variable, case.get(name, variable.typical))
            values[name] = np.full(len(variables) + 2, given)
            values[name][[at + 1, -1]] = _encoded(variable, variable.typical)
        outside = [
            name
            for name, number in variables.items()
            if isinstance(number, Number)
            and (values[name][0] < number.low or values[name][0] > number.high)
        ]
        predictions = self._predictions(values)
        estimate = predictions[:, 0]
        first = self.encoding.matrix({name: column[:1] for name, column in values.items()})
        band = self.estimates.interval(self.estimates.average(first, np.ones(1)))
        pushes = {name: estimate - predictions[:, at + 1] for at, name in enumerate(variables)}
        return Explanation(estimate, *band, predictions[:, -1], pushes, outside)

    def sql(self, dialect: str, level: str | None = None) -> str:
        """One expression for the event's chance, the chance of `level`, or the predicted number."""
        from logreg.analysis.portable.sql import model_sql  # Which builds on this module.

        return model_sql(self, dialect, level)

    def check_shareable(self) -> None:
        """Refuse to write down a model that holds values which identify someone."""
        if self.identifiers:
            raise DataError(
                say(
                    "The values of {columns} look like identifiers, and a saved or shared file "
                    "would list them. Leave that out of the predictors and merges, or rename it "
                    "in your file if it identifies no one.",
                    columns=named(self.identifiers),
                )
            )

    def shareable(self) -> "Model":
        """As a file may hold it: with only the merges that its settings name."""
        self.check_shareable()

        def narrowed(x: Variable) -> Variable:
            merge = self.settings.merge.get(x.column, {})
            if isinstance(x, Number) or x.merge == merge:
                return x
            reading = x.reading if x.cuts else x.reading.limited_to({*x.levels, *merge})
            return replace(x, merge=merge, reading=reading)

        variables = {name: narrowed(x) for name, x in self.variables.items()}
        encoding = Encoding.from_plain(self.encoding.to_plain(), variables)
        estimates = replace(self.estimates, encoding=encoding)
        return replace(self, outcome=narrowed(self.outcome), estimates=estimates)

    def to_json(self) -> str:
        return model_file.dumps(vars(self.shareable()))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_json().encode())


def _encoded(variable: Variable, given: Any) -> float:
    """A level's code, or a number. Only a model that fills in takes a missing number."""
    if isinstance(variable, Category):
        if given not in variable.levels:
            raise DataError(
                say(
                    "The model never saw {level} in {column}.",
                    level=quoted(given),
                    column=quoted(variable.column),
                )
            )
        return variable.levels.index(given)
    with suppress(TypeError, ValueError):
        number = np.nan if given is None else float(given)
        filled = np.isnan(number) and variable.fill is not None
        if filled or abs(number - variable.centre) <= TOO_FAR * variable.scale:
            return number
    raise DataError(
        say(
            "{column} needs a number of ordinary size, not {given!r}.",
            column=quoted(variable.column),
            given=given,
        )
    )


def load_model(source: str | os.PathLike[str] | bytes | IO[Any]) -> Model:
    """From a path, an open file or its bytes."""
    if isinstance(source, str | os.PathLike):
        source = read_whole(source, MAX_BYTES)
    return Model(**model_file.loads(source if isinstance(source, bytes) else source.read()))
