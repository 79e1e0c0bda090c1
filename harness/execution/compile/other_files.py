"""The handed-in files that are not source: data that a program opens, and programs in disguise."""

import posixpath
from collections.abc import Iterator
from pathlib import PurePosixPath

from harness.archives import Member
from harness.execution.compile.file_names import is_document, stem_of
from harness.execution.compile.files import MAX_FILES, SubmittedFiles
from harness.execution.compile.languages import language_of
from harness.execution.compile.project import reads_standard_input
from harness.execution.compile.sources import MAX_PROGRAM_BYTES, Source

_LARGEST_TEXT_BYTES = 100_000


def data_files_of(source: Source, submitted: SubmittedFiles) -> tuple[tuple[str, bytes], ...]:
    """The other files that a program names, under each path by which it may open them.

    Its author may have started it in its own folder, or in any folder above.
    """
    members = [each for each in submitted.others if _is_named_in(source, each)]
    starts = PurePosixPath(source.path).parents
    places = {
        str(path.relative_to(start)): member
        for start in reversed(starts)  # The nearest folder comes last, and so wins.
        for member in members
        if (path := PurePosixPath(member.name)).is_relative_to(start)
    }
    size = sum(member.size for member in places.values())
    if len(places) > MAX_FILES or size > MAX_PROGRAM_BYTES:
        return ()
    return tuple((name, member.read()) for name, member in sorted(places.items()) if member.read)


def files_out_of_reach(source: Source, submitted: SubmittedFiles) -> list[str]:
    """The files that a program opens by a path with `..`, which leads out of a run's folder."""
    return [
        member.name
        for member in submitted.others
        for tail in _tails(member)
        if source.mentions(f"../{tail}".encode(errors="replace"))
    ]


def unread_programs(source: Source, submitted: SubmittedFiles) -> list[str]:
    """The files that may hold a program and cannot be run, such as a notebook or a.py.txt."""
    return [
        member.name
        for member in submitted.others
        if not source.mentions(member.parts[-1].encode(errors="replace"))
        if _may_hold_a_program(member)
    ]


def _tails(member: Member) -> Iterator[str]:
    return ("/".join(member.parts[start:]) for start in range(len(member.parts)))


def _is_named_in(source: Source, member: Member) -> bool:
    """True if a string in the source ends with the file's extension, or with its whole name."""
    ending = (posixpath.splitext(member.name)[1] or member.parts[-1]).encode(errors="replace")
    return source.mentions(ending + b'"', ending + b"'")


def _may_hold_a_program(member: Member) -> bool:
    if is_document(member.name):
        return False
    if posixpath.splitext(member.name)[1].lower() not in ("", ".txt"):
        return True
    text = member.read() if member.read and member.size <= _LARGEST_TEXT_BYTES else b""
    is_code = b"\0" not in text and reads_standard_input(text)
    return is_code or language_of(stem_of(member.name)) is not None
