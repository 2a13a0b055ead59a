"""The `logreg` command. Each command imports what it needs, so that none pays for another."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from logreg.cli.commands import fit, predict, serve, sql
from logreg.cli.options import language_in, parser
from logreg.cli.terminal import tell
from logreg.errors import DataError
from logreg.files import cannot_write
from logreg.languages import in_language
from logreg.messages import say

COMMANDS = {None: serve, "fit": fit, "predict": predict, "sql": sql}


def main(words: Sequence[str] | None = None) -> int:
    with ExitStack() as until_exit:
        return _run(words, until_exit)


def _run(words: Sequence[str] | None, until_exit: ExitStack) -> int:
    try:
        if language := language_in(words):
            until_exit.enter_context(in_language(language))  # Failures are spoken too.
        options = parser().parse_args(words)
        COMMANDS[options.command](options)
        sys.stdout.flush()
    except DataError as error:
        _fail(str(error))
        return 2
    except UnicodeEncodeError:  # Python hands on bytes that it cannot decode as lone surrogates.
        _fail(say("A name or a text that you typed is not in this terminal's encoding."))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        _abandon_output()
        return 141
    except OSError as error:  # Files give a DataError, so this is nearly always standard output.
        _abandon_output()
        _fail(cannot_write(error.filename or say("The output"), error))
        return 2
    return 0


def _fail(cause: str) -> None:
    tell(say("logreg: {cause}", cause=cause))


def _abandon_output() -> None:
    """Or Python would try once more to write what is buffered, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
