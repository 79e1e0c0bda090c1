"""Each program in solutions/ gets the verdict of its folder, and never a wrong hint."""

from pathlib import Path

import pytest

from generators import Maze, shapes
from harness.problems.maze.text import input_text
from tests.support.command import afresh, candycorn, found
from tests.support.mazes import (
    ACCEPTED,
    SOLUTIONS,
    WRONG,
    counterexample_mazes,
    folder_verdict,
    text_of,
)
from tests.support.sweeps import mostly_long

HINTS = {
    "cap_on_steps": "your walks stop at 1600 cells",
    "distance_in_one_byte": "kept in one byte",
    "moves_for_cells": "not the moves",
    "repeats_not_counted": "count each cell once",
    "sees_old_exit": "left over from an earlier maze",
    "shortcut_over_old_floor": "left over from an earlier maze",
    "swapped_hands": "left and right answers are swapped",
    "walk_backtracks": "depth-first search",
}
LEAST_AREA = {
    "direction_never_tried": 9,
    "first_heading_wrong": 9,
    "first_path_not_shortest": 16,
    "moves_for_cells": 9,
    "never_turns_back": 12,
    "repeats_not_counted": 12,
    "swapped_hands": 12,
    "width_for_height": 12,
}
SLOW_TO_SHRINK = ("cap_on_steps", "recursion_too_deep", "tries_every_path")


def assert_true_hint(name, hint):
    assert HINTS[name] in hint if name in HINTS else hint is None


def quick_limit(name):
    """A short time limit for a program that is to time out. The long tests give it the full one."""
    return ["--time-limit", 0.2] if folder_verdict(name) == "TLE" else []


@pytest.mark.parametrize("verdict", ["AC", "WA", "RTE", "TLE"])
def test_the_suite_gives_each_the_verdict_of_its_folder(verdict):
    names = [name for name in SOLUTIONS if folder_verdict(name) == verdict]
    options = "--json", "--jobs", 2, "--shrink-seconds", 0, *quick_limit(names[0])
    result = candycorn("grade", SOLUTIONS[names[0]].parent, *options)
    rows = {Path(name).stem: row for name, row in result.rows.items()}
    assert result.status == int(verdict != "AC")
    assert {name: row["verdict"] for name, row in rows.items()} == dict.fromkeys(names, verdict)
    for name, row in rows.items():
        assert (row["score"] == 100) == (name in ACCEPTED)
        assert_true_hint(name, row["hint"])


@pytest.mark.parametrize("name", mostly_long(WRONG, *set(WRONG) - set(SLOW_TO_SHRINK)))
def test_stress_breaks_a_wrong_one(name):
    hurry = ["--shrink-seconds", 1] if name in SLOW_TO_SHRINK else []
    report = found(SOLUTIONS[name], "--seed", 1, *hurry, *quick_limit(name))
    assert report["verdict"] == folder_verdict(name)
    assert_true_hint(name, report["hint"])
    areas = [maze.area for maze in counterexample_mazes(report)]
    if name in LEAST_AREA:
        assert areas == [LEAST_AREA[name]]
    elif name in ("sees_old_exit", "shortcut_over_old_floor"):
        assert len(areas) == 2
        assert max(areas) <= 42
        assert "maze 2 passes alone" in report["hint"]
    elif name == "distance_in_one_byte":
        assert sum(areas) <= 700
    elif name == "no_room_for_terminator":
        assert areas == [1600]


@pytest.mark.parametrize("name", ACCEPTED)
def test_stress_passes_an_accepted_one(name):
    jobs = ["--jobs", 2] if name == "flat_grid" else []
    result = candycorn("stress", SOLUTIONS[name], "--seconds", 0.8, *jobs, "--json")
    assert (result.status, result.json["verdict"]) == (0, "AC")
    assert result.json["checked"] >= 12


def open_field(side):
    return shapes.far_corners((side, side))


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [
        ("sees_old_exit", text_of("#S#/#.#/#.#/#E#", "#E#/#.#/#S#"), "WA"),
        ("sees_old_exit", text_of("#E#/#.#/#S#"), "AC"),
        (
            "shortcut_over_old_floor",
            input_text([open_field(7), Maze.drawn("#####/#...#/#.#.#/#.#.#/#S#E#")]),
            "WA",
        ),
        ("direction_never_tried", text_of("#S#/E.#/###"), "WA"),
        ("first_path_not_shortest", text_of("#S##/#..#/E..#/####"), "WA"),
        ("tries_every_path", input_text([open_field(16)]), "TLE"),
        ("small_ring_queue", input_text([open_field(5)]), "AC"),
        ("small_ring_queue", input_text([open_field(9)]), "WA"),
        ("no_room_for_terminator", input_text([shapes.far_corners((40, 39))]), "AC"),
        ("no_room_for_terminator", input_text([open_field(40)]), "RTE"),
    ],
    ids=lambda value: value if len(value) < 25 and "\n" not in str(value) else "",
)
def test_the_inputs_that_broke_public_solutions_break_their_like(name, text, verdict):
    result = candycorn("diff", SOLUTIONS[name], "--json", "--time-limit", 0.15, stdin=text)
    assert result.json["verdict"] == verdict


@pytest.mark.long
@pytest.mark.parametrize("name", SOLUTIONS)
def test_stress_gives_the_verdict_of_the_folder_for_20_seeds_in_its_default_time(name):
    for seed in afresh(range(1, 3 if name in ACCEPTED else 21)):
        arguments = "--seed", seed, "--shrink-seconds", 0, "--json"
        report = candycorn("stress", SOLUTIONS[name], *arguments).json
        assert report["verdict"] == folder_verdict(name), seed
        assert_true_hint(name, report["hint"])
