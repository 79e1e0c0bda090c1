"""The limits of a run."""

import math
import resource
import signal
from dataclasses import dataclass, replace
from typing import Protocol

from harness.files import MIB


class Allowances(Protocol):
    """The extra time and memory that a language gets beyond the problem's limits."""

    @property
    def time_factor(self) -> float: ...

    @property
    def extra_memory_mib(self) -> int: ...


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    memory_bytes: int = 128 * MIB
    output_bytes: int = 8 * MIB
    same_time_for_all: bool = False
    """True if slower languages get no extra time, as in an ICPC contest."""
    disk_bytes: int = 64 * MIB
    threads: int = 128
    stderr_bytes: float = math.inf
    keeps_output: bool = True
    """False to throw standard output away, in which case it has no limit."""

    most_wall_seconds: float = math.inf
    """A cap on the wall time, for a run that must end by a deadline."""

    @property
    def wall_seconds(self) -> float:
        """The wall-time limit. Waits for a free processor do not count towards it."""
        return min(2 * self.cpu_seconds + 0.2, self.most_wall_seconds)

    def with_time_scaled(self, factor: float) -> "Limits":
        return self if factor == 1 else replace(self, cpu_seconds=self.cpu_seconds * factor)

    def with_allowances(self, language: Allowances) -> "Limits":
        limits = self.with_time_scaled(1 if self.same_time_for_all else language.time_factor)
        extra = language.extra_memory_mib * MIB
        return replace(limits, memory_bytes=self.memory_bytes + extra) if extra else limits

    def machine_fault(self, status: int, stderr: bytes) -> str | None:
        """A message on the hard `ulimit` of this machine that may have caused a crash, or None."""
        ceilings = [
            ("-s", resource.RLIMIT_STACK, self.memory_bytes, status < 0 or b"setrlimit" in stderr),
            ("-t", resource.RLIMIT_CPU, self.cpu_seconds, status == -signal.SIGKILL),
            ("-f", resource.RLIMIT_FSIZE, self.output_bytes, True),
            ("-v", resource.RLIMIT_AS, 2**46, True),  # Runtimes reserve far more than they use.
            ("-d", resource.RLIMIT_DATA, 2**46, True),
        ]
        for flag, kind, needed, fits_the_crash in ceilings:
            if fits_the_crash and 0 <= resource.getrlimit(kind)[1] < needed:
                return f"this machine's hard `ulimit {flag}` may have stopped it; lift that limit"
        return None
