"""How fast candycorn is on a problem other than the maze."""

import json
import math
import os
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from benchmarks import rivals
from benchmarks.grading import write_tests
from benchmarks.measuring import ACCEPTED_CPP, EXAMPLE, compiled, in_turn, run, seconds, stress_rate
from harness.execution.workers.pool import available_cores
from harness.inputs.requests import Request, Strategy

_GENERATOR = """#include <iostream>
#include <random>
int main(int, char **words) {
    std::mt19937 rng(atoi(words[1]));
    int n = 1 + rng() % 200;
    for (std::cout << n << '\\n'; n--;) std::cout << int(rng() % 201) - 100 << " \\n"[!n];
}"""
_IN_PYTHON = """input()
best = total = 0
for x in map(int, input().split()):
    total = %s
    best = max(best, total)
print(best)
"""
_IN_JAVA = """public class Main {
    public static void main(String[] words) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        long best = 0, total = 0;
        for (int n = in.nextInt(); n-- > 0;)
            best = Math.max(best, total = Math.max(0, total + in.nextLong()));
        System.out.println(best);
    }
}
"""
_WITH_NUMPY = """import numpy as np
input()
sums = np.cumsum([0, *map(int, input().split())])
print((sums - np.minimum.accumulate(sums)).max())
"""
_RIGHT, _WRONG = "max(0, total + x)", "total + x if x >= 0 else 0"
_CASES = """#include <iostream>
int main() {
    int t, n;
    for (std::cin >> t; t-- && std::cin >> n;) {
        long long best = 0, total = 0, x;
        while (n-- && std::cin >> x) best = std::max(best, total = std::max(0LL, total + x));
        std::cout << best << '\\n';
    }
}"""
_IN_CPP = _CASES.replace("std::cin >> t;", "t = 1;")
_SPEC = "n\na[n]\nwhere\n  1 <= n <= 10^5\n  -100 <= a <= 100\n"
_CASES_SPEC = """t
repeat t:
  n
  a[n]
where
  1 <= t <= 10^4
  1 <= n <= 200
  -100 <= a <= 100
  sum(n) <= 2*10^5
"""


def _write(name: str, text: str) -> Path:
    Path(name).write_text(text)
    return Path(name)


def _oj_rate(program: str) -> float:
    unseeded = (EXAMPLE / "gen.py").read_text().replace("int(sys.argv[1])", "")  # oj passes none.
    return rivals.oj_rate(f"python3 {_write('unseeded.py', unseeded)}", program, program)


def _loop_rate(generator: str, program: str, rounds: int, cores: int) -> float:
    """Inputs a second, with a shell loop on each core."""
    step = f"{generator} $n >in$c; {program} <in$c >ans$c; {program} <in$c | diff ans$c -"
    loops = f"for c in $(seq {cores}); do for n in $(seq {rounds}); do {step}; done & done; wait"
    return rounds * cores / seconds("sh", "-ec", loops, cores=cores)


def _our_rate(generator: Path, program: Path, cores: int = 0) -> float:
    """The solution is a copy of the reference, so that each has a server of its own."""
    mark = "#" if program.suffix == ".py" else "//"
    twin = _write(f"twin{program.suffix}", f"{program.read_text()}{mark}\n")
    source = "--spec" if generator.suffix == ".spec" else "--generator"
    parts = source, generator, "--reference", program
    return stress_rate(twin, *parts, cores=cores, counting="distinct")


def beside_oj_and_a_shell_loop() -> Iterator[str]:
    """distinct inputs a second, with as many cores for the peer as for candycorn"""
    gen_py, gen_cpp = EXAMPLE / "gen.py", _write("gen.cpp", _GENERATOR)
    cpp, python = _write("streams.cpp", _IN_CPP), _write("brute.py", _IN_PYTHON % _RIGHT)
    bare = EXAMPLE / "brute.cpp"  # It uses only cstdio, and so starts as quickly as C does.
    program, cores = compiled(cpp), available_cores()
    rates = in_turn(
        {
            "mixed": partial(_our_rate, gen_py, cpp),
            "oj": partial(_oj_rate, program),
            "mixed loop": partial(_loop_rate, f"python3 {gen_py}", program, 100, cores),
            "C++": partial(_our_rate, gen_cpp, cpp, 1),
            "C++ loop": partial(_loop_rate, compiled(gen_cpp), program, 500, 1),
            "spec": partial(_our_rate, _write("small.spec", _SPEC.replace("10^5", "200")), cpp, 1),
            "bare": partial(_our_rate, gen_cpp, bare, 1),
            "bare loop": partial(_loop_rate, "./gen", compiled(bare), 500, 1),
            "Python": partial(_our_rate, gen_py, python, 1),
            "Python loop": partial(
                _loop_rate, f"python3 -S {gen_py}", f"python3 -S {python}", 80, 1
            ),
        }
    )
    for title, ours, theirs, least in (
        ("Python generator, C++ programs, against oj", "mixed", "oj", 8),
        ("the same against a shell loop", "mixed", "mixed loop", 8),
        ("a spec and C++ programs on one core, against a shell loop", "spec", "C++ loop", 15),
        ("all C++ on one core, against a shell loop", "C++", "C++ loop", 12),
        ("the same, if only the generator uses the C++ library", "bare", "bare loop", 4),
        ("all Python on one core, against a shell loop", "Python", "Python loop", 15),
    ):
        ratio = rates[ours] / rates[theirs]
        yield f"{title}: {rates[ours]} to {rates[theirs]}, {ratio} times (target: {least})"


def in_java_and_with_numpy() -> Iterator[str]:
    """distinct inputs a second on one core, against a shell loop with the same C++ generator"""
    generator, java = _write("gen.cpp", _GENERATOR), _write("Main.java", _IN_JAVA)
    with_numpy = _write("with_numpy.py", _WITH_NUMPY)
    run("javac", java)
    compiled(generator)
    for title, program, command in (
        ("Java", java, "java -XX:+UseSerialGC -XX:-UsePerfData Main"),
        ("Python with NumPy", with_numpy, f"python3 {with_numpy}"),
    ):
        ours = partial(_our_rate, generator, program, 1)
        rates = in_turn({"ours": ours, "loop": partial(_loop_rate, "./gen", command, 15, 1)})
        ratio = rates["ours"] / rates["loop"]
        yield f"{title}: {rates['ours']} to {rates['loop']}, {ratio} times (target: 10)"


def with_packing() -> Iterator[str]:
    """test cases a second with a spec that starts with a count of them, against oj"""
    parts = "--spec", _write("cases.spec", _CASES_SPEC), "--reference", _write("a.cpp", _CASES)
    ours = partial(stress_rate, _write("b.cpp", _CASES + "\n"), *parts, counting="test_cases")
    rates = in_turn({"ours": ours, "oj": partial(_oj_rate, compiled(EXAMPLE / "brute.cpp"))})
    yield f"{rates['ours']} to {rates['oj']}, {rates['ours'] / rates['oj']} times (target: 100)"


def time_to_a_counterexample() -> Iterator[str]:
    """seconds from the command to a shrunk counterexample for Python, against one `oj test`"""
    brute, wrong = _write("brute.py", _IN_PYTHON % _RIGHT), _write("sol.py", _IN_PYTHON % _WRONG)
    command = partial(seconds, "candycorn", "stress", wrong, "--reference", brute, status=1)
    measures = {
        "oj": partial(rivals.oj_test_seconds, compiled(ACCEPTED_CPP), write_tests(1)),
        "with a generator": partial(command, "--generator", EXAMPLE / "gen.py"),
        "with a spec": partial(command, "--spec", _write("input.spec", _SPEC)),
    }
    in_turn(measures, rounds=1)
    times = in_turn(measures, rounds=7)
    yield f"oj test: {(oj := times.pop('oj'))}"
    for name, taken in times.items():
        yield f"{name}: {taken}, which is {taken / oj} of that (target: at most 3)"


def audit_beside_peers() -> Iterator[str]:
    """seconds to check the submissions of each package in $PACKAGES, or of the exported maze"""
    if not (packages := [Path(each) for each in os.environ.get("PACKAGES", "").split()]):
        run("candycorn", "export", "maze")
    for package in packages or [Path("maze")]:
        ours = partial(rivals.checking_seconds, package, "candycorn", "audit", "-p", ".")
        measures: dict[str, Callable[[], float]] = {"candycorn": ours}
        measures |= rivals.package_checkers(package)
        cold = in_turn(measures, rounds=1)
        working = {name: measures[name] for name in cold if cold[name].values[0] < math.inf}
        for title, times in ("the first time", cold), ("again", in_turn(working)):
            figures = (
                f"{name} {times[name]}, {times[name] / times['candycorn']} times that"
                if name in working
                else f"{name} does not run it"
                for name in list(measures)[1:]
            )
            yield f"{package.name}, {title}: {times['candycorn']}; {'; '.join(figures)} (target: 2)"


def with_a_million_numbers() -> Iterator[str]:
    """seconds to validate 10^6 numbers, and to shrink a failing input of 10^5"""
    numbers = [str(random.randint(-100, 100)) for _ in range(10**6)]
    rules = "\nwhere\n  1 <= n <= 10^6\n  -100 <= a <= 100"
    for title, layout, gap in (
        ("on a line", "n\na[n]", " "),
        ("one a line", "n\nrepeat n:\n  a", "\n"),
    ):
        given = _write("big.in", f"{len(numbers)}\n{gap.join(numbers)}\n")
        command = "candycorn", "validate", given, "--spec", _write("big.spec", layout + rules)
        yield f"validate, {title}: {in_turn({'': partial(seconds, *command)})['']}"
    given = _write("big.in", f"100000\n{' '.join(numbers[: 10**5])}\n")
    brute, wrong = _write("brute.py", _IN_PYTHON % _RIGHT), _write("sol.py", _IN_PYTHON % _WRONG)
    parts = "--spec", _write("input.spec", _SPEC), "--reference", brute, "--json"
    shrink = "candycorn", "shrink", wrong, given, *parts
    tokens = len(json.loads(run(*shrink, status=1))["counterexample"]["input"].split())
    yield f"shrink, to {tokens} tokens: {in_turn({'': partial(seconds, *shrink, status=1)})['']}"


def beside_uniform_noise() -> Iterator[str]:
    """the planted mistakes that the spec's inputs break, beside as many uniform ones"""
    from harness.spec import styles
    from harness.spec.choosers import Plan
    from harness.spec.generator import SpecGenerator
    from harness.spec.sampler import Sampler
    from harness.spec.validator import SpecValidator
    from harness.spec.writing import as_text
    from tests.shrinking.spec_classics import PLANTED

    def breaks(texts: Iterator[bytes], programs: list[str]) -> bool:
        outputs = ([rivals.output(program, text) for program in programs] for text in texts)
        return any(right.split() != wrong.split() for right, wrong in islice(outputs, 1000))

    def letters(characters: str, rng: random.Random) -> object:
        return lambda length: "".join(rng.choices(characters, k=length))

    totals = [0, 0]
    for name, planted in PLANTED.items():
        programs = [
            compiled(_write(each, planted.files[each])) for each in ("brute.cpp", "sol.cpp")
        ]
        validator, rng = SpecValidator("", planted.spec), random.Random(1)
        generator, sampler = SpecGenerator(validator), Sampler(validator)
        blind = Strategy.SMALL, Strategy.VARIED, Strategy.MEDIUM
        requests = (Request(each, 1, number) for number in range(999) for each in blind)
        varied = breaks((made.text for r in requests for made in generator.generate(r)), programs)
        with patch.multiple(styles, arranged=lambda items, *_, **__: items, string_maker=letters):
            noise = (v for _ in range(999) for v in sampler.valid(Plan(20, ("uniform",)), rng))
            uniform = breaks(map(as_text, noise), programs)
        totals = [totals[0] + varied, totals[1] + uniform]
        yield f"{name}: spec {'yes' if varied else 'no'}, uniform {'yes' if uniform else 'no'}"
    yield f"of {len(PLANTED)}, in 1,000 inputs: spec {totals[0]}, uniform {totals[1]}"
