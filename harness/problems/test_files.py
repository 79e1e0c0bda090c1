"""A test set on disk, read and written: inputs with their answers, a folder a group."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, plain_text, read_file, read_text_file, read_toml
from harness.inputs.parts import Reference, whole
from harness.judging.test_cases import TestCase, TestGroup, is_sample_folder
from harness.judging.tools import OutsideLimitError, ToolError, TooSlowError
from harness.problems.explanations import counted
from harness.problems.location import is_test_folder
from harness.problems.problem import Problem
from harness.problems.test_names import NAMES_THAT_WORK, UNANSWERED, TestFiles
from harness.problems.test_sets import WEIGHTS_FILE, TestSet, weights_in

DEFAULT_SEED = 3083
LOOSE_GROUP, SAMPLE_GROUP = "tests", "sample"

_CONTAINER = re.compile(r"(?i)tests?(?:[-_]?cases?)?|data")
_INPUT_FOLDER = re.compile(r"(?i)in(?:put)?s?")


def read_tests(test_set: TestSet, reference: Reference | None) -> TestGroup:
    """Read a test set from disk. `with_answers` supplies the answers that it lacks."""
    folder = test_set.folder
    if not test_set.tests:
        raise UnusableError(f"{folder} holds no tests. {NAMES_THAT_WORK}")
    grouped: dict[str, list[TestCase]] = {}
    path = weights_in(folder)
    weighted = read_toml(path).keys() if path else ()
    for test in test_set.tests:
        # A problem whose own folder is named hidden-treasure still has its samples.
        is_a_given_sample = test_set.is_the_problems and is_sample_folder(test.name.split("/")[0])
        case = replace(
            _case(test, reference),
            name=test.name,
            is_in_secret_folder=test_set.is_secret and not is_a_given_sample,
            hint=_hint(test),
        )
        grouped.setdefault(_group_of(test.name, weighted), []).append(case)
    weights = _weights(path, list(grouped)) if path else dict.fromkeys(grouped, 1.0)
    groups = tuple(TestGroup(name, tuple(grouped[name]), weights[name]) for name in weights)
    return TestGroup("", groups)


def note_on_strays(test_set: TestSet) -> str:
    """The note on a test set's answer files that belong to no input."""
    first, *others = test_set.strays
    more = f" and {len(others)} more" if others else ""
    return f"Passed over {first}{more}, beside no .in file of that name."


def _group_of(test: str, weighted: Collection[str]) -> str:
    """A test's group: its folder, or the folder below one such as tests/ or secret/.

    A folder that weights.toml names is one group, whatever it holds.
    """
    path: list[str] = []
    for name in test.split("/")[:-1]:
        if path and _INPUT_FOLDER.fullmatch(name):
            break
        path.append(name)
        if "/".join(path) in weighted:
            return "/".join(path)
        if not is_test_folder(name) or is_sample_folder(name):
            break
    return "/".join(path[1:] if path[1:] and _CONTAINER.fullmatch(path[0]) else path) or LOOSE_GROUP


def _hint(test: TestFiles) -> str:
    path = test.input.with_suffix(".hint")
    if not path.is_file():
        return ""
    return plain_text(str(path), read_file(path, MIB)).decode(errors="replace").strip()


def with_answers(problem: Problem, tries_unanswered: bool) -> Problem:
    """The problem with the reference's answer to each stored test that has none, if it can give it.

    A test that was stored as unanswered is left so, unless `tries_unanswered` is set.
    """
    if not ((tests := problem.tests.root) and problem.jury.reference):
        return problem
    too_slow_from = math.inf

    def answered(case: TestCase) -> TestCase:
        nonlocal too_slow_from
        if case.has_answer or (case.is_only_for_limits and not tries_unanswered):
            return case
        seconds = problem.judging.seconds_for_a_test if case.is_only_for_limits else None
        try:
            if len(case.input) < too_slow_from:
                new = whole(problem.read(case.name, case.input, seconds))
                is_secret = case.is_in_secret_folder
                return replace(new, name=case.name, is_in_secret_folder=is_secret, hint=case.hint)
        except TooSlowError:
            too_slow_from = len(case.input)
        except ToolError as error:
            if not (case.is_only_for_limits or isinstance(error, OutsideLimitError)):
                raise
        return replace(case, is_only_for_limits=True)

    cases = sorted(tests.cases(), key=lambda case: len(case.input))
    by_name = {case.name: answered(case) for case in cases}
    return problem.with_tests(tests.with_cases(lambda case: by_name[case.name]))


def with_samples_among(tests: TestGroup, given: Sequence[TestCase]) -> TestGroup:
    """A test set with each given sample that it lacks. A new group of samples earns no points."""
    longest = max((len(case.input) for case in given), default=0)
    known = [c.input.split() for c in tests.cases() if c.is_sample and len(c.input) <= 2 * longest]
    new = [case for case in given if case.is_sample and case.input.split() not in known]
    if not new:
        return tests
    groups = [each for each in tests.children if isinstance(each, TestGroup)]
    own = next((each for each in groups if is_sample_folder(each.name)), None)
    taken = {case.name for case in tests.cases()}
    names = (f"{own.name if own else SAMPLE_GROUP}/{number}" for number in count(1))
    free = (name for name in names if name not in taken)
    cases = tuple(replace(case, name=name) for case, name in zip(new, free, strict=False))
    joined = (
        replace(own, children=(*own.children, *cases)) if own else TestGroup(SAMPLE_GROUP, cases, 0)
    )
    return replace(tests, children=(joined, *(each for each in tests.children if each is not own)))


def files_of(case: TestCase) -> dict[str, bytes]:
    if case.is_only_for_limits:
        return {f"{case.name}{UNANSWERED}": case.input}
    return {f"{case.name}.in": case.input, f"{case.name}.ans": case.answer}


def as_files(tests: TestGroup) -> Iterator[tuple[str, bytes]]:
    """The files of a test set. A scored one has no weights, since its spec gives the points."""
    for case in tests.distinct_cases():
        yield from files_of(case).items()
    if tests.scoring:
        return
    weights = "".join(f"{group.name} = {group.weight:g}\n" for group in tests.groups)
    yield WEIGHTS_FILE, f"# Each group's share of the score.\n{weights}".encode()


def unanswered_note(tests: TestGroup) -> str | None:
    if unanswered := sum(case.is_only_for_limits for case in tests.distinct_cases()):
        return (
            f"The reference is too slow for {counted(unanswered, 'test')}, which so check only "
            "time, memory and crashes. `grade` needs a faster one, or --reference-limit."
        )
    return None


def _case(test: TestFiles, reference: Reference | None) -> TestCase:
    given, answer = test.input, test.answer
    if given.suffix == UNANSWERED:
        return TestCase.for_limits(read_text_file(given))
    if answer and reference:
        texts = read_text_file(given), test.read_answer()
        return reference.stored(*texts, str(given), str(answer))
    if answer:
        return TestCase(read_text_file(given), test.read_answer())
    if reference:
        return TestCase(read_text_file(given), b"", has_answer=False)
    advice = "add one, or give --reference or --interactor"
    raise UnusableError(f"{given} has no .ans or .out file beside it; {advice}")


def _weights(path: Path, groups: list[str]) -> dict[str, float]:
    weights = read_toml(path)
    if empty := weights.keys() - set(groups):
        raise UnusableError(f"{path}: the group {min(empty)} has a weight, but no tests")
    for group in groups:
        weight = weights.get(group)
        if not isinstance(weight, int | float) or not 0 <= weight < math.inf:
            raise UnusableError(f"{path}: the group {group} needs a weight, as in {group} = 10")
    if not any(weights[group] for group in groups):
        raise UnusableError(f"{path}: at least one group needs a weight above 0")
    return {group: float(weight) for group, weight in weights.items()}
