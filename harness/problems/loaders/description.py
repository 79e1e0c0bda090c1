"""The line that tells the user which problem a command has loaded."""

from harness.problems.explanations import counted
from harness.problems.loaders.cph import cph_problem
from harness.problems.loaders.files import ProblemFiles
from harness.problems.problem import Problem


def description(files: ProblemFiles, problem: Problem) -> str:
    """One line that names the problem, and the parts of it that the command uses."""
    location, format = files.location, files.format
    parts = [f"the {kind} {name}" for kind, name in sorted(files.used.items())]
    parts += map(str, problem.tools)
    parts += [f"the driver {each.path.name}" for each in files.settings.driver or ()]
    if problem.tests.root:
        parts.append(counted(len(problem.tests.root.distinct_cases()), "test"))
    if files.is_plain and (cph := cph_problem(location)) and cph.limits.chosen:
        parts.append("CPH's limits")
    kind = f", a package for {format.title}" if format.is_package else ""
    return f"{location}{kind}" + (f", with {', '.join(parts)}" if parts else "")
