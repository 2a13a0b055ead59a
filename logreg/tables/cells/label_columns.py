"""A column of labels, text or dates, through each of the rules in turn."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import SPACES, mask, matches, trimmed
from logreg.tables.cells import receipt
from logreg.tables.cells.amounts import Gaps
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.dates import read_dates
from logreg.tables.cells.inspection import UNREADABLE_SHARE
from logreg.tables.cells.levels import fold, markers_among, merge_spellings, to_labels
from logreg.tables.cells.rules import boxes, century, date_order, slips, synonyms, ticks
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.spellings import Spellings, is_among
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.records import Cells, Declared
from logreg.tables.words import composed

# Up to this many labels are categories even if no two rows share one.
_FEW_LABELS = 20


def declared_column(
    cells: Cells, given: Declared, absent: np.ndarray | None, reading: Reading
) -> TypedColumn:
    labels = given.labels
    if absent is not None:
        labels = to_labels(np.where(absent, -1, labels.codes), labels.levels, sort=False)
    if not labels.levels:
        return TypedColumn("empty", cells, np.full(len(cells), np.nan), reading=reading)
    return TypedColumn(
        "category",
        cells,
        labels,
        stored=given.numbers,
        declared=True,
        ordered=given.ordered,
        reading=reading,
    )


def date_column(context: Context, blank: TypedColumn) -> TypedColumn | None:
    spellings = blank.spellings
    assert spellings is not None
    month_first = context.choice("dates") == "month_first"
    dates = read_dates(spellings.text, month_first, context.choice("century"))
    if dates is None or (dates.are_months and context.choice("months") == "off"):
        return None
    failed = np.isnat(dates.values)
    gaps = Gaps.among(spellings.text, failed).among_measurements(spellings.text)
    if spellings.count(gaps.unreadable) > UNREADABLE_SHARE * spellings.count(~failed):
        return None
    reading = date_order.decide(context, spellings.text, dates, blank.reading)
    reading = century.decide(context, spellings.text, dates, reading)
    context.notes += receipt.gaps(context.name, "date", spellings, gaps, context.row_numbers)
    values = spellings.by_row(dates.values)
    return replace(blank, kind="date", values=values, reading=reading, are_months=dates.are_months)


def label_column(context: Context, blank: TypedColumn, na_is_missing: bool) -> TypedColumn:
    spellings, reading = blank.spellings, blank.reading
    assert spellings is not None
    are_boxes = "boxes" in reading.rules
    if not are_boxes and spellings.hardly_repeat():
        return _text_column(context, blank, spellings, na_is_missing)
    spellings = spellings.distinct()
    assert spellings.codes is not None and spellings.counts is not None
    filled = spellings.count(mask(pc.not_equal(spellings.text, "")))
    if not are_boxes and len(spellings.text) > max(_FEW_LABELS, filled / 2) + 1:
        return _text_column(context, blank, spellings, na_is_missing)

    written = spellings.text.to_pylist()
    markers = markers_among(written, na_is_missing or are_boxes)
    is_marker = np.array([fold(spelling) in markers for spelling in written], bool)
    entries = compress(zip(written, spellings.counts.tolist(), strict=True), ~is_marker)
    counts = {spelling: count for spelling, count in entries if spelling.strip(SPACES)}
    context.notes += receipt.markers(context.name, spellings, is_marker, context.row_numbers)
    if not counts:
        return replace(blank, values=np.full(len(spellings.codes), np.nan))

    blanks = len(spellings.codes) - sum(counts.values()) - spellings.count(is_marker)
    blanks -= 0 if blank.absent is None else int(blank.absent.sum())
    is_typed = not isinstance(blank.cells, list) and pa.types.is_boolean(blank.cells.type)
    if are_boxes:
        levels = {spelling: boxes.level(spelling.strip(SPACES)) for spelling in counts}
    elif ticks.decide(context, counts, blanks, blank.label, is_typed):
        levels = dict.fromkeys(counts, ticks.YES)
        reading = reading.with_rule("ticks").with_spellings(levels)
        levels |= {spelling: ticks.NO for spelling in written if not spelling.strip(SPACES)}
    else:
        levels, reading = _levels(context, counts, reading)
    codes = spellings.codes if blank.absent is None else np.where(blank.absent, -1, spellings.codes)
    labels = to_labels(codes, [levels.get(spelling) for spelling in written])
    return replace(blank, kind="category", values=labels, spellings=spellings, reading=reading)


def _levels(
    context: Context, counts: dict[str, int], reading: Reading
) -> tuple[dict[str, str], Reading]:
    """Each spelling's level."""
    if context.name in context.options.keep_spellings:
        return {spelling: composed(spelling) for spelling in counts}, reading
    tidy = merge_spellings(counts)
    receipt.merges(context, tidy, counts)
    levels = tidy
    if context.choice("synonyms") != "off":
        levels = _renamed(levels, synonyms.decide(context, _totals(levels, counts)))
        if synonyms.meanings(set(levels.values())):
            reading = reading.with_rule("synonyms")
    levels = _renamed(levels, slips.decide(context, _totals(levels, counts)))
    renamed = {tidy[spelling]: x for spelling, x in levels.items() if x != tidy[spelling]}
    return levels, reading.with_spellings(renamed)


def _totals(levels: Mapping[str, str], counts: Mapping[str, int]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for spelling, level in levels.items():
        totals[level] += counts[spelling]
    return totals


def _renamed(levels: dict[str, str], names: Mapping[str, str]) -> dict[str, str]:
    return {spelling: names.get(level, level) for spelling, level in levels.items()}


def _text_column(
    context: Context, blank: TypedColumn, spellings: Spellings, na_is_missing: bool
) -> TypedColumn:
    """Identifiers and free text: trimmed but never merged, since "aB1" and "Ab1" are two."""
    text = trimmed(spellings.text)
    if context.name in context.options.keep_spellings or text.equals(spellings.text):
        text = spellings.text
    else:
        context.notes.append(receipt.trimmed_text(context.name))
    text = _composed_cells(text)
    is_marker = is_among(pc.ascii_lower(text), markers_among((), na_is_missing))
    context.notes += receipt.markers(context.name, spellings, is_marker, context.row_numbers)
    if (missing := is_marker | mask(pc.equal(text, ""))).any():
        text = pc.if_else(missing, None, text)
    values = text if spellings.codes is None else text.take(spellings.codes)
    return replace(blank, kind="text", values=values)


def _composed_cells(text: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(text)).as_py() or not matches(text, r"\p{M}").any():
        return text
    return pa.array(map(composed, text.to_pylist()), text.type)
