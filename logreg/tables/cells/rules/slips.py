"""Labels that are nearly the same, as "Femal" and "Female". Only the user can say if they are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from logreg.messages import say, say_count
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import counted_cells, quoted_cell, renamings
from logreg.tables.records import Answer
from logreg.tables.words import MALE_WORDS, NO_WORDS, YES_WORDS, fold_label
from logreg.wording import listed, quoted_column

_MOST_LABELS = 60
_RARER, _SHORTEST = 5, 5
_SHORT_WORDS = YES_WORDS | NO_WORDS | MALE_WORDS


def decide(context: Context, counts: Mapping[str, int]) -> dict[str, str]:
    """The labels that the user said to rename. Asks about the others."""
    answered = context.same_labels
    levels = {label: answered[label] for label in counts if answered.get(label, label) != label}
    if levels:
        context.note(
            "same_labels",
            say(
                "In {name}, labels that were said to be the same were merged ({cells}).",
                name=quoted_column(context.name),
                cells=counted_cells(sum(counts[label] for label in levels)),
            ),
            renamings(levels, counts),
            Answer(say("Keep them apart"), context.as_same({label: label for label in levels})),
        )
    for level, slips in _find(counts).items():
        if slips := [label for label in slips if label not in answered]:
            context.ask(
                "similar_labels",
                say(
                    "{name} has {rare} beside {common}. Are they the same?",
                    name=quoted_column(context.name),
                    rare=listed(_with_count(label, counts[label]) for label in slips),
                    common=_with_count(level, counts[level]),
                ),
                Answer(say("Yes, merge them"), context.as_same(dict.fromkeys(slips, level))),
                Answer(say("No, they differ"), context.as_same({label: label for label in slips})),
            )
    return levels


def _with_count(label: str, count: int) -> str:
    return say_count(
        "{label} ({count} row)", "{label} ({count} rows)", count, label=quoted_cell(label)
    )


def _find(counts: Mapping[str, int]) -> dict[str, list[str]]:
    """The rarer labels that resemble each commoner one."""
    found = defaultdict(list)
    if len(counts) <= _MOST_LABELS:
        common: dict[str, list[str]] = {}
        for label in sorted(counts, key=lambda x: (-counts[x], x)):
            words = _words(label)
            alike = (
                level
                for level, others in common.items()
                if _is_respelled(words, others)
                or (counts[label] * _RARER <= counts[level] and _is_mistyped(words, others))
            )
            if level := next(alike, None):
                found[level].append(label)
            else:
                common[label] = words
    return found


def _words(label: str) -> list[str]:
    """Without accents, or the spaces and hyphens between letters."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold_label(label)))
    return re.split(r"(?<=[^\W\d_])[-_.'’\s]+(?=[^\W\d_])|\s+", plain)


def _is_respelled(words: list[str], others: list[str]) -> bool:
    joined = "".join(words)
    return joined == "".join(others) and sum(map(str.isalpha, joined)) > 2


def _is_mistyped(words: list[str], others: list[str]) -> bool:
    if len(words) != len(others):
        return False
    differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    slip, word = differing[0]
    is_long = len(word) >= _SHORTEST or (word in _SHORT_WORDS and len(word) > 2)
    if not (is_long and (slip + word).isalpha() and slip[0] == word[0]) or slip in _SHORT_WORDS:
        return False
    # One letter added, dropped or changed, or two swapped.
    same = next(at for at in range(len(word) + 1) if slip[at : at + 1] != word[at : at + 1])
    a, b = slip[same:], word[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
