"""The notes about single columns. A message never quotes the data; its detail may."""

from dataclasses import replace

import numpy as np

from logreg.messages import say, say_count
from logreg.tables.arrays import SPACES, spell_number
from logreg.tables.cells.amounts import Gaps
from logreg.tables.cells.inspection import Inspection
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.spellings import Spellings
from logreg.tables.quoting import (
    LISTED,
    counted_cells,
    listed_start,
    named_rows,
    quoted_cell,
    renamings,
)
from logreg.tables.records import Answer, Note
from logreg.tables.words import composed
from logreg.wording import listed, quoted_column


def number_format(name: str, found: Inspection, ambiguous: bool) -> list[Note]:
    assert found.plain is not None
    numbers, mark, formats = found.plain.numbers, found.plain.mark, found.plain.formats
    notes = []
    if mark == "," and any(found.evidence):
        formats = (say("a decimal comma"), *formats)
    if formats:
        message = say(
            "{name} was read as numbers with {formats}.",
            name=quoted_column(name),
            formats=listed(formats, len(formats)),
        )
        notes.append(Note("number_format", message, name))
    if found.stored is not None and (as_text := int((~np.isnan(numbers)).sum())):
        message = say_count(
            "{name} had {count} number stored as text, read as numbers.",
            "{name} had {count} numbers stored as text, read as numbers.",
            as_text,
            name=quoted_column(name),
        )
        notes.append(Note("number_format", message, name))
    if ambiguous:
        if mark == ",":
            message = say(
                "The numbers in {name} can be read in two ways, and the comma was "
                "taken as the decimal mark; if that is wrong, choose the other decimal mark.",
                name=quoted_column(name),
            )
        else:
            message = say(
                "The numbers in {name} can be read in two ways, and the point was "
                "taken as the decimal mark; if that is wrong, choose the other decimal mark.",
                name=quoted_column(name),
            )
        cells = zip(found.spellings.text[:1000].to_pylist(), numbers.tolist(), strict=False)
        examples = (
            say(
                "{cell} was read as {number}.",
                cell=quoted_cell(cell.strip()),
                number=spell_number(number),
            )
            for cell, number in cells
            if ("," in cell or "." in cell) and not np.isnan(number)
        )
        notes.append(Note("ambiguous_number", message, name, next(examples, "")))
    return notes


def gaps(name: str, kind: str, spellings: Spellings, found: Gaps, rows: np.ndarray) -> list[Note]:
    found = found.among_measurements(spellings.text)
    notes = markers(name, spellings, found.markers, rows)
    if found.unreadable.any():
        at = np.flatnonzero(spellings.by_row(found.unreadable))
        cells = spellings.cells().take(at[:LISTED]).to_pylist()
        found_in = [
            say("{cell} in row {number}", cell=quoted_cell(cell), number=rows[i])
            for i, cell in zip(at, cells, strict=False)
        ]
        detail = say("Found {cells}.", cells=listed_start(found_in, len(at)))
        notes.append(Note("unreadable", _unreadable(name, kind, rows[at]), name, detail))
    return notes


def _unreadable(name: str, kind: str, rows: np.ndarray) -> str:
    if kind == "date":
        return say_count(
            "In {name}, {count} cell could not be read as a date and counts as missing ({where}).",
            "In {name}, {count} cells could not be read as a date and count as missing ({where}).",
            len(rows),
            name=quoted_column(name),
            where=named_rows(rows),
        )
    return say_count(
        "In {name}, {count} cell could not be read as a number and counts as missing ({where}).",
        "In {name}, {count} cells could not be read as a number and count as missing ({where}).",
        len(rows),
        name=quoted_column(name),
        where=named_rows(rows),
    )


def markers(name: str, spellings: Spellings, chosen: np.ndarray, rows: np.ndarray) -> list[Note]:
    if not chosen.any():
        return []
    at = rows[spellings.by_row(chosen)]
    used = {cell.strip(SPACES) for cell in spellings.text.filter(chosen).unique().to_pylist()}
    message = say_count(
        "In {name}, {count} cell marked {markers} counts as missing ({where}).",
        "In {name}, {count} cells marked {markers} count as missing ({where}).",
        len(at),
        name=quoted_column(name),
        markers=listed(sorted(map(quoted_cell, used)), LISTED),
        where=named_rows(at),
    )
    return [Note("missing_markers", message, name)]


def infinite(name: str, rows: np.ndarray) -> Note:
    message = say_count(
        "In {name}, {count} infinite value counts as missing ({where}).",
        "In {name}, {count} infinite values count as missing ({where}).",
        len(rows),
        name=quoted_column(name),
        where=named_rows(rows),
    )
    return Note("unreadable", message, name)


def merges(context: Context, levels: dict[str, str], counts: dict[str, int]) -> None:
    name, options = context.name, context.options
    changed = sorted((level, old) for old, level in levels.items() if composed(old) != level)
    if not changed:
        return
    message = say(
        "In {name}, labels that differ only in case, spaces or a full stop were made the same "
        "({cells}).",
        name=quoted_column(name),
        cells=counted_cells(sum(counts[old] for _, old in changed)),
    )
    detail = renamings({old: level for level, old in changed}, counts)
    apart = replace(options, keep_spellings=(*options.keep_spellings, name))
    context.note("merged_labels", message, detail, Answer(say("Undo this merge"), apart))


def trimmed_text(name: str) -> Note:
    return Note(
        "trimmed",
        say("In {name}, spaces around the text were removed.", name=quoted_column(name)),
        name,
    )
