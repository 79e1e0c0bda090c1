"""On a kernel without Landlock, which a filter on the command stands in for."""

import errno

import pyseccomp
import pytest

from tests.support.command import candycorn
from tests.support.mazes import SAMPLE, SOLUTIONS


def on_an_old_kernel(*arguments, **options):
    def lose_landlock():
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)
        rules.load()

    return candycorn(*arguments, preexec_fn=lose_landlock, **options)


def test_grade_stops_and_names_the_way_on():
    result = on_an_old_kernel("grade", SOLUTIONS["flat_grid"])
    assert (result.status, result.out) == (2, "")
    assert "no Landlock" in result.err
    assert "--unconfined" in result.err

    result = on_an_old_kernel("grade", SOLUTIONS["flat_grid"], "--unconfined")
    assert (result.status, "Programs run unconfined" in result.err) == (0, True)


@pytest.mark.parametrize("command", [["diff"], ["shrink"], ["stress", "--seconds", 0]])
def test_the_users_own_code_runs_with_a_note(command):
    result = on_an_old_kernel(*command, SOLUTIONS["flat_grid"], stdin=SAMPLE)
    assert (result.status, "Programs run unconfined" in result.err) == (0, True)


def test_the_doctor_says_what_is_needed():
    assert "needs Linux 5.13" in on_an_old_kernel("doctor", env={"PATH": ""}).out
