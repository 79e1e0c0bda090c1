from pathlib import Path
from xml.etree import ElementTree

from tests.support.command import candycorn, write
from tests.support.mazes import SAMPLE, text_of


def test_the_three_routes_are_legible_without_colour():
    assert candycorn("show", stdin=text_of("#S##/E..#/####")).out.splitlines()[:5] == [
        "  Maze 1 (4×3)",
        "  left hand: 5    right hand: 3   shortest: 3",
        "  ██S ████        ██S ████        ██S ████",
        "  E 2 ← ██        E ←   ██        E ←   ██",
        "  ████████        ████████        ████████",
    ]


def test_the_largest_maze_fits_in_80_columns():
    out = candycorn("show", stdin=candycorn("gen", "--size", "40x40").out).out
    assert max(map(len, out.splitlines())) == 80


def test_a_picture_is_svg_with_a_line_for_each_route():
    for _ in range(2):
        assert candycorn("show", "--svg", "a.svg", stdin=SAMPLE).status == 0
    assert len(ElementTree.parse("a.svg").findall(".//{*}polyline")) == 6


def test_a_picture_is_not_written_over_another_file():
    assert candycorn("show", write("a.in", SAMPLE), "--svg", "a.in").status == 2
    assert Path("a.in").read_text() == SAMPLE
