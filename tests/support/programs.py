"""Small programs, built and judged in this process."""

import re

from harness.execution.compile.builds import build
from harness.execution.compile.languages import language_of
from harness.execution.compile.programs import BuildOptions
from harness.execution.compile.sources import Source
from harness.execution.run.limits import Limits
from harness.judging.judge import Judge
from harness.judging.runners import BatchRunner
from harness.judging.test_cases import TestCase

SUM = TestCase(b"19 23\n", b"42\n")
_HEADERS = "errno fcntl pthread signal stdio stdlib string sys/mman time unistd"


_CPP_HEADERS = {
    "algorithm": r"sort|unique|shuffle|reverse|_element|_bound|count\(|find\(|(min|max)\(\{|fill",
    "array": "array",
    "chrono": "chrono",
    "climits": "_M(AX|IN)",
    "cstdlib": "rand|atoi|abs",
    "ctime": r"time\(",
    "functional": "function|greater",
    "iostream": "",
    "map": "map<",
    "numeric": "iota|accumulate|gcd",
    "queue": "queue<",
    "random": "mt19937|random_(device|engine)",
    "set": "set<",
    "unordered_map": "unordered_map",
    "vector": "vector",
}


def with_cpp_headers(text):
    """A C++ program with only the headers that it needs, since each takes time to compile."""
    needed = (header for header, uses in _CPP_HEADERS.items() if re.search(uses, text))
    return "".join(f"#include <{each}>\n" for each in needed) + f"using namespace std;\n{text}"


def source(name, text):
    return Source(
        language_of(name), name, ((name, text if type(text) is bytes else text.encode()),)
    )


def built(name, text, **options):
    return build(source(name, text), BuildOptions(**options))


def judge(name, text, **limits):
    return Judge.of(source(name, text), BuildOptions(), BatchRunner(), Limits(**limits))


def judged(name, text, case=SUM, **limits):
    return judge(name, text, **limits).decide(case)


def c(body, before=""):
    """The name and the text of a C program."""
    includes = "".join(f"#include <{header}.h>\n" for header in _HEADERS.split())
    return "sol.c", f"{includes}{before}\nint main(void) {{ {body}; return 0; }}\n"
