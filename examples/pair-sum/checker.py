"""An ICPC output validator: it exits with 42 for a right output and 43 for a wrong one."""

import sys
from pathlib import Path

given, answer, feedback = map(Path, sys.argv[1:4])
n, k, *numbers = map(int, given.read_text().split())
output = sys.stdin.buffer.read().split()


def reject(reason):
    (feedback / "judgemessage.txt").write_text(reason)
    (feedback / "teammessage.txt").write_text(reason)  # For students, on a test that they see.
    sys.exit(43)


if output == [b"-1"]:
    if answer.read_text().split() != ["-1"]:
        reject("There is a pair.")
    sys.exit(42)
if len(output) != 2 or not all(each.isdigit() and len(each) < 10 for each in output):
    reject("The output must be two positions, or -1.")
i, j = map(int, output)
if i == j or not (1 <= i <= n and 1 <= j <= n):
    reject(f"The positions must differ, and be from 1 to {n}.")
if numbers[i - 1] + numbers[j - 1] != k:
    reject(f"Their sum is {numbers[i - 1] + numbers[j - 1]}, and not {k}.")
sys.exit(42)
