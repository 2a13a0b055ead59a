"""One column of new rows, read or computed by the training table's decisions."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.design.computed import days
from logreg.design.formulas import as_days
from logreg.design.recipes import Recipe, SourceColumn
from logreg.design.variables import Category, Number, Variable
from logreg.messages import column, joined, paragraph, say, spoken
from logreg.tables import Labels, Table, fold_label
from logreg.tables.arrays import factorize, spell_numbers
from logreg.tables.cells.dates import read_each_date
from logreg.tables.cells.rules.context import Context


class RowNotes:
    """Each row points to one of a few texts, so that a million rows cost no string work."""

    def __init__(self, rows: int) -> None:
        self.said: list[tuple[tuple[str, bool], ...]] = [()]  # Each text, and if it is fatal.
        self.codes, self.usable = np.zeros(rows, np.intp), np.ones(rows, bool)

    def add(
        self, where: np.ndarray, *texts: str, which: np.ndarray | None = None, fatal: bool = False
    ) -> None:
        """Add a text to some rows: the only one, or for each row the one that `which` picks.

        A fatal text is a clause, which says why the row is not scored. Any other is a sentence.
        """
        if not where.any():
            return
        picked = 0 if which is None else which[where]
        codes, pairs = pd.factorize(self.codes[where] * len(texts) + picked)
        self.codes[where] = len(self.said) + codes
        self.said += [
            (*self.said[pair // len(texts)], (texts[pair % len(texts)], fatal)) for pair in pairs
        ]
        if fatal:
            self.usable &= ~where

    def by_row(self) -> pd.api.extensions.ExtensionArray:
        """In the current voice. What several predictors say of one cell is said once."""
        texts = [spoken(_note(dict(said))) for said in self.said]
        return pd.array(texts, dtype="str").take(self.codes)


def _note(is_fatal: dict[str, bool]) -> str:
    causes = [text for text, fatal in is_fatal.items() if fatal]
    refusal = say("Not scored: {causes}.", causes=joined(say("; "), causes)) if causes else None
    return paragraph(refusal, *(text for text, fatal in is_fatal.items() if not fatal))


class NewNumbers(NamedTuple):
    values: np.ndarray
    refused: np.ndarray  # The rows that have no value because a cell is in the wrong unit.


def find_columns(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """Columns by name, whatever their case or outer spaces."""
    folded = {fold_label(name): name for name in present if name not in wanted}
    found = {name: name if name in present else folded.get(fold_label(name)) for name in wanted}
    return {name: header for name, header in found.items() if header is not None}


class NewCells:
    """Columns are asked for by their names in the training table."""

    def __init__(self, table: Table, wanted: Collection[str]) -> None:
        self.table, self.notes = table, RowNotes(len(table))
        self.headers = find_columns(wanted, table.columns)

    def has_sources(self, recipe: Recipe) -> bool:
        return all(source.column in self.headers for source in recipe.sources)

    def lacking(self, variable: Variable) -> list[str]:
        """Rows that lack the sources of a computed column may hold the column itself."""
        if variable.column in self.headers:
            return []
        names = (
            [x.column for x in variable.recipe.sources] if variable.recipe else [variable.column]
        )
        return [name for name in names if name not in self.headers]

    def numbers(self, variable: Variable) -> NewNumbers:
        if variable.recipe and self.has_sources(variable.recipe):
            return self.computed(variable.recipe)
        return self.read_numbers(variable)

    def labels(self, variable: Category, known: Collection[str]) -> tuple[Labels, np.ndarray]:
        """The labels, and the rows that are refused."""
        if variable.recipe and self.has_sources(variable.recipe):
            values, refused = self.computed(variable.recipe)
            return as_labels(values), refused
        return self.read_labels(variable, known), np.zeros(len(self.table), bool)

    def computed(self, recipe: Recipe) -> NewNumbers:
        dated = {name for step in recipe.steps if step.takes_dates for name in step.columns}
        values, refused = {}, np.zeros(len(self.table), bool)
        for source in recipe.sources:
            if source.column in dated:
                values[source.column] = self.read_days(source)
            else:
                values[source.column], wrong_unit = self.read_numbers(source)
                refused |= wrong_unit
        for step in recipe.steps:
            values[step.name] = step.apply([values[name] for name in step.columns])
        return NewNumbers(np.where(refused, np.nan, list(values.values())[-1]), refused)

    def read_labels(self, source: Category | SourceColumn, known: Collection[str]) -> Labels:
        header = self.headers[source.column]
        return self.table.replay_labels(header, source.reading, source.decimal, known)

    def read_numbers(self, source: Number | Category | SourceColumn) -> NewNumbers:
        name, reading = column(source.column), source.reading
        plausible = None if isinstance(source, Category) else source.is_plausible
        values, units, reread = self.table.replay_numbers(
            self.headers[source.column], reading, source.decimal, plausible
        )
        foreign = units.codes >= 0
        refused = foreign & np.isnan(values) & bool(reading.unit)
        refusals = [
            say(
                "{name} is in {unit}, but the model needs {needed}",
                name=name,
                unit=unit,
                needed=reading.unit,
            )
            for unit in units.levels
        ]
        self.notes.add(refused, *refusals, which=units.codes, fatal=True)
        guesses = [
            say(
                "{name} is in {unit}, which was taken to be the training rows' unit.",
                name=name,
                unit=unit,
            )
            for unit in units.levels
        ]
        self.notes.add(foreign & ~np.isnan(values), *guesses, which=units.codes)
        self.notes.add(
            reread,
            say(
                "{name} fits both decimal marks, and was read to suit the training rows.", name=name
            ),
        )
        return NewNumbers(values, refused)

    def read_days(self, source: SourceColumn) -> np.ndarray:
        """Whole days since 1970. The order and the century are as in training, or the user's."""
        table, header, rules = self.table, self.headers[source.column], source.reading.rules
        order, century = map(
            Context(header, table.row_numbers, table.options).choice, ("dates", "century")
        )
        month_first = order == "month_first" if order else "month_first" in rules
        since_1930 = century == "earlier" if century else "since_1930" in rules
        codes, cells = self.read_labels(source, ())
        dates = read_each_date(pa.array([*cells, ""], pa.string()), month_first, since_1930)
        values = as_days(dates)[codes]
        if table.kinds[header] == "date":
            self.notes.add(
                np.abs(values - days(table, header)) > 0,
                say(
                    "{name} could be another date, and was read as in the training rows.",
                    name=column(source.column),
                ),
            )
        return values


def as_labels(values: np.ndarray) -> Labels:
    codes, distinct = factorize(values)
    return Labels(codes, tuple(spell_numbers(distinct)))
