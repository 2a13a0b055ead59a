"""A column of numbers, through each of the rules in turn."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from logreg.tables.arrays import spell_number
from logreg.tables.cells import receipt, units
from logreg.tables.cells.amounts import stored_under
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.inspection import Inspection
from logreg.tables.cells.rules import censored, codes, labelled_codes, percent, stray_marks, ticks
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.stored import as_floats
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Labels

_SAMPLE = 1_000


def decide_labelled(
    context: Context, values: pa.Array, labels: Mapping[Any, str], reading: Reading
) -> Reading:
    numbers = as_floats(values)
    by_number = {float(code): name for code, name in labels.items() if not isinstance(code, str)}
    return (
        reading if numbers is None else labelled_codes.decide(context, numbers, by_number, reading)
    )


def stored_numbers(context: Context, column: TypedColumn) -> TypedColumn:
    numbers = column.values
    if (infinite := np.isinf(numbers)).any():
        context.notes.append(receipt.infinite(context.name, context.row_numbers[infinite]))
        numbers = np.where(infinite, np.nan, numbers)
    nowhere = np.zeros(len(numbers), bool)
    reading = stray_marks.decide(context, nowhere, column.reading)
    reading = percent.decide(context, numbers, nowhere, reading)
    labelled = codes.as_numbers(column.code_names)
    reading = codes.decide(context, stored_under(numbers, reading), reading, labelled)
    values = stored_under(numbers, reading)
    kind: Any = "empty" if np.isnan(values).all() else "number"
    column = replace(column, kind=kind, values=values, stored=numbers, reading=reading)
    return _or_ticks(context, column, 0)


def written_numbers(
    context: Context, blank: TypedColumn, found: Inspection, is_open: bool
) -> TypedColumn:
    found, blank = _with_unit(found, blank)
    amounts, by_row = found.amounts, found.spellings.by_row
    assert amounts and found.plain

    def rows(flags: np.ndarray) -> np.ndarray:
        return by_row(flags) if flags.any() else np.zeros(len(context.row_numbers), flags.dtype)

    numbers, signed, side = by_row(amounts.numbers), rows(amounts.percent), rows(amounts.side)
    context.notes += receipt.number_format(context.name, found, is_open)
    reading = stray_marks.decide(context, rows(amounts.stray), blank.reading)
    reading = percent.decide(context, numbers, signed, reading)
    scaled = percent.apply(numbers, signed, reading)
    exact = np.where(side, np.nan, scaled) if side.any() else scaled
    reading = codes.decide(context, exact, reading)
    if side.any():
        uncoded = np.where(side, scaled, codes.apply(scaled, reading))
        reading = censored.decide(context, uncoded, side, reading)

    read = amounts.under(reading)
    gaps = amounts.gaps
    if gaps.unreadable.any():
        gaps = replace(gaps, unreadable=gaps.unreadable & np.isnan(read))
    context.notes += receipt.gaps(
        context.name, "number", found.spellings, gaps, context.row_numbers
    )
    is_plain = read is amounts.numbers and not (
        found.plain.formats or amounts.gaps.unreadable.any()
    )
    column = replace(
        blank,
        kind="number",
        values=numbers if read is amounts.numbers else by_row(read),
        reading=reading,
        unit=("%" if reading.one_percent == 1 else "") if signed.any() else blank.unit,
        is_plain=is_plain,
    )
    return _or_ticks(context, column, found.spellings.count(gaps.markers | gaps.unreadable))


def _with_unit(found: Inspection, blank: TypedColumn) -> tuple[Inspection, TypedColumn]:
    """The unit of most cells outranks the header's, which outranks that of a few cells."""
    assert found.plain and found.amounts
    unit = found.plain.unit
    if not unit:
        return found, blank
    is_usual = 2 * found.plain.with_unit >= np.count_nonzero(~np.isnan(found.amounts.numbers))
    if not is_usual and units.differ(unit, blank.unit):
        again = found.under(found.plain.mark, blank.unit)
        if again.amounts:
            return again, blank
    shown = unit if is_usual else blank.unit
    return found, replace(blank, unit=shown, reading=replace(blank.reading, unit=unit))


def _or_ticks(context: Context, column: TypedColumn, marked: int) -> TypedColumn:
    """A column of only 1s and blanks may be ticks. `marked` cells are missing, but not blank."""
    values = column.values
    head = values[:_SAMPLE]
    if column.kind == "empty" or np.fmin.reduce(head) < np.fmax.reduce(head):
        return column
    gaps = np.isnan(values)
    if marked or column.absent is not None or np.nanmin(values) < np.nanmax(values):
        return column
    tick = spell_number(float(np.nanmax(values)))
    if not ticks.decide(context, {tick: int((~gaps).sum())}, int(gaps.sum()), typed=True):
        return column
    return replace(
        column,
        kind="category",
        values=Labels((~gaps).astype(np.int8), (ticks.NO, ticks.YES)),
        reading=column.reading.with_rule("ticks").with_spellings({tick: ticks.YES}),
        is_plain=False,
    )
