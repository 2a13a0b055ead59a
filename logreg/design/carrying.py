"""Taking settings from one table to another: a new version of it, or another reading."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from logreg.design.outcome_guess import guess_outcome
from logreg.design.settings import Keep, Settings
from logreg.design.variables import MISSING, kept_rows, matching, read_labels
from logreg.tables import Table
from logreg.wording import listed, named, quoted

# What people call a setting, where that is not the field's name.
_WORDS = {
    "categorical": "kind",
    "numerical": "kind",
    "reference": "reference level",
    "weights": "row count",
    "groups": "subject",
    "keep": "choice of rows",
    "merge": "merged levels",
    "missing": "treatment of missing values",
    "splines": "bends",
    "l2": "L2 penalty",
    "known_beforehand": "columns known beforehand",
}
_NEED_NUMBERS = ("numerical", "bands", "splines", "weights")


class Carried(NamedTuple):
    settings: Settings
    dropped: tuple[str, ...]  # A sentence for each choice that no longer applies.


def setting_name(field: str) -> str:
    return _WORDS.get(field, field.replace("_", " "))


def carry(settings: Settings, table: Table) -> Carried:
    """As much of the settings as applies to this table, and what does not."""
    dropped = []
    if settings.outcome not in table.columns:
        old, new = settings.outcome, guess_outcome(table)
        dropped.append(f"There is no column {quoted(old)}, so the outcome is now {quoted(new)}.")
        settings = _without(settings, lambda _, name: name == new, spare=("keep", "merge"))[0]
        settings = settings.but(outcome=new, event=None, threshold=Settings(new).threshold)

    settings, lost = _without(settings, lambda _, name: name not in table.columns)
    dropped += [
        f"There is no column {quoted(name)}, so it is gone from the {listed(choices, 12)}."
        for name, choices in lost.items()
    ]

    def lacks_numbers(field: str, name: str) -> bool:
        by_range = field == "keep" and settings.keep[name].levels is None
        return (by_range or field in _NEED_NUMBERS) and bool(np.isnan(table.numbers(name)).all())

    settings, lost = _without(settings, lacks_numbers)
    dropped += [
        f"{quoted(name)} holds no numbers, so it is gone from the {listed(choices, 12)}."
        for name, choices in lost.items()
    ]
    for check in (_present_merges, _present_rows, _present_references):
        settings, sentences = check(settings, table)
        dropped += sentences
    return Carried(settings, tuple(dropped))


def _without(
    settings: Settings, unfit: Callable[[str, str], bool], spare: tuple[str, ...] = ()
) -> tuple[Settings, dict[str, list[str]]]:
    """Without each choice that names a column unfit for its field; and those choices, by column.

    `Settings.columns` tells which columns a choice names, so a new field needs nothing here.
    """
    blank, changes = Settings(settings.outcome), {}
    lost: dict[str, list[str]] = defaultdict(list)

    def fits(field: str, choice: Any) -> bool:
        names = [x for x in blank.but(**{field: choice}).columns()[1:] if unfit(field, x)]
        for name in names:
            lost[name] = list(dict.fromkeys([*lost[name], setting_name(field)]))
        return not names

    for field in (x.name for x in fields(settings) if x.name not in ("outcome", *spare)):
        choice, default = getattr(settings, field), getattr(blank, field)
        kept: Any
        if isinstance(choice, tuple):
            kept = [item for item in choice if fits(field, (item,))]
        elif isinstance(choice, Mapping):
            kept = {key: item for key, item in choice.items() if fits(field, {key: item})}
        else:
            changes[field] = choice if fits(field, choice) else default
            continue
        changes[field] = kept if len(kept) == len(choice) else kept or default
    return settings.but(**changes), lost


def _absent(labels: tuple[str, ...], levels: tuple[str, ...]) -> list[str]:
    return [label for label, at in zip(labels, matching(labels, levels), strict=True) if at < 0]


def _present_merges(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    merges, sentences = {}, []
    for name, merge in settings.merge.items():
        levels = read_labels(table, name, settings.bands.get(name, ()), {}).levels
        if gone := _absent(tuple(merge), levels):
            sentences.append(f"{quoted(name)} has no {named(gone)} to merge.")
        merges[name] = {old: new for old, new in merge.items() if old not in gone}
    return settings.but(merge=merges), sentences


def _present_rows(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    keep, sentences = {}, []
    for name, rule in settings.keep.items():
        if not kept_rows(table, name, rule).any():
            sentences.append(f"There is no row where {quoted(name)} {rule}, so that step is gone.")
            continue
        keep[name] = rule
        if rule.levels and (gone := _absent(rule.levels, table.labels(name, rule.levels).levels)):
            sentences.append(f"{quoted(name)} has no {named(gone)} to keep.")
            keep[name] = Keep(tuple(level for level in rule.levels if level not in gone))
    return settings.but(keep=keep), sentences


def _present_references(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    def has(name: str, level: str) -> bool:
        cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
        return not _absent((level,), (MISSING, *read_labels(table, name, cuts, merge).levels))

    kept = {name: level for name, level in settings.reference.items() if has(name, level)}
    sentences = [
        f"{quoted(name)} has no {quoted(level)}, so its reference level is the default."
        for name, level in settings.reference.items()
        if name not in kept
    ]
    if settings.event is not None and not has(settings.outcome, settings.event):
        outcome, event = quoted(settings.outcome), quoted(settings.event)
        sentences.append(f"{outcome} has no {event}, so the event is the default.")
        settings = settings.but(event=None)
    return settings.but(reference=kept), sentences


def new_names(old: Table, new: Table) -> dict[str, str]:
    """Each column's name in another reading of the same cells; nothing if they are other cells."""
    same_shape = len(old.columns) == len(new.columns) and old.found.sheet == new.found.sheet
    if same_shape and np.array_equal(old.row_numbers, new.row_numbers):
        return dict(zip(old.columns, new.columns, strict=True))
    return {}


def respelled(settings: Settings, old: Table, new: Table) -> Settings:
    """The settings in the spelling of another reading of the same cells, as by another encoding.

    Columns are matched by their place, and levels by the rows that hold them.
    """
    if not (names := new_names(old, new)):
        return settings

    def levels(name: str, *labels: str) -> Iterator[str]:
        """What became of each label, the commonest first. A band or a merged level stays."""
        before, after = old.labels(name), new.labels(names[name])
        for label, at in zip(labels, matching(labels, before.levels), strict=True):
            codes = after.codes[(before.codes == at) & (after.codes >= 0)] if at >= 0 else []
            found = pd.Series(codes).value_counts().index
            yield from [after.levels[code] for code in found] or [label]

    def level(name: str, label: str) -> str:
        return (
            label if label in settings.merge.get(name, {}).values() else next(levels(name, label))
        )

    by_level: dict[str, Any] = {
        "event": settings.event and level(settings.outcome, settings.event),
        "reference": {names[x]: level(x, label) for x, label in settings.reference.items()},
        "keep": {
            names[x]: Keep(tuple(levels(x, *rule.levels))) if rule.levels else rule
            for x, rule in settings.keep.items()
        },
        "merge": {
            names[x]: {new: target for label, target in merge.items() for new in levels(x, label)}
            for x, merge in settings.merge.items()
        },
    }
    by_column = {field: renamed(choice, names) for field, choice in settings.changes().items()}
    return Settings(**by_column | by_level)


def renamed(value: Any, names: dict[str, str]) -> Any:
    """Plain values, with each of these names replaced wherever it stands."""
    if isinstance(value, Mapping):
        return {renamed(key, names): renamed(item, names) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value
