"""What a shared file may hold of a topic's blocks."""

from collections.abc import Iterable
from dataclasses import replace

from logreg.report.blocks import Block, Chart, Details, Grid, Notice, Row, Text


def shareable(blocks: Iterable[Block]) -> list[Block]:
    """Without what points to single rows, and without remedies, which only the app can apply."""
    kept: list[Block] = []
    for block in blocks:
        match block:
            case Grid(private=True) | Chart(private=True):
                pass
            case Notice():
                kept.append(replace(block, private_text="", remedies=()))
            case Text():
                kept.append(replace(block, remedies=()))
            case Row():
                inner = shareable(block.blocks)
                kept += [Row(inner)] if len(inner) > 1 else inner
            case Details():
                if inner := shareable(block.build()):
                    kept.append(replace(block, build=inner.copy))
            case _:
                kept.append(block)
    return kept
