"""One typed column, which can also be read as numbers or labels whatever its kind."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from logreg.memo import once
from logreg.tables.arrays import (
    SPACES,
    as_text,
    factorize,
    spell,
    spell_number,
    spell_numbers,
    whole,
)
from logreg.tables.cells.amounts import Amounts, stored_under, with_stored
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.levels import respell, to_labels
from logreg.tables.cells.numbers import best_reading, read_numbers
from logreg.tables.cells.spellings import Spellings
from logreg.tables.read_options import Mark
from logreg.tables.records import Cells, Kind, Labels


@dataclass(frozen=True)
class TypedColumn:
    kind: Kind
    cells: Cells
    # By kind: floats (also if empty), Labels, an Arrow array of text, or datetime64.
    values: Any
    spellings: Spellings | None = None  # None if the source stored typed values
    stored: np.ndarray | None = None  # numbers that the source stored as such, before any rule
    mark: Mark = "."
    ambiguous: bool = False  # nothing in the file says which mark is right
    declared: bool = False  # the levels are in the source's own order
    ordered: bool = False
    are_months: bool = False  # its dates name no day, so as labels they stay as written
    reading: Reading = field(default_factory=Reading)
    is_plain: bool = False  # every cell is a bare number or a gap, and no rule changed one
    absent: np.ndarray | None = None  # the rows with a code that the user declared missing
    label: str = ""
    unit: str = ""  # of the values
    stated_unit: str = ""  # by the header or the file
    code_names: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _freeze(self.values)

    def for_frame(self) -> Any:
        if self.kind == "category":
            levels = pd.Index(self.values.levels, dtype="str")
            return pd.Categorical.from_codes(self.values.codes, levels, self.ordered)
        return pd.array(self.values, dtype="str") if self.kind == "text" else self.values

    def source_cells(self) -> Cells:
        if isinstance(self.cells, list):
            return list(self.cells)
        coded = pa.types.is_dictionary(self.cells.type)
        return whole(self.cells).dictionary_decode() if coded else self.cells

    def numbers(self, decimal: Mark | None) -> np.ndarray:
        mark = decimal if decimal and self.ambiguous else self.mark
        if self.kind in ("number", "empty") and mark == self.mark:
            return self.values
        return self._numbers(mark)

    def labels(self, known: Collection[str]) -> Labels:
        return self._labels(frozenset(known))

    @once
    def _labels(self, known: frozenset[str]) -> Labels:
        return _freeze(self._known_labels(known) if known else self._plain_labels())

    def without(self, levels: Collection[str]) -> "TypedColumn":
        """With these labels missing."""
        codes, names = self.labels(())
        if self.kind == "number":
            gone = np.array([*(name in levels for name in names), False])[codes]
            values: Any = np.where(gone, np.nan, self.values)
        else:
            values = to_labels(codes, [None if x in levels else x for x in names], sort=False)
        aliases = [old for old, level in self.reading.spellings.items() if level in levels]
        reading = self.reading.with_missing([*levels, *aliases])
        return replace(self, values=values, reading=reading, is_plain=False)

    @once
    def _numbers(self, mark: Mark) -> np.ndarray:
        return _freeze(self._parse_numbers(mark))

    def _parse_numbers(self, mark: Mark) -> np.ndarray:
        if self.spellings is None:
            if self.stored is not None:
                return stored_under(self.stored, self.reading)
            codes, levels = self.labels(())
            reading, _ = best_reading(pa.array([*levels, ""]), None)
            return reading.numbers[codes]
        text = self.spellings.text
        plain = read_numbers(text, mark, self.reading.unit or None)
        numbers = self.spellings.by_row(Amounts.of(text, plain).under(self.reading))
        stored = None if self.stored is None else stored_under(self.stored, self.reading)
        return with_stored(numbers, stored)

    def _plain_labels(self) -> Labels:
        if self.kind == "category":
            return self.values
        if self.kind == "text":
            encoded = whole(self.values.dictionary_encode())
            codes = encoded.indices.fill_null(-1).to_numpy()
            return to_labels(codes, encoded.dictionary.to_pylist())
        codes, distinct = factorize(self.values)
        if self.are_months and self.spellings is not None:
            example = np.zeros(len(distinct), np.intp)
            example[codes[codes >= 0]] = np.flatnonzero(codes >= 0)
            cells = self.spellings.cells().take(example).to_pylist()
            return Labels(codes, tuple(cell.strip(SPACES) for cell in cells))
        if self.kind == "date":
            return Labels(codes, tuple(map(spell, distinct.astype(object))))
        return Labels(codes, tuple(spell_numbers(distinct)))

    def _known_labels(self, known: frozenset[str]) -> Labels:
        """The column's labels, but in a model's spelling wherever a cell is its level."""
        codes, levels = self.labels(())
        if self.kind != "number" and known.issuperset(levels) and codes.min(initial=0) >= 0:
            return Labels(codes, levels)
        names = respell(levels, levels, known)
        if self.kind == "number":
            alike = _by_number(known, self.mark)
            names = [name if name in known else alike.get(str(name), name) for name in names]
        if self.spellings is not None:
            # A cell as it is written comes first: it may be a level that was merged or missing.
            spellings = self.spellings.distinct()
            written = spellings.text.to_pylist()
            found = respell(written, [None] * len(written), known)
            extra = np.array([-1 if n is None else len(names) + i for i, n in enumerate(found)])
            rows = spellings.by_row(extra)
            codes, names = np.where(rows >= 0, rows, codes), [*names, *found]
        return to_labels(codes, names, sort=not self.declared)


def _by_number(levels: Collection[str], mark: Mark) -> dict[str, str]:
    """Levels such as "01" by the plain spelling of their number, where only one has it."""
    names = list(levels)
    numbers = read_numbers(as_text(names), mark).numbers
    return {
        spell_number(float(number)): name
        for name, number in zip(names, numbers, strict=True)
        if (numbers == number).sum() == 1
    }


def _freeze(values: Any) -> Any:
    array = values.codes if isinstance(values, Labels) else values
    if isinstance(array, np.ndarray):
        array.flags.writeable = False
    return values
