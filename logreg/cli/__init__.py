"""The `logreg` command. Each command imports what it needs, so that none pays for another."""

import os
import sys
from collections.abc import Sequence

from logreg.cli.commands import fit, predict, serve
from logreg.cli.options import parser
from logreg.cli.terminal import tell
from logreg.errors import DataError

COMMANDS = {None: serve, "fit": fit, "predict": predict}


def main(words: Sequence[str] | None = None) -> int:
    try:
        options = parser().parse_args(words)
        COMMANDS[options.command](options)
        sys.stdout.flush()
    except DataError as error:
        tell(f"logreg: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        _abandon_output()
        return 141
    except OSError as error:  # Files give a DataError, so this is nearly always standard output.
        _abandon_output()
        what = error.filename or "The output"
        tell(f"logreg: {what} cannot be written: {error.strerror or error}.")
        return 2
    return 0


def _abandon_output() -> None:
    """Or Python would try once more to write what is buffered, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
