"""Tables with one column of interest, for the tests of the rules about cells."""

import csv
import io
from dataclasses import asdict

from logreg.tables import read_table

AGES = list(range(18, 80))
SCALE = [1, 2, 3, 4, 5] * 8


def as_csv(separator=",", **columns):
    text = io.StringIO()
    rows = zip(*columns.values(), strict=True)
    csv.writer(text, delimiter=separator).writerows([columns, *rows])
    return text.getvalue().encode()


def column(cells, separator=",", name="x", beside=None, **options):
    """A table whose first column has these cells, and whose second has `beside` throughout."""
    other = [beside or f"k{at % 2}" for at in range(len(cells))]
    return read_table(as_csv(separator, **{name: cells, "k": other}), header_row=1, **options)


def again(table, options):
    return read_table(table.source, **asdict(options))


def undone(table, kind):
    """Read again without what the first note of this kind did, which leaves no such note."""
    result = again(table, next(note for note in table.notes if note.kind == kind).undo)
    assert kind not in [note.kind for note in result.notes]
    return result


def answered(table, kind):
    """The table after each answer to its only question, which does not come back."""
    (question,) = table.questions
    assert question.kind == kind
    results = [again(table, answer.options) for answer in question.answers]
    assert not any(result.questions for result in results)
    return results
