"""Read new rows the way that the training rows were read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from logreg.design.computed import prepared, recipe_for
from logreg.design.labels import quoted_level
from logreg.design.new_cells import NewCells, as_labels
from logreg.design.new_cells import find_columns as find_columns
from logreg.design.recipes import Recipe
from logreg.design.row_rules import Keep
from logreg.design.settings import Settings
from logreg.design.variables import (
    MISSING,
    Category,
    Number,
    Variable,
    banded,
    kept_labels,
    kept_rows,
    matching,
    merged,
    recoded,
)
from logreg.errors import DataError
from logreg.messages import amount, column, say, say_count
from logreg.tables import Note, Table, fold_label
from logreg.wording import named, named_columns, quoted, value

TOO_FAR = 1e30  # In standard deviations. A spline cubes a number, which must not overflow.
_REPLACED = {
    "customary_codes",
    "labelled_codes",
    "limits",
    "many_limits",
    "percent",
    "boxes",
    "stray_marks",
    "synonyms",
    "ticks",
    "merged_labels",
    "unreadable",
}


@dataclass(frozen=True, eq=False)
class NewRows:
    """A row that is not usable holds typical values, so that it can pass through the design."""

    values: dict[str, np.ndarray]
    usable: np.ndarray
    notes: pd.api.extensions.ExtensionArray


def scoring_notes(table: Table) -> list[Note]:
    """The receipt of new rows, without the decisions about cells that the model's own replace."""
    return [note for note in table.notes if note.kind not in _REPLACED]


def source_columns(variables: Iterable[Variable]) -> list[str]:
    """The columns of a file that these variables are read or computed from."""
    names = (_sources(variable.recipe) or [variable.column] for variable in variables)
    return list(dict.fromkeys(name for group in names for name in group))


def _sources(recipe: Recipe | None) -> list[str]:
    return [source.column for source in recipe.sources] if recipe else []


def with_filter_recipes(table: Table, settings: Settings) -> Settings:
    """For a saved model: each filter with how its column was read or computed."""
    table, keep = prepared(table, settings), {}
    for name, rule in settings.keep.items():
        recipe = recipe_for(table, name)
        if rule.levels is not None and not recipe.steps:
            (source,) = recipe.sources
            recipe = Recipe((replace(source, reading=source.reading.limited_to(rule.levels)),))
        keep[name] = replace(rule, recipe=recipe)
    return settings.but(keep=keep)


def replay(
    rows: Table | pd.DataFrame, variables: Mapping[str, Variable], settings: Settings
) -> NewRows:
    wanted = [*variables, *source_columns(variables.values()), *_filter_columns(settings)]
    if isinstance(rows, pd.DataFrame):
        needed = set(map(fold_label, wanted))
        is_needed = [fold_label(str(name)) in needed for name in rows.columns]
        rows = Table.from_frame(rows.loc[:, is_needed] if any(is_needed) else rows)
    cells = NewCells(rows, dict.fromkeys(wanted))
    if absent := dict.fromkeys(
        x for variable in variables.values() for x in cells.lacking(variable)
    ):
        raise DataError(
            say_count(
                "These rows lack {names}, which the model needs. Add that column, under the same "
                "name.",
                "These rows lack {names}, which the model needs. Add those columns, under the same "
                "name.",
                len(absent),
                names=named(absent, 8),
            )
        )
    values = {
        name: _numbers(cells, variable) if isinstance(variable, Number) else _codes(cells, variable)
        for name, variable in variables.items()
    }
    for name, kept in _filters(rows, settings):
        condition = settings.keep[name].condition(name, column)
        note = say("The model was built on {rows} where {condition}.", condition=condition)
        cells.notes.add(cells.notes.usable & ~kept, note)
    return NewRows(values, cells.notes.usable, cells.notes.by_row())


def excluded_rows(rows: Table, settings: Settings) -> np.ndarray:
    """The new rows that a model's filters leave out."""
    excluded = np.zeros(len(rows), bool)
    for _, kept in _filters(rows, settings):
        excluded |= ~kept
    return excluded


def _filter_columns(settings: Settings) -> list[str]:
    return [*settings.keep, *(x for rule in settings.keep.values() for x in _sources(rule.recipe))]


def _filters(rows: Table, settings: Settings) -> Iterator[tuple[str, np.ndarray]]:
    """The rows that pass each filter whose columns are there."""
    cells = NewCells(rows, _filter_columns(settings))
    for name, rule in settings.keep.items():
        if rule.recipe and cells.has_sources(rule.recipe):
            yield name, _kept(cells, rule, rule.recipe)
        elif name in cells.headers:
            yield name, kept_rows(rows, cells.headers[name], rule)


def _kept(cells: NewCells, rule: Keep, recipe: Recipe) -> np.ndarray:
    if rule.is_period:
        return rule.covers(cells.read_days(recipe.sources[0]))
    if rule.levels is None:
        return rule.covers(cells.computed(recipe).values)
    if recipe.steps:
        return kept_labels(as_labels(cells.computed(recipe).values), rule.levels)
    return kept_labels(cells.read_labels(recipe.sources[0], rule.levels), rule.levels)


def _no_value(cells: NewCells, variable: Variable, plain: str) -> str:
    """Why a row is not scored: `plain`, unless the column is computed here."""
    if not (variable.recipe and cells.has_sources(variable.recipe)):
        return plain
    return say(
        "{name} cannot be computed from {sources}",
        name=column(variable.column),
        sources=named_columns(_sources(variable.recipe)),
    )


def _numbers(cells: NewCells, variable: Number) -> np.ndarray:
    (values, refused), name, notes = cells.numbers(variable), column(variable.column), cells.notes
    absent = np.isnan(values) & ~refused
    huge = np.abs(values - variable.centre) > TOO_FAR * variable.scale
    if variable.fill is None:
        missing = say("{name} is missing or not a number", name=name)
        notes.add(absent, _no_value(cells, variable, missing), fatal=True)
    else:
        notes.add(absent, say("{name} was missing, and filled in.", name=name))
    notes.add(huge, say("{name} is far too large", name=name), fatal=True)
    notes.add(
        ((values < variable.low) | (values > variable.high)) & ~huge,
        say(
            "{name} is outside the training range ({low} to {high}).",
            name=name,
            low=value(variable.low),
            high=amount(variable.column, value(variable.high)),
        ),
    )
    unusable = huge | refused | (absent & (variable.fill is None))
    return np.where(unusable, variable.centre, values) if unusable.any() else values


def _codes(cells: NewCells, variable: Category) -> np.ndarray:
    name, levels, notes = column(variable.column), variable.levels, cells.notes
    if variable.cuts:
        values, refused = cells.numbers(variable)
        labels = banded(values, variable.cuts)
    else:
        known = dict.fromkeys(x for x in (*levels, *variable.merge) if x != MISSING)
        labels, refused = cells.labels(variable, known)
    labels = merged(labels, variable.merge, levels)
    filler = levels.index(MISSING) if MISSING in levels else -1
    codes = recoded(labels.codes, matching(labels.levels, levels), filler)
    absent = labels.codes < 0
    if variable.other is not None:
        other = quoted_level(variable.column, variable.other)
        notes.add(
            (codes < 0) & absent & ~refused,
            say("{name} was missing, and counted as {other}.", name=name, other=other),
        )
        notes.add(
            (codes < 0) & ~absent,
            say("{name} has a rare or new level, counted as {other}.", name=name, other=other),
        )
        return np.where(codes < 0, levels.index(variable.other), codes)
    missing = _no_value(cells, variable, say("{name} is missing", name=name))
    notes.add(absent & ~refused & (filler < 0), missing, fatal=True)
    if (unseen := (codes < 0) & ~absent).any():
        texts = [
            say("the model never saw {level} in {name}", level=quoted(x), name=name)
            for x in labels.levels
        ]
        notes.add(unseen, *texts, which=labels.codes, fatal=True)
    return np.maximum(codes, 0)
