"""The notes about single columns. A message never quotes the data; its detail may."""

from dataclasses import replace

import numpy as np

from logreg.tables.arrays import SPACES, spell_number
from logreg.tables.cells.amounts import Gaps
from logreg.tables.cells.inspection import Inspection
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.spellings import Spellings
from logreg.tables.records import LISTED, Answer, Note, listed, named_rows, quoted
from logreg.wording import counted

_MARK_NAMES = {".": "point", ",": "comma"}


def number_format(name: str, found: Inspection, ambiguous: bool) -> list[Note]:
    assert found.plain is not None
    numbers, mark, formats = found.plain.numbers, found.plain.mark, found.plain.formats
    notes = []
    if mark == "," and any(found.evidence):
        formats = ("a decimal comma", *formats)
    if formats:
        message = f"“{name}” was read as numbers with {', '.join(formats)}."
        notes.append(Note("number_format", message, name))
    if found.stored is not None and (as_text := int((~np.isnan(numbers)).sum())):
        message = f"“{name}” had {counted(as_text, 'number')} stored as text, read as numbers."
        notes.append(Note("number_format", message, name))
    if ambiguous:
        message = (
            f"The numbers in “{name}” can be read in two ways, and the {_MARK_NAMES[mark]} was "
            "taken as the decimal mark; if that is wrong, choose the other decimal mark."
        )
        cells = zip(found.spellings.text[:1000].to_pylist(), numbers.tolist(), strict=False)
        examples = (
            f"{quoted(cell.strip())} was read as {spell_number(number)}."
            for cell, number in cells
            if ("," in cell or "." in cell) and not np.isnan(number)
        )
        notes.append(Note("ambiguous_number", message, name, next(examples, "")))
    return notes


def gaps(name: str, kind: str, spellings: Spellings, found: Gaps, rows: np.ndarray) -> list[Note]:
    notes = markers(name, spellings, found.markers, rows)
    if found.unreadable.any():
        at = np.flatnonzero(spellings.by_row(found.unreadable))
        cells = spellings.cells().take(at[:LISTED]).to_pylist()
        message = (
            f"In “{name}”, {counted(len(at), 'cell')} could not be read as a {kind} and "
            f"{_counts(len(at))} as missing ({named_rows(rows[at])})."
        )
        found_in = [f"{quoted(cell)} in row {rows[i]}" for i, cell in zip(at, cells, strict=False)]
        notes.append(Note("unreadable", message, name, f"Found {listed(found_in, len(at))}."))
    return notes


def markers(name: str, spellings: Spellings, chosen: np.ndarray, rows: np.ndarray) -> list[Note]:
    if not chosen.any():
        return []
    at = rows[spellings.by_row(chosen)]
    used = {cell.strip(SPACES) for cell in spellings.text.filter(chosen).unique().to_pylist()}
    message = (
        f"In “{name}”, {counted(len(at), 'cell')} marked {listed(sorted(map(quoted, used)))} "
        f"{_counts(len(at))} as missing ({named_rows(at)})."
    )
    return [Note("missing_markers", message, name)]


def infinite(name: str, rows: np.ndarray) -> Note:
    message = (
        f"In “{name}”, {counted(len(rows), 'infinite value')} {_counts(len(rows))} as missing "
        f"({named_rows(rows)})."
    )
    return Note("unreadable", message, name)


def merges(context: Context, levels: dict[str, str], counts: dict[str, int]) -> None:
    name, options = context.name, context.options
    changed = sorted((level, old) for old, level in levels.items() if old != level)
    if not changed:
        return
    message = (
        f"In “{name}”, labels that differ only in case, spaces or a full stop were made the same "
        f"({counted(sum(counts[old] for _, old in changed), 'cell')})."
    )
    each = (f"{quoted(old)} → {quoted(level)} ({counts[old]:,})" for level, old in changed)
    apart = replace(options, keep_spellings=(*options.keep_spellings, name))
    context.note("merged_labels", message, "; ".join(each) + ".", Answer("Undo this merge", apart))


def trimmed_text(name: str) -> Note:
    return Note("trimmed", f"In “{name}”, spaces around the text were removed.", name)


def _counts(count: int) -> str:
    return "counts" if count == 1 else "count"
