"""The Linux calls that confine a process. See landlock(7), seccomp(2) and capset(2)."""

from __future__ import annotations

import ctypes
import os
import stat
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Call = tuple[Callable[..., int | None], tuple[Any, ...]]
    """A function and its arguments, ready for the child to call. A result of -1 means failure."""

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # Alike on every architecture.
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = 1, 2, 4, 8, 16, 32
_MAKE_DIR, _MAKE_REGULAR, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

LIST = _READ_DIR
READ = _EXECUTE | _READ_FILE | _READ_DIR
WRITE_FILES = _READ_FILE | _READ_DIR | _WRITE_FILE | _TRUNCATE | _MAKE_REGULAR | _REMOVE_FILE
WRITE_FOLDERS = WRITE_FILES | _MAKE_DIR | _REMOVE_DIR | _REFER | _EXECUTE

_SET_DEATH_SIGNAL, _SET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 1, 22, 38
_SECCOMP_FILTER, _SIGKILL, _CLOSE_ON_EXEC = 2, 9, 1
_CAPABILITIES_V3, _READ_ANY_FILE = 0x20080522, 1 << 2

_O_PATH = 0o10000000  # conda-forge has built Pythons whose os module lacks it.

_libc = ctypes.PyDLL(None, use_errno=True)
_word = ctypes.c_long


def landlock_version() -> int:
    """The kernel's Landlock ABI version, or 0 if Landlock is missing or switched off."""
    if sys.platform != "linux":
        return 0
    return max(0, int(_libc.syscall(_CREATE_RULESET, None, _word(0), _ASK_VERSION)))


def memory_file() -> int:
    """A new memfd. It calls the C library, since some Pythons have no `os.memfd_create`."""
    return _checked(_libc.memfd_create(b"candycorn", _CLOSE_ON_EXEC))


class Ruleset:
    """Landlock rules, under which all that is not allowed is denied."""

    _fd = -1

    def __init__(self, version: int) -> None:
        self._known = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
        tcp = 3 if version >= 4 else 0
        signals_and_abstract_sockets = 3 if version >= 6 else 0
        handled = struct.pack("=3Q", self._known, tcp, signals_and_abstract_sockets)
        self._fd = _checked(_libc.syscall(_CREATE_RULESET, handled, _word(len(handled)), 0))

    def allow(self, path: str, access: int) -> None:
        try:
            fd = os.open(path, _O_PATH)
        except OSError:
            return  # What is missing, or closed to this user, needs no rule.
        try:
            if not stat.S_ISDIR(os.fstat(fd).st_mode):
                access &= _ON_FILES
            rule = struct.pack("=Qi", access & self._known, fd)
            _checked(_libc.syscall(_ADD_RULE, self._fd, _PATH_BENEATH, rule, 0))
        finally:
            os.close(fd)

    def enforcement(self) -> Call:
        return _libc.syscall, (_RESTRICT_SELF, self._fd, 0)

    def __del__(self) -> None:
        if self._fd >= 0:
            os.close(self._fd)


def give_up_privileges() -> None:
    """Drop this process's capabilities, now and after any exec.

    Root keeps the right to read, which Landlock overrules, so that it can run a toolchain from
    another user's home folder.
    """
    forbid, arguments = no_new_privileges()
    _checked(forbid(*arguments) or 0)
    header, held = struct.pack("=Ii", _CAPABILITIES_V3, 0), ctypes.create_string_buffer(24)
    _checked(_libc.capget(header, held))
    kept = struct.unpack("=6I", held.raw)[0] & _READ_ANY_FILE
    _checked(_libc.capset(header, struct.pack("=6I", kept, kept, 0, 0, 0, 0)))


def no_new_privileges() -> Call:
    return _libc.prctl, (_SET_NO_NEW_PRIVILEGES, *map(_word, (1, 0, 0, 0)))


def death_with_parent() -> Call:
    return _libc.prctl, (_SET_DEATH_SIGNAL, _word(_SIGKILL))


class Filter:
    """A compiled seccomp filter, with a place for the id of the process that will load it."""

    def __init__(self, program: bytes, placeholder: int) -> None:
        self._words = (ctypes.c_uint32 * (len(program) // 4)).from_buffer_copy(program)
        self._places = [index for index, word in enumerate(self._words) if word == placeholder]
        self._description = struct.pack("@HP", len(program) // 8, ctypes.addressof(self._words))

    def loading(self) -> list[Call]:
        load = _libc.prctl, (_SET_SECCOMP, _word(_SECCOMP_FILTER), self._description)
        return [(self._fill_in, ()), load]

    def _fill_in(self) -> None:
        for index in self._places:
            self._words[index] = os.getpid()


def fork() -> int:
    """A raw fork(2), without os.fork's repairs to the interpreter, which a child about to exec can
    skip.
    """
    return _checked(_libc.fork())


def execution(argv: list[str], env: dict[str, str]) -> Call:
    def strings(words: list[str]) -> ctypes.Array[ctypes.c_char_p]:
        return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))

    variables = [f"{name}={value}" for name, value in env.items()]
    return _libc.execve, (os.fsencode(argv[0]), strings(argv), strings(variables))


def last_error() -> OSError:
    number = ctypes.get_errno()
    return OSError(number, os.strerror(number))


def _checked(result: int) -> int:
    if result < 0:
        raise last_error()
    return result
