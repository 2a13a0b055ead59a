"""Boxes ticked in a survey: "1,3" among "1" and "2" is no decimal number."""

import re
from typing import Literal

import pyarrow as pa

from logreg.messages import say
from logreg.tables.arrays import matches
from logreg.tables.cells.rules import stray_marks
from logreg.tables.cells.rules.context import Context
from logreg.tables.cells.spellings import Spellings
from logreg.tables.records import Answer
from logreg.wording import quoted_column

_LIST = r"^\s*[1-9]\d?(?:\s*[,;]\s*[1-9]\d?)*\s*$"
_MOST_BOXES, _SAMPLE = 20, 50

# "certain": some cell can be no number. "likely": every box is also ticked alone.
Certainty = Literal["certain", "likely", "possible"]


def certainty(spellings: Spellings) -> Certainty | None:
    """How much a column looks like ticked boxes, if at all."""
    head = spellings.text[:_SAMPLE]
    if (matches(head, r"\d") & ~matches(head, _LIST)).any() or not _has_lists(spellings):
        return None
    spellings = spellings.distinct()
    numbered = matches(spellings.text, r"\d")
    if (numbered & ~matches(spellings.text, _LIST)).any():
        return None
    cells = spellings.text.filter(numbered).to_pylist()
    ticked = [_boxes(cell) for cell in cells]
    boxes = {box for cell in ticked for box in cell}
    alone = {cell[0] for cell in ticked if len(cell) == 1}
    if not alone or max(boxes) > _MOST_BOXES or any(len(set(x)) < len(x) for x in ticked):
        return None
    several = spellings.count(matches(spellings.text, "[,;]") & numbered)
    if any(re.search(r"[,;].*[,;]|;|, ", cell) for cell in cells):
        return "certain"
    if stray_marks.are_slips(several, spellings.count(numbered)):
        return None
    return "likely" if boxes == alone else "possible"


def _has_lists(spellings: Spellings) -> bool:
    """Boxes give few spellings, so a long column that hardly repeats needs no search."""
    text: pa.Array = spellings.text if spellings.codes is not None else spellings.text[:5_000]
    return bool(matches(text, r"\d\s*[,;]\s*\d").any())


def _boxes(cell: str) -> list[int]:
    return sorted(map(int, re.split("[,;]", cell)))


def level(cell: str) -> str:
    """The same whatever the order and spacing."""
    return ",".join(map(str, _boxes(cell))) if re.match(_LIST, cell) else cell


def note(context: Context) -> None:
    context.note(
        "boxes",
        say(
            "{name} was read as ticked boxes, with a level for each combination.",
            name=quoted_column(context.name),
        ),
        "",
        Answer(say("Read it as numbers"), context.choosing("boxes", "off")),
    )
