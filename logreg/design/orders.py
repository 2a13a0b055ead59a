"""The order of an outcome's classes: where it is evident, and how it follows other choices."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from logreg.design import names, scales
from logreg.design.column_profile import profiles
from logreg.design.computed import prepared
from logreg.design.roles import outcome_kind
from logreg.design.settings import Settings
from logreg.design.variables import kept_rows, matching, read_labels
from logreg.messages import Label
from logreg.models.fitting import MAX_CLASSES
from logreg.tables import Table
from logreg.tables.cells.rules import codes

Order = tuple[str, ...]

_CODES = codes.HIGH | codes.LOW | {8.0, 9.0, -1.0}


def evident_order(table: Table, settings: Settings) -> Order | None:
    """The outcome's classes from low to high, if there are three or more and their order is plain.

    Labels that give no answer, such as "Don't know", are left out of it.
    """
    table, settings = prepared(table, settings), settings.but(order=None)
    present = _answers(classes(table, settings))
    if len(present) < 3 or settings.matched:
        return None
    merge = settings.merge.get(settings.outcome, {})
    steps = _steps(table, settings, _answers(_levels(table, settings, {})))
    order = (steps and merged_order(steps, merge)) or (merge and scales.in_order(present))
    if not order or not set(present) <= set(order):
        return None
    return tuple(label for label in order if label in present)


def classes(table: Table, settings: Settings) -> Order:
    """The labels that an order must hold or set aside. A number has none, and nor have too many."""
    table, name = prepared(table, settings), settings.outcome
    distinct = 0 if name in settings.bands else profiles(table)[name].distinct
    if distinct is None or distinct > 10 * MAX_CLASSES or outcome_kind(table, settings) == "number":
        return ()
    levels = _levels(table, settings, settings.merge.get(name, {}))
    return levels if len(levels) <= MAX_CLASSES else ()


def _answers(labels: Order) -> Order:
    return tuple(label for label in labels if not scales.is_no_answer(label))


def merged_order(order: Sequence[str], merge: Mapping[str, str]) -> Order | None:
    """None if labels were merged across another."""
    runs = tuple(label for label, _ in groupby(merge.get(label, label) for label in order))
    return runs if 1 < len(runs) == len(set(runs)) else None


def arranged(labels: Sequence[str], order: Sequence[str]) -> list[str]:
    """Those of the labels that the order holds, from low to high."""
    places = zip(matching(labels, order), labels, strict=True)
    return [label for at, label in sorted(places) if at >= 0]


def lacking(table: Table, settings: Settings) -> list[str]:
    """The classes that are neither in the order nor set aside."""
    present = classes(table, settings)
    placed = arranged(present, (*(settings.order or ()), *settings.off_scale))
    return [label for label in present if label not in placed]


def _levels(table: Table, settings: Settings, merge: Mapping[str, str]) -> Order:
    """In the rows that the outcome's own filter keeps."""
    name = settings.outcome
    labels = read_labels(table, name, settings.bands.get(name, ()), merge)
    rows = labels.codes >= 0
    if name in settings.keep:
        rows &= kept_rows(table, name, settings.keep[name])
    return tuple(labels.levels[at] for at in np.flatnonzero(np.bincount(labels.codes[rows])))


def _steps(table: Table, settings: Settings, levels: Order) -> Order | None:
    """The order of the levels before any merge. They come in the order of their codes."""
    name = settings.outcome
    if name in settings.bands or table.is_ordered(name):
        return levels
    given = {**table.code_names(name), **settings.labels.get(name, Label()).codes}
    texts = [given.get(label) or label for label in levels]
    bare = [text for text in texts if codes.as_numbers([text])]
    is_coded = table.kinds[name] == "number" or bool(table.code_names(name))
    if is_coded and bare:  # A scale may name only its ends, but kinds are all named.
        is_scale = not _names_kinds(table, settings) or len(bare) < len(texts)
        return levels if is_scale and _is_scale(codes.as_numbers(bare), len(texts)) else None
    is_numbered = all(re.fullmatch(r"[A-Za-z]?\d+|[IVX]+", text) for text in texts)
    if is_numbered and _names_kinds(table, settings):
        return None
    found = scales.in_order(texts)
    return found and tuple(levels[texts.index(text)] for text in found)


def _names_kinds(table: Table, settings: Settings) -> bool:
    name = settings.outcome
    return any(
        map(names.is_nominal, (name, table.label(name), settings.labels.get(name, Label()).text))
    )


def _is_scale(numbers: Sequence[float], n_levels: int) -> bool:
    """Even steps, of which few are unused, and no value apart that may stand for no answer."""
    steps = np.sort(numbers)
    if len(steps) < n_levels:
        return True
    gaps = np.diff(steps)
    apart = {*steps[1:][gaps > gaps.min()], *steps[:-1][gaps > gaps.min()][:1]}
    is_even = not (gaps % gaps.min()).any() and np.ptp(steps) <= 2 * len(steps) * gaps.min()
    return bool(is_even) and not _CODES.intersection(apart)
