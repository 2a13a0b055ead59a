"""From a row's cells to each predictor's value: the twin of design/replay.py.

A database or a sheet holds typed cells, so less is replayed here than of a file's text. What is not
replayed leaves the row unscored, and never passes for a gap. docs/deploying.md has the list.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from logreg.analysis.portable.expressions import (
    UNKNOWN,
    Bands,
    Call,
    Input,
    Lookup,
    Node,
    Step,
    clipped,
    otherwise,
    total,
    when,
)
from logreg.design.formulas import DIGITS, Computed
from logreg.design.recipes import Recipe
from logreg.design.replay import replay
from logreg.design.settings import Settings
from logreg.design.variables import MISSING, Category, Variable, band_names, matching, merged
from logreg.tables import Labels, fold_label, words
from logreg.tables.cells.column_reading import Reading
from logreg.tables.cells.rules.codes import as_numbers

USUAL_MARKERS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "?", ".", "-")
USUAL_WORDS = ("yes", "y", "true", "1", "x", "no", "n", "false", "0", "male", "m", "female", "f")
VOCABULARY = {
    "synonyms": words.YES_WORDS
    | words.NO_WORDS
    | words.MALE_WORDS
    | words.FEMALE_WORDS
    | words.POSITIVE_WORDS
    | words.NEGATIVE_WORDS,
    "ticks": words.TICKS | words.YES_WORDS | words.NO_WORDS | {"0", "1"},
}
UNSCORED = -1  # In place of a level's position.
LARGEST = 1e150  # Any two numbers within this, and its inverse, can be multiplied or divided.


class Amount(NamedTuple):
    number: Node  # Unknown for a gap.
    legible: tuple[Node, ...]  # For each cell: 0 if it is a number or a gap, and otherwise unknown.


class Cells:
    """`values` has each predictor's number, or its level's position."""

    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self.inputs: dict[str, Step] = {}
        self._amounts: dict[tuple[str, Any], Amount] = {}
        self.values: dict[str, Node] = {}
        self.legible: dict[str, tuple[Node, ...]] = {}  # Unless all are known, there is no score.
        for name, variable in variables.items():
            self.values[name], self.legible[name] = self._value(variable)

    def _value(self, variable: Variable) -> tuple[Node, tuple[Node, ...]]:
        name, recipe = variable.column, variable.recipe
        if isinstance(variable, Category) and not (variable.cuts or recipe):
            return _level(variable, self._cell(name)), ()
        number, legible = self._computed(recipe) if recipe else self._read(name, variable.reading)
        if isinstance(variable, Category):
            number, takes_gaps = _level_of_number(variable, number), _gap_level(variable) >= 0
        else:
            takes_gaps = variable.fill is not None
        skips_gaps = recipe is not None and any(x.operation == "mean" for x in recipe.steps)
        return number, legible if takes_gaps or skips_gaps else ()

    def _cell(self, name: str) -> Step:
        return self.inputs.setdefault(name, Step("cell", name, Input(name)))

    def _read(self, name: str, reading: Reading, is_date: bool = False) -> Amount:
        cell = self._cell(name)
        found = Step("number", name, Call("day" if is_date else "number", cell))
        codes = as_numbers(reading.missing)
        markers = [*USUAL_MARKERS, *(x for x in reading.missing if not as_numbers([x]))]
        is_gap = Lookup(_texts(cell)[1], dict.fromkeys(_cases(markers), 0), any_case=True)
        legible = Step("legible", name, otherwise(0 * found, is_gap))
        number = found if is_date else _as_meant(found, reading.percent_from, codes)
        return self._amounts.setdefault((name, reading), Amount(number, (legible,)))

    def _computed(self, recipe: Recipe) -> Amount:
        dated = {name for step in recipe.steps if step.takes_dates for name in step.columns}
        read = {
            x.column: self._read(x.column, x.reading, x.column in dated) for x in recipe.sources
        }
        numbers = {name: amount.number for name, amount in read.items()}
        for step in recipe.steps:
            result = _operation(step, [numbers[name] for name in step.columns])
            numbers[step.name] = Step("computed", step.name, result)
        legible = tuple(x for amount in read.values() for x in amount.legible)
        return Amount(list(numbers.values())[-1], legible)


def _texts(cell: Step) -> tuple[Step, Step]:
    """As it is spelled, and without outer spaces. An empty cell gives empty text."""
    spelled = Step("text", cell.column, Call("text", cell))
    return spelled, Step("trimmed", cell.column, Call("trim", spelled))


def _as_meant(number: Step, percent_from: float | None, codes: Sequence[float]) -> Node:
    """A percentage that lacks its sign, and codes such as 999 for a missing value."""
    name = number.column
    typed: Node = number
    if percent_from is not None:
        number = Step("share", name, when(abs(number) < percent_from, number, number / 100.0))
        typed = Call("round", number * 1e8) / 1e6
    if not codes:
        return number
    is_code = otherwise(Lookup(typed, dict.fromkeys(codes, 1)), 0)
    return Step("uncoded", name, when(is_code > 0, UNKNOWN, number))


def _operation(step: Computed, inputs: list[Node]) -> Node:
    """The twin of design/formulas.py."""
    name, first, last = step.name, inputs[0], inputs[-1]
    match step.operation:
        case "log":
            return when(first > 0, Call("ln", first))
        case "log1p":
            return when(first > -1, Call("ln", 1.0 + first))
        case "ratio":
            return _ratio(name, first, last)
        case "difference":
            return _sum(name, [first, -1.0 * last])
        case "sum":
            return _sum(name, inputs)
        case "mean":
            present = total((otherwise(0 * x + 1.0, 0.0) for x in inputs), "present", name)
            mean = _ratio(name, _sum(name, [otherwise(x, 0.0) for x in inputs]), present)
            return when(present < len(inputs) / 2, UNKNOWN, mean)
        case "days":
            return last - first
        case "year" | "month":
            return Call(step.operation, first)
    raise NotImplementedError(step.operation)


def _ratio(name: str, above: Node, below: Node) -> Node:
    ratio = Step("ratio", name, when(abs(below) > 0, above / below))
    ratio = Step(
        "ratio", name, when(abs(ratio) < 1 / LARGEST, 0.0, clipped(ratio, -LARGEST, LARGEST))
    )
    return _rounded(name, ratio, abs(ratio))


def _sum(name: str, terms: list[Node]) -> Node:
    return _rounded(name, total(terms, "sum", name), total(map(abs, terms), "size", name))


def _rounded(name: str, result: Node, size: Node) -> Step:
    """Without binary noise, so that 0.3 − 0.1 falls in the band that starts at 0.2."""
    decimals = DIGITS + Call("floor", 0 - Call("log10", size))
    exact = when(size > 10.0**DIGITS, UNKNOWN, Call("power", 10.0, decimals))
    scale = Step("scale", name, when(size > 10.0 ** (DIGITS - 23), exact))
    return Step("rounded", name, otherwise(Call("round", result * scale) / scale, result))


def _position(variable: Category, level: str | None) -> int:
    return variable.levels.index(level) if level in variable.levels else UNSCORED


def _gap_level(variable: Category) -> int:
    return _position(variable, MISSING if MISSING in variable.levels else variable.other)


def _level_of_number(variable: Category, number: Node) -> Node:
    """Of a number that is cut into bands, or a computed one whose values are the levels."""
    if variable.cuts:
        key: Node = Bands(number, variable.cuts)
        names: dict[float, str] = dict(enumerate(band_names(variable.cuts)))
    else:
        key, names = (
            number,
            {float(x): x for x in (*variable.levels, *variable.merge) if _is_number(x)},
        )
    labels = merged(
        Labels(np.arange(len(names)), tuple(names.values())), variable.merge, variable.levels
    )
    positions = np.array(matching(labels.levels, variable.levels))[labels.codes].tolist()
    level: Node = Lookup(key, {x: at for x, at in zip(names, positions, strict=True) if at >= 0})
    unseen = 0 * number + _position(variable, variable.other)
    return _scored_level(variable, [level, unseen], _gap_level(variable))


def _scored_level(variable: Category, lookups: Sequence[Node], rest: int) -> Node:
    found = Step("match", variable.column, otherwise(*lookups, rest))
    return Step("level", variable.column, when(found < 0, UNKNOWN, found))


def _level(variable: Category, cell: Step) -> Node:
    """Tables of spellings and numbers, each with the level that scoring itself gives it."""
    spellings, rest = _spellings(variable), _position(variable, variable.other)
    texts = _as_scored(variable, spellings)
    numbers = _as_scored(variable, _numbers(spellings))
    if {"true", "false"} <= set(map(fold_label, variable.levels)) and not numbers:
        truths = _as_scored(variable, ["false", "true"]).values()  # SQLite stores them as 0 and 1.
        numbers |= dict(enumerate(truths))
    alike = defaultdict(set)
    for spelling, position in texts.items():
        alike[fold_label(spelling)].add(position)
    # Where only case or outer spaces tell two levels apart, nothing else stands for either.
    exact = {x: at for x, at in texts.items() if len(alike[fold_label(x)]) > 1}
    loose = {
        form: UNSCORED if x in exact else at
        for x, at in texts.items()
        for form in _cases([x.strip()])
    }
    spelled, text = _texts(cell)
    tables = [
        (spelled, exact, False),
        (text, {x: at for x, at in loose.items() if at != rest}, True),
        (Call("number", cell), {x: at for x, at in numbers.items() if at != rest}, False),
    ]
    return _scored_level(variable, [Lookup(*x) for x in tables if x[1]], rest)


def _spellings(variable: Category) -> list[str]:
    """All that a cell is likely to hold, and that the model has a rule for."""
    reading = variable.reading
    named = [*variable.levels, *variable.merge, *reading.spellings, *reading.missing]
    # With a level for all other labels, a rule that was left out would give a wrong score.
    markers = {"", *words.NUMBER_MARKERS}
    known = sorted(markers.union(*(VOCABULARY.get(rule, ()) for rule in reading.rules)))
    if variable.other is None:
        known = [x for x in known if x in (*USUAL_MARKERS, *USUAL_WORDS)]
    midnights = [f"{x} 00:00:00" for x in named if _is_day(x)]
    return list(dict.fromkeys([*named, *midnights, *known]))


def _numbers(spellings: Sequence[str]) -> list[float]:
    """Those that the spellings stand for. A spreadsheet holds a date as its number of days."""
    numbers = [float(x) for x in spellings if _is_number(x)]
    for day in filter(_is_day, spellings):
        with suppress(ValueError):
            numbers.append(float((np.datetime64(day) - np.datetime64("1899-12-30")).astype(int)))
    return list(dict.fromkeys(numbers))


def _is_day(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", text))


def _is_number(text: str) -> bool:
    """And one that a float holds apart from its neighbours, as it does not a long code."""
    try:
        return abs(float(text)) < 1e15
    except ValueError:
        return False


def _as_scored(variable: Category, cells: Sequence[Any]) -> dict[Any, int]:
    if not cells:
        return {}
    name = variable.column
    rows = replay(pd.DataFrame({name: cells}), {name: variable}, Settings(name))
    positions = np.where(rows.usable, rows.values[name], UNSCORED)
    return dict(zip(cells, positions.tolist(), strict=True))


def _cases(texts: Iterable[str]) -> list[str]:
    """SQL ignores the case of ASCII letters only, so the usual forms of the others are listed."""
    forms = [
        form
        for x in texts
        for form in (x, x.lower(), x.upper(), x.capitalize(), unicodedata.normalize("NFD", x))
        if fold_label(form) == fold_label(x)
    ]
    return list({form.encode().lower(): form for form in reversed(forms)}.values())[::-1]
