"""Reading within a limit, and writing that never leaves half a file."""

import codecs
import os
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import platformdirs

from harness.errors import UnusableError

_SPACES_AND_OTHERS = b"".join(b" " if bytes([each]).isspace() else b"x" for each in range(256))
MIB = 2**20
MAX_INPUT_BYTES = 256 * MIB
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
PARTIAL_PREFIX = ".partial-"
UNFINISHED = ".unfinished"
"""The name of the subfolder that marks a folder as only half written."""


def cache_folder() -> Path:
    chosen = os.environ.get("CANDYCORN_CACHE")
    folder = Path(chosen).resolve() if chosen else platformdirs.user_cache_path("candycorn")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def read_at_most(file: BinaryIO, limit: int, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(MIB):
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise UnusableError(f"{name}: larger than the limit of {limit // MIB} MiB")
    return b"".join(chunks)


def read_file(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            return read_at_most(file, limit, str(path))
    except OSError as error:
        raise UnusableError(f"{path}: {error.strerror}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(plain_text(str(path), read_file(path, MIB)).decode())
    except ValueError as error:
        raise UnusableError(f"{path}: {error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces `path` only once it is whole and on the disk."""
    partial = _partial_beside(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UnusableError(f"cannot write {path}: {error.strerror}") from error


def write_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def demand_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UnusableError(f"{folder} already holds something; name a new or empty folder")


def write_new_folder(folder: Path, contents: Iterable[tuple[str, bytes | Path]]) -> None:
    """Write a folder that appears whole or not at all. A path as content makes a link."""
    demand_empty(folder)
    # An empty folder that exists may be someone's current one, so it is filled and not replaced.
    is_new = not folder.exists()
    staging = _partial_beside(folder) if is_new else folder / UNFINISHED
    moved: list[Path] = []
    _remove_abandoned_copies(folder)
    try:
        for name, data in contents:
            if isinstance(data, Path):
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).symlink_to(os.path.relpath(data, os.path.dirname(name)))
                continue
            write_file(staging / name, data)
            if Path(name).name in ("build", "run"):
                (staging / name).chmod(0o755)
        if is_new:
            staging.rename(folder)
            return
        for path in list(staging.iterdir()):
            moved.append(folder / path.name)
            path.rename(moved[-1])
    except BaseException:
        for path in filter(Path.exists, moved):
            path.rename(staging / path.name)
        raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _remove_abandoned_copies(folder: Path) -> None:
    """Remove the half-written copies of a folder that killed runs have left beside it."""
    for path in folder.parent.glob(f"{PARTIAL_PREFIX}[0-9]*"):
        pid, _, name = path.name.removeprefix(PARTIAL_PREFIX).partition("-")
        if name == folder.name[-40:] and not os.path.exists(f"/proc/{pid}"):
            shutil.rmtree(path, ignore_errors=True)


def _partial_beside(path: Path) -> Path:
    return path.with_name(f"{PARTIAL_PREFIX}{os.getpid()}-{path.name[-40:]}")


def plain_text(name: str, data: bytes) -> bytes:
    """Text without a byte-order mark or Windows line ends. Raises UnusableError for UTF-16."""
    if data.startswith(UTF16_MARKS):
        raise UnusableError(f"{name} is saved as UTF-16; save it as UTF-8 or ASCII")
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def input_text(name: str, data: bytes) -> bytes:
    text = plain_text(name, data)
    return text if text.endswith(b"\n") else text + b"\n"


def token_count(text: bytes) -> int:
    """The number of tokens in a text, counted without the memory that a list of them would take."""
    marks = text.translate(_SPACES_AND_OTHERS)
    return marks.count(b" x") + int(marks.startswith(b"x"))


def read_text_file(path: Path) -> bytes:
    return plain_text(str(path), read_file(path, MAX_INPUT_BYTES))
