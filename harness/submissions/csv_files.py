"""Reading CSV as spreadsheets save it, in any language."""

import csv
import io
import re
from pathlib import Path

from harness.errors import UnusableError
from harness.files import MIB, UTF16_MARKS, read_file

Rows = list[list[str]]

NUMBER = re.compile(r"\s*\d+(?:[.,]\d+)?\s*")
_MAX_BYTES = 64 * MIB


def read_rows(path: Path) -> tuple[Rows, str]:
    """A file's rows without blank lines, and its delimiter. Raises UnusableError or csv.Error."""
    data = read_file(path, _MAX_BYTES)
    try:
        text = re.sub(r"\A(?:sep=.)?[\r\n]+", "", data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        what = "a workbook" if data.startswith(b"PK") else "not in UTF-8"
        what = "saved as UTF-16" if data.startswith(UTF16_MARKS) else what
        raise UnusableError(f"{path}: it is {what}; save it as CSV UTF-8") from None
    header = text[:2000].splitlines()[:1]
    delimiter = max(",;\t", key=lambda each: len(next(csv.reader(header, delimiter=each), [])))
    csv.field_size_limit(_MAX_BYTES)  # Online text is in Moodle's sheet.
    lines = csv.reader(io.StringIO(text, ""), delimiter=delimiter)
    return [row for row in lines if len(row) > 1 or "".join(row).strip()], delimiter


def number_in(cell: str) -> float | None:
    """The number in a cell, whose last point or comma is the decimal one. None if it is text."""
    *whole, last = re.split("[.,]", cell.strip())
    number = f"{''.join(whole)}.{last}" if whole else last
    return float(number) if NUMBER.fullmatch(number) else None
