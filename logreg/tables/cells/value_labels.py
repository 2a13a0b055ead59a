"""Columns of codes that the file gives names to, as SPSS and Stata do."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logreg.messages import say
from logreg.tables.arrays import spell, whole
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.levels import to_labels
from logreg.tables.cells.rules import codes as code_rule
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.typed_column import TypedColumn
from logreg.tables.quoting import LISTED, quoted_cell
from logreg.tables.records import Cells, Note, ValueLabels
from logreg.wording import listed, quoted_column


def labelled_category(
    context: Context, codes: pa.Array, shown: Cells, given: ValueLabels, reading: Reading
) -> TypedColumn | None:
    """The column as a category, if most of its values have names."""
    labels, missing = given.names, code_rule.as_numbers(reading.missing)
    present = codes.unique().drop_null().to_pylist()
    values = sorted(value for value in present if value != "" and value not in missing)
    labelled = [value for value in values if value in labels]
    if len(labelled) * 2 <= len(values):
        return None
    names = level_names(labels)
    levels = [names.get(spell(value), spell(value)) for value in values]
    indices = pc.index_in(codes, pa.array(values, codes.type)).fill_null(-1).to_numpy()
    is_text = any(isinstance(value, str) for value in values)
    numbers = None if is_text else codes.cast(pa.float64()).to_numpy(zero_copy_only=False)
    # Written back out, a code would lose its meaning, so a cell is its label.
    stored = whole(pa.array(shown) if isinstance(shown, list) else shown).dictionary_encode()
    written = [names.get(code, code) for code in map(spell, stored.dictionary.to_pylist())]
    each = [
        say("{code} is {label}", code=spell(value), label=quoted_cell(labels[value]))
        for value in labelled
    ]
    message = say(
        "The codes in {name} were replaced by their value labels.", name=quoted_column(context.name)
    )
    detail = say("{meanings}.", meanings=listed(each, LISTED))
    context.notes.append(Note("value_labels", message, context.name, detail))
    return TypedColumn(
        "category",
        pa.array(written, pa.string()).take(stored.indices),
        to_labels(np.asarray(indices), levels, sort=False),
        stored=numbers,
        declared=True,
        ordered=given.ordered,
        reading=replace(reading, spellings=names),
    )


def level_names(labels: dict[Any, str]) -> dict[str, str]:
    """By code as text: its label, with the code if another has the same label."""
    uses = Counter(label.strip() for label in labels.values())
    return {
        spell(code): name if uses[name] == 1 else f"{name} ({spell(code)})"
        for code, label in labels.items()
        if (name := label.strip())
    }
