"""Which languages and which protections work on this machine, found by trying them."""

import socket
from collections.abc import Iterator
from dataclasses import dataclass

from harness.errors import JudgeError
from harness.execution.compile.builds import build, self_test
from harness.execution.compile.languages import Language, language_named, languages
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.compile.toolchains import toolchain_of
from harness.execution.launcher.kernel import landlock_version
from harness.execution.run.launchers import temporary_folder
from harness.execution.run.limits import Limits
from harness.execution.sandbox.confinement import confines_by_user, obstacle

# Each is aimed at something that the doctor itself has made.
_ATTEMPTS = {
    "reading files is denied": "open(target).read()",
    "writing files is denied": "open(target, 'a').close()",
    "the network is denied": "socket.create_connection(('127.0.0.1', port)).close()",
    "new processes are denied": "os.fork() or os._exit(0)",
}
_PROBE = """
import os, socket, sys
target, port = sys.argv[1], int(sys.argv[2])
try:
    exec(sys.argv[3])
except OSError:
    print("denied")
"""


@dataclass(frozen=True)
class DoctorReport:
    name: str
    works: bool
    detail: str


def check_protections() -> Iterator[DoctorReport]:
    if reason := obstacle():
        yield DoctorReport("confinement", False, reason)
        if confines_by_user():
            yield DoctorReport("submissions run as another user", True, "with seccomp")
        return
    yield DoctorReport("confinement", True, f"Landlock version {landlock_version()} and seccomp")
    source = Source(language_named("python"), "probe.py", (("probe.py", _PROBE.encode()),))
    try:
        probe = build(source, BuildOptions())
    except JudgeError as error:
        yield DoctorReport("trying the protections", False, str(error))
        return
    with temporary_folder() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        (target := folder / "decoy").touch()
        for name, attempt in _ATTEMPTS.items():
            run = probe.run(b"", Limits(10), [str(target), str(listener.getsockname()[1]), attempt])
            denied = run.stdout.strip() == b"denied"
            yield DoctorReport(name, denied, "" if denied else run.stderr.decode(errors="replace"))


def check_languages() -> Iterator[DoctorReport]:
    return map(_check_language, languages().values())


def _check_language(language: Language) -> DoctorReport:
    try:
        self_test(language, obstacle() is None)
        return DoctorReport(language.title, True, toolchain_of(language).version)
    except JudgeError as error:
        return DoctorReport(language.title, False, str(error))
