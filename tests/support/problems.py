"""A small problem, to add two numbers, in the files that a user would have for it."""

SUM = "print(sum(map(int, input().split())))"
CAPPED = "print(min(9, sum(map(int, input().split()))))"
SPEC = "a b\nwhere\n  1 <= a, b <= 50\n"
SAMPLE = {"1.in": "1 2\n", "1.ans": "3\n"}
SUM_IN_C = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b); printf("%d\\n", a + b); }'
)
TO_STRESS = {"input.spec": SPEC, "brute.c": SUM_IN_C}
"""The reference is in C, which starts ten times as quickly as Python."""
