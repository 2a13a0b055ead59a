"""A category's levels and its reference, as learned from the rows in use."""

from collections.abc import Sequence

import numpy as np

from logreg.design.baselines import CONTROL_WORDS, no_of, non_event_of
from logreg.design.scales import in_order, is_no_answer
from logreg.design.settings import Settings
from logreg.design.variables import MISSING, Category, matching, recoded
from logreg.errors import DataError
from logreg.messages import say
from logreg.tables import Labels, Table, fold_label
from logreg.tables.cells.levels import sort_key
from logreg.wording import named, quoted, quoted_column

MAX_LEVELS = 500


def in_given_order(labels: Labels, settings: Settings, row_numbers: np.ndarray) -> Labels:
    """With the levels from low to high. The order may name labels that no row has."""
    order = settings.order or ()
    places = np.array(matching(labels.levels, order))
    if (unplaced := places[labels.codes] < 0).any():
        raise DataError(
            say(
                "{outcome} is {label} in row {number}, and the order lacks that label. Add it to "
                "the order, or set it aside as off the scale.",
                outcome=quoted_column(settings.outcome),
                label=quoted(labels.levels[labels.codes[unplaced.argmax()]]),
                number=row_numbers[unplaced.argmax()],
            )
        )
    spelling = dict(zip(places.tolist(), labels.levels, strict=True))
    levels = tuple(spelling.get(at, label) for at, label in enumerate(order))
    return Labels(recoded(labels.codes, places), levels)


def in_natural_order(levels: Sequence[str]) -> tuple[str, ...]:
    """Words of a scale from low to high, unless the file or the user has ordered them.

    Labels that give no answer come last.
    """
    if len(levels) < 3 or list(levels) != sorted(levels, key=sort_key):
        return tuple(levels)
    if every := in_order(levels):
        return every
    aside = list(filter(is_no_answer, levels))
    steps = [level for level in levels if level not in aside]
    found = in_order(steps) if aside and len(steps) > 2 else None
    return (*found, *aside) if found else tuple(levels)


def learn_category(
    table: Table, name: str, labels: Labels, weights: np.ndarray | None, settings: Settings
) -> tuple[Category, np.ndarray]:
    decimal, every = table.decimal(name), (MISSING, *labels.levels)
    tally = np.bincount(labels.codes.astype(np.intp) + 1, weights, len(every))
    sizes = {
        level: size
        for level, size in zip(every[1:] + every[:1], np.roll(tally, -1), strict=True)
        if size
    }
    if len(sizes) > MAX_LEVELS:
        raise DataError(
            say(
                "{column} has {count:,} levels; the limit is {limit}. Leave it out, or merge its "
                "levels.",
                column=quoted_column(name),
                count=len(sizes),
                limit=MAX_LEVELS,
            )
        )
    levels, commonest = list(sizes), max(sizes, key=lambda level: sizes[level])
    real = [level for level in levels if level != MISSING] or levels
    by_words = non_event_of(name, real) if name == settings.outcome else no_of(real)
    reference = default_reference(table, name, sizes, settings, by_words)
    if name in settings.reference:
        reference = _level(name, settings.reference[name], levels)
    if name == settings.outcome and settings.order and settings.event is None:
        reference = levels[0]
    if name == settings.outcome:
        if settings.event is not None and len(levels) > 2:
            raise DataError(
                say(
                    "{outcome} has {count} classes, so there is no single event. Merge the other "
                    "classes into one, or choose a baseline class instead.",
                    outcome=quoted_column(name),
                    count=len(levels),
                )
            )
        if settings.event is not None and len(levels) == 2:
            reference = levels[1 - levels.index(_level(name, settings.event, levels))]
        levels.sort(key=lambda level: level != reference)
    else:
        levels[: len(real)] = in_natural_order(real)
    position = {level: at for at, level in enumerate(levels)}
    codes = recoded(
        labels.codes, [position.get(x, -1) for x in labels.levels], position.get(MISSING, -1)
    )
    cuts, merge = settings.bands.get(name, ()), settings.merge.get(name, {})
    return Category(name, decimal, tuple(levels), reference, commonest, cuts, merge), codes


def default_reference(
    table: Table, name: str, sizes: dict[str, float], settings: Settings, by_words: str | None
) -> str:
    """`by_words` is the level that the labels' meaning makes the baseline, if any."""
    levels, is_pair = list(sizes), len(sizes) == 2
    real = [level for level in levels if level != MISSING] or levels
    reference = by_words or max(real, key=lambda level: sizes[level])
    rising = name in settings.bands or all(_is_number(x, table.decimal(name)) for x in levels)
    if name == settings.outcome and is_pair and rising and not by_words:
        reference = levels[0]
    if is_pair and (one := table.level_coded_one(name)) in levels:
        reference = next(level for level in levels if level != one)
    if name == settings.outcome and is_pair and settings.matched:
        return by_words or _controls(sizes, reference)
    return reference


def _controls(sizes: dict[str, float], otherwise: str) -> str:
    """Of a matched study's two classes, whatever their codes: by name, or else the commoner."""
    if "0" in sizes:
        return "0"
    if named := [level for level in sizes if fold_label(level) in CONTROL_WORDS]:
        return named[0]
    return max(sizes, key=lambda level: (sizes[level], level == otherwise))


def _is_number(label: str, decimal: str) -> bool:
    return label.lstrip("+-−").replace(decimal, "", 1).isdecimal()


def _level(name: str, label: str, levels: list[str]) -> str:
    if (at := matching([label], levels)[0]) < 0:
        raise DataError(
            say(
                "No usable {row} has {level} in {column}. It has {levels}.",
                level=quoted(label),
                column=quoted_column(name),
                levels=named(levels, 8),
            )
        )
    return levels[at]
