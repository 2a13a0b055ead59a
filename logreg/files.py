"""Reading a file of bounded size, and writing one so that it is never left half written."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from logreg.errors import DataError
from logreg.messages import say


def expanded(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Path's own method raises on a name such as ~$book.xlsx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_whole(path: str | os.PathLike[str], limit: int) -> bytes:
    """A file's bytes, or a pipe's, which can be read only once."""
    try:
        with expanded(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size <= limit:
                content = bytearray()
                while len(content) <= limit and (block := file.read(64 << 20)):
                    content += block
                if len(content) <= limit:
                    return bytes(content)
    except FileNotFoundError:
        raise DataError(
            say("There is no file “{path}”; check its name and folder.", path=path)
        ) from None
    except OSError as error:
        raise DataError(
            say("“{path}” cannot be opened: {cause}.", path=path, cause=error.strerror or error)
        ) from None
    raise DataError(
        say("“{path}” is larger than the limit of {limit:,} MB.", path=path, limit=limit >> 20)
    )


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the file, then swap it in: it holds either the old content or the new.

    A pipe or a device has no content to keep, and is written to as it is.
    """
    target = expanded(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(target)), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError(cannot_write(path, error)) from None


def cannot_write(path: str | os.PathLike[str], error: OSError) -> str:
    return say("{path} cannot be written: {cause}.", path=path, cause=error.strerror or error)


def _replace(target: Path, content: bytes) -> None:
    # Swapping needs only the folder's permission, so the file's own is checked here.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, say("it is read-only"))
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
