"""Spellings to levels: which are missing, which are one label, and in what order."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from logreg.tables.arrays import SPACES, code_type
from logreg.tables.records import Labels
from logreg.tables.words import (
    NO_WORDS,
    NUMBER_MARKERS,
    TEXT_MARKERS,
    YES_WORDS,
    composed,
    fold_label,
)

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
# No-break spaces and full-width letters, which read the same as the plain ones.
_LOOKALIKES = {0xA0: 0x20, 0x202F: 0x20} | {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def fold(spelling: str) -> str:
    text = spelling.strip(SPACES)
    return text.lower() if text.isascii() else fold_label(text.translate(_LOOKALIKES))


def fold_spelling(spelling: str) -> str:
    """The same for all spellings of one label. A word's closing full stop is a slip of habit."""
    folded = fold(spelling)
    return folded[:-1] if folded.endswith(".") and folded[-3:-1].isalpha() else folded


def markers_among(spellings: Iterable[str], na_is_missing: bool) -> frozenset[str]:
    """The folded spellings that mean "missing" in a column of labels."""
    folded = set(map(fold, spellings))
    answers = folded - NUMBER_MARKERS - {""}
    if answers and answers <= YES_WORDS | NO_WORDS:
        return NUMBER_MARKERS - NO_WORDS - {"none", "unknown", "missing"}
    return TEXT_MARKERS | {"na"} if na_is_missing else TEXT_MARKERS


def merge_spellings(counts: dict[str, int]) -> dict[str, str]:
    """Each spelling's level: the commonest spelling of the same label."""
    groups: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for spelling, count in counts.items():
        groups[fold_spelling(spelling)][composed(spelling.strip(SPACES))] += count
    if len(groups) in (1, len(counts)):
        # If case is all that tells the rows apart, it is meant: "a" and "A".
        return {spelling: composed(spelling.strip(SPACES)) for spelling in counts}
    names = {key: max(sorted(group), key=group.__getitem__) for key, group in groups.items()}
    genotypes = {key for key, group in groups.items() if _are_genotypes(group)}
    return {
        x: x.strip(SPACES) if (key := fold_spelling(x)) in genotypes else names[key] for x in counts
    }


def _are_genotypes(spellings: Collection[str]) -> bool:
    """As AA, Aa and aa."""
    letter = min(spellings)[:1]
    big, small = letter.upper(), letter.lower()
    return big != small and {big + big, big + small, small + small} <= set(spellings)


def to_labels(codes: np.ndarray, names: Sequence[str | None], *, sort: bool = True) -> Labels:
    """Labels from codes into `names`, which may repeat, go unused or be None for missing."""
    codes = codes.astype(np.intp)  # Indexing converts smaller integers slowly.
    used = np.zeros(len(names) + 1, bool)
    used[codes] = True
    levels = list(
        dict.fromkeys(n for n, use in zip(names, used, strict=False) if use and n is not None)
    )
    if sort:
        levels.sort(key=sort_key)
    position: dict[str | None, int] = {level: index for index, level in enumerate(levels)}
    lookup = np.array([*(position.get(name, -1) for name in names), -1], code_type(len(levels)))
    return Labels(lookup.take(codes), tuple(levels))


def respell(
    spellings: Sequence[str], names: Sequence[str | None], known: Collection[str]
) -> list[str | None]:
    """`names`, but with a model's own level for each spelling that is one."""
    exact = set(known)
    by_fold = defaultdict(list)
    for level in exact:
        by_fold[fold_spelling(level)].append(level)

    def level_of(spelling: str, name: str | None) -> str | None:
        for form in (spelling, spelling.strip(SPACES)):
            if form in exact:
                return form
        alike = by_fold.get(fold_spelling(spelling), [])
        return alike[0] if len(alike) == 1 else name

    return [level_of(spelling, name) for spelling, name in zip(spellings, names, strict=True)]


def sort_key(level: str) -> tuple[bool, float, str]:
    return (False, float(level), level) if _NUMBER.fullmatch(level) else (True, 0.0, level)
