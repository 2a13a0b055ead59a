"""What a lesson is made of, besides blocks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logreg.messages import say
from logreg.report.blocks import Block
from logreg.wording import percent


class Scene(NamedTuple):
    """What the controls change: a picture, and what to read from it."""

    picture: Block
    reading: Sequence[Block]


class Formula(NamedTuple):
    words: str
    latex: str


def baseline(codes: np.ndarray) -> str:
    """What an accuracy has to beat."""
    share = np.bincount(codes.astype(int)).max() / len(codes)
    return say("Always guessing the commonest class gets {share}.", share=percent(share))
