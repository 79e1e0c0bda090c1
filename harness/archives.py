"""The files in a folder or a zip, listed within limits and read only when wanted.

No link is followed, and no path can climb out.
"""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, read_file

MAX_FILES = 100_000
MAX_ZIP_BYTES = 4096 * MIB
REPORT_MARK = ".candycorn"

_CLUTTER = re.compile(
    r"\.(?:[_#].*|DS_Store|git|hg|svn|idea|vs|vscode|venv|metadata|ipynb_checkpoints|\w+_cache)"
    r"|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
_NAME_IS_UTF8 = 0x800
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes] | None
    """None for an empty folder, a link or a device."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.read is not None and self.name.lower().endswith(".zip")

    @property
    def is_hidden(self) -> bool:
        """Or an editor's backup."""
        return any(part.startswith(".") or part.endswith("~") for part in self.parts)

    def below(self, depth: int = 1) -> "Member":
        """As seen from inside its top folder."""
        return replace(self, parts=self.parts[depth:])


def file_member(path: Path, *parts: str) -> Member:
    names = tuple(map(_readable, parts))
    return Member(names, path.stat().st_size, partial(read_file, path, MAX_ZIP_BYTES))


def folder_members(folder: Path) -> list[Member]:
    members: list[Member] = []
    pending: list[tuple[str, ...]] = [()]
    while pending:
        here = folder.joinpath(*(parts := pending.pop()))
        try:
            entries = [e for e in os.scandir(here) if not _CLUTTER.fullmatch(e.name)]
        except OSError:
            if not parts:
                raise
            entries = []
        if (here / REPORT_MARK).is_dir():
            continue  # An earlier report is nobody's submission.
        if parts and not entries:
            members.append(Member((*map(_readable, parts), ""), 0, None))
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                pending.append((*parts, entry.name))
            elif entry.is_file(follow_symlinks=False):
                members.append(file_member(Path(entry), *parts, entry.name))
            else:
                members.append(Member(tuple(map(_readable, (*parts, entry.name))), 0, None))
        if len(members) + len(pending) > MAX_FILES:
            raise UnusableError(f"{folder} holds more than {MAX_FILES:,} files")
    return sorted(members, key=lambda member: member.parts)


def zip_members(
    archive: Path | bytes, name: str, max_files: int = MAX_FILES, max_bytes: int = MAX_ZIP_BYTES
) -> list[Member]:
    try:
        opened = zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)
    except _ZIP_FAULTS as error:
        raise UnusableError(f"{name} cannot be opened as a zip: {error}") from error
    listed = opened.infolist()
    if len(listed) > max_files:
        raise UnusableError(f"{name} holds more than {max_files:,} files")
    if sum(entry.file_size for entry in listed) > max_bytes:
        raise UnusableError(f"{name} unpacks to more than {max_bytes // MIB:,} MiB")
    members = []
    for entry in listed:
        parts = [part for part in re.split(r"[/\\]", _entry_name(entry)) if part.strip(".")]
        if parts and not any(map(_CLUTTER.fullmatch, parts)):
            if entry.is_dir():
                members.append(Member((*parts, ""), 0, None))
            elif stat.S_ISLNK(entry.external_attr >> 16):
                members.append(Member(tuple(parts), 0, None))
            else:
                members += [Member(tuple(parts), entry.file_size, partial(_unpack, opened, entry))]
    return sorted(members, key=lambda member: member.parts)


def unpack(archive: Path, folder: Path) -> None:
    folder.mkdir()
    for member in zip_members(archive, str(archive)):
        if member.read:
            folder.joinpath(*member.parts[:-1]).mkdir(parents=True, exist_ok=True)
            folder.joinpath(*member.parts).write_bytes(member.read())
        elif member.parts[-1]:
            raise UnusableError(f"{archive}: {member.name} is a link; zip the file in its place")


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    try:
        # Only these two are unpacked a piece at a time, so that the stated size binds them.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is compressed with another method than deflate")
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _ZIP_FAULTS as error:
        reason = "it needs a password" if entry.flag_bits & 1 else error
        raise UnusableError(f"{entry.filename} cannot be unpacked: {reason}") from error


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so, and zipfile then reads them as CP437."""
    if entry.flag_bits & _NAME_IS_UTF8:
        return _readable(entry.filename)
    return _readable(entry.filename.encode("cp437", "replace").decode(errors="surrogateescape"))


def _readable(name: str) -> str:
    """Bytes that are not UTF-8 become escapes, so that different names stay different."""
    text = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", text.replace("\\x", "%"))
