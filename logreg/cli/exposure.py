"""What `logreg fit --exposure` prints."""

from collections.abc import Iterable, Iterator

from logreg.analysis import Analysis
from logreg.cli.terminal import print_table, tell
from logreg.report.blocks import Block, Details, Grid, Notice, Text
from logreg.report.topics import exposure
from logreg.wording import graded


def _opened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _opened(block.build()) if isinstance(block, Details) else [block]


def print_exposure(analysis: Analysis) -> None:
    """The tables go with the estimates, and the words with the other messages."""
    for block in _opened(exposure.overview(analysis)):
        match block:
            case Grid():
                spans = [
                    name if at == 0 else "" for name, width in block.spans for at in range(width)
                ]
                lines = filter(None, [spans, block.header, *block.rows])
                print()
                print_table([[block.title]], 1)
                print_table([[str(cell) for cell in line] for line in lines], 1)
                tell(block.caption)
            case Notice():
                tell(graded(block.severity, block.text))
            case Text(aside=False):
                tell(block.text)
