import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import UnusableError
from harness.inputs.parts import InvalidInputError
from harness.inputs.requests import Strategy
from harness.spec import passes
from harness.spec.edits import is_valid
from harness.spec.generator import SpecGenerator
from harness.spec.model import SpecError
from harness.spec.operations import is_prime
from harness.spec.validator import SpecValidator
from harness.spec.writing import as_text
from tests.support.command import candycorn, write, write_all
from tests.support.spec_rules import ARRAY, GRID, MAZE, PAIRS, RULES, N, inputs_of, lines, spec
from tests.support.sweeps import mostly_long

SMALL_STRATEGIES = Strategy.SMALL, Strategy.VARIED, Strategy.MEDIUM, Strategy.MUTATED


def check_inputs(validator, seed, strategy):
    """Each input that is generated, and each that is shrunk from one, must be valid."""
    texts = list(islice(inputs_of(validator, strategy, seed), 6))
    for text in texts:
        values, exact = validator.parsed(text, "generated", strict=True)
        assert as_text(values) == exact == text
    for step in passes.PASSES if texts and len(texts[-1]) < 2000 else ():
        for candidate in islice(step(validator.bounds, values), 12):
            if (smaller := candidate()) and is_valid(smaller):
                assert validator.parsed(as_text(smaller), "shrunk", strict=True)[0] == smaller
    return texts


@pytest.mark.parametrize("name", RULES)
def test_a_rule_validates_generates_and_shrinks(name):
    rules, valid, invalid = RULES[name]
    validator = SpecValidator(name, spec(*rules))
    assert validator.parsed(lines(valid), "valid", strict=True)[1] == lines(valid)
    with pytest.raises(InvalidInputError):
        validator.parsed(lines(invalid), "invalid")
    assert all(check_inputs(validator, 1, strategy) for strategy in SMALL_STRATEGIES)


@pytest.mark.parametrize(
    "name", [name for name, (rules, _, _) in RULES.items() if N in rules and rules[0][0] == "n"]
)
def test_a_rule_is_met_at_the_bounds_too(name):
    generator = SpecGenerator(SpecValidator(name, spec(*RULES[name][0])))
    assert b"".join(generator.largest_input(1).chunks).split()[0] == b"900"


_LAYOUT = "n m\na[n]\nrepeat m:\n  x y\nrepeat n:\n  row"
_BASE = "1 <= n, m <= 30", "0 <= a, x, y <= 100", 'chars(row, "SG.#")', "len(row) = m"
_OPTIONAL = [
    *("a[1] = 2", "a[n] >= 3", "abs(a - prev(a)) <= 2", "prime(a)", "a in {2, 3, 50}"),
    *("sorted(a)", "sum(a) <= 50n", "count(a = 2) >= 1", "x = 0 or y = 0", "(x, y) != (0, 0)"),
    *("if x > 5: y <= 1", "not (x = y)", "distinct(x, y)", "total(x + y) <= 300", *MAZE[4:]),
    *('row[1][1] != "#"', 'matches(row, "[SG.]*#?")', "prev(x) <= x", "count(y > 0) <= 2"),
]


@settings(max_examples=30)
@given(st.lists(st.sampled_from(_OPTIONAL), unique=True, max_size=5), st.integers(0, 13))
def test_inputs_are_valid_under_any_mixture_of_rules(rules, number):
    assert check_inputs(
        SpecValidator("mixed", spec(_LAYOUT, *_BASE, *rules)), number, SMALL_STRATEGIES[number % 4]
    )


@pytest.mark.parametrize("count", [300, pytest.param(3000, marks=pytest.mark.long)])
def test_a_mangled_spec_is_accepted_or_refused_with_its_line(count):
    rng, texts = Random(21), [spec(*rules) for rules, _, _ in RULES.values()]
    words = [word for text in texts for word in text.split()] + list('()[]{},:"^/-\n')
    refused = 0
    for _ in range(count):
        parts = rng.choice(texts).replace("5000", "5").split(" ")
        for _ in range(rng.randint(1, 2)):
            parts[rng.randrange(len(parts))] = rng.choice(words).replace("5000", "5")
        validator = SpecValidator("mangled", " ".join(parts))
        try:
            assert validator.bounds
        except SpecError as error:
            refused += error.line > 0
            continue
        with suppress(UnusableError):
            check_inputs(validator, 1, Strategy.SMALL)
    assert 2 * count / 3 < refused < count


@pytest.mark.parametrize(
    ("name", "mistake", "smallest"),
    [
        ("a maze", "text.count('#') > 1", 9),
        ("an exact sum", "int(text.split()[0]) > 2", 16),
        ("brackets", "'(((' in text", 9),
        ("a match", "'7' in text", 6),
        ("elements", "int(text.split()[0]) > 3", 12),
    ],
)
def test_a_counterexample_shrinks_to_the_least_that_its_rules_allow(name, mistake, smallest):
    solution = f"import sys\ntext = sys.stdin.read()\nprint({mistake})"
    files = {"input.spec": spec(*RULES[name][0]), "brute.py": "print(False)", "sol.py": solution}
    write_all(".", files)
    found = candycorn("stress", "sol.py", "--seed", 1, "--json").json["counterexample"]["input"]
    assert len(found) <= smallest + (name == "a maze") * 3


@pytest.mark.parametrize(
    "python", [sys.executable, pytest.param("pypy3", marks=pytest.mark.needs("pypy3"))]
)
@pytest.mark.parametrize("name", mostly_long(RULES, "a maze", "long integers", "a tree from 0"))
def test_the_exported_validator_knows_every_rule(name, python):
    rules, valid, invalid = RULES[name]
    source = SpecValidator(name, spec(*rules)).sources[0]
    folder = write_all("validator", dict(source.files))
    command = [shutil.which(python), "-I", "-S", folder / source.entry]
    statuses = [subprocess.run(command, input=lines(e)).returncode for e in (valid, invalid)]
    assert statuses == [42, 43]


def test_primes_agree_with_trial_division():
    naive = [n for n in range(2, 5000) if all(n % d for d in range(2, int(n**0.5) + 1))]
    assert list(filter(is_prime, range(-5, 5000))) == naive


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ((ARRAY, "n = 10^5", "1 <= a <= 5", "distinct(a)"), "6: no input can meet distinct(a)"),
        (("s", 'chars(s, "a")', "len(s) = 10^11"), "1: s is past the limit on size"),
        ((ARRAY, "n = 10^5", "1 <= a <= 5", "a * a = 7"), "no valid input"),
        (("n", "1 <= n <= 4 n"), "3:15: 'n' is not expected here"),
        (("n m", "1 <= nm <= 4"), "nm is not in the layout"),
        (("n", "1 <= n <= 9", 'n = "a" or n = 1'), "n needs chars"),
        (("n s", "text(s)"), "s must stand alone"),
        (("s", 'matches(s, "(")'), "no regular expression"),
        ((PAIRS, "(x, y) != (0, 0, 0)"), "different numbers of parts"),
    ],
)
def test_a_spec_that_cannot_work_is_refused(rules, message):
    result = candycorn("gen", "--spec", write("my.spec", spec(*rules)))
    assert (result.status, message in result.err) == (2, True), result.err


def test_a_negative_zero_is_not_exact():
    write_all(".", {"input.spec": spec("x", "real(x, 2)", "-1 <= x <= 1"), "1.in": "-0.00\n"})
    statuses = [candycorn("validate", "1.in", *strict).status for strict in ([], ["--strict"])]
    assert statuses == [0, 1]


def test_a_validator_beside_a_grid_gets_grids_that_it_accepts():
    validator = "text = open(0).read()\nexit(not text.count('S') == text.count('G') == 1)"
    write_all(".", {"input.spec": spec(*GRID), "validator.py": validator})
    made = candycorn("gen", "--seed", 1).out
    assert (made.count("S"), made.count("G")) == (1, 1)
