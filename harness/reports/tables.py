"""Grades, audits and checkups, for the terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from harness.judging.leniencies import LENIENCIES
from harness.judging.verdicts import Verdict
from harness.problems.explanations import counted
from harness.reports.terminal import counterexample_lines, message_lines
from harness.reports.text import (
    coloured,
    columns,
    excerpt,
    indented,
    mebibytes,
    one_line,
    titled_rule,
)
from harness.submissions.failures import Failure
from harness.submissions.grades import Grade, Gradebook, Student, SubmissionResult
from harness.workflows.audit import Audit
from harness.workflows.doctor import DoctorReport
from harness.workflows.samples import Trial


def full_name(student: Student) -> str:
    return one_line(student.name + (f" ({student.id})" if student.id else ""))


def peaks(result: SubmissionResult) -> tuple[float, int] | None:
    """The most CPU time and the most memory that any test took, or None if none ran."""
    seconds, sizes = [t.cpu_seconds for t in result.tests], [t.memory_bytes for t in result.tests]
    return (max(seconds), max(sizes)) if result.tests else None


def flags(grade: Grade) -> list[str]:
    """Short labels, such as "late", for what deserves a teacher's look whatever the verdict."""
    raised = {
        "late": grade.student.late,
        "overridden": any(each.override for each in (grade, *grade.problems.values())),
        "see its note": any(e.notes not in ([], [e.override_note]) for e in grade.parts.values()),
    }
    return [flag for flag, cause in raised.items() if cause]


def grade_table(book: Gradebook) -> list[str]:
    rows = [["submission", "language", "verdict", "score", "time", "memory", "file", ""]]
    verdicts: Counter[str] = Counter()
    right: Sequence[int] = (3, 4, 5)
    for grade in book:
        result, peak = grade.result, peaks(grade.result)
        verdicts[result.verdict or ("incomplete" if grade.problems else "with nothing to run")] += 1
        if grade.problems:
            rows[0] = ["submission", *map(one_line, grade.problems), "total", ""]
            cells = [f"{_score(e)} {_verdict(e, 3)}" for e in grade.problems.values()]
            cells, right = [*cells, _score(grade)], range(1, len(cells) + 2)
        else:
            used = [f"{peak[0]:.2f} s", mebibytes(peak[1])] if peak else ["-", "-"]
            cells = [result.language or "-", _verdict(grade), _score(grade), *used]
            cells.append(one_line(result.file or "-"))
        rows.append([full_name(grade.student), *cells, ", ".join(flags(grade))])
    summary = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    total = counted(len(book.students), "submission")
    return [*columns(rows, right), "", f"{total}: {summary}."]


def _score(grade: Grade) -> str:
    return "-" if grade.score is None else f"{grade.score:g}"


def _verdict(grade: Grade, width: int = 0) -> str:
    return coloured((grade.result.verdict or "-").ljust(width), grade.result.verdict)


def summary_line(grade: Grade) -> str:
    """A one-line summary of a grade, for the comment column of a gradebook."""
    verdict, passed = grade.result.verdict, sum(group.passed for group in grade.groups)
    if grade.problems:
        line = " ".join(f"{name}: {summary_line(each)}" for name, each in grade.problems.items())
    elif verdict:
        line = f"{verdict.meaning}, {passed} of {sum(g.tests for g in grade.groups)} tests passed."
    else:
        line = f"{grade.standing}."
    return f"{line} {one_line(grade.override_note)}" if grade.override_note else line


def grade_details(grade: Grade) -> list[str]:
    """Terminal lines that say why a submission did not get full marks."""
    if grade.problems:
        parts = ((name, grade_details(each)) for name, each in grade.problems.items())
        own = [one_line(grade.override_note)] if grade.override_note else []
        return own + [
            line
            for name, lines in parts
            if lines
            for line in (f"{one_line(name)}:", *indented(lines))
        ]
    result = grade.result
    lines = list(map(one_line, grade.notes))
    if failed := next((test for test in result.tests if test.verdict is not Verdict.AC), None):
        lines.append(f"The first test that it fails is {one_line(failed.name)}.")
    if grade.points is not None and grade.points != grade.max_points:
        lines.append(
            f"Points: {grade.points:g}"
            + (f" of {grade.max_points:g}." if grade.max_points else ".")
        )
    for number, failure in enumerate(result.failures):
        if number:
            lines += ["", f"It fails {one_line(failure.tests[0].name)} in another way."]
        lines += _failure_lines(failure)
    if result.failures:
        return lines + warning_lines(result)
    if result.verdict is not Verdict.AC:
        heading = result.verdict.meaning if result.verdict else "Nothing to run"
        lines += [coloured(heading, result.verdict), *message_lines(result.message)]
        lines += warning_lines(result)
    return lines


def _failure_lines(failure: Failure) -> list[str]:
    from_the_teacher = [f"From the teacher: {one_line(each)}" for each in failure.teachers_hints]
    if failure.example:
        return counterexample_lines(failure.example) + from_the_teacher
    lines = [coloured(failure.verdict.meaning, failure.verdict), *message_lines(failure.summary)]
    return lines + ([f"Hint: {failure.hint}"] if failure.hint else []) + from_the_teacher


def warning_lines(result: SubmissionResult) -> list[str]:
    warnings = indented(map(one_line, result.warnings))
    return ["The compiler warns:", *warnings] if warnings else []


def leniency_sentence(students: int, settings: str) -> str:
    fail = "fails" if students == 1 else "fail"
    return f"{counted(students, 'student')} {fail} only because of {LENIENCIES[settings].reason}."


def leniency_lines(book: Gradebook) -> Iterator[str]:
    """Lines that tell the teacher under which settings some failing students would pass."""
    parts = ((name, each.result) for grade in book for name, each in grade.parts.items())
    forgiven = Counter((name, result.forgiven_by) for name, result in parts if result.forgiven_by)
    for (name, settings), students in forgiven.most_common():
        sentence = f"{leniency_sentence(students, settings)} To allow that, set {settings}."
        yield one_line(f"{name}: {sentence}" if name else sentence)


def grade_sections(grades: Iterable[Grade]) -> Iterator[str]:
    for grade in grades:
        if details := grade_details(grade):
            yield from [titled_rule(full_name(grade.student)), *details, ""]


def trial_lines(trials: Sequence[Trial]) -> list[str]:
    """The output of `test`: each failure in full, each output with no answer, and a table."""
    lines, rows = [], [["test", "verdict", "time", "memory"]]
    for result, example in trials:
        name, run = one_line(result.case.name), result.run
        is_judged = result.is_judged
        if example:
            lines += [titled_rule(name), *counterexample_lines(example), ""]
        elif not is_judged:
            output = excerpt(run.stdout.decode(errors="backslashreplace"), 50) or ["(nothing)"]
            lines += [titled_rule(name), "It has no answer. The output:", *indented(output, 4), ""]
        verdict = coloured(result.verdict, result.verdict) if is_judged else "-"
        rows.append([name, verdict, f"{run.cpu_seconds:.2f} s", mebibytes(run.memory_bytes)])
    judged = [result.failed for result, _ in trials if result.is_judged]
    summary = f"{judged.count(False)} of {counted(len(judged), 'test')} passed."
    return [
        *lines,
        *columns(rows, right=(2, 3)),
        "",
        summary if judged else "No answers were compared.",
    ]


def audit_lines(audit: Audit) -> list[str]:
    findings, is_scored = audit.findings, any(each.points is not None for each in audit.findings)
    rows = [["submission", "verdict", "points", "slowest", "first failure", ""]]
    for each in findings:
        objection = one_line((each.objection or "").strip().partition("\n")[0])
        objection += f"; the family {each.family} would break it" if each.family else ""
        result = coloured(objection, Verdict.WA) if objection else coloured("ok", Verdict.AC)
        points = "-" if each.points is None else f"{each.points:g}"
        time = f"{each.cpu_seconds:.2f} of {each.time_limit:g} s" if each.time_limit else "-"
        first = one_line(each.test or "-")
        rows.append([one_line(each.name), each.verdict, points, time, first, result])
    if not is_scored:
        rows = [[name, verdict, *rest] for name, verdict, _, *rest in rows]
    expected = sum(each.objection is None for each in findings)
    lines = [*columns(rows), "", f"{expected} of {len(findings)} get the verdict that they should."]
    if any(each.family for each in findings):
        lines.append("To add a family: candycorn gen --count 100 --seed 1 --family NAME > NAME.in")
    lists = {
        "Invalid tests:": audit.invalid,
        "Warnings:": [f"{e.name}: {e.warning}" for e in findings if e.warning],
        "Skipped:": [f"{name}: {reason}" for name, reason in audit.skipped],
        "What the tests lack:": audit.gaps,
    }
    for title, entries in lists.items():
        if entries:
            lines += [title, *indented(map(one_line, entries))]
    return lines if findings else lines[3:]


def checkup_lines(title: str, checkups: Iterable[DoctorReport]) -> list[str]:
    marks = {True: coloured("yes", Verdict.AC), False: coloured("no", Verdict.WA)}
    rows = [[marks[each.works], each.name, one_line(each.detail.strip())] for each in checkups]
    return [title, *indented(columns(rows)), ""]
