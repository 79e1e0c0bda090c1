"""Makes a validator, or a checker in testlib's or CMS's style, answer as the ICPC format asks.

Called as `adapter.py STYLE COMMAND... -- ARGUMENT...`.
"""

import re
import subprocess
import sys

STYLE, *WORDS = sys.argv[1:]
COMMAND, ARGUMENTS = WORDS[: WORDS.index("--")], WORDS[WORDS.index("--") + 1 :]


def points(given: str, output: str, answer: str) -> float:
    files = [given, answer, output] if STYLE == "cms" else [given, output, answer]
    run = subprocess.run(COMMAND + files, capture_output=True, text=True, errors="replace")
    sys.stderr.write(run.stderr)
    scored = re.search(r"(?m)^(points |partially correct \()([\d.]+)", run.stderr)
    if scored and (run.returncode not in (1, 2, 4, 8) or scored[1] != "points "):
        return float(scored[2])
    if run.returncode == 0:
        return float(run.stdout.split()[0] if STYLE == "cms" else "inf")
    return 0 if run.returncode in (1, 2, 4, 8) and "Traceback" not in run.stderr else sys.exit(1)


if STYLE in ("icpc", "validator"):
    status = subprocess.call(COMMAND + ARGUMENTS)
    sys.exit(42 if status == 0 and STYLE == "validator" else status)
given, answer, feedback = ARGUMENTS[:3]
with open(f"{feedback}/output", "wb") as file:
    file.write(sys.stdin.buffer.read())
earned = points(given, file.name, answer)
full = max(points(given, answer, answer), STYLE == "cms")
sys.exit(43 if not earned else 1 if not full else 42 if earned >= full else 43)
