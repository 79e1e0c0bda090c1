"""The exit status for a set of verdicts."""

from collections.abc import Iterable

from harness import cli
from harness.judging.verdicts import Verdict


def exit_status(verdicts: Iterable[Verdict | None]) -> int:
    seen = set(verdicts)
    if Verdict.JE in seen:
        return cli.JUDGE_ERROR
    if seen - {Verdict.AC, Verdict.INC}:
        return cli.WRONG
    return cli.INCONCLUSIVE if Verdict.INC in seen else cli.RIGHT
