"""Reading a file of bounded size, and writing one so that it is never left half written."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from logreg.errors import DataError
from logreg.messages import say

_BLOCK = 64 << 20


def expanded(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Path's own method raises on a name such as ~$book.xlsx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_whole(path: str | os.PathLike[str], limit: int) -> bytes:
    """A file's bytes, or a pipe's, which can be read only once."""
    source = expanded(path)
    try:
        if source.is_dir():
            raise DataError(say("“{path}” is a folder; choose a file inside it.", path=path))
        with source.open("rb") as file:
            blocks, left = [], limit + 1
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe. A file is then one block.
            while size <= limit and (block := file.read(min(max(size, _BLOCK), left))):
                blocks.append(block)
                left -= len(block)
    except FileNotFoundError:
        raise DataError(
            say("There is no file “{path}”; check its name and folder.", path=path)
        ) from None
    except OSError as error:
        raise DataError(
            say(
                "“{name}” cannot be opened ({cause}); close it in other programs "
                "and check that you may read it.",
                name=source.name[:80],
                cause=error.strerror or error,
            )
        ) from None
    if size > limit or not left:
        raise DataError(too_large(limit))
    return b"".join(blocks)


def too_large(limit: int) -> str:
    return say(
        "The file is larger than the limit of {limit:,} MB; "
        "save a copy with fewer rows or columns.",
        limit=limit >> 20,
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
