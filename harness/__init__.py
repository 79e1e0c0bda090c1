"""candycorn's public Python API, which docs/python.md describes. All else here is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harness.version import __version__

if TYPE_CHECKING:
    from harness.api.grading import grade as grade
    from harness.api.many_suites import suite_each as suite_each
    from harness.api.problems import ChosenProblem
    from harness.api.problems import load as load
    from harness.api.searching import stress as stress
    from harness.api.specs import Spec as Spec
    from harness.api.suites import suite as suite
    from harness.errors import JudgeError as JudgeError
    from harness.errors import UnusableError as UnusableError
    from harness.inputs.parts import InvalidInputError
    from harness.problems.maze.reference import Answer as Answer
    from harness.problems.maze.reference import solve as solve
    from harness.reports.records import GradeResult as GradeResult
    from harness.reports.records import SearchResult as SearchResult
    from harness.reports.records import SuiteResult as SuiteResult
    from harness.workflows.jury import DisagreementError as DisagreementError

    InvalidInput, Problem = InvalidInputError, ChosenProblem

# Each is loaded on first use, as the command line starts here too and must start quickly.
_PLACES = {
    "load": "api.problems.load",
    "stress": "api.searching.stress",
    "grade": "api.grading.grade",
    "suite": "api.suites.suite",
    "suite_each": "api.many_suites.suite_each",
    "Problem": "api.problems.ChosenProblem",
    "Spec": "api.specs.Spec",
    "SearchResult": "reports.records.SearchResult",
    "GradeResult": "reports.records.GradeResult",
    "SuiteResult": "reports.records.SuiteResult",
    "UnusableError": "errors.UnusableError",
    "InvalidInput": "inputs.parts.InvalidInputError",
    "JudgeError": "errors.JudgeError",
    "DisagreementError": "workflows.jury.DisagreementError",
    "solve": "problems.maze.reference.solve",
    "Answer": "problems.maze.reference.Answer",
}
__all__ = ["__version__"]
__all__ += _PLACES


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, own_name = _PLACES[name].rpartition(".")
    return getattr(import_module(f"{__name__}.{module}"), own_name)


def __dir__() -> list[str]:
    return sorted(__all__)
