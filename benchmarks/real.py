"""Real statements, and real wrong submissions beside their authors' accepted fixes.

REAL names a folder with one subfolder a problem. Each has `statement.html` or `statement.md`, and
any number of `pairs/NAME/wrong.EXT` with `pairs/NAME/right.EXT`, and of the judge's inputs as
`tests/NAME.in`. PAIRS says how many to draw. DRAFTS may name a folder outside the repository, in
which each draft is stored, so that `diff -r` of two runs shows what a change did.
"""

import json
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

from harness.errors import UnusableError
from harness.execution.run import clock
from harness.inputs.requests import Request, Strategy
from harness.problems.part_names import statements_among
from harness.spec.generator import SpecGenerator
from harness.spec.parsing import parse_spec
from harness.spec.reading import read_input
from harness.spec.space import SpecSpace
from harness.spec.tokens import InputError
from harness.spec.validator import SpecValidator
from harness.statements.statement import Statement

_SEED, _SECONDS, _SHRINK_SECONDS = 1, 10, 1
_NEAR_A_BOUND, _SECONDS_FOR_AN_INPUT = 0.9, 5
_BROKEN, _BY_A_SAMPLE = "broken by the search", "broken by a sample"
_BY_A_SAMPLE_UNDER_ASSUME = "broken by a sample, under an assume line"
_UNUSABLE = "the accepted program does not pass the samples here"
_SEVERAL = "several answers, or interactive"


def drafts() -> Iterator[str]:
    """The shares of the statements in REAL that give a draft, a complete one, and a wrong one."""
    paths = [statements_among(each.iterdir())[0] for each in _problems()]
    with ProcessPoolExecutor() as pool:
        kinds = Counter(each := list(pool.map(_kind_of_draft, paths, chunksize=16)))
    whole = [path for path, kind in zip(paths, each, strict=True) if kind == "complete"]
    complete, assuming = kinds.pop("complete", 0), kinds.pop("assuming", 0)
    yield f"accepts the samples and generates: {_share(complete + assuming, len(paths))}"
    yield f"with no assume line: {_share(complete, len(paths))}"
    yield from (f"{count} where {reason}" for reason, count in kinds.most_common(5))
    yield from _against_the_judges_tests(whole)


def _against_the_judges_tests(statements: list[Path]) -> Iterator[str]:
    tested = [each for each in statements if any(each.parent.glob("tests/*.in"))]
    wrong = 0
    for path in tested:
        spec = parse_spec(path.name, Statement.load(path).draft.text)
        try:
            for test in sorted(path.parent.glob("tests/*.in")):
                read_input(spec, test.read_bytes())
        except InputError as error:
            wrong += 1
            yield f"{path.parent.name}/{test.name}: {error}"
    if tested:
        yield f"complete drafts that reject one of the judge's tests: {_share(wrong, len(tested))}"


def reach() -> Iterator[str]:
    """Complete drafts where each size comes within a tenth of its bound, in 5 s for each input."""
    with ProcessPoolExecutor() as pool:
        shortfalls = pool.map(_short_sizes, map(_statement, problems := _drawn(_problems())))
        drafted = [each for each in zip(problems, shortfalls, strict=True) if each[1] is not None]
    yield from (f"{problem.name}: {short}" for problem, short in drafted if short)
    yield f"every size is reached: {_share(sum(not short for _, short in drafted), len(drafted))}"


def _short_sizes(path: Path) -> list[str] | None:
    """The sizes that no largest input brings near their bounds. None if a draft is not complete."""
    draft = Statement.load(path).draft
    if draft.failure or '\n  assume "' in draft.text:
        return None
    validator = SpecValidator(path.name, draft.text)
    generator, space = SpecGenerator(validator), SpecSpace(validator)
    short = set(space.short_of_bounds({}, _NEAR_A_BOUND))
    for name in sorted(short):
        inputs = generator.inputs_toward_bound(name, Request(Strategy.LARGEST, _SEED))
        with suppress(UnusableError):
            while name in short:
                made = None
                with clock.deadline(clock.now() + _SECONDS_FOR_AN_INPUT):
                    made = next(inputs, None)
                if not (made and validator.accepts(made.text)):
                    break
                is_full = space.is_near_the_size_limit(made.text)
                short &= {*space.short_of_bounds(made.sizes or {}, _NEAR_A_BOUND)}
                short -= {name} if is_full else set()
    return sorted(short)


def wrong_submissions() -> Iterator[str]:
    """Wrong submissions in REAL that `stress` breaks from the statement and the accepted fix."""
    pairs = [pair for problem in _problems() for pair in sorted(problem.glob("pairs/*"))]
    fates: Counter[str] = Counter()
    languages: Counter[str] = Counter()
    of_complete_drafts: Counter[str] = Counter()
    for pair in _drawn(pairs):
        [wrong], [right] = pair.glob("wrong.*"), pair.glob("right.*")
        fates[fate := _fate(pair.parents[1], wrong, right)] += 1
        languages[wrong.suffix] += 1
        is_complete = _kind_of_draft(_statement(pair.parents[1])) == "complete"
        if is_complete and fate not in (_UNUSABLE, _SEVERAL):
            of_complete_drafts[fate] += 1
        if fate not in (_BROKEN, _BY_A_SAMPLE, _BY_A_SAMPLE_UNDER_ASSUME):
            yield f"{pair.parents[1].name}/{pair.name}{wrong.suffix}: {fate}"
    yield f"drawn: {dict(languages)}"
    yield from (f"{count} {fate}" for fate, count in fates.most_common())
    counted = fates.total() - fates[_UNUSABLE] - fates[_SEVERAL]
    broken = fates[_BROKEN] + fates[_BY_A_SAMPLE]
    yield f"broken under a draft with nothing assumed: {_share(broken, counted)}"
    yield f"broken for certain: {_share(broken + fates[_BY_A_SAMPLE_UNDER_ASSUME], counted)}"
    yield f"of those whose draft assumes nothing: {_share(broken, of_complete_drafts.total())}"


def accepted_pairs() -> Iterator[str]:
    """Two accepted programs for a problem in REAL against each other. None should be wrong."""
    rights = (sorted(problem.glob("pairs/*/right.*")) for problem in _problems())
    pairs = [pair for each in rights for pair in list(combinations(each, 2))[:1]]
    fates: Counter[str] = Counter()
    for one, other in _drawn(pairs):
        problem = one.parents[2]
        _lay_out(problem, one, other)
        result = _stress(seconds=_SECONDS / 5)
        fates[result["verdict"]] += 1
        if result["verdict"] not in ("AC", "INC", "DIFF"):
            given = (result.get("counterexample") or {}).get("input", "")
            names = f"{problem.name}/{one.parent.name} and {other.parent.name}"
            yield f"{names}: {result['verdict']} {given[:60]!r}"
    yield f"verdicts: {dict(fates)}"


def with_no_reference() -> Iterator[str]:
    """The programs in REAL that pass the samples, and that `stress` breaks with no reference."""
    pairs = _drawn([pair for problem in _problems() for pair in sorted(problem.glob("pairs/*"))])
    for kind in "wrong", "right":
        fates: Counter[str] = Counter()
        for pair in pairs:
            [program] = pair.glob(f"{kind}.*")
            _lay_out(pair.parents[1], program, None)
            result = _stress(_SECONDS / 5)
            check = (result.get("counterexample") or {}).get("self_check")
            if check or "fails-a-test" not in result.get("note_codes", ()):
                fates[f"{result['verdict']} by {check}" if check else result["verdict"]] += 1
        yield f"{fates.total()} {kind} programs: {dict(fates.most_common())}"


def _problems() -> list[Path]:
    if "REAL" not in os.environ:
        raise SystemExit(f"Set REAL to an absolute path.\n{__doc__}")
    return sorted(Path(os.environ["REAL"]).iterdir())


def _drawn(pairs: list[Any]) -> list[Any]:
    Random(_SEED).shuffle(pairs)
    return pairs[: int(os.environ.get("PAIRS", 220))]


def _statement(problem: Path) -> Path:
    return statements_among(problem.iterdir())[0]


def _kind_of_draft(path: Path) -> str:
    draft = Statement.load(path).draft
    if store := os.environ.get("DRAFTS"):
        Path(store).mkdir(parents=True, exist_ok=True)
        Path(store, f"{path.parent.name}.spec").write_text(draft.failure or draft.text)
    if draft.failure:
        return (
            "a sample breaks a rule" if draft.failure.startswith("sample") else draft.failure[:60]
        )
    return "assuming" if '\n  assume "' in draft.text else "complete"


def _fate(problem: Path, wrong: Path, right: Path) -> str:
    facts = Statement.load(_statement(problem)).facts
    if facts.has_several_answers or facts.is_interactive:
        return _SEVERAL
    needs_pypy = b"pypyjit" in right.read_bytes()
    fate = _fate_on(problem, wrong, right, needs_pypy)
    is_worth_pypy = fate in (_UNUSABLE, "a time-out that the accepted program shares")
    if is_worth_pypy and right.suffix == ".py" and not needs_pypy:
        on_pypy = _fate_on(problem, wrong, right, True)
        return fate if on_pypy == _UNUSABLE else on_pypy
    return fate


def _fate_on(problem: Path, wrong: Path, right: Path, is_pypy: bool) -> str:
    reference = _lay_out(problem, wrong, right, is_pypy)
    if _candycorn("test", reference).returncode:
        return _UNUSABLE
    result = _stress(_SECONDS)
    verdict = result["verdict"]
    if (
        verdict in ("TLE", "MLE", "RTE")
        and _candycorn("test", reference, result["saved"]).returncode
    ):
        kind = "time-out" if verdict == "TLE" else "crash"
        return f"a {kind} that the accepted program shares"
    is_complete = _kind_of_draft(_statement(problem)) == "complete"
    if verdict in ("WA", "TLE", "MLE", "RTE", "OLE"):
        on_a_sample = _BY_A_SAMPLE if is_complete else _BY_A_SAMPLE_UNDER_ASSUME
        return _BROKEN if result["distinct"] is not None else on_a_sample
    missed = "missed" if is_complete else "missed, under an assume line"
    fates = {"AC": missed, "INC": missed, "DIFF": "outputs differ, under an assume line"}
    return str(fates.get(verdict, verdict))


def _lay_out(problem: Path, solution: Path, reference: Path | None, is_pypy: bool = False) -> str:
    """Make the folder `problem` as a contestant would, and give the reference's name."""
    shutil.rmtree("problem", ignore_errors=True)
    os.mkdir("problem")
    shutil.copy(_statement(problem), "problem")
    for name, path in ("solution", solution), ("reference", reference):
        if path:
            shutil.copy(path, f"problem/{name}{'.pypy' if is_pypy else path.suffix}")
    return next(Path("problem").glob("reference.*"), Path()).name


def _stress(seconds: float) -> dict[str, Any]:
    solution = next(Path("problem").glob("solution.*")).name
    budget = "--seconds", seconds, "--shrink-seconds", _SHRINK_SECONDS
    done = _candycorn("stress", solution, *budget, "--seed", _SEED, "--json")
    result: dict[str, Any] = json.loads(done.stdout) if done.stdout else {"verdict": "refused"}
    return result


def _candycorn(*arguments: object) -> "subprocess.CompletedProcess[str]":
    command = ["candycorn", *map(str, arguments)]
    return subprocess.run(command, cwd="problem", capture_output=True, text=True, check=False)


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(1, whole):.1%})"
