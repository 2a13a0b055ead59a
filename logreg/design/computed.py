"""A table with the columns that the settings compute, and those steps in words."""

from dataclasses import dataclass, fields, replace

import numpy as np

from logreg.design.formulas import OPERATIONS, Computed, ancestors, as_days
from logreg.design.recipes import Recipe, SourceColumn
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.memo import latest
from logreg.messages import paragraph, say, say_count, spoken
from logreg.tables import Note, Table, fold_label
from logreg.tables.cells import units
from logreg.tables.cells.rules.codes import as_numbers
from logreg.tables.cells.rules.labelled_codes import NO_ANSWER
from logreg.wording import listed, named, named_columns, quoted, quoted_column

MOST_NAMED = 30


@dataclass(frozen=True, eq=False, repr=False)
class PreparedTable(Table):
    """Its last columns are the results of `steps`."""

    steps: tuple[Computed, ...] = ()


def steps_of(table: Table) -> tuple[Computed, ...]:
    return table.steps if isinstance(table, PreparedTable) else ()


def prepared(table: Table, settings: Settings) -> Table:
    """With the computed columns after the file's. A table that has them already is returned."""
    steps = tuple(step for step in settings.computed if step not in steps_of(table))
    return _with_steps(table, steps) if steps else table


@latest
def _with_steps(table: Table, steps: tuple[Computed, ...]) -> Table:
    for step in steps:
        table = with_step(table, step)
    return table


def with_step(table: Table, step: Computed) -> Table:
    if is_taken(table, step.name):
        raise DataError(
            say(
                "There is already a column {name}. Give the computed column another name.",
                name=quoted(step.name),
            )
        )
    if absent := [name for name in step.columns if name not in table.columns]:
        raise DataError(
            say(
                "There is no column {absent} to compute {name} from.",
                absent=named(absent, last="or"),
                name=quoted(step.name),
            )
        )
    results = step.apply(_inputs(table, step))
    wider = table.with_column(
        step.name, results, _unit(table, step), table.decimal(step.columns[0])
    )
    note = Note("computed", paragraph(described(step), *losses(wider, step)), step.name)
    result = PreparedTable(**{field.name: getattr(wider, field.name) for field in fields(Table)})
    return replace(result, notes=(*table.notes, note), steps=(*steps_of(table), step))


def _inputs(table: Table, step: Computed) -> list[np.ndarray]:
    return [days(table, x) if step.takes_dates else numbers(table, x) for x in step.columns]


def recipe_for(table: Table, name: str) -> Recipe:
    """How a column of a prepared table came from the file's cells."""
    needed = ancestors(steps_of(table), name)
    steps = tuple(step for step in steps_of(table) if step.name in needed)
    needed -= {step.name for step in steps}
    sources = [SourceColumn.learn(table, x) for x in table.columns if x in needed]
    if steps:
        sources = [
            replace(x, reading=x.reading.with_missing(_non_answer_codes(table, x.column)))
            for x in sources
        ]
    return Recipe(tuple(sources), steps)


def is_computed(table: Table, name: str) -> bool:
    return any(step.name == name for step in steps_of(table))


def is_taken(table: Table, name: str) -> bool:
    """Whatever its case, since scoring finds columns so."""
    return fold_label(name) in map(fold_label, table.columns)


def free_name(table: Table, operation: str, columns: tuple[str, ...]) -> str:
    """A name that says what the column is, and that the table does not have yet."""
    names = {"first": columns[0], "last": columns[-1], "items": listed(columns, 3)}
    name = stem = spoken(
        {
            "log": say("log of {first}", **names),
            "log1p": say("log of 1 + {first}", **names),
            "ratio": say("{first} / {last}", **names),
            "difference": say("{first} minus {last}", **names),
            "sum": say("sum of {items}", **names),
            "mean": say("mean of {items}", **names),
            "days": say("days from {first} to {last}", **names),
            "year": say("year of {first}", **names),
            "month": say("month of {first}", **names),
        }[operation]
    )
    copies = 1
    while is_taken(table, name):
        copies += 1
        name = f"{stem} ({copies})"
    return name


def days(table: Table, name: str) -> np.ndarray:
    """A column of dates, as whole days since 1970."""
    if table.kinds[name] != "date":
        raise DataError(say("{column} holds no dates.", column=quoted_column(name)))
    return as_days(table.frame[name].to_numpy())


def numbers(table: Table, name: str) -> np.ndarray:
    if table.kinds[name] == "date" or np.isnan(table.numbers(name)).all():
        raise DataError(
            say("{column} holds no numbers to compute with.", column=quoted_column(name))
        )
    values, codes = table.numbers(name), _non_answer_codes(table, name)
    return np.where(np.isin(values, as_numbers(codes)), np.nan, values) if codes else values


def _non_answer_codes(table: Table, name: str) -> list[str]:
    """A category keeps "9 = refused" as a level, but that is no amount to add up."""
    names = table.code_names(name) if table.kinds[name] == "category" else {}
    return [code for code, text in names.items() if NO_ANSWER.search(text)]


def _unit(table: Table, step: Computed) -> str:
    if step.operation == "days":
        return "days"
    known = {name: table.unit(name) for name in step.columns if table.unit(name)}
    if not (known and OPERATIONS[step.operation].keeps_unit):
        return ""
    first, unit = next(iter(known.items()))
    for name, other in known.items():
        if units.differ(unit, other):
            raise DataError(
                say(
                    "{first} is in {unit}, but {second} is in {other}. Columns that are added or "
                    "subtracted need the same unit.",
                    first=quoted_column(first),
                    unit=unit,
                    second=quoted_column(name),
                    other=other,
                )
            )
    return unit if len(known) == len(step.columns) else ""


def described(step: Computed) -> str:
    """A sentence that defines the column, fit for a methods paragraph."""
    names = {
        "name": quoted_column(step.name),
        "first": quoted_column(step.columns[0]),
        "last": quoted_column(step.columns[-1]),
        "items": named_columns(step.columns, MOST_NAMED),
    }
    return {
        "log": say("{name} is the natural logarithm of {first}.", **names),
        "log1p": say("{name} is the natural logarithm of 1 plus {first}.", **names),
        "ratio": say("{name} is {first} divided by {last}.", **names),
        "difference": say("{name} is {first} minus {last}.", **names),
        "sum": say("{name} is the sum of {items}, where none is missing.", **names),
        "mean": say("{name} is the mean of {items}, where at least half are present.", **names),
        "days": say("{name} is the number of calendar days from {first} to {last}.", **names),
        "year": say("{name} is the year of {first}.", **names),
        "month": say("{name} is the month of {first}, from 1 to 12.", **names),
    }[step.operation]


def losses(table: Table, step: Computed) -> list[str]:
    """A sentence for each cause of rows without a value, in a table that has the column."""
    lost, has_gap = np.isnan(table.numbers(step.name)), np.isnan(_inputs(table, step)).any(axis=0)
    sentences = []
    if count := np.count_nonzero(lost & ~has_gap):
        sentences.append(_undefined(step, int(count)))
    if count := np.count_nonzero(lost & has_gap):
        sentences.append(
            say_count(
                "{count} {row} gets no value, because of a gap in what it is computed from.",
                "{count} {rows} get no value, because of gaps in what it is computed from.",
                int(count),
            )
        )
    return sentences


def _undefined(step: Computed, count: int) -> str:
    column = quoted_column(step.columns[-1])
    return {
        "log": say_count(
            "{count} {row} gets no value, because {column} is 0 or less there.",
            "{count} {rows} get no value, because {column} is 0 or less there.",
            count,
            column=column,
        ),
        "log1p": say_count(
            "{count} {row} gets no value, because {column} is −1 or less there.",
            "{count} {rows} get no value, because {column} is −1 or less there.",
            count,
            column=column,
        ),
        "ratio": say_count(
            "{count} {row} gets no value, because {column} is 0 there.",
            "{count} {rows} get no value, because {column} is 0 there.",
            count,
            column=column,
        ),
    }.get(step.operation) or say_count(
        "{count} {row} gets no value, because the result is too large.",
        "{count} {rows} get no value, because the result is too large.",
        count,
    )
