"""Codes and words that the user says stand for a missing value."""

from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import as_text, mask, spell, trimmed, whole
from logreg.tables.cells.numbers import read_numbers
from logreg.tables.cells.rules import codes
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.spellings import is_among
from logreg.tables.records import Answer, Cells
from logreg.wording import listed, quoted_column


def find(context: Context, cells: Cells, labels: Mapping[Any, str]) -> np.ndarray | None:
    """The rows that hold one, if any do. A code can also be declared by its label."""
    if not (declared := context.missing_codes):
        return None
    folded = {code.lower() for code in declared}
    by_label = [spell(code) for code, label in labels.items() if label.strip().lower() in folded]
    rows = _holding(cells, [*declared, *by_label])
    if not rows.any():
        return None
    context.note(
        "declared_codes",
        say(
            "In {name}, a code that was declared missing is in {cells}.",
            name=quoted_column(context.name),
            cells=context.cells(rows),
        ),
        say("Declared: {codes}.", codes=listed(declared)),
        Answer(say("Keep as values"), context.as_real(declared)),
    )
    return rows


def _holding(cells: Cells, declared: list[str]) -> np.ndarray:
    numbers = codes.as_numbers(declared)
    if not isinstance(cells, list) and pa.types.is_floating(cells.type):
        return mask(pc.is_in(cells, pa.array(numbers).cast(cells.type)))
    encoded = whole(as_text(cells).dictionary_encode())
    text = pc.utf8_lower(trimmed(encoded.dictionary))
    spellings = (normalize(form, code.lower()) for code in declared for form in ("NFC", "NFD"))
    found = is_among(text, frozenset(spellings))
    if numbers:
        bare = pc.utf8_rtrim(text, "% ")
        point, comma = (read_numbers(bare, mark).numbers for mark in (".", ","))
        found = found | np.isin(np.where(np.isnan(point), comma, point), numbers)
    return found[encoded.indices.to_numpy()]


def emptied(cells: Cells, rows: np.ndarray) -> Cells:
    if isinstance(cells, list):
        return [None if is_code else cell for cell, is_code in zip(cells, rows, strict=True)]
    return cells.take(pa.array(np.arange(len(rows)), mask=rows))
