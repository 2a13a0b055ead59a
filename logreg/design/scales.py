"""The order that labels spell out: in words such as "rarely" and "often", or in numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from logreg.design import scale_words
from logreg.design.ranges import ranges
from logreg.design.scale_words import Scale, found_in, scale_of, words_of
from logreg.tables import fold_label
from logreg.tables.words import NON_ANSWERS, OFF_SCALE

Rank = tuple[float, ...]

LONGEST_ENDING, HIGHEST_STEP, MOST_WORDED_STEPS = 3, 12, 20
_NUMBER = re.compile(r"(?:^[-−])?\d+(?:\.\d+)?")
_NUMERAL = re.compile(r"(?<![a-z])(?:iv|vi{0,2}|i{1,3})(?=[abc]?(?![a-z]))|[一二三四五六七ⅰ-ⅶ]")
_NUMERALS = {
    numeral: str(number)
    for series in (("i", "ii", "iii", "iv", "v", "vi", "vii"), "ⅰⅱⅲⅳⅴⅵⅶ", "一二三四五六七")
    for number, numeral in enumerate(series, 1)
}
_NUMBERING = re.compile(r"^\(?-?\d+\s*[-–=.:)_ ]\s*(?=[^\W\d])")
_NO_ANSWER = NON_ANSWERS | OFF_SCALE


class Phrase(NamedTuple):
    text: str
    is_neutral: bool
    stem: str
    degree: float  # From the bare stem: "slightly" is negative, and "very" positive.
    denial: float  # The larger, the more firmly it is denied.


def in_order(labels: Sequence[str]) -> tuple[str, ...] | None:
    """From low to high, if the labels are different steps of one scale."""
    for ranks in _rankings(labels):
        if ranks and len(set(ranks)) == len(labels):
            return tuple(label for _, label in sorted(zip(ranks, labels, strict=True)))
    return None


def is_no_answer(label: str) -> bool:
    """Also as "9. Refused" or "Don't know / no opinion"."""
    text = re.sub(r"^[\W\d]+|\W+$", "", fold_label(label))
    parts = re.split(r"\s*[/,]\s*| or ", text)
    return text in _NO_ANSWER or _NO_ANSWER.issuperset(parts)


def _rankings(labels: Sequence[str]) -> Iterator[Sequence[Rank] | None]:
    numbered = [_NUMERAL.sub(lambda x: _NUMERALS[x[0]], fold_label(x)) for x in labels]
    yield ranges(numbered)
    yield _by_step(numbered)
    if len(labels) > MOST_WORDED_STEPS:
        return
    labels = [_NUMBERING.sub("", label) for label in labels]
    texts = list(map(words_of, labels))
    yield from _by_meaning(texts)
    if (plain := list(map(_plainly, labels))) != texts:
        yield from _by_meaning(plain)


def _plainly(label: str) -> str:
    """As the scales spell it: "notvery" as two words, and "PhD or higher" as "PhD"."""
    text = words_of(label.partition("/")[0])
    while ending := found_in(text, scale_words.ENDINGS):
        text = _less(text, ending)
    if " " in text or text in _phrases():
        return _phrases().get(text, text)
    starts = (x for words in (scale_words.DENIALS, scale_words.DEGREES) for x in scale_of(words))
    start = max((x for x in starts if text.startswith(x.replace(" ", ""))), key=len, default="")
    return f"{start} {text.removeprefix(start.replace(' ', ''))}".strip()


@cache
def _phrases() -> dict[str, str]:
    """Each known word or phrase, by its spelling without spaces."""
    every = (scale_words.DEGREES, scale_words.DENIALS, scale_words.NEUTRAL, *scale_words.SCALES)
    return {text.replace(" ", ""): text for words in every for text in scale_of(words)}


def _by_meaning(texts: list[str]) -> Iterator[list[Rank] | None]:
    shared = set.intersection(*(set(text.split()) for text in texts))
    # As "risk" in "low risk", which says what is measured and not how much.
    bare = [" ".join(word for word in text.split() if word not in shared) for text in texts]
    for wording in (texts, bare) if shared else (texts,):
        phrases = list(map(_phrase, wording))
        for scale in (*map(scale_of, scale_words.SCALES), _own_scale(phrases)):
            ranks = list(takewhile(bool, (_rank(phrase, scale) for phrase in phrases)))
            yield ranks if len(ranks) == len(texts) else None


def _place(text: str, scale: Scale) -> float | None:
    stems = (f"{text[: len(text) - cut]}*" for cut in range(min(LONGEST_ENDING, len(text)) + 1))
    return next((scale[word] for word in (text, *stems) if word in scale), None)


def _less(text: str, word: str) -> str:
    return f" {text} ".replace(f" {word} ", " ", 1).strip() if word else text


def _phrase(text: str) -> Phrase:
    degrees, denials = scale_of(scale_words.DEGREES), scale_of(scale_words.DENIALS)
    denial = found_in(text, scale_words.DENIALS)
    degree = found_in(rest := _less(text, denial), scale_words.DEGREES)
    is_neutral = text in scale_of(scale_words.NEUTRAL) or bool(found_in(text, scale_words.NEITHER))
    return Phrase(
        text, is_neutral, _less(rest, degree), degrees.get(degree, 0), -denials.get(denial, 0)
    )


def _own_scale(phrases: Sequence[Phrase]) -> Scale:
    """Of degrees of any one word, or of a word and its opposite: "likely" and "unlikely"."""
    uses = Counter(phrase.stem for phrase in phrases if not phrase.is_neutral)
    stems = sorted(uses.keys() - {""}, key=len)
    if len(stems) == 2 and stems[1].endswith(stems[0]):
        is_opposite = stems[1].removesuffix(stems[0]).strip() in scale_of(
            scale_words.OPPOSITE_PREFIXES
        )
        return {stems[0]: 1, stems[1]: -1} if is_opposite else {}
    is_one_word = len(stems) < 2 and all(uses[stem] > 1 for stem in stems)
    return dict.fromkeys([*stems, ""], 1) if is_one_word else {}


def _rank(phrase: Phrase, scale: Scale) -> Rank:
    """Empty off the scale. A degree moves a word outward from the middle, and a denial across."""
    if (place := _place(phrase.text, scale)) is not None or phrase.is_neutral:
        return place or 0, 0, 0
    if not (place := _place(phrase.stem, scale)):
        return ()
    if phrase.denial:  # Where "not bad" lies is anyone's guess.
        return (-0.5, -phrase.denial, -phrase.degree) if place > 0 else ()
    return place, phrase.degree if place > 0 else -phrase.degree, 0


def _by_step(texts: Sequence[str]) -> list[Rank] | None:
    """Of numbered steps, such as "stage 2a", or "1 (worst)" and "2"."""
    numbers = [[float(x.replace("−", "-")) for x in _NUMBER.findall(text)] for text in texts]
    if not all(len(x) == 1 and x[0] <= HIGHEST_STEP for x in numbers):
        return None
    words = [words_of(_NUMBER.sub(" ", text)) for text in texts]
    parts = [re.search(r"\d([abc])\b", text) for text in texts]
    rest = {word for text in words for word in text.split()} - {x[1] for x in parts if x}
    names_ends = sum(map(bool, words)) <= 3 and "" in words and all(x[0].isdigit() for x in texts)
    if not (names_ends or rest <= scale_of(scale_words.STEPS).keys()):
        return None
    return [(x[0], ord(part[1]) if part else 0) for x, part in zip(numbers, parts, strict=True)]
