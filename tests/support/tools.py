"""Results for the tests that need more than Python and g++."""

from pathlib import Path

import pytest

_BY_EXTENSION = {".java": "javac", ".rs": "rustc", ".js": "node", ".go": "go", ".pypy": "pypy3"}


def needing(file_name, *values, id=None):
    """Parameters for a test that runs a program in this file's language."""
    tool = _BY_EXTENSION.get(Path(file_name).suffix.lower())
    return pytest.param(*values, marks=[pytest.mark.needs(tool)] if tool else [], id=id)
