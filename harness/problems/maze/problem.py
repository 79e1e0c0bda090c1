"""The maze problem, as the workflows see it."""

import io
from dataclasses import dataclass

from harness.execution.run.limits import Limits
from harness.files import MIB
from harness.inputs.parts import Trial
from harness.problems.maze import explaining, hints, outputs
from harness.problems.maze.batches import MazeBatch
from harness.problems.maze.shrinking import Shrinker
from harness.problems.maze.text import InvalidInputError, read_mazes

MOST_PER_INPUT = 100
# Answers are short, so even a slow printer that never stops meets the output limit in time.
_LIMITS = Limits(cpu_seconds=1, memory_bytes=128 * MIB, output_bytes=MIB // 4)


@dataclass(frozen=True)
class MazeProblem:
    limits: Limits = _LIMITS

    unit = "maze"
    most_per_input = MOST_PER_INPUT
    check = staticmethod(outputs.check)
    explain = staticmethod(explaining.explain)
    hint = staticmethod(hints.hint)

    def read(self, name: str, data: bytes) -> MazeBatch:
        try:
            return MazeBatch.of(list(read_mazes(io.BytesIO(data), name))).spot_checked()
        except InvalidInputError as error:
            if b"#" in data or not data.strip():
                raise
            advice = "for a problem other than the maze, give --reference, or to grade --problem"
            raise InvalidInputError(f"{error} ({advice})") from error

    def shrink(self, trial: Trial) -> None:
        Shrinker(trial).shrink()
