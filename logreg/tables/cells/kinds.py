"""Decide what each column of a grid is, and write down what that did to its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import (
    EXACT_WHOLE,
    SPACES,
    in_threads,
    mask,
    release_memory,
    trimmed,
    whole,
)
from logreg.tables.cells import receipt
from logreg.tables.cells.column import Column
from logreg.tables.cells.dates import read_dates
from logreg.tables.cells.labels import fold, markers_among, merge_spellings, to_labels
from logreg.tables.cells.spellings import Spellings
from logreg.tables.cells.survey import UNREADABLE_SHARE, Gaps, Survey, is_among, survey
from logreg.tables.cells.value_labels import apply_value_labels
from logreg.tables.options import Mark, ReadOptions
from logreg.tables.records import Cells, Grid, Note

# Up to this many labels are categories even if no two rows share one.
_FEW_LABELS = 20
_LARGE_ROWS = 50_000


@dataclass
class _File:
    """What the file as a whole says about its columns."""

    mark: Mark
    mark_is_chosen: bool
    mark_is_proven: bool
    separator: str | None
    na_is_missing: bool
    keep_spellings: tuple[str, ...]
    rows: np.ndarray
    notes: list[Note] = field(default_factory=list)


def type_columns(
    grid: Grid, names: Sequence[str], options: ReadOptions
) -> tuple[list[Column], list[Note], Mark | None]:
    """The typed columns, their receipt and the file's decimal mark. Empties `grid.columns`."""
    notes = [note for at in grid.value_labels for note in apply_value_labels(grid, at, names[at])]
    is_large = len(grid.row_numbers) >= _LARGE_ROWS

    def first_look(position: int) -> Column | Survey:
        # Taking the cells out of the grid frees each column as soon as it is compacted.
        values, grid.columns[position] = grid.columns[position], []
        cells = grid.shown.get(position, values)
        if is_large:
            release_memory()
        if declared := grid.declared.get(position):
            labels, ordered, codes = declared
            if labels.levels:
                return Column(
                    "category", cells, labels, stored=codes, declared=True, ordered=ordered
                )
            return Column("empty", cells, np.full(len(cells), np.nan))
        look = _stored_column(values) or survey(values, grid.truth)
        return look if values is cells else replace(look, cells=cells)

    positions = range(len(names))
    looks = in_threads(first_look, positions) if is_large else list(map(first_look, positions))
    surveys = [look for look in looks if isinstance(look, Survey)]
    file = _judge_file(surveys, grid, options)
    columns = [
        _settle(name, look, file) if isinstance(look, Survey) else _finite(name, look, file)
        for name, look in zip(names, looks, strict=True)
    ]
    has_mark = grid.separator is not None or any(found.gaps for found in surveys)
    return columns, notes + file.notes, file.mark if has_mark else None


def _judge_file(surveys: list[Survey], grid: Grid, options: ReadOptions) -> _File:
    votes = [s.reading.mark for s in surveys if s.reading and s.gaps and s.proven]
    lead = votes.count(",") - votes.count(".")
    # Spreadsheets separate with semicolons where the comma is taken for decimals.
    likely: Mark = "," if lead > 0 or (lead == 0 and grid.separator == ";") else "."
    return _File(
        mark=options.decimal or likely,
        mark_is_chosen=options.decimal is not None,
        mark_is_proven=len(set(votes)) == 1,
        separator=grid.separator,
        na_is_missing=any(found.uses_na() for found in surveys),
        keep_spellings=options.keep_spellings,
        rows=grid.row_numbers,
    )


def _stored_column(cells: Cells) -> Column | None:
    """The column, if the source stored all of it as numbers or as dates."""
    if isinstance(cells, list):
        return None
    kind = cells.type
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        local = pc.local_timestamp(cells) if getattr(kind, "tz", None) else cells
        dates = whole(local.cast(pa.timestamp("us"), safe=False))
        return Column("date", cells, dates.to_numpy(zero_copy_only=False))
    if pa.types.is_integer(kind):
        if any(abs(end or 0) > EXACT_WHOLE for end in pc.min_max(cells).as_py().values()):
            return None
    elif not (pa.types.is_floating(kind) or pa.types.is_decimal(kind)):
        return None
    # Through text, a decimal becomes the float nearest to it.
    exact = cells.cast(pa.string()) if pa.types.is_decimal(kind) else cells
    numbers = whole(exact.cast(pa.float64(), safe=False))
    return Column("number", cells, numbers.to_numpy(zero_copy_only=False))


def _finite(name: str, column: Column, file: _File) -> Column:
    if column.kind == "number" and (infinite := np.isinf(column.values)).any():
        file.notes.append(receipt.infinite(name, file.rows[infinite]))
        column = replace(column, values=np.where(infinite, np.nan, column.values))
    if column.kind in ("number", "date") and np.isnan(column.values).all():
        return Column("empty", column.cells, np.full(len(file.rows), np.nan))
    return replace(column, mark=file.mark)


def _settle(name: str, found: Survey, file: _File) -> Column:
    if not found.proven:
        found = found.under(file.mark)
    elif file.mark_is_chosen and (chosen := found.under(file.mark)).gaps:
        found = chosen
    mark = found.reading.mark if found.reading else file.mark
    open_question = found.proven is False and not file.mark_is_chosen
    if open_question and file.separator == "," and mark == ".":
        # Between commas, 1.286 is never a thousand.
        open_question = bool(mask(pc.match_substring(found.spellings.text, ",")).any())
    blank = Column(
        "empty",
        found.cells,
        None,
        found.spellings,
        found.stored,
        mark,
        ambiguous=open_question and not file.mark_is_proven,
    )
    if not (found.reading and found.gaps):
        return _as_dates(name, blank, found.spellings, file) or _as_labels(name, blank, file)
    file.notes += receipt.number_format(name, found, open_question)
    file.notes += receipt.gaps(name, "number", found.spellings, found.gaps, file.rows)
    return replace(blank, kind="number", values=found.numbers())


def _as_dates(name: str, blank: Column, spellings: Spellings, file: _File) -> Column | None:
    dates = read_dates(spellings.text)
    if dates is None:
        return None
    failed = np.isnat(dates.values)
    gaps = Gaps.among(spellings.text, failed)
    if spellings.count(gaps.unreadable) > UNREADABLE_SHARE * spellings.count(~failed):
        return None
    file.notes.append(receipt.dates(name, dates.ambiguous))
    file.notes += receipt.gaps(name, "date", spellings, gaps, file.rows)
    return replace(blank, kind="date", values=spellings.by_row(dates.values))


def _as_labels(name: str, blank: Column, file: _File) -> Column:
    spellings = blank.spellings
    assert spellings is not None
    if spellings.hardly_repeat():
        return _as_text(name, blank, spellings, file)
    spellings = spellings.distinct()
    assert spellings.codes is not None and spellings.counts is not None
    filled = spellings.count(mask(pc.not_equal(spellings.text, "")))
    if len(spellings.text) > max(_FEW_LABELS, filled / 2) + 1:
        return _as_text(name, blank, spellings, file)

    written = spellings.text.to_pylist()
    markers = markers_among(written, file.na_is_missing)
    is_marker = np.array([fold(spelling) in markers for spelling in written], bool)
    entries = compress(zip(written, spellings.counts.tolist(), strict=True), ~is_marker)
    counts = {spelling: count for spelling, count in entries if spelling.strip(SPACES)}
    file.notes += receipt.markers(name, spellings, is_marker, file.rows)
    if not counts:
        return replace(blank, values=np.full(len(file.rows), np.nan))
    kept = name in file.keep_spellings
    levels = {spelling: spelling for spelling in counts} if kept else merge_spellings(counts)
    file.notes += receipt.merges(name, levels, counts)
    labels = to_labels(spellings.codes, [levels.get(spelling) for spelling in written])
    return replace(blank, kind="category", values=labels, spellings=spellings)


def _as_text(name: str, blank: Column, spellings: Spellings, file: _File) -> Column:
    """Identifiers and free text: trimmed but never merged, since "aB1" and "Ab1" are two."""
    text = trimmed(spellings.text)
    if name in file.keep_spellings or text.equals(spellings.text):
        text = spellings.text
    else:
        file.notes.append(receipt.trimmed_text(name))
    is_marker = is_among(pc.ascii_lower(text), markers_among((), file.na_is_missing))
    file.notes += receipt.markers(name, spellings, is_marker, file.rows)
    if (missing := is_marker | mask(pc.equal(text, ""))).any():
        text = pc.if_else(missing, None, text)
    values = text if spellings.codes is None else text.take(spellings.codes)
    return replace(blank, kind="text", values=values)
