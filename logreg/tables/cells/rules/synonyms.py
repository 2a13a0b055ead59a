"""One answer typed several ways: Y, yes and TRUE, or M and male."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from logreg.messages import say
from logreg.tables.cells.levels import fold_spelling
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import counted_cells, renamings
from logreg.tables.records import Answer
from logreg.tables.words import (
    FEMALE_WORDS,
    MALE_WORDS,
    NEGATIVE_WORDS,
    NO_WORDS,
    POSITIVE_WORDS,
    YES_WORDS,
)
from logreg.wording import quoted_column

_VOCABULARIES = (
    {"yes": YES_WORDS, "no": NO_WORDS},
    {"male": MALE_WORDS, "female": FEMALE_WORDS},
    {"positive": POSITIVE_WORDS, "negative": NEGATIVE_WORDS},
)
_DIGITS = {"1": "yes", "0": "no"}
_MOST_OTHERS, _MOST_LABELS = 2, 30


def meanings(labels: Collection[str]) -> dict[str, str]:
    """What each label means, where the column as a whole speaks one known vocabulary."""
    if len(labels) <= _MOST_LABELS:
        folded = {label: fold_spelling(label) for label in labels}
        best = max((_meanings(set(folded.values()), x) for x in _VOCABULARIES), key=len)
        return {label: best[word] for label, word in folded.items() if word in best}
    return {}


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()


def _meanings(words: set[str], vocabulary: Mapping[str, frozenset[str]]) -> dict[str, str]:
    usual = {word: side for side, known in vocabulary.items() for word in words & known}
    if "yes" in vocabulary and usual and all(x in _DIGITS for x in words if x.isdecimal()):
        usual |= {digit: side for digit, side in _DIGITS.items() if digit in words}
    found = {word: side for word, side in usual.items() if not _is_letter(word)}
    letters = set(filter(_is_letter, words))
    for letter in letters:
        # A letter is short for the column's words that start with it: M for mujer.
        sides = {found.get(word) for word in words - letters if word.startswith(letter)}
        if not sides and words <= usual.keys():
            found[letter] = usual[letter]
        elif len(sides) == 1 and (side := sides.pop()):
            found[letter] = side
    others = words - found.keys()
    # Beside "en" and "fr", "ja" and "da" are codes.
    is_coded = any(len(word) == 2 and word.isascii() and word != "na" for word in others)
    only_letters = words == letters and len(found) > len(set(found.values()))
    return {} if len(others) > _MOST_OTHERS or is_coded or only_letters else found


def decide(context: Context, counts: Mapping[str, int]) -> dict[str, str]:
    """The labels to rename, each to the commonest word of its meaning."""
    groups = defaultdict(list)
    for label, meaning in meanings(counts).items():
        groups[meaning].append(label)
    levels: dict[str, str] = {}
    for labels in groups.values():
        level = max(sorted(labels), key=lambda x: (len(x) > 1 or not x.isascii(), counts[x]))
        levels |= {label: level for label in labels if label != level}
    if levels:
        context.note(
            "synonyms",
            say(
                "In {name}, different ways to write one answer were made the same ({cells}).",
                name=quoted_column(context.name),
                cells=counted_cells(sum(counts[label] for label in levels)),
            ),
            renamings(levels, counts),
            Answer(say("Keep them apart"), context.choosing("synonyms", "off")),
        )
    return levels


def level(cell: str, levels: Collection[str]) -> str | None:
    """The one level that means the same as a new cell."""
    if cell.strip() in _DIGITS:
        return None  # In another file, 1 may as well be no.
    meaning = meanings([*levels, cell]).get(cell)
    alike = [label for label, known in meanings(levels).items() if known == meaning]
    return alike[0] if len(alike) == 1 else None
