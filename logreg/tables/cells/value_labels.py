"""Columns of codes that the file gives names to, as SPSS and Stata do."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.tables.arrays import mask, spell
from logreg.tables.cells.labels import to_labels
from logreg.tables.records import Declared, Grid, Note, listed, named_rows, quoted
from logreg.wording import counted

_NO_ANSWER = re.compile(r"(?i)missing|refus|(don.?t|not) know|unknown|no answer|not applic|n/a")


def apply_value_labels(grid: Grid, position: int, name: str) -> list[Note]:
    """Make the column a category if most of its values have names."""
    labels, ordered = grid.value_labels[position]
    codes = grid.columns[position]
    assert not isinstance(codes, list)
    values = sorted(value for value in codes.unique().drop_null().to_pylist() if value != "")
    labelled = [value for value in values if value in labels]
    if len(labelled) * 2 <= len(values):
        # Among measurements, a label such as "refused" marks a code, declared or not.
        non_answers = [value for value in labelled if _NO_ANSWER.search(labels[value])]
        return _blank(grid, position, name, non_answers) if non_answers else []

    uses = Counter(labels[value].strip() for value in labelled)
    names = [_level(value, labels.get(value, "").strip(), uses) for value in values]
    indices = pc.index_in(codes, pa.array(values, codes.type)).fill_null(-1).to_numpy()
    is_text = any(isinstance(value, str) for value in values)
    numbers = None if is_text else codes.cast(pa.float64()).to_numpy(zero_copy_only=False)
    grid.declared[position] = Declared(to_labels(indices, names, sort=False), ordered, numbers)
    # Written back out, a code would lose its meaning, so a cell is its label.
    spelled = labels | dict(zip(values, names, strict=True))
    stored = pa.array(grid.shown.get(position, codes)).dictionary_encode()
    written = [spelled.get(code) or spell(code) for code in stored.dictionary.to_pylist()]
    grid.shown[position] = pa.array(written, pa.string()).take(stored.indices)
    each = [f"{spell(value)} is {quoted(labels[value])}" for value in labelled]
    message = f"The codes in “{name}” were replaced by their value labels."
    return [Note("value_labels", message, name, f"{listed(each)}.")]


def _blank(grid: Grid, position: int, name: str, non_answers: list[Any]) -> list[Note]:
    codes = grid.columns[position]
    assert not isinstance(codes, list)
    missing: np.ndarray = mask(pc.is_in(codes, pa.array(non_answers, codes.type)))
    grid.shown.setdefault(position, codes)
    grid.columns[position] = pc.if_else(missing, None, codes)
    rows = grid.row_numbers[missing]
    message = (
        f"In “{name}”, codes labelled as no answer leave {counted(len(rows), 'cell')} missing "
        f"({named_rows(rows)})."
    )
    detail = f"The codes are {listed([spell(code) for code in non_answers])}."
    return [Note("missing_codes", message, name, detail)]


def _level(value: Any, label: str, uses: Counter[str]) -> str:
    """The label, with its code if another code has the same label."""
    if not label:
        return spell(value)
    return label if uses[label] == 1 else f"{label} ({spell(value)})"
