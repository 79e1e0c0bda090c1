"""How quickly candycorn makes large inputs and suites, and whether it reaches the bounds."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import in_turn, run, seconds
from benchmarks.memory import seconds_and_peak_mib

_ARRAY = "n\na[n]\nwhere\n  1 <= n <= %d\n  1 <= a <= 10^9\n"
_TREE = "n\nrepeat n-1:\n  u v\nwhere\n  2 <= n <= 10^6\n  tree(n, u, v)\n"
_WITH_TESTLIB = """#include "testlib.h"
int main(int argc, char **argv) {
    registerGen(argc, argv, 1);
    int n = 1000000;
    println(n);
    %s
}"""
_ARRAY_WITH_TESTLIB = """std::vector<int> a(n);
    for (int &each : a) each = rnd.next(1, 1000000000);
    println(a);"""
_TREE_WITH_TESTLIB = """std::vector<int> labels = rnd.perm(n, 1);
    for (int v : rnd.perm(n - 1, 1)) {
        int ends[] = {labels[v], labels[rnd.next(v)]}, first = rnd.next(2);
        printf("%d %d\\n", ends[first], ends[1 - first]);
    }"""


def beside_testlib() -> Iterator[str]:
    """`gen --largest` against a testlib generator, with testlib.h in the folder $TESTLIB"""
    for title, spec, body in (
        ("10^6 values", _ARRAY % 10**6, _ARRAY_WITH_TESTLIB),
        ("a tree of 10^6 vertices", _TREE, _TREE_WITH_TESTLIB),
    ):
        Path("input.spec").write_text(spec)
        measures = {"ours": partial(seconds, "sh", "-c", "candycorn gen --largest --seed 1 >out")}
        if folder := os.environ.get("TESTLIB"):
            Path("peer.txt").write_text(_WITH_TESTLIB % body)
            run("g++", "-O2", "-I", folder, "-x", "c++", "peer.txt", "-o", "peer")
            measures["testlib"] = partial(seconds, "sh", "-c", "./peer >out")
        times = in_turn(measures)
        ratio = f", {times['ours'] / times['testlib']} times testlib's" if folder else ""
        yield f"{title}: {times['ours']} s{ratio} (target: at most 2)"
    Path("input.spec").write_text(_ARRAY % (3 * 10**6))
    _, peak = seconds_and_peak_mib("candycorn", "gen", "--largest")
    yield f"3 million values: {peak:.0f} MiB (target: at most 150)"
