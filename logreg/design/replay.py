"""Read new rows the way that the training rows were read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.design.settings import Settings
from logreg.design.variables import (
    MISSING,
    Category,
    Number,
    Variable,
    banded,
    kept_rows,
    matching,
    merged,
    recoded,
)
from logreg.errors import DataError
from logreg.tables import Note, Table, fold_label
from logreg.wording import named, quoted, value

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


class _Notes:
    """Each row points to one of a few texts, so that a million rows cost no string work."""

    def __init__(self, rows: int) -> None:
        self.texts, self.codes, self.usable = [""], np.zeros(rows, np.intp), np.ones(rows, bool)

    def add(
        self, where: np.ndarray, *texts: str, which: np.ndarray | None = None, fatal: bool = False
    ) -> None:
        """Add a text to some rows: the only one, or for each row the one that `which` picks."""
        if not where.any():
            return
        picked = 0 if which is None else which[where]
        codes, pairs = pd.factorize(self.codes[where] * len(texts) + picked)
        self.codes[where] = len(self.texts) + codes
        self.texts += [
            f"{self.texts[at // len(texts)]} {texts[at % len(texts)]}".strip() for at in pairs
        ]
        if fatal:
            self.usable &= ~where


def find_columns(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """Columns by name, whatever their case or outer spaces."""
    folded = {fold_label(name): name for name in present if name not in wanted}
    found = {name: name if name in present else folded.get(fold_label(name)) for name in wanted}
    return {name: own for name, own in found.items() if own is not None}


def scoring_notes(table: Table) -> list[Note]:
    """The receipt of new rows, without the decisions about cells that the model's own replace."""
    return [note for note in table.notes if note.kind not in _REPLACED]


def replay(
    rows: Table | pd.DataFrame, variables: Mapping[str, Variable], settings: Settings
) -> NewRows:
    wanted = dict.fromkeys([*variables, *settings.keep])
    if isinstance(rows, pd.DataFrame):
        needed = set(map(fold_label, wanted))
        own = [fold_label(str(name)) in needed for name in rows.columns]
        rows = Table.from_frame(rows.loc[:, own] if sum(own) >= len(variables) else rows)
    found = find_columns(wanted, rows.columns)
    if absent := [name for name in variables if name not in found]:
        raise DataError(
            f"These rows lack {named(absent, 8)}, which the model needs. "
            f"Add {'that column' if len(absent) == 1 else 'those columns'}, under the same name."
        )
    notes = _Notes(len(rows))
    values = {
        name: _numbers(rows, found[name], own, notes)
        if isinstance(own, Number)
        else _codes(rows, found[name], own, notes)
        for name, own in variables.items()
    }
    for name, rule in settings.keep.items():
        if name in found:
            outside = notes.usable & ~kept_rows(rows, found[name], rule)
            notes.add(outside, f"The model was built on rows where {name} {rule}.")
    return NewRows(values, notes.usable, pd.array(notes.texts, dtype="str").take(notes.codes))


def _amounts(
    table: Table, column: str, variable: Variable, notes: _Notes
) -> tuple[np.ndarray, np.ndarray]:
    """A column's numbers, and the rows that have none because they are in the wrong unit."""
    name, reading = variable.column, variable.reading
    plausible = variable.is_plausible if isinstance(variable, Number) else None
    values, units, reread = table.replay_numbers(column, reading, variable.decimal, plausible)
    foreign = units.codes >= 0
    wrong = foreign & np.isnan(values)
    texts = [
        f"Not scored: {name} is in {x}, but the model needs {reading.unit}." for x in units.levels
    ]
    notes.add(wrong & bool(reading.unit), *texts, which=units.codes, fatal=True)
    texts = [
        f"{name} is in {x}, which was taken to be the training rows' unit." for x in units.levels
    ]
    notes.add(foreign & ~wrong, *texts, which=units.codes)
    notes.add(reread, f"{name} fits both decimal marks, and was read to suit the training rows.")
    return values, wrong & bool(reading.unit)


def _numbers(table: Table, column: str, variable: Number, notes: _Notes) -> np.ndarray:
    (values, refused), name = _amounts(table, column, variable, notes), variable.column
    absent = np.isnan(values) & ~refused
    huge = np.abs(values - variable.centre) > TOO_FAR * variable.scale
    if variable.fill is None:
        notes.add(absent, f"Not scored: {name} is missing or not a number.", fatal=True)
    else:
        notes.add(absent, f"{name} was missing, and filled in.")
    notes.add(huge, f"Not scored: {name} is far too large.", fatal=True)
    notes.add(
        ((values < variable.low) | (values > variable.high)) & ~huge,
        f"{name} is outside the training range ({value(variable.low)} to {value(variable.high)}).",
    )
    unusable = huge | refused | (absent & (variable.fill is None))
    return np.where(unusable, variable.centre, values) if unusable.any() else values


def _codes(table: Table, column: str, variable: Category, notes: _Notes) -> np.ndarray:
    name, levels = variable.column, variable.levels
    refused = np.zeros(len(table), bool)
    if variable.cuts:
        values, refused = _amounts(table, column, variable, notes)
        labels = banded(values, variable.cuts)
    else:
        known = dict.fromkeys(x for x in (*levels, *variable.merge) if x != MISSING)
        labels = table.replay_labels(column, variable.reading, variable.decimal, known)
    labels = merged(labels, variable.merge, levels)
    filler = levels.index(MISSING) if MISSING in levels else -1
    codes = recoded(labels.codes, matching(labels.levels, levels), filler)
    absent = labels.codes < 0
    notes.add(absent & ~refused & (filler < 0), f"Not scored: {name} is missing.", fatal=True)
    if (unseen := (codes < 0) & ~absent).any():
        texts = [f"Not scored: the model never saw {quoted(x)} in {name}." for x in labels.levels]
        notes.add(unseen, *texts, which=labels.codes, fatal=True)
    return np.maximum(codes, 0)
