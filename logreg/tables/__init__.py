"""Bytes to a typed Table, with a receipt of what was done on the way."""

from logreg.tables.formats import FILE_TYPES
from logreg.tables.formats.decoding import ENCODINGS
from logreg.tables.limits import MAX_BYTES
from logreg.tables.read_options import ReadOptions
from logreg.tables.reading import read_pasted, read_table
from logreg.tables.records import Answer, Labels, Note, Question, SetAside
from logreg.tables.table import Table
from logreg.tables.words import NO_WORDS, YES_WORDS, fold_label

__all__ = [
    "ENCODINGS",
    "FILE_TYPES",
    "MAX_BYTES",
    "NO_WORDS",
    "YES_WORDS",
    "Answer",
    "Labels",
    "Note",
    "Question",
    "ReadOptions",
    "SetAside",
    "Table",
    "fold_label",
    "read_pasted",
    "read_table",
]
