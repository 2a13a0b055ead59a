"""Writing a file so that it is never left half written."""

import os
import secrets
import shutil
from pathlib import Path

from logreg.errors import DataError


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the file, then swap it in: it holds either the old content or the new."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise DataError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()
