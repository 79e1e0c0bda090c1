"""The runner for interactive and multi-pass problems."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path

from harness.errors import UnusableError
from harness.execution.compile.programs import Program
from harness.execution.executors import LAUNCHES, Executor
from harness.execution.run.interaction import Participant, interact
from harness.execution.run.launchers import temporary_folder
from harness.execution.run.limits import Limits
from harness.execution.run.runs import Run, write_files
from harness.judging.checkers import ProgramChecker, Style, left_in
from harness.judging.faults import solutions_fault
from harness.judging.interactor_draws import as_input, draws_made
from harness.judging.test_cases import TestCase
from harness.judging.tools import Tool, ToolError, TooSlowError
from harness.judging.verdicts import Checker, TestResult

_DEADLOCKS = {
    "flush": "It and the interactor were each waiting for the other. Flush after every output.",
    "read": "It and the interactor were each waiting for the other. Read every reply.",
}
_NEXT_PASS = "feedback/nextpass.in"
_TRANSCRIPT_BYTES = 64 * 1024
_NONSENSE = (b"", b"wrong\n" * 99, b"-1\n" * 9999, b"! -7\n", b"0\n" * 9999)


@dataclass(frozen=True)
class InteractiveRunner:
    """The runner whose validator talks to the solution, or gives it a next input, or both."""

    validator: ProgramChecker
    is_interactive: bool = True
    max_passes: int = 1
    checker: Checker | None = None
    """The checker of what an interactor in testlib's style has written to its output file."""
    records_draws: bool = False
    """True if the interactor's random draws are the input, so that a result lists them all."""

    def run(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor
    ) -> TestResult:
        one_pass = self._interaction if self.is_interactive else self._batch
        results: list[TestResult] = []
        with temporary_folder() as folder:
            given: bytes | None = case.input
            while given is not None and not (results and results[-1].failed):
                if len(results) == self.max_passes:
                    too_many = f"asks for more than {self.max_passes} passes"
                    raise ToolError(f"{self.validator.tool} {too_many}.", case.input)
                (folder / _NEXT_PASS).unlink(missing_ok=True)
                results.append(
                    one_pass(program, replace(case, input=given), limits, executor, folder)
                )
                given = left_in(folder, _NEXT_PASS) if self.max_passes > 1 else None
            if self.records_draws and (draws := draws_made(folder)):
                case = replace(case, input=as_input(each.value for each in draws))
        if given is not None and results[-1].check:
            both = "rejects the output and asks for another pass"
            raise ToolError(f"{self.validator.tool} {both}.", case.input)
        transcript = "---\n".join(each.transcript or "" for each in results)
        seconds = max(each.run.cpu_seconds for each in results)
        memory = max(each.run.memory_bytes for each in results)
        run = replace(results[-1].run, cpu_seconds=seconds, memory_bytes=memory)
        return replace(results[-1], case=case, run=run, transcript=transcript)

    def answer_of(self, reference: Tool, text: bytes) -> bytes:
        """The answer to an input: what the interactor writes when it talks to the reference."""
        alone = InteractiveRunner(replace(self.validator, style="testlib"))
        result = alone.run(reference.program, TestCase(text, b""), reference.limits, LAUNCHES)
        if result.failed:
            kind = TooSlowError if result.run.stop == "cpu" else ToolError
            raise kind(f"{reference} fails with {self.validator.tool}. {result.message}", text)
        return result.run.files["output"]

    def judged(self, case: TestCase, run: Run) -> TestResult:
        raise UnusableError(
            "saved output cannot be judged: the problem is interactive or multi-pass"
        )

    def _batch(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor, folder: Path
    ) -> TestResult:
        run = executor.run(program, case.input, limits, case.arguments, files=dict(case.files))
        transcript = _transcript([(False, case.input), (True, run.stdout)])
        if fault := solutions_fault(program, run, limits):
            return TestResult(fault[0], case, run, fault[1], None, transcript)
        arguments = self.validator.prepared(folder, case)
        reply = self.validator.tool.run(run.stdout, arguments, case.input, folder=folder)
        check = self.validator.verdict(reply, folder, case)
        return replace(TestResult.checked(case, run, check), transcript=transcript)

    def _interaction(
        self, program: Program, case: TestCase, limits: Limits, executor: Executor, folder: Path
    ) -> TestResult:
        """Run one interactive pass. As in DOMjudge, a rejection before the solution ends is WA."""
        tool, is_icpc = self.validator.tool, self.validator.style == "icpc"
        command = tool.program.command(tool.limits, self.validator.prepared(folder, case))
        allowed = limits.with_allowances(program.source.language)
        with temporary_folder() as own:
            write_files(own, dict(case.files))
            solution = Participant(program.command(limits, case.arguments), allowed, own)
            interactor = Participant(command, tool.limits, folder)
            accepting_status = 42 if is_icpc else 0
            ended = interact(solution, interactor, executor.is_alone, accepting_status)
        run, transcript = program.tidied(ended.solution), _transcript(ended.log)
        reply = replace(tool.program.tidied(ended.interactor), stdout=b"")
        is_rejected_first = ended.interactor_ended_first and reply.status != accepting_status
        if not is_rejected_first and (fault := solutions_fault(program, run, limits)):
            message = _DEADLOCKS[ended.deadlock] if ended.deadlock else fault[1]
            return TestResult(fault[0], case, run, message, None, transcript)
        check = self.validator.verdict(reply, folder, replace(case, has_answer=True))
        if check.score and not (is_icpc or self.checker):  # No answer sets the scale here.
            full = self.validator.full_points or case.points or (1 if check.score <= 1 else 100)
            share = min(1, check.score / full)
            check = replace(check, accepted=share == 1, score=None, share=share)
        written = left_in(folder, "output") or b""
        if check.accepted and self.checker:
            check = self.checker(case, written, executor)
        run = replace(run, files={"output": written})
        return replace(TestResult.checked(case, run, check), transcript=transcript)


def probed_interactor(tool: Tool, cases: Iterable[TestCase], has_checker: bool) -> ProgramChecker:
    """Find whether a user's interactor follows ICPC or testlib, by giving it nonsense."""
    some = list(islice(cases, 2)) or [TestCase(b"", b"")]
    style: Style = "icpc" if _is_icpc(tool, some[0]) else "testlib"
    interactor, accepting = ProgramChecker(tool, style), 42 if style == "icpc" else 0
    runs = (run for case in some for run in _on_nonsense(interactor, case))
    if not has_checker and all(run.status == accepting for run in runs):
        raise ToolError(
            f"{tool} accepts every wrong reply that was tried.\n"
            "On a wrong one it must exit with 1 (testlib) or 43 (ICPC)."
        )
    return interactor


def _is_icpc(tool: Tool, case: TestCase) -> bool:
    """True if an interactor exits with 42 or 43 on nonsense, or else its source says exit(42)."""
    statuses = {run.status for run in _on_nonsense(ProgramChecker(tool, "icpc"), case)}
    return bool(statuses & {42, 43}) or (statuses == {1} and tool.source.mentions(b"exit(42"))


def _on_nonsense(interactor: ProgramChecker, case: TestCase) -> Iterator[Run]:
    tool = interactor.tool.with_time_limit(1)
    for said in _NONSENSE:
        with temporary_folder() as folder:
            arguments = interactor.prepared(folder, case)
            yield tool.program.run(said, tool.limits, arguments, folder=folder)


def _transcript(log: list[tuple[bool, bytes]]) -> str:
    """The exchange as in an .interaction file: < is what the solution reads, > what it prints."""
    lines, room = [], _TRANSCRIPT_BYTES
    for is_solution, parts in groupby(log, key=lambda part: part[0]):
        said = b"".join(data for _, data in parts)
        lines += [b"<>"[is_solution:][:1] + b" " + each for each in said[:room].splitlines()]
        if (room := room - len(said)) <= 0:
            lines.append(b"...")
            break
    return b"".join(line + b"\n" for line in lines).decode(errors="backslashreplace")
