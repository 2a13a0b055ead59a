"""The file's cells and row numbers, as they are cited in a note or an error."""

from collections.abc import Mapping, Sequence

import numpy as np

from logreg.messages import say, say_count
from logreg.wording import listed, quoted

LISTED = 8  # The most items that a note lists.
_LONGEST_CELL = 60


def quoted_cell(text: str) -> str:
    """On one line, and cut short if it is long."""
    text = " ".join(text.splitlines())
    return quoted(text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…")


def listed_start(first: Sequence[str], total: int) -> str:
    """A list of `total` items, of which only the `first` were spelled out."""
    rest = [say("{count:,} more", count=total - len(first))] if total > len(first) else []
    return listed([*first, *rest], most=len(first) + 1)


def named_rows(numbers: Sequence[int] | np.ndarray) -> str:
    """As "row 4", "rows 1 to 16" or "rows 2, 5 and 9", from ascending row numbers."""
    if len(numbers) == 1:
        return say("row {number}", number=numbers[0])
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return say("rows {first} to {last}", first=numbers[0], last=numbers[-1])
    first = [str(number) for number in numbers[:LISTED]]
    return say("rows {numbers}", numbers=listed_start(first, len(numbers)))


def counted_cells(count: int) -> str:
    return say_count("{count} cell", "{count} cells", count)


def renamings(levels: Mapping[str, str], counts: Mapping[str, int]) -> str:
    """Every spelling that was changed, with its level and its number of cells."""
    each = [
        say(
            "{old} → {new} ({count:,})",
            old=quoted_cell(old),
            new=quoted_cell(new),
            count=counts[old],
        )
        for old, new in levels.items()
    ]
    return say("{changes}.", changes=listed(each, len(each)))
