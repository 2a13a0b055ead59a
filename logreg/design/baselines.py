"""Which of two labels is the baseline by its meaning, however many rows have it."""

from collections.abc import Sequence
from itertools import permutations, product

from logreg.design.names import word_set
from logreg.tables import NO_WORDS, YES_WORDS, fold_label
from logreg.tables.words import NEGATIVE_WORDS, POSITIVE_WORDS

CASE_WORDS = word_set("case cases fall cas caso 病例")
CONTROL_WORDS = word_set("control controls ctrl kontrolle témoin controle controllo 对照")

_DEAD, _SURVIVED = word_set("dead deceased 死亡"), word_set("survived alive 存活 是否存活")
# A finding, and the lack of one.
_FOUND = (
    POSITIVE_WORDS
    | _DEAD
    | word_set(
        "+ (+) （+） ＋ present detected reactive abnormal malignant positiva positief "
        "положительный 陽性 양성 阳 异常 恶性"
    )
)
_NOT_FOUND = NEGATIVE_WORDS | word_set(
    "- − (-) （-） － absent none undetected normal benign healthy alive living negativa negatief "
    "отрицательный 陰性 음성 阴 正常 良性 健康 存活 生存"
)
# The same inside longer labels: "with relapse" and "without relapse".
_OPPOSITES = (
    *product(_FOUND | CASE_WORDS, _NOT_FOUND | CONTROL_WORDS),
    *(("with", "without"), ("有", "无"), ("已", "未")),
)
_DENIALS = word_set("not no non never nicht kein keine sans sin 未 无 非 不 没有")


def no_of(levels: Sequence[str]) -> str | None:
    """The "no" of two levels, if either is a word for yes or no; or the control beside a case."""
    pairs = list(permutations(levels)) if len(levels) == 2 else []
    for yes, no in pairs:
        if fold_label(yes) in YES_WORDS or fold_label(no) in NO_WORDS:
            return no
    for case, control in pairs:
        if fold_label(case) in CASE_WORDS and fold_label(control) in CONTROL_WORDS:
            return control
    return None


def non_event_of(outcome: str, classes: Sequence[str]) -> str | None:
    """Of two classes, the one in which nothing was found or happened, if their words tell."""
    if len(classes) != 2:
        return None
    if no := no_of(classes):
        return no
    dead = [label for label in classes if fold_label(label) in _DEAD]
    if dead and fold_label(outcome) in _SURVIVED:  # The column's name asks the other question.
        return dead[0]
    for tells in (_is_named, _is_opposite, _is_denial):
        found = [b for a, b in permutations(classes) if tells(fold_label(a), fold_label(b))]
        if len(found) == 1:
            return found[0]
    return None


def _is_named(event: str, other: str) -> bool:
    return event in _FOUND or other in _NOT_FOUND or other in CONTROL_WORDS


def _is_opposite(event: str, other: str) -> bool:
    """As "HIV positive" and "HIV negative", or "ER+" and "ER-"."""
    return any(absent.join(event.rsplit(present, 1)) == other for present, absent in _OPPOSITES)


def _is_denial(event: str, other: str) -> bool:
    """As "smoker" and "non-smoker", or "复发" and "未复发"."""
    return other.endswith(event) and other.removesuffix(event).rstrip(" -_.") in _DENIALS
