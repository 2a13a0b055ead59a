"""A tick or a blank is yes or no."""

from collections.abc import Mapping

from logreg.messages import say, say_count
from logreg.tables.cells.levels import fold_spelling
from logreg.tables.cells.rules.context import Context
from logreg.tables.quoting import quoted_cell
from logreg.tables.records import Answer
from logreg.tables.words import NO_WORDS, TICKS, YES_WORDS
from logreg.wording import listed, quoted_column

YES, NO = "yes", "no"
_LEAST_BLANK = 0.1  # With fewer blanks, a single value is a constant with gaps.


def decide(
    context: Context, counts: Mapping[str, int], blanks: int, label: str = "", typed: bool = False
) -> bool:
    """Whether the column's values are ticks. In a `typed` source, a gap is seldom a no."""
    choice, name = context.choice("ticks"), context.name
    if not blanks or not counts or choice == "off" or len(counts) > 5:
        return False
    words = set(map(fold_spelling, counts))
    names = {fold_spelling(name), fold_spelling(label)}
    # Beside x, a single letter is a level: X and Y.
    is_mixed = len(words) > 1 and any(len(x) == 1 and x.isascii() for x in words & YES_WORDS)
    is_tick = words <= TICKS | YES_WORDS | names and not (is_mixed and words & TICKS)
    if (is_tick and not typed) or (choice == "on" and len(words) == 1):
        context.note(
            "ticks",
            say_count(
                "{name} has only ticks and blanks, which were read as yes and no ({count} blank).",
                "{name} has only ticks and blanks, which were read as yes and no ({count} blanks).",
                blanks,
                name=quoted_column(name),
            ),
            say("A tick is {ticks}.", ticks=listed(map(quoted_cell, counts), last="or")),
            Answer(say("Read blanks as missing"), context.choosing("ticks", "off")),
        )
        return True
    filled = sum(counts.values())
    may_be_tick = len(words) == 1 and not words <= NO_WORDS | {"0"}
    if may_be_tick and filled > 1 and blanks >= _LEAST_BLANK * (blanks + filled):
        context.ask(
            "possible_tick",
            say(
                "{name} holds only {cell} and blanks. Does a blank mean no?",
                name=quoted_column(name),
                cell=quoted_cell(next(iter(counts))),
            ),
            Answer(say("Yes, a blank is no"), context.choosing("ticks", "on")),
            Answer(say("No, a blank is unknown"), context.choosing("ticks", "off")),
        )
    return False


def level(cell: str) -> str | None:
    """Of a new cell, in a column that was read as ticks."""
    word = fold_spelling(cell)
    if word in TICKS or word in YES_WORDS or word == "1":
        return YES
    return NO if word in NO_WORDS or word in ("", "0") else None
