"""Decide what each column of a grid is, and write down what that did to its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from logreg.parallel import each
from logreg.tables.arrays import MAX_THREADS, matches, spell
from logreg.tables.cells import units
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.inspection import Inspection, compacted, inspect_text
from logreg.tables.cells.label_columns import date_column, declared_column, label_column
from logreg.tables.cells.number_columns import decide_labelled, stored_numbers, written_numbers
from logreg.tables.cells.rules import boxes, day_numbers, declared, stray_marks, weights
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.stored import stored_column
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.cells.value_labels import labelled_category, level_names
from logreg.tables.read_options import Mark, ReadOptions
from logreg.tables.records import CellGrid, Note, Question
from logreg.tables.words import IDENTIFIER_NAME


class Typed(NamedTuple):
    columns: list[TypedColumn]
    notes: list[Note]
    questions: list[Question]
    mark: Mark | None  # the file's decimal mark
    weights: dict[str, str]  # "counts" or "survey" to the column that was said to be that


@dataclass(frozen=True)
class _File:
    """What the file as a whole says about its columns."""

    mark: Mark
    mark_is_chosen: bool
    mark_is_proven: bool
    separator: str | None
    na_is_missing: bool


def type_columns(grid: CellGrid, names: Sequence[str], options: ReadOptions) -> Typed:
    """Empties `grid.columns`."""
    contexts = [Context(name, grid.row_numbers, options) for name in names]
    rows = len(grid.row_numbers)

    def first_look(position: int) -> tuple[TypedColumn, Inspection | None]:
        return _first_look(grid, position, contexts[position])

    positions = range(len(names))
    looks = list(each(first_look, positions, rows, MAX_THREADS))
    inspections = [found for _, found in looks if found]
    file = _judge_file(inspections, grid, options)

    def settle(position: int) -> TypedColumn:
        (column, found), context = looks[position], contexts[position]
        if found:
            column = _settle(context, column, found, file)
        else:
            column = replace(column, mark=file.mark)
            column = stored_numbers(context, column) if column.kind == "number" else column
        return day_numbers.decide(context, column)

    columns = list(each(settle, positions, rows, MAX_THREADS))
    by_name = dict(zip(names, columns, strict=True))
    roles = {
        role: context.name
        for position, context in enumerate(contexts)
        if position != grid.weight and (role := weights.decide(context, by_name))
    }
    has_mark = grid.separator is not None or any(found.amounts for found in inspections)
    return Typed(
        columns,
        [note for context in contexts for note in context.notes],
        [question for context in contexts for question in context.questions],
        file.mark if has_mark else None,
        roles,
    )


def _first_look(
    grid: CellGrid, position: int, context: Context
) -> tuple[TypedColumn, Inspection | None]:
    """The column, or a blank one and the inspection of its text."""
    # Taking the cells out of the grid frees each column as soon as it is compacted.
    values, grid.columns[position] = grid.columns[position], []
    cells = grid.shown.get(position, values)
    value_labels = grid.value_labels.get(position)
    labels = value_labels.names if value_labels else {}
    label, unit = units.split_name(grid.labels.get(position, context.name))
    unit = units.usual(grid.units.get(position, "")) or unit or units.split_name(context.name)[1]
    reading = Reading(separator=grid.separator or "", unit=unit)
    reading = reading.with_missing([*_hidden_codes(values, cells), *context.missing_codes])
    if (absent := declared.find(context, values, labels)) is not None:
        values = declared.emptied(values, absent)

    column, found = None, None
    if position in grid.declared:
        column = declared_column(cells, grid.declared[position], absent, reading)
    elif value_labels and not isinstance(values, list):
        reading = decide_labelled(context, values, labels, reading)
        column = labelled_category(context, values, cells, value_labels, reading)
    if (column := column or stored_column(values, cells, reading)) is None:
        found = inspect_text(values, grid.truth, context.choice("limits") != "off")
        cells = compacted(cells, found) if values is cells else cells
        column = TypedColumn("empty", cells, None, found.spellings, found.stored, reading=reading)
    names = level_names(labels)
    return replace(
        column, label=label, unit=unit, stated_unit=unit, code_names=names, absent=absent
    ), found


def _hidden_codes(values: object, shown: object) -> list[str]:
    """The codes that the file declares missing, which its reader has taken out."""
    if values is shown or isinstance(values, list) or isinstance(shown, list):
        return []
    assert isinstance(values, pa.Array | pa.ChunkedArray)
    assert isinstance(shown, pa.Array | pa.ChunkedArray)
    if shown.type != values.type or not values.null_count:
        return []
    hidden = shown.filter(values.is_null()).drop_null().unique().to_pylist()
    return sorted(filter(None, map(spell, hidden)))


def _judge_file(inspections: list[Inspection], grid: CellGrid, options: ReadOptions) -> _File:
    votes = [found.plain.mark for found in inspections if found.plain and _has_a_vote(found)]
    lead = votes.count(",") - votes.count(".")
    # Spreadsheets separate with semicolons where the comma is taken for decimals.
    likely: Mark = "," if lead > 0 or (lead == 0 and grid.separator == ";") else "."
    return _File(
        mark=options.decimal or likely,
        mark_is_chosen=options.decimal is not None,
        mark_is_proven=len(set(votes)) == 1,
        separator=grid.separator,
        na_is_missing=any(found.uses_na() for found in inspections),
    )


def _has_a_vote(found: Inspection) -> bool:
    if not (found.amounts and found.evidence.proves) or found.boxes:
        return False
    proving = found.evidence.proving
    return proving > stray_marks.FEW or not stray_marks.are_slips(
        proving, found.spellings.count(~np.isnan(found.amounts.numbers)) - proving
    )


def _settle(context: Context, blank: TypedColumn, found: Inspection, file: _File) -> TypedColumn:
    if _is_boxes(found, file) and context.choice("boxes") != "off":
        boxes.note(context)
        blank = replace(blank, mark=file.mark, reading=blank.reading.with_rule("boxes"))
        return label_column(context, blank, file.na_is_missing)
    found, is_open = _choose_mark(found, file)
    blank = replace(
        blank,
        mark=found.plain.mark if found.plain else file.mark,
        ambiguous=is_open and not file.mark_is_proven,
    )
    if found.amounts and not _are_identifiers(context.name, found):
        return written_numbers(context, blank, found, is_open)
    if found.plain and found.plain.unit:
        blank = replace(blank, reading=replace(blank.reading, unit=found.plain.unit))
    return date_column(context, blank) or label_column(context, blank, file.na_is_missing)


def _are_identifiers(name: str, found: Inspection) -> bool:
    """Whether cells such as 207a, among numbers, name someone and are no slips."""
    if found.amounts is None or not IDENTIFIER_NAME.search(name):
        return False
    odd = found.spellings.text.filter(found.amounts.gaps.unreadable)
    return bool(matches(odd, r"\d.*\pL|\pL.*\d|\d[-_/]\d").any())


def _is_boxes(found: Inspection, file: _File) -> bool:
    if found.boxes in (None, "certain") or file.mark == ",":
        return found.boxes == "certain"
    return found.boxes == "likely" or file.mark_is_proven or file.mark_is_chosen


def _choose_mark(found: Inspection, file: _File) -> tuple[Inspection, bool]:
    """The inspection under the column's mark, and whether its cells leave that open."""
    if found.plain is None:
        return found, False
    evidence, mark = found.evidence, found.plain.mark
    if file.mark_is_chosen:
        chosen = found.under(file.mark)
        fits = chosen.amounts and 2 * found.spellings.count(chosen.amounts.stray) <= evidence.total
        return chosen if fits or not evidence.proves else found, False
    # Between commas, 1.286 is never a thousand.
    has_points = file.separator == "," and evidence.either > 0 and not _has_open(found, ",")
    is_outvoted = has_points and evidence.either >= stray_marks.MANY_TIMES * evidence.proving
    if evidence.proves and not is_outvoted:
        return found, False
    if has_points and (evidence.proving or file.mark == "."):
        return found.under("."), False
    if evidence.proving and mark == file.mark:
        return found, False
    # Where the file gives no other hint, 0,5 does not disagree with 1,286, but explains it.
    is_hinted = file.mark_is_proven or file.separator in (",", ";")
    if evidence.proving > evidence.opposing and not is_hinted and _has_open(found, mark):
        return found, True
    return found.under(file.mark), evidence.either > 0


def _has_open(found: Inspection, mark: Mark) -> bool:
    """Whether a cell has this mark before three digits."""
    return bool(matches(found.written(), rf"\d[{mark}]\d{{3}}(?:\D|$)").any())
