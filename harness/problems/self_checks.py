"""Giving the judge of a user's own solution the self-checks that its problem allows."""

from dataclasses import replace

from harness.judging.judge import Judge, SelfCheck
from harness.judging.self_checks.cases_alone import CasesAreIndependent
from harness.judging.self_checks.other_builds import OtherBuild
from harness.judging.self_checks.output_rules import OutputIsAllowed
from harness.judging.self_checks.undefined import BuildsAgree, SanitizersAreSilent
from harness.problems.problem import Problem

_MOST_SAMPLES = 8


def with_self_checks(judge: Judge, problem: Problem) -> Judge:
    """The judge with its self-checks, the cheapest first. An interactive problem allows none."""
    checks: list[SelfCheck] = []
    if problem.judging.is_interactive:
        return replace(judge, self_checks=())
    answered = (
        (case for case in problem.tests.cases() if case.has_answer) if problem.tests.root else ()
    )
    samples = tuple(sorted(answered, key=lambda case: len(case.input))[:_MOST_SAMPLES])
    if problem.judging.output_rules:
        checks.append(OutputIsAllowed(problem.judging.output_rules))
    if problem.inputs.space and problem.inputs.space.has_cases:
        checks.append(CasesAreIndependent(problem.inputs.space.cases_in, judge, samples))
    source, options = judge.program.source, judge.program.options
    if source.language.sanitize:
        builds = BuildsAgree(
            OtherBuild.filled(source, options), OtherBuild.sanitized(source, options)
        )
        checks += builds, SanitizersAreSilent(builds, judge, samples)
    return replace(judge, self_checks=tuple(checks))
