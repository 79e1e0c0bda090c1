import io
import re

import pytest

from harness.inputs.parts import InvalidInputError
from harness.problems.maze.text import input_text, read_mazes
from tests.support.mazes import SAMPLE, text_of

AS_PEOPLE_SAVE_IT = {
    "Windows line ends": SAMPLE.replace("\n", "\r\n"),
    "old Mac line ends": SAMPLE.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + SAMPLE,
    "blank lines": "\n" + SAMPLE.replace("\n", "\n\n"),
    "stray spaces": SAMPLE.replace("\n", " \t\n  "),
    "wide gaps": SAMPLE.replace("8 8", "8   8"),
    "no last line end": SAMPLE.rstrip(),
}


def read(text, **options):
    data = text.encode() if isinstance(text, str) else text
    return list(read_mazes(io.BytesIO(data), "f.in", **options))


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_is_read_but_is_not_strictly_valid(form):
    assert input_text(read(AS_PEOPLE_SAVE_IT[form])).decode() == SAMPLE
    with pytest.raises(InvalidInputError, match=r"^f\.in:\d+:\d+: "):
        read(AS_PEOPLE_SAVE_IT[form], strict=True)


def test_the_exact_form_is_strictly_valid():
    assert len(read(SAMPLE, strict=True)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1:1: the file is empty"),
        ("0\n", "1:1: the count of mazes is 0"),
        (f"{10**12}\n", "1:1: the count of mazes is 1000000000000"),
        ("9" * 5000, "1:1: expected the count of mazes"),
        ("#" * 100_000, "1:1: the line is longer"),
        (b"\x7fELF\x02\x01\x00\xff", "1:1: this is not plain text"),
        (SAMPLE.encode("utf-16"), "1:1: this is not plain text"),
        (SAMPLE[:-20], "15:1: the file ends after 3 of maze 2's 5 rows"),
        ("3" + SAMPLE[1:], "17:1: the file ends before maze 3"),
        ("1" + SAMPLE[1:], "11:1: text follows maze 1"),
        ("1\n41 3\n", "2:1: maze 1 is 41×3"),
        ("1\n3 4\n#S##\n", "3:4: maze 1 has a row of 4 cells; its width is 3 (the width comes"),
        (text_of("#S#/E?#/###"), "4:2: maze 1 has '?'"),
        (text_of("#S#/E.#/###", "#S#/E../###"), "8:3: maze 2 has an opening in its border"),
        (text_of("###/E.#/###"), "3:1: maze 1 has no S"),
        (text_of("#S#/E.E/###"), "4:3: maze 1 has a second E"),
        (text_of("S##/#.E/###"), "3:1: maze 1 has its S in a corner"),
        (text_of("#S##/#.E#/####"), "4:3: maze 1 has its E inside"),
        (text_of("#SE#/#..#/####"), "3:3: maze 1 has E next to S"),
        (text_of("#S#/###/#E#"), "5:2: maze 1 has no way from S to E"),
        (text_of("#S##/#.##/##.E/####"), "5:4: maze 1 has no way from S to E"),
        ("\n1\n\n3 3\n  #S#\n  E..\n  ###\n", "6:5: maze 1 has an opening"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_an_error_says_where_and_what(text, message):
    with pytest.raises(InvalidInputError, match="^" + re.escape(f"f.in:{message}")):
        read(text)
