"""Other tools of the field, installed from PyPI into a scratch environment."""

import subprocess
import sys
from functools import cache
from pathlib import Path

# bt fuzz crashes on a finding in BAPCtools 2026.10.0. oj needs setuptools and does not say so.
PACKAGES = ("online-judge-tools==11.5.1", "bapctools==2026.9.0", "problemtools", "setuptools")

_FOLDER = Path(__file__).resolve().parents[1] / ".bench" / "peers"
_OJ_WITHOUT_UPDATE_CHECK = """
import onlinejudge_command.main, onlinejudge_command.update_checking
onlinejudge_command.update_checking.run = lambda: True
onlinejudge_command.main.main()
"""
_CPYTHON = """
python3:
  compile: python3 -m py_compile {files}
  run: python3 {mainfile}
"""


@cache
def tool(name: str) -> Path:
    ready = _FOLDER / "ready"
    if not ready.exists() or ready.read_text() != repr(PACKAGES):
        subprocess.run([sys.executable, "-m", "venv", _FOLDER], check=True)
        subprocess.run([_FOLDER / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
        ready.write_text(repr(PACKAGES))
    return _FOLDER / "bin" / name


def oj() -> list[str | Path]:
    return [tool("python"), "-c", _OJ_WITHOUT_UPDATE_CHECK]


def prefer_cpython(contest: Path) -> None:
    """BAPCtools would take PyPy. It reads this file from the folder above a package."""
    (contest / "languages.yaml").write_text(_CPYTHON)
