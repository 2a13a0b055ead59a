"""What a lesson is made of, besides blocks."""

from collections.abc import Sequence
from typing import NamedTuple

from logreg.report.blocks import Block


class Scene(NamedTuple):
    """What the controls change: a picture, and what to read from it."""

    picture: Block
    reading: Sequence[Block]


class Formula(NamedTuple):
    words: str
    latex: str
