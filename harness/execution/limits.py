"""The limits of a run."""

from dataclasses import dataclass, replace

from harness.execution.languages import Language
from harness.files import MIB


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 1.0
    memory_bytes: int = 128 * MIB
    output_bytes: int = 8 * MIB
    same_time_for_all: bool = False
    """Whether slower languages go without their allowance of time, as in an ICPC contest."""

    @property
    def wall_seconds(self) -> float:
        """Not counting the time that a program waits for a free processor."""
        return 2 * self.cpu_seconds + 0.2

    def with_time_scaled(self, factor: float) -> "Limits":
        return replace(self, cpu_seconds=self.cpu_seconds * factor)

    def with_allowances(self, language: Language) -> "Limits":
        limits = self.with_time_scaled(1 if self.same_time_for_all else language.time_factor)
        return replace(limits, memory_bytes=self.memory_bytes + language.extra_memory_mib * MIB)
