"""A command reads only the files of the parts that it uses, so no other can make it fail."""

import pytest

from tests.support.command import candycorn, write_all
from tests.support.problems import SPEC

SUM = "print(sum(map(int, input().split())))"
PROBLEM = {"input.spec": SPEC, "brute.py": SUM, "sol.py": SUM, "1.in": "1 2\n", "1.ans": "3\n"}
DAMAGE = {
    "spec": {"input.spec": "a b\nwhere\n  a <"},
    "checker": {
        "checker.py": "import sys\nsys.argv",
        "checker.c": "int main(int argc, char **argv){}",
    },
    "reference": {"naive.py": SUM},
    "generator": {"gen.py": "print(1, 2)", "generator.py": "print(1, 2)"},
    "solutions": {"submissions/unheard_of/a.py": SUM},
}
USES = {
    ("gen",): {"spec", "generator"},
    ("validate", "1.in"): {"spec"},
    ("solve", "1.in"): {"spec", "reference"},
    ("test", "sol.py"): {"checker"},
    ("diff", "sol.py", "1.in"): {"spec", "reference", "checker"},
}


@pytest.mark.parametrize("part", DAMAGE)
@pytest.mark.parametrize("command", USES, ids=" ".join)
def test_a_damaged_part_stops_exactly_the_commands_that_use_it(command, part):
    write_all(".", PROBLEM | DAMAGE[part])
    assert candycorn(*command).status == (2 if part in USES[command] else 0)
