"""From the options that were typed to how a file is read, and back."""

import shlex
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from logreg.cli.choices import as_spelled
from logreg.design.roles import check_names
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import ReadOptions, Table, read_table

READING = tuple(field.name for field in fields(ReadOptions))
# The fields whose entries start with a column, and the option that adds one entry.
BY_COLUMN = {
    "missing_codes": "--missing-code",
    "real_values": "--real-value",
    "same_labels": "--same-label",
    "cell_rules": "--cell-rule",
}


def read_as_typed(path: str, typed: dict[str, Any]) -> Table:
    parsers = {"missing_codes": _code, "real_values": _code, "cell_rules": _cell_rule}
    parsed: dict[str, Any] = {
        name: list(map(parse, typed.get(name, ()))) for name, parse in parsers.items()
    }
    options = ReadOptions(**typed | parsed)
    table = read_table(path, **vars(options))
    # Only the table tells how the columns that were typed in another case are spelled.
    entries: dict[str, Any] = {
        name: [
            (as_spelled(column, table.columns), *rest) for column, *rest in getattr(options, name)
        ]
        for name in BY_COLUMN
    }
    spelled = replace(options, **entries)
    check_names(table, spelled.named_columns())
    if spelled == options:
        return table
    assert isinstance(table.source, bytes)  # A pipe could not be read twice.
    return read_table(table.source, name=table.name, **vars(spelled))


def _code(word: str) -> tuple[str | None, str]:
    column, _, code = word.rpartition("=")
    return column or None, code


def _cell_rule(word: str) -> tuple[str | None, str, str]:
    rest, has_rule, choice = word.rpartition("=")
    if not has_rule:
        raise DataError(say("--cell-rule takes RULE=CHOICE or COLUMN=RULE=CHOICE, as in ticks=on."))
    return *_code(rest), choice


def options_for(wanted: ReadOptions, given: ReadOptions) -> str:
    """What to add to a command that reads by `given`, so that it reads by `wanted`."""
    return shlex.join(word for name in READING for word in _words(name, wanted, given))


def _words(name: str, wanted: ReadOptions, given: ReadOptions) -> Iterator[str]:
    new, old = getattr(wanted, name), getattr(given, name)
    option = BY_COLUMN.get(name, "--" + name.replace("_", "-"))
    if not isinstance(new, tuple):
        yield from (option, str(new)) if new != old else ()
        return
    for entry in (x for x in new if x not in old):
        if name == "same_labels":
            yield from (option, *entry)
        elif name in BY_COLUMN:
            yield from (option, "=".join(part for part in entry if part is not None))
        else:
            yield from (option, entry)
