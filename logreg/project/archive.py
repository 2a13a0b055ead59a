"""The project as a ZIP archive. docs/project-file.md describes the format."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from logreg import __version__
from logreg.design.roles import check_names
from logreg.design.settings import Settings
from logreg.errors import DataError
from logreg.files import read_whole, write_whole
from logreg.messages import paragraph, say
from logreg.project import frames
from logreg.project.migration import read_as_version_3, with_event_of_version_3
from logreg.project.plain import UnknownFieldError, from_plain, to_plain
from logreg.tables import MAX_BYTES, ReadOptions, Table, read_pasted, read_table

FORMAT, VERSION, SUFFIX = "logreg-project", 4, ".logreg"
MANIFEST, DATA = "logreg-project.json", "data"
MAX_MANIFEST_BYTES = 16 << 20
MAX_PROJECT_BYTES = MAX_BYTES + MAX_MANIFEST_BYTES
NOTICE = "This file contains the data: every row of the table. Share it as you would the table."
NOT_A_PROJECT = say("This file is not a logreg project. Choose one that logreg saved.")
# What zipfile, json and Parquet raise on bytes that they cannot follow.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, pa.ArrowException),
    *(ValueError, TypeError, LookupError, OverflowError),
)


@dataclass(frozen=True)
class Project:
    """A table with its source and how it was read, and the settings of its analysis."""

    table: Table
    settings: Settings
    models: Mapping[str, Settings] = field(default_factory=dict)  # Named, to compare.

    def __post_init__(self) -> None:
        if not isinstance(self.table, Table):
            object.__setattr__(self, "table", Table.from_frame(self.table))
        check_names(self.table, self.settings.columns())
        if not all(isinstance(x, str) and isinstance(y, Settings) for x, y in self.models.items()):
            raise DataError(say("A project's models are a mapping from a name to its Settings."))

    def to_bytes(self) -> bytes:
        kind, data = _source(self.table)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "notice": NOTICE,
            "saved_by": f"logreg {__version__}",
            "name": self.table.name,
            "source": kind,
            "sha256": hashlib.sha256(data).hexdigest(),
            "reading": to_plain(self.table.options),
            "settings": to_plain(self.settings),
            "models": to_plain(self.models),
        }
        members = {MANIFEST: json.dumps(manifest, indent=1).encode(), DATA: data}
        _check_sizes({name: len(content) for name, content in members.items()})
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in members.items():
                # A ZipInfo has a fixed date, so that the same project gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        return file.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.to_bytes())


def is_project(content: bytes) -> bool:
    """Whether a file starts as a project does, with the manifest as the archive's first member."""
    return content.startswith(b"PK\x03\x04") and content.startswith(MANIFEST.encode(), 30)


def load_project(source: str | os.PathLike[str] | bytes) -> Project:
    """Open a project from a path, or from the file's bytes."""
    content = source if isinstance(source, bytes) else read_whole(source, MAX_PROJECT_BYTES)
    if not content.startswith(b"PK"):
        raise DataError(NOT_A_PROJECT)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _open(archive)
    except UnknownFieldError as error:
        raise DataError(
            say(
                "This project was saved by a newer logreg, which has the choice “{name}”. "
                "Update logreg to open it.",
                name=str(error),
            )
        ) from None
    except DataError:
        raise
    except _DAMAGE:
        raise DataError(
            say("This project file is damaged or cut off. Copy or download it again.")
        ) from None


def _source(table: Table) -> tuple[str, bytes]:
    if table.source is None:
        return "frame", frames.to_parquet(table)
    if isinstance(table.source, str):
        return "pasted", table.source.encode(errors="replace")
    return "file", table.source


def _check_sizes(sizes: dict[str, int]) -> None:
    if sizes.get(DATA, 0) > MAX_BYTES:
        cause = say(
            "The project's data take more than the limit of {limit:,} MB.", limit=MAX_BYTES >> 20
        )
    elif sizes.get(MANIFEST, 0) > MAX_MANIFEST_BYTES:
        cause = say(
            "The project's choices take more than the limit of {limit:,} MB.",
            limit=MAX_MANIFEST_BYTES >> 20,
        )
    else:
        return
    raise DataError(paragraph(cause, say("Save one with fewer rows or columns.")))


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more is unpacked than the archive declares, whatever it really holds."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        raise DataError(NOT_A_PROJECT)
    _check_sizes({member.filename: member.file_size for member in archive.infolist()})
    manifest = json.loads(_member(archive, MANIFEST))
    if manifest["format"] != FORMAT:
        raise DataError(NOT_A_PROJECT)
    if from_plain(int, manifest["version"]) > VERSION:
        raise DataError(
            say(
                "This project was saved by a newer logreg (format version {version}; "
                "this one reads up to {newest}). Update logreg to open it.",
                version=manifest["version"],
                newest=VERSION,
            )
        )
    return manifest


def _open(archive: zipfile.ZipFile) -> Project:
    manifest, data = _manifest(archive), _member(archive, DATA)
    if hashlib.sha256(data).hexdigest() != manifest["sha256"]:
        raise zipfile.BadZipFile
    settings, name = from_plain(Settings, manifest["settings"]), from_plain(str, manifest["name"])
    options = from_plain(ReadOptions, manifest["reading"])
    models = from_plain(Mapping[str, Settings], manifest.get("models", {}))
    readers: dict[str, Callable[[ReadOptions], Table]] = {
        "file": lambda options: read_table(data, name=name, **vars(options)),
        "pasted": lambda options: read_pasted(data.decode(), name=name, **vars(options)),
        "frame": lambda options: replace(frames.from_parquet(data, options), name=name),
    }
    read = readers[manifest["source"]]
    if manifest["version"] == VERSION:
        return Project(read(options), settings, models)
    table = read_as_version_3(read, options)
    models = {name: with_event_of_version_3(table, x) for name, x in models.items()}
    return Project(table, with_event_of_version_3(table, settings), models)
