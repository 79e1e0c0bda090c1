"""The files in a folder, a zip or a tar file, listed within limits and read only when wanted.

No link is followed, and no path can climb out.
"""

import io
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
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
_NAME_IS_UTF8, _MAX_LINK_BYTES = 0x800, 4096
_REPORT_FILES = re.compile(
    r"\.candycorn|\.partial-.*|students|teacher|sources|index\.html|results\.json|feedback\.zip"
    r"|\w+\.csv"
)
_ESCAPED_BYTE = "%[89a-f][0-9a-f]"
_TAR_ENDINGS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    size: int
    read: Callable[[], bytes] | None
    """A function that reads the file's bytes. None for an empty folder, a link or a device."""
    link: str | None = None
    """The target, if this member is a symbolic link in an archive."""
    is_garbled: bool = False
    """True if the member's name is not valid in the encoding that it was read in."""
    encoding: str | None = None
    """The code page for the names inside this member, if it is itself a zip."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_archive(self) -> bool:
        return self.read is not None and is_archive(self.name)

    @property
    def is_hidden(self) -> bool:
        """True for dotfiles and for backups that end in `~`."""
        return any(part.startswith(".") or part.endswith("~") for part in self.parts)

    def below(self, depth: int = 1) -> "Member":
        """This member with the first `depth` folders taken off its path."""
        return replace(self, parts=self.parts[depth:])


def file_member(path: Path, *parts: str) -> Member:
    names = tuple(map(_readable, parts))
    return Member(names, path.stat().st_size, partial(read_file, path, MAX_ZIP_BYTES))


def folder_members(top: Path) -> list[Member]:
    """List a folder. A subfolder that is empty or cannot be read is a member with no contents."""
    members: list[Member] = []

    def add_placeholder(path: Path, *last: str) -> None:
        members.append(Member((*map(_readable, path.relative_to(top).parts), *last), 0, None))

    def on_error(error: OSError) -> None:
        if Path(error.filename) == top:
            raise error
        add_placeholder(Path(error.filename), "")

    for name, subfolders, files in os.walk(top, onerror=on_error):
        folder = Path(name)
        is_report = REPORT_MARK in subfolders  # An earlier report is nobody's submission.
        kept = {
            each
            for each in subfolders + files
            if not _CLUTTER.fullmatch(each) and not (is_report and _REPORT_FILES.fullmatch(each))
        }
        subfolders[:] = [each for each in subfolders if each in kept]
        if not kept and not is_report and folder != top:
            add_placeholder(folder, "")
        for path in (folder / each for each in kept):
            mode = path.lstat().st_mode
            if stat.S_ISREG(mode):
                members.append(file_member(path, *path.relative_to(top).parts))
            elif not stat.S_ISDIR(mode):
                add_placeholder(path)
        if len(members) + len(subfolders) > MAX_FILES:
            raise UnusableError(f"{top} holds more than {MAX_FILES:,} files")
    return sorted(members, key=lambda member: member.parts)


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", *_TAR_ENDINGS))


def archive_members(
    archive: Path | bytes,
    name: str,
    max_files: int = MAX_FILES,
    max_bytes: int = MAX_ZIP_BYTES,
    encoding: str | None = None,
) -> list[Member]:
    """List a zip or tar file. `encoding` is that of names which it does not mark as UTF-8."""
    lister = _tar_members if name.lower().endswith(_TAR_ENDINGS) else _zip_members
    members, size = list[Member](), 0
    for member in lister(archive, name, encoding or "utf-8"):
        if (size := size + member.size) > max_bytes:
            raise UnusableError(f"{name} unpacks to more than {max_bytes // MIB:,} MiB")
        if len(members) >= max_files:
            raise UnusableError(f"{name} holds more than {max_files:,} files")
        is_garbled = bool(re.search(_ESCAPED_BYTE, member.name))
        members.append(replace(member, is_garbled=is_garbled, encoding=encoding))
    kept = (each for each in members if any(each.parts))
    return sorted(
        (m for m in kept if not any(map(_CLUTTER.fullmatch, m.parts))), key=lambda m: m.parts
    )


def unpack(archive: Path, folder: Path) -> None:
    """Unpack an archive into a new folder. Raises UnusableError for a path that leads outside.

    Links are made last, so that nothing is written through one.
    """
    folder.mkdir()
    members = archive_members(archive, str(archive))
    for member in sorted((each for each in members if each.parts[-1]), key=lambda m: not m.read):
        path = folder.joinpath(*member.parts)
        demand_inside(path.parent, folder, f"{archive}: {member.name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        if member.read:
            path.write_bytes(member.read())
        elif member.link and not os.path.lexists(path):
            path.symlink_to(member.link)
    for member in members:
        demand_inside(folder.joinpath(*member.parts), folder, f"{archive}: {member.name}")


def demand_inside(path: Path, root: Path, name: str | None = None) -> None:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise UnusableError(f"{name or path} is a link or a path that leads out of the package")


def _tar_members(archive: Path | bytes, name: str, encoding: str) -> Iterator[Member]:
    """List a tar file. Its contents go to a temporary file, as a compressed tar cannot seek."""
    import tarfile

    def read(start: int, size: int) -> bytes:
        return os.pread(spool.fileno(), size, start)

    spool = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
    try:
        with (
            io.BytesIO(archive) if isinstance(archive, bytes) else archive.open("rb") as file,
            tarfile.open(fileobj=file, mode="r|*", encoding=encoding) as opened,
        ):
            readers: dict[str, Member] = {}
            for entry in opened:
                parts = _parts(_readable(entry.name))
                if entry.isdir():
                    parts += ("",)
                if entry.islnk() and entry.linkname in readers:
                    yield replace(readers[entry.linkname], parts=parts)
                elif not entry.isfile():
                    yield Member(parts, 0, None, entry.linkname if entry.issym() else None)
                else:
                    member = Member(parts, entry.size, partial(read, spool.tell(), entry.size))
                    readers[entry.name] = member
                    yield member
                    shutil.copyfileobj(opened.extractfile(entry) or io.BytesIO(), spool)
    except (tarfile.TarError, *_ZIP_FAULTS) as error:
        raise UnusableError(f"{name} cannot be opened as a tar file: {error}") from error


def _zip_members(archive: Path | bytes, name: str, encoding: str) -> Iterator[Member]:
    try:
        if isinstance(archive, Path) and archive.stat().st_size < MIB:
            archive = archive.read_bytes()  # A zip for each student must not use up descriptors.
        opened = zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)
    except _ZIP_FAULTS as error:
        raise UnusableError(f"{name} cannot be opened as a zip: {error}") from error
    for entry in opened.infolist():
        parts, read = _parts(_entry_name(entry, encoding)), partial(_unpack, opened, entry)
        if entry.is_dir():
            yield Member((*parts, ""), 0, None)
        elif stat.S_ISLNK(entry.external_attr >> 16):
            target = os.fsdecode(read()) if entry.file_size <= _MAX_LINK_BYTES else ""
            yield Member(parts, 0, None, target.replace("\0", "") or None)
        else:
            yield Member(parts, entry.file_size, read)


def _parts(name: str) -> tuple[str, ...]:
    """Split a path at slashes and backslashes, but not at the second byte of a Big5 or
    GBK letter.
    """
    return tuple(part for part in re.split(rf"/|(?<!{_ESCAPED_BYTE})\\", name) if part.strip("."))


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


def _entry_name(entry: zipfile.ZipInfo, encoding: str) -> str:
    """The name of a zip entry.

    macOS and Linux write UTF-8 names without saying so, and zipfile then reads them as CP437.
    """
    if entry.flag_bits & _NAME_IS_UTF8:
        return _readable(entry.filename)
    return _readable(entry.filename.encode("cp437", "replace").decode(encoding, "surrogateescape"))


def _readable(name: str) -> str:
    """The name in NFC, with each byte that is not UTF-8 escaped, so that names stay distinct."""
    text = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 255:02x}", name)
    return unicodedata.normalize("NFC", text)
