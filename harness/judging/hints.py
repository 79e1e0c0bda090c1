"""Hints that fit any problem. Each is given only where the failures themselves show it."""

import re
from collections.abc import Iterable
from decimal import Decimal

from harness.execution.compile.sources import bare_code
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner
from harness.judging.sanitizer_reports import Diagnosis
from harness.judging.verdicts import TestResult, Verdict

_LONGEST_OUTPUT, _OFF_BY_ONE = 100_000, "off by one"
_PUNCTUATION = re.compile(r"""[.,:;!?'"]""")
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d{1,40}(?:\.\d{1,40})?")
_PIECE = re.compile(rf"{_NUMBER.pattern}|[^\W\d_]+|[<>+*/#-]")
_RECURSION = "your recursion never ends on this input, or goes deeper than the stack allows."
_MAY_TAKE_MUCH_MEMORY = re.compile(
    rb"alloc|\bnew\b|\bmmap|\bstrdup|\bgetline|\bstd\b|\w\s+\w+\s*\[[^]]*[A-Za-z_][^]]*\]\s*[;,[]"
)
"""A pattern for C that uses the heap, the C++ library, or an array of variable size."""
_FROM_STANDARD_ERROR = {
    r"(?m)^EOFError|NoSuchElementException(?:: No line found)?\s+at java\.base/java\.util\.Scanner"
    r"|NumberFormatException: (?:null|Cannot parse null)": (
        "your program reads past the end of the input."
    ),
    r"(?m)^RecursionError|StackOverflowError|stack-overflow|Maximum call stack": _RECURSION,
    r"(?m)^ModuleNotFoundError: No module named '(\w{1,40})'": (
        r"your program imports \1, which it cannot use here."
    ),
    r"(?m)^FileNotFoundError|FileNotFoundException": (
        "your program opens a file that is not there. It starts in a folder of its own."
    ),
    r"""File "the call".*\nNameError: name '(\w{1,60})'""": (
        r"the test calls \1, and your program has nothing of that name."
    ),
    r"signed integer overflow": "a value overflows: it is too large for its integer type.",
}

_PRINTS_NOTHING = "your program prints nothing on this input."
_MISNAMED = "the test calls a function or a class that your program does not have. Check its name."

Texts = tuple[str, str]
"""The answer and the output, decoded."""


class Symptoms:
    """The hints that fit every one of a program's wrong answers. One alone may be chance."""

    def __init__(self, failures: Iterable[TestResult] = ()) -> None:
        self._shared: set[str] | None = None
        self._answers: set[int] = set()
        for failure in failures:
            self.add(failure)

    def add(self, failure: TestResult) -> None:
        if failure.verdict is Verdict.WA and self._shared != set():
            self._shared = self._shared_with(_texts(failure))
            self._answers.add(hash(failure.case.answer))

    def hint_with(self, texts: Texts) -> str | None:
        """A hint that fits all the wrong answers so far and this one too, or None."""
        has_several_answers = len({*self._answers, hash(texts[0].encode())}) > 1
        shared = self._shared_with(texts)
        return min((e for e in shared if has_several_answers or _OFF_BY_ONE not in e), default=None)

    def _shared_with(self, texts: Texts | None) -> set[str]:
        hints = (hint(*texts) for hint in (_extra_text, _decimals, _off_by_one)) if texts else ()
        own = set(filter(None, hints))
        return own if self._shared is None else own & self._shared


def general_hint(
    judge: Judge, failure: TestResult, symptoms: Symptoms, diagnosis: Diagnosis | None
) -> str | None:
    if _has_filled_the_stack(judge, failure):
        return _RECURSION
    if failure.verdict is Verdict.RTE:
        return _on_a_crash(failure, diagnosis)
    if failure.verdict is not Verdict.WA or not isinstance(judge.runner, BatchRunner):
        return None
    if not (failure.run.stdout.strip() or judge.runner.output_file):
        return _PRINTS_NOTHING
    if not (texts := _texts(failure)):
        return None
    source = judge.program.source
    is_python = source.language.dialect == "python"
    hints = [
        _on_a_function(judge, failure),
        _form(*texts),
        _overflow(*texts) if not is_python or source.mentions(b"numpy") else None,
        symptoms.hint_with(texts),
    ]
    return next(filter(None, hints), None)


def hint_for_a_secret_test(judge: Judge, failure: TestResult) -> str | None:
    """A hint of fixed wording about the program itself, which says nothing of the test's values."""
    if _has_filled_the_stack(judge, failure):
        return _RECURSION
    if failure.verdict is Verdict.RTE:
        if any(call.missing_name for call in failure.wrong_calls):
            return _MISNAMED
        hint = _on_a_crash(failure, None)
        return hint if hint in _FROM_STANDARD_ERROR.values() else None
    if failure.verdict is not Verdict.WA or not isinstance(judge.runner, BatchRunner):
        return None
    if not (failure.run.stdout.strip() or judge.runner.output_file):
        return _PRINTS_NOTHING
    return _on_a_function(judge, failure)


def _on_a_function(judge: Judge, failure: TestResult) -> str | None:
    program = judge.program
    if program.source.language.dialect != "python" or not program.options.drivers:
        return None
    if not failure.wrong_calls:
        return _returned_value(*texts) if (texts := _texts(failure)) else None
    first = failure.wrong_calls[0]
    got = f"{first.printed}\nNone" if first.got == "None" else first.got
    return _returned_value(first.expected or "", got or "")


def _has_filled_the_stack(judge: Judge, failure: TestResult) -> bool:
    """True for C or C++ that used up its memory, and has only the stack to do that with."""
    program, limit = judge.program, judge.limits.memory_bytes
    has_used_it_up = failure.crashed and failure.run.memory_bytes > 0.9 * limit
    if program.source.language.dialect != "c" or not has_used_it_up:
        return False
    code = b"\n".join(bare_code(data) for _, data in program.source.files)
    has_large_arrays = program.static_bytes > limit / 4 or re.search(rb"\[\s*\d{4}", code)
    return not (has_large_arrays or _MAY_TAKE_MUCH_MEMORY.search(code))


def _on_a_crash(failure: TestResult, diagnosis: Diagnosis | None) -> str | None:
    """A hint from a crash's standard error. Of chained Python exceptions, only the last counts."""
    said = failure.run.stderr[-_LONGEST_OUTPUT:].decode(errors="replace")
    said = said.rpartition("Traceback (most recent call last)")[2]
    said += f"\n{diagnosis.cause}" if diagnosis else ""
    signs = ((re.search(sign, said), hint) for sign, hint in _FROM_STANDARD_ERROR.items())
    return next((found.expand(hint) for found, hint in signs if found), None)


def _texts(failure: TestResult) -> Texts | None:
    """A wrong answer's texts, or None if they are huge or a checker program judged them."""
    texts = failure.case.answer, failure.run.stdout
    if not (failure.check and failure.check.offsets) or sum(map(len, texts)) > _LONGEST_OUTPUT:
        return None
    return texts[0].decode(errors="replace"), texts[1].decode(errors="replace")


def _form(answer: str, output: str) -> str | None:
    """A hint if only the spacing, case or punctuation of the output differs from the answer."""
    if answer.rstrip() == output.rstrip():
        return "only the line ends or spaces at the end of your output differ."
    if _NUMBER.findall(answer) != _NUMBER.findall(output):
        return None
    bare_answer, bare_output = ("".join(text.split()) for text in (answer, output))
    if bare_answer == bare_output:
        return "only the spaces or line breaks of your output differ."
    if bare_answer.lower() == bare_output.lower():
        spacing = "" if answer.lower().split() == output.lower().split() else ", and the spacing"
        return f"only upper and lower case differ in your output{spacing}."
    # In a drawing, the signs are the substance.
    is_mostly_text = 2 * sum(map(str.isalnum, answer)) >= len(bare_answer)
    expected, got = (_PUNCTUATION.sub("", text) for text in (bare_answer, bare_output))
    if is_mostly_text and expected.lower() == got.lower():
        case = "" if expected == got else ", and upper and lower case"
        return f"only the punctuation of your output differs{case}."
    return None


def _returned_value(answer: str, output: str) -> str | None:
    """A hint if a Python function returns None, or the right value as a string."""
    if output.strip() == repr(answer.strip()):
        return "your function returns a string that spells the right value, and not the value."
    lines = output.split()
    if lines[-1:] != ["None"] or "None" in answer:
        return None
    if "".join(lines[:-1]) == "".join(answer.split()):
        return "your function prints the right value, but returns None."
    return "your function returns None on this input. A return may be missing."


def _extra_text(answer: str, output: str) -> str | None:
    expected, got = _PIECE.findall(answer), _PIECE.findall(output)
    before, found, after = f" {' '.join(got)} ".rpartition(f" {' '.join(expected)} ")
    if not (expected and found and re.search(r"[^\W\d_]", before + after)):
        return None
    # Other numbers may be further answers, unless they stand in a prompt at the start.
    has_other_numbers = _NUMBER.search(after) or re.search(r"\d\s*$", before)
    is_negated = re.search(r"(?i)\bnot?\s*$", before)
    if has_other_numbers or is_negated or (after.strip() and not _NUMBER.search(answer)):
        return None
    return "the right answer is in your output, but there is extra text around it."


def _differing_numbers(answer: str, output: str) -> list[tuple[Decimal, Decimal]]:
    """The numbers that are written differently, where all the text around them is the same."""
    if _NUMBER.sub("0", answer).split() != _NUMBER.sub("0", output).split():
        return []
    pairs = zip(_NUMBER.findall(answer), _NUMBER.findall(output), strict=False)
    return [(Decimal(expected), Decimal(got)) for expected, got in pairs if expected != got]


def _places(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)


def _overflow(answer: str, output: str) -> str | None:
    pairs = _differing_numbers(answer, output)
    if not pairs or any(_places(expected) or _places(got) for expected, got in pairs):
        return None
    for bits in 64, 32:
        wraps = (abs(a) >= 2 ** (bits - 1) and (int(a) - int(b)) % 2**bits == 0 for a, b in pairs)
        if all(wraps) and all(-(2 ** (bits - 1)) <= got < 2**bits for _, got in pairs):
            return f"a value overflows: the answer does not fit in {bits} bits."
    return None


def _decimals(answer: str, output: str) -> str | None:
    if not (pairs := _differing_numbers(answer, output)):
        return None
    for expected, got in pairs:
        # With no decimals at all, a fraction that is lost may come from an integer division.
        fewer = min(_places(expected), _places(got))
        error = Decimal("0.5").scaleb(-fewer) if fewer else 0
        if _places(expected) == _places(got) or abs(expected - got) > error:
            return None
    return "your numbers are right, but have the wrong number of decimals."


def _off_by_one(answer: str, output: str) -> str | None:
    pairs = _differing_numbers(answer, output)
    errors = {got - expected for expected, got in pairs if not _places(expected) + _places(got)}
    if errors not in ({1}, {-1}) or any(_places(expected) for expected, _ in pairs):
        return None
    direction = "large" if errors == {1} else "small"
    return f"your answer is {_OFF_BY_ONE}: it is one too {direction} in every wrong answer."
