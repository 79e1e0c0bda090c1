"""What `harden` gets done in a fixed time, on real problems.

REAL names a folder with the layout that real.py describes. SECONDS is the --seconds of each run.
With WEAK set, only the tiny tests are kept, so that the time goes to searching and not to tests.
"""

import json
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness.problems.part_names import statements_among


def on_real_problems() -> Iterator[str]:
    """`harden` on one core, with the tests of `suite --seconds 0` and one accepted program."""
    totals = Counter[str]()
    for real in sorted(Path(os.environ["REAL"]).iterdir()):
        (accepted := Path(real.name, "submissions/accepted")).mkdir(parents=True)
        shutil.copy(statements_among(real.iterdir())[0], real.name)
        shutil.copy(min(real.glob("pairs/*/right.*")), accepted)
        _candycorn(real.name, "suite", "tests", "--seconds", "0")
        for path in Path(real.name).glob("tests/*") if "WEAK" in os.environ else ():
            if path.name != "tiny":
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        seconds = os.environ.get("SECONDS", "120")
        if not (output := _candycorn(real.name, "harden", "--json", "--seconds", seconds)):
            continue
        result = json.loads(output)
        own = {"proven wrong": len(result["proven"]), **result["mutants"]}
        own["unconfirmed"] = sum(each["suspected"] for each in result["unproven"])
        totals.update(own, problems=1)
        yield f"{real.name}: {own}"
    yield f"mutants in all: {dict(totals)}"


def _candycorn(folder: str, *words: str) -> str:
    """A command's output. It is empty for a problem whose statement gives no tests."""
    command = ["candycorn", *words, "--jobs", "1"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
