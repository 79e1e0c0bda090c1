"""A search that has shown too little is inconclusive, and every search ends on time."""

from functools import partial
from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

from harness.execution.compile.builds import build
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import own_source
from harness.execution.workers.pool import local_pool
from harness.judging.verdicts import Verdict
from harness.problems.loaders.files import ProblemFiles
from harness.problems.loaders.for_a_solution import to_search
from harness.problems.loaders.programs import Builds
from harness.problems.location import Location
from harness.problems.settings import Settings
from harness.spec.model import SpecError
from harness.spec.space import SpecSpace
from harness.spec.validator import SpecValidator
from harness.workflows.stress import Budget, stress
from tests.support.clocks import working_clock
from tests.support.command import candycorn, write, write_all
from tests.support.problems import SUM, SUM_IN_C
from tests.support.spec_rules import spec

pytestmark = pytest.mark.needs("gcc")

FIRST_TOKEN = '#include <stdio.h>\nint main() { char s[9]; scanf("%8s", s); puts(s); }'
PROGRAMS = {"brute.c": FIRST_TOKEN, "sol.c": f"{FIRST_TOKEN}\n"}
VOWELS = """# Vowel
## Input
The only line contains a character $c$, as the judge likes it.
## Output
Print it.
## Example
```input1
a
```
```output1
a
```
```input2
e
```
```output2
e
```
"""

_LAYOUT = "n\na[n]\nrepeat n:\n  l r"
_RULES = [
    *("distinct(a)", "a % 2 = 1", "distinct(l)", "distinct(r)", "l < r", "sum(a) = 3n"),
    *("sorted(a)", "prime(a)", "abs(a - prev(a)) <= 2", "distinct(l, r)", "(l, r) != (1, 2)"),
    *("count(a = 1) <= 1", "prev(r) < l", "from samples: a"),
]


@st.composite
def specs(draw):
    most = draw(st.sampled_from([1, 2, 40, 3000, 50_000]))
    width = draw(st.sampled_from(["2", "2n", "10^9"]))
    rules = draw(st.lists(st.sampled_from(_RULES), unique=True, max_size=4))
    return spec(_LAYOUT, f"1 <= n <= {most}", f"1 <= a, l, r <= {width}", *rules)


def searched(seconds):
    """A search in this folder, and how long it took, by a clock that counts work."""
    location = Location(Path(), solution=Path("sol.c"))
    problem = to_search(ProblemFiles(location, Settings(), Builds()))
    judge = problem.judging.judge(own_source(Path("sol.c")))
    with working_clock() as now:
        began, workers = now(), partial(local_pool, 1)
        outcome = stress(problem, judge, 1, Budget(seconds, 0), workers, lambda *_: None)
        return outcome, now() - began


def check_a_search(text, seconds):
    validator = SpecValidator("input.spec", text)
    try:
        assert validator.bounds
    except SpecError:
        assume(False)
    write_all(".", PROGRAMS | {"input.spec": text})
    assume(candycorn("gen", "--seed", 1).status == 0)
    outcome, spent = searched(seconds)
    assert spent <= seconds + 2
    assert outcome.verdict is (Verdict.INC if outcome.evidence.doubts else Verdict.AC)
    if outcome.verdict is Verdict.AC:
        evidence = outcome.evidence
        assert "from samples" not in text
        assert evidence.distinct >= 30 or evidence.distinct == count_by_brute_force(validator)
        assert (
            evidence.is_exhaustive or 2 * evidence.reached["n"].run >= evidence.reached["n"].bound
        )


def count_by_brute_force(validator):
    """The number of valid inputs of one of `specs`, which must allow only tiny ones."""
    ranges = validator.bounds.ranges
    most, width = ranges["n"][1], max(ranges[name][1] for name in "alr")
    assert most <= 2 and width <= 4
    return sum(
        validator.accepts(_text(n, values))
        for n in range(1, most + 1)
        for values in product(range(1, width + 1), repeat=3 * n)
    )


def _text(n, values):
    rows = [[n], values[:n], *zip(values[n::2], values[n + 1 :: 2], strict=True)]
    return "".join(f"{' '.join(map(str, row))}\n" for row in rows).encode()


_IN_ONE_FOLDER = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]


@settings(max_examples=6, suppress_health_check=_IN_ONE_FOLDER)
@given(specs(), st.sampled_from([0, 0.5, 1.5]))
@example(spec(_LAYOUT, "1 <= n <= 50000", "1 <= a, l, r <= 2n", "distinct(r)", "l < r"), 1.5)
@example(spec(_LAYOUT, "1 <= n <= 1", "1 <= a, l, r <= 2"), 0.5)
def test_a_search_ends_on_time_and_accepts_only_with_evidence(text, seconds):
    check_a_search(text, seconds)


@pytest.mark.long
@settings(max_examples=40, suppress_health_check=_IN_ONE_FOLDER)
@given(specs(), st.sampled_from([0, 0.5, 1.5, 3]))
def test_many_searches_end_on_time_and_accept_only_with_evidence(text, seconds):
    check_a_search(text, seconds)


@settings(max_examples=25)
@given(st.lists(st.sampled_from(_RULES), unique=True, max_size=4), st.integers(1, 2))
def test_the_valid_inputs_of_a_tiny_spec_are_counted_exactly(rules, most):
    validator = SpecValidator("s", spec(_LAYOUT, f"1 <= n <= {most}", "1 <= a, l, r <= 2", *rules))
    try:
        count = count_by_brute_force(validator)
    except SpecError:
        assume(False)
    space = SpecSpace(validator)
    assert space.has_at_most(count)
    assert not (count and space.has_at_most(count - 1))


def test_all_the_inputs_of_a_tiny_spec_are_enough():
    write_all(".", PROGRAMS | {"input.spec": spec("s", 's in {"Sunny", "Cloudy", "Rainy"}')})
    outcome, _ = searched(0.3)
    assert (outcome.verdict, outcome.evidence.distinct) == (Verdict.AC, 3)


@pytest.mark.parametrize("option", [(), ("--slowest",)])
@pytest.mark.parametrize("is_started", [False, True])
def test_a_range_from_the_samples_is_named(option, is_started):
    write_all(".", PROGRAMS | {"statement.md": VOWELS})
    if is_started:
        candycorn("init")
    result = candycorn("stress", "sol.c", "--seconds", 0, *option, "--json")
    assert (result.status, result.json["verdict"]) == (4, "INC")
    assert "range-from-samples" in result.json["inconclusive"]
    assert "only a and e were tried for c" in result.json["message"]


def test_a_spec_that_is_learnt_from_inputs_says_so():
    write_all(".", PROGRAMS | {"1.in": "3\n", "2.in": "90\n"})
    write("input.spec", candycorn("learn", "1.in", "2.in").out)
    result = candycorn("stress", "sol.c", "--seconds", 0)
    assert (result.status, result.out[:13]) == (4, "Inconclusive:")
    assert "only 3 to 90 were tried" in " ".join(result.out.split())


def test_a_draft_that_version_1_2_stored_still_says_what_the_samples_gave():
    sentence = 'assume "len(s) may have any value in the range that the samples have."'
    text = spec("s", 'chars(s, "a-z")', "len(s) <= 3", sentence)
    assert SpecSpace(SpecValidator("s", text)).from_samples == ["only 1 to 3 were tried for len(s)"]


def test_a_bound_that_no_input_can_meet_is_out_of_reach_in_every_command():
    text = spec("n\na[n]", "1 <= n <= 3000", "1 <= a <= 100", "sum(a * a * n) <= 625")
    write_all(".", PROGRAMS | {"input.spec": text})
    outcome, _ = searched(0.5)
    assert [doubt.code for doubt in outcome.evidence.doubts] == ["bound-out-of-reach"]
    assert outcome.evidence.reached["n"].run <= 25
    assert "Below the bounds: n is" in candycorn("gen", "--largest").err
    assert "n reached" in candycorn("suite", "t", "--seconds", 0).err


def test_a_generator_of_small_inputs_is_short_of_the_specs_bound():
    generator = "import random\nprint(2)\nprint(random.randint(1, 999), 1)"
    text = spec("n\na[n]", "1 <= n <= 1000", "1 <= a <= 999")
    write_all(".", PROGRAMS | {"input.spec": text, "gen.py": generator})
    report = candycorn("stress", "sol.c", "--seconds", 0.2, "--json").json
    assert "bound-out-of-reach" in report["inconclusive"]
    assert report["reached"] == {"n": {"bound": 1000, "run": 2, "compared": 2}}


@pytest.mark.parametrize("slow", ["gen.py", "brute.py"])
def test_a_tool_that_sleeps_is_stopped_at_the_deadline(slow):
    files = {"gen.py": "print(1, 2)", "brute.py": SUM, "sol.c": SUM_IN_C}
    write_all(".", files | {slow: "import time\ntime.sleep(3000)"})
    report = candycorn("stress", "sol.c", "--seconds", 0.1, "--json").json
    assert (report["verdict"], report["inconclusive"]) == ("INC", ["few-inputs"])


def test_a_build_is_no_part_of_the_time():
    source = own_source(write("new.c", f"{SUM_IN_C} // {Path.cwd()}"))
    with working_clock() as now:
        began = now()
        build(source, BuildOptions())
        assert now() - began < 1e-4  # That is 50 calls, and a build makes thousands.
