"""A spec as a validator program that needs only Python 3.9, for an exported package.

The program is a short script with the spec in it, and a zip of the modules that read an input.
"""

import io
import re
import zipfile
from functools import cache
from pathlib import Path

from harness.execution.compile.languages import language_named
from harness.execution.compile.sources import Source
from harness.spec.model import Spec

_LIBRARY = "spec_reader.pyz"
_PACKAGES = ("harness", "harness/shrinking", "harness/spec", "harness/spec/rules")
_RULES = ["conditions", "graphs", "grids", "rule", "sequences", "single_values", "totals"]
_RULES += ["whole_columns"]
_MODULES = (
    *(f"harness/spec/{name}" for name in ("model", "operations", "reading", "tokens", "values")),
    *(f"harness/spec/rules/{name}" for name in _RULES),
    "harness/spec/aggregates",
    # The rules import these to shrink inputs.
    "harness/spec/cuts",
    "harness/shrinking/deletion",
    "harness/shrinking/loop",
)
_LONG_NUMBER = re.compile(r"(?<=[( ])[0-9]{4000,}(?=[,)])")
_SCRIPT = """\
# Validates inputs against this spec:
{quoted}
import os
import sys
from decimal import Decimal

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "{library}"))

from harness.spec.model import *
from harness.spec.reading import read_input
from harness.spec.tokens import InputError
{rule_imports}

SPECS = {specs}

group = sys.argv[sys.argv.index("--group") + 1] if "--group" in sys.argv else ""
try:
    read_input(SPECS[group], sys.stdin.buffer.read(), strict=True, is_compact=True)
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(43)
sys.exit(42)
"""


def standalone_validator(spec: Spec, subtasks: dict[str, Spec], text: str) -> Source:
    """The validator for a spec. Under `--group NAME` it applies that subtask's rules too."""
    script = _SCRIPT.format(
        quoted="".join(f"#   {line}\n" for line in text.splitlines()),
        library=_LIBRARY,
        rule_imports="\n".join(f"from harness.spec.rules.{name} import *" for name in _RULES),
        # Python refuses so long a number in its source, unless it is in hexadecimal.
        specs=_LONG_NUMBER.sub(lambda number: hex(int(number[0])), repr({"": spec, **subtasks})),
    )
    files = ("spec.py", script.encode()), (_LIBRARY, _zipped_modules())
    return Source(language_named("python"), "spec.py", files)


@cache
def _zipped_modules() -> bytes:
    root = Path(__file__).parents[2]
    contents = {f"{package}/__init__.py": b"" for package in _PACKAGES}
    contents |= {f"{module}.py": (root / f"{module}.py").read_bytes() for module in _MODULES}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            # A bare ZipInfo has a fixed date, so every export has the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
