"""Mazes and solutions to test with."""

from generators import Maze
from harness.problems.maze.text import input_text, trusted_mazes
from tests.support.command import ROOT, write

SAMPLE = """\
2
8 8
########
#......#
#.####.#
#.####.#
#.####.#
#.####.#
#...#..#
#S#E####
9 5
#########
#.#.#.#.#
S.......E
#.#.#.#.#
#########
"""
SAMPLE_ANSWER = "37 5 5\n17 17 9\n"

SOLUTIONS = {path.stem: path for path in sorted(ROOT.glob("solutions/*/*.*"))}
ACCEPTED = [name for name, path in SOLUTIONS.items() if path.parent.name == "accepted"]
WRONG = [name for name in SOLUTIONS if name not in ACCEPTED]
_VERDICTS = {
    "accepted": "AC",
    "wrong_answer": "WA",
    "time_limit_exceeded": "TLE",
    "run_time_error": "RTE",
}


def folder_verdict(name):
    return _VERDICTS[SOLUTIONS[name].parent.name]


def text_of(*pictures):
    return input_text([Maze.drawn(picture) for picture in pictures]).decode()


def counterexample_mazes(report):
    return trusted_mazes(report["counterexample"]["input"].encode())


def altered_c(statements, name="sol.c"):
    """An accepted solution that runs these statements before it answers each maze."""
    text = SOLUTIONS["flat_grid"].read_text()
    headers = "".join(f"#include <{each}.h>\n" for each in ("fcntl", "stdlib", "time", "unistd"))
    return write(name, headers + text.replace("        printf(", f"{statements}\n        printf("))
