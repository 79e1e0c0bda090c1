"""Judging one solution, case by case."""

import os
import re
import signal
from dataclasses import dataclass, replace

from harness.errors import JudgeError
from harness.execution.compile.building import build, self_test
from harness.execution.compile.sources import Source
from harness.execution.run.limits import Limits
from harness.execution.run.programs import BuildOptions, Program
from harness.execution.run.running import MAX_SCRATCH_BYTES, MAX_THREADS, Run
from harness.files import MIB
from harness.judging.verdicts import Check, TestCase, TestResult, Verdict

NEAR_THE_LIMIT = 0.8
_SANITIZED_TIME_FACTOR, _SANITIZED_EXTRA_MEMORY = 3, 1024 * MIB


@dataclass(frozen=True)
class Judge:
    program: Program
    check: Check
    limits: Limits
    sanitized: Program | None = None
    """A second build, whose crash counts even where the plain one gets the right answer."""

    @classmethod
    def of(cls, source: Source, options: BuildOptions, check: Check, limits: Limits) -> "Judge":
        plain = build(source, replace(options, sanitized=False))
        return cls(plain, check, limits, build(source, options) if options.sanitized else None)

    @property
    def cpu_limit(self) -> float:
        """In seconds, with the language's allowance."""
        return self.limits.with_allowances(self.program.source.language).cpu_seconds

    def decide(self, case: TestCase) -> TestResult:
        return self.confirmed(self.once(case))

    def confirmed(self, first: TestResult) -> TestResult:
        """A verdict that counts: a run near the limit is repeated with the machine to itself."""
        near = not first.failed and first.run.cpu_seconds > NEAR_THE_LIMIT * self.cpu_limit
        # A machine that is short of memory kills with the same signal as a program can itself.
        killed = first.run.status == -signal.SIGKILL and not first.run.stop
        in_doubt = near or killed or first.verdict is Verdict.TLE
        return self.once(first.case, alone=True) if in_doubt else first

    def once(self, case: TestCase, time_factor: float = 1, *, alone: bool = False) -> TestResult:
        output_bytes = max(self.limits.output_bytes, 2 * len(case.answer))
        limits = replace(self.limits, output_bytes=output_bytes).with_time_scaled(time_factor)
        if self.sanitized and (crash := sanitized_crash(self.sanitized, case, limits)):
            return crash
        run = self.program.run(case.input, limits, alone=alone)
        if fault := fault_of(self.program, run, limits):
            if (
                run.status
                and not run.stop
                and (cause := limits.machine_fault(run.status, run.stderr))
            ):
                raise JudgeError(f"{fault[1]} That does not count: {cause}.")
            if fault[0] is Verdict.RTE:
                self_test(self.program.source.language, self.program.options.confined)
            return TestResult(fault[0], case, run, fault[1])
        complaint = self.check(case, run.stdout)
        return TestResult(Verdict.AC if complaint is None else Verdict.WA, case, run, complaint)


def sanitized_crash(program: Program, case: TestCase, limits: Limits) -> TestResult | None:
    """Sanitizers cost time and memory, so their run can show a crash and nothing else."""
    memory_bytes = 3 * limits.memory_bytes + _SANITIZED_EXTRA_MEMORY
    roomy = replace(limits, memory_bytes=memory_bytes).with_time_scaled(_SANITIZED_TIME_FACTOR)
    run = program.run(case.input, roomy)
    found = re.search(rb"runtime error: |ERROR: AddressSanitizer: (?!stack-overflow)", run.stderr)
    if found and run.status and not run.stop:
        return TestResult(Verdict.RTE, case, run, "A sanitizer stopped it.")
    return None


def fault_of(program: Program, run: Run, limits: Limits) -> tuple[Verdict, str] | None:
    """What went wrong with a run, whatever it printed."""
    limits = limits.with_allowances(program.source.language)
    memory = f"the limit of {limits.memory_bytes / MIB:g} MiB"
    if run.stop == "threads":
        return Verdict.RTE, f"It started more than {MAX_THREADS} threads."
    if run.stop == "memory" or run.memory_bytes > limits.memory_bytes:
        return Verdict.MLE, f"It used more memory than {memory}."
    if run.stop in ("output", "stderr") or len(run.stdout) > limits.output_bytes:
        return Verdict.OLE, f"It printed more than {limits.output_bytes // 1024:,} KiB."
    if run.stop == "disk" or run.status == -signal.SIGXFSZ:
        return Verdict.OLE, f"It wrote more than {MAX_SCRATCH_BYTES // MIB} MiB of files."
    if run.stop == "cpu" or run.cpu_seconds > limits.cpu_seconds:
        return Verdict.TLE, f"It used more than {limits.cpu_seconds:.3g} s of CPU time."
    if run.stop == "wall":
        return Verdict.TLE, f"It was still asleep or waiting after {limits.wall_seconds:.3g} s."
    if run.status == 0:
        return None
    if _was_refused_memory(program, run):
        return Verdict.MLE, f"It asked for more memory than {memory}."
    return Verdict.RTE, _ending(run.status)


def _was_refused_memory(program: Program, run: Run) -> bool:
    sign = program.source.language.out_of_memory
    if sign and re.search(sign, run.stderr.decode(errors="replace")):
        return True
    # Static arrays beyond the machine's whole memory make the exec itself end in a signal.
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return run.status < 0 and program.static_bytes > installed


def _ending(status: int) -> str:
    if status > 0:
        return f"It ended with exit status {status}."
    names = {each.value: each.name for each in signal.Signals}
    name = names.get(-status, f"signal {-status}")
    return f"It was killed by {name} ({(signal.strsignal(-status) or 'unknown').lower()})."
