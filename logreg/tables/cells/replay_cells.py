"""Read new cells as the training cells were read: each alone, whatever the other rows hold."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from logreg.tables.arrays import (
    SPACES,
    factorize,
    matches,
    spell,
    spell_number,
    spell_numbers,
    trimmed,
)
from logreg.tables.cells import units
from logreg.tables.cells.amounts import Amounts, stored_under
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.dates import read_each_date
from logreg.tables.cells.inspection import written
from logreg.tables.cells.levels import fold, markers_among, respell, to_labels
from logreg.tables.cells.numbers import other_mark, plain_characters, read_numbers
from logreg.tables.cells.rules import boxes, codes, day_numbers, synonyms, ticks
from logreg.tables.cells.rules.labelled_codes import NO_ANSWER
from logreg.tables.cells.spellings import Spellings
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.read_options import Mark
from logreg.tables.records import Labels
from logreg.tables.words import NUMBER_MARKERS

# Which numbers are like the training values.
Plausible = Callable[[np.ndarray], np.ndarray]

_FITS_BOTH_MARKS = r"(?:^|[^\d.,])[1-9]\d{0,2}[.,]\d{3}(?:[^\d.,]|$)"
_USUAL_MARKS: dict[str, Mark] = {",": ".", ";": ","}


class Replayed(NamedTuple):
    """Each has an entry for each row."""

    numbers: np.ndarray
    units: Labels  # where a cell is in a unit that the training cells did not have
    reread: np.ndarray  # it fits both decimal marks, and was not read as the table reads it


def replay_numbers(
    column: TypedColumn,
    reading: Reading,
    decimal: Mark,
    chosen: Mark | None,
    plausible: Plausible | None = None,
) -> Replayed:
    """`decimal` is the training cells' mark, and `chosen` one that the user set for these."""
    if "format_from_rows" in reading.rules:
        chosen = decimal if column.ambiguous else column.mark
        names = column.code_names if column.kind == "number" else {}
        refusals = [code for code, name in names.items() if NO_ANSWER.search(name)]
        reading = replace(reading, unit=column.reading.unit).with_missing(refusals)
    rows = len(column.cells)
    nowhere, no_units = np.zeros(rows, bool), Labels(np.full(rows, -1, np.int8), ())
    mark = chosen or _expected_mark(column, reading, decimal)
    plausible = None if chosen else plausible
    if column.spellings is None and column.stored is not None:
        found = Replayed(stored_under(column.stored, reading), no_units, nowhere)
    elif column.is_plain and mark == column.mark and _is_settled(column, reading, plausible):
        found = Replayed(stored_under(column.values, reading), no_units, nowhere)
    else:
        found = _written_numbers(column, reading, mark, plausible)
    return (
        _in_stated_unit(column, found) if units.differ(column.stated_unit, reading.unit) else found
    )


def _in_stated_unit(column: TypedColumn, found: Replayed) -> Replayed:
    """A unit over the whole column, as in a row under the header, is that of each bare number."""
    bare = ~np.isnan(found.numbers)
    if column.spellings is not None:
        written_units = units.in_cells(column.spellings.text).dictionary_decode()
        bare &= column.spellings.by_row(matches(written_units, "^$"))
    levels = (*found.units.levels, column.stated_unit)
    foreign = Labels(np.where(bare, len(levels) - 1, found.units.codes), levels)
    return found._replace(numbers=np.where(bare, np.nan, found.numbers), units=foreign)


def _expected_mark(column: TypedColumn, reading: Reading, decimal: Mark) -> Mark:
    """The training mark, unless this file's separator shows that it comes from another locale."""
    separator = column.reading.separator
    return decimal if separator == reading.separator else _USUAL_MARKS.get(separator, decimal)


def _is_settled(column: TypedColumn, reading: Reading, plausible: Plausible | None) -> bool:
    """Whether no cell of a plain column could be taken the other way."""
    if plausible is None or (column.reading.separator == "," and column.mark == "."):
        return True
    numbers = stored_under(column.values, reading)
    return bool((plausible(numbers) | np.isnan(numbers)).all())


def _written_numbers(
    column: TypedColumn, reading: Reading, mark: Mark, plausible: Plausible | None
) -> Replayed:
    spellings = _spellings(column)
    stored = column.stored if column.spellings else None
    text = written(spellings, stored)
    numbers, foreign = _read(text, mark, reading, stored)
    reread = np.full(len(text), mark != column.mark)
    if plausible and (odd := ~np.isnan(numbers) & ~plausible(numbers)).any():
        if column.reading.separator == "," and mark == ".":
            odd &= matches(text, ",")  # Between commas, 1.286 is never a thousand.
        other, _ = _read(text.filter(odd), other_mark(mark), reading, None)
        better = np.flatnonzero(odd)[plausible(other)]
        numbers = numbers.copy()
        numbers[better], reread[better] = other[plausible(other)], mark == column.mark
    if reread.any():
        reread &= matches(text, _FITS_BOTH_MARKS)
    by_row = spellings.by_row
    return Replayed(by_row(numbers), Labels(by_row(foreign.codes), foreign.levels), by_row(reread))


def _read(
    text: pa.Array, mark: Mark, reading: Reading, stored: np.ndarray | None
) -> tuple[np.ndarray, Labels]:
    """The numbers, and the units that are not the reading's."""
    unit = reading.unit if units.is_known(reading.unit) else ""
    amounts = Amounts.of(text, read_numbers(text, mark, unit), stored)
    numbers, foreign = amounts.under(reading), np.full(len(text), -1, np.int16)
    odd = np.flatnonzero(amounts.gaps.unreadable & np.isnan(amounts.numbers))
    if not len(odd):
        return numbers, Labels(foreign, ())
    cells, numbers = text.take(odd), numbers.copy()
    found = units.in_cells(trimmed(plain_characters(cells)))
    for code, other in enumerate(found.dictionary.to_pylist()):
        which = found.indices.to_numpy() == code
        if not other:
            numbers[odd[which]] = _named_codes(cells.filter(which), reading)
            continue
        if not unit or units.are_same(unit, other):
            some = cells.filter(which)
            numbers[odd[which]] = Amounts.of(some, read_numbers(some, mark, other)).under(reading)
        if not units.are_same(unit, other):
            foreign[odd[which]] = code
    return numbers, Labels(foreign, tuple(found.dictionary.to_pylist()))


def _named_codes(cells: pa.Array, reading: Reading) -> np.ndarray:
    """The code of each cell that is a code's name, as where SPSS exported its labels."""
    names = {
        fold(name): number
        for code, name in reading.spellings.items()
        for number in codes.as_numbers([code])
    }
    if not names:
        return np.full(len(cells), np.nan)
    numbers = np.array([names.get(fold(cell), np.nan) for cell in cells.to_pylist()])
    return codes.apply(numbers, reading)


def _spellings(column: TypedColumn) -> Spellings:
    """The cells as text, before any rule."""
    if column.spellings is not None:
        return column.spellings
    if column.stored is not None:
        indices, distinct = factorize(column.stored)
        names = spell_numbers(distinct)
    else:
        indices, levels = column.labels(())
        names = list(levels)
    return Spellings(
        pa.array([*names, ""], pa.string()), np.where(indices < 0, len(names), indices)
    )


def replay_labels(
    column: TypedColumn,
    reading: Reading,
    decimal: Mark,
    chosen: Mark | None,
    known: Collection[str],
) -> Labels:
    """Each cell as one of the `known` levels, as missing, or else as it is written."""
    spellings = _spellings(column).distinct()
    assert spellings.codes is not None
    cells = spellings.text.to_pylist()
    # The new file's own name for a code comes first, since it may number the levels differently.
    named = [column.code_names.get(cell, cell) for cell in cells]
    levels = respell(named, [None] * len(cells), known)
    if left := [at for at, level in enumerate(levels) if level is None]:
        mark = chosen or _expected_mark(column, reading, decimal)
        is_stored = column.spellings is None
        found = _other_levels(
            [cells[at] for at in left], reading, "." if is_stored else mark, known
        )
        for at, level in zip(left, found, strict=True):
            # A code that the two files name differently is not the same level.
            is_renamed = named[at] != cells[at] and cells[at] in reading.spellings
            levels[at] = named[at] if level and (is_renamed or level not in known) else level
    absent = column.absent
    return to_labels(
        spellings.codes if absent is None else np.where(absent, -1, spellings.codes), levels
    )


def _other_levels(
    cells: list[str], reading: Reading, mark: Mark, known: Collection[str]
) -> list[str | None]:
    """For cells that do not spell a level."""
    text = pa.array(cells, pa.string())
    by_number = {number: x for x in reversed(list(known)) for number in codes.as_numbers([x])}
    numbers = _read(text, mark, replace(reading, missing=()), None)[0]
    is_code = np.isnan(codes.apply(numbers, reading)) & ~np.isnan(numbers)
    month_first, since_1930 = "month_first" in reading.rules, "since_1930" in reading.rules
    are_dates = month_first or "day_first" in reading.rules
    dates = read_each_date(text, month_first, since_1930).astype(object) if are_dates else None
    markers = NUMBER_MARKERS if len(by_number) == len(known) else markers_among(known, True)
    missing = markers | {"", *map(fold, reading.missing)}
    aliases = respell(cells, [None] * len(cells), reading.spellings)
    exact = respell(cells, [None] * len(cells), known)

    def level_of(at: int, cell: str) -> str | None:
        number = float(numbers[at])
        alias = aliases[at] or spell_number(number)
        candidates = (
            exact[at],
            reading.spellings.get(alias),
            boxes.level(cell) if "boxes" in reading.rules else None,
            ticks.level(cell) if "ticks" in reading.rules else None,
            synonyms.level(cell, known) if "synonyms" in reading.rules and cell else None,
            None if dates is None else spell(dates[at]),
            by_number.get(number),
            day_numbers.level(number),
        )
        if is_code[at] or fold(cell) in map(fold, reading.missing):
            return None
        level = next((x for x in candidates if x in known), None)
        return level or (None if fold(cell) in missing else cell)

    return [level_of(at, cell.strip(SPACES)) for at, cell in enumerate(cells)]
