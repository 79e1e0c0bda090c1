"""Six classic problems, each with an ordinary generator and a planted mistake."""

from typing import NamedTuple

from tests.support.command import ROOT, contents


class Classic(NamedTuple):
    least: int
    """The size of the smallest input that fails: its first number, or a string's length."""
    files: dict


def _texts(generator, program, right, wrong, **more):
    texts = {"gen": generator, "brute": program % right, "sol": program % wrong, **more}
    return {f"{name}.py": text for name, text in texts.items()}


CLASSICS = {
    "array": Classic(3, contents(ROOT / "examples/max-subarray")),
    # Count the occurrences of "aba". The mistake misses those that overlap.
    "string": Classic(
        5,
        _texts(
            """
from random import choice, randint, seed
import sys
seed(sys.argv[1])
print("".join(choice("abc") for _ in range(randint(1, 300))))
""",
            "s = input()\nprint(%s)",
            "sum(s.startswith('aba', i) for i in range(len(s)))",
            "s.count('aba')",
        ),
    ),
    # The most intervals that do not overlap. The mistake takes them by start, not by end.
    "intervals": Classic(
        3,
        _texts(
            """
import random, sys
rng = random.Random(int(sys.argv[1]))
n = rng.randint(1, 100)
print(n)
for _ in range(n):
    while True:
        a, b = rng.randint(1, 1000), rng.randint(1, 1000)
        if a < b:
            break
    print(a, b)
""",
            """
spans = [tuple(map(int, input().split())) for _ in range(int(input()))]
count = free = 0
for start, end in sorted(spans, key=lambda span: %s):
    if start >= free:
        count, free = count + 1, end
print(count)
""",
            "span[1]",
            "span",
        ),
    ),
    # A tree's diameter. The mistake takes it that the longest path runs through node 1 or,
    # if that is a leaf, through its neighbour.
    "tree": Classic(
        9,
        _texts(
            """
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(2, 150)
labels = list(range(1, n + 1))
random.shuffle(labels)
edges = [(labels[random.randrange(i)], labels[i]) for i in range(1, n)]
random.shuffle(edges)
print(n)
for edge in edges:
    print(*edge)
""",
            """
n = int(input())
near = {node: [] for node in range(1, n + 1)}
for _ in range(n - 1):
    a, b = map(int, input().split())
    near[a].append(b)
    near[b].append(a)
through = {}
def depth(node, parent):
    arms = sorted([0, 0] + [1 + depth(each, node) for each in near[node] if each != parent])
    through[node] = arms[-1] + arms[-2]
    return arms[-1]
depth(1, 0)
print(%s)
""",
            "max(through.values())",
            "max(through[node] for node in [1] + near[1] * (len(near[1]) == 1))",
        ),
    ),
    # The shortest way from node 1 to node n. The mistake keeps the first distance that it finds.
    "graph": Classic(
        3,
        _texts(
            """
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(2, 40)
m = random.randint(1, min(120, n * (n - 1) // 2))
edges = set()
while len(edges) < m:
    edges.add(tuple(sorted(random.sample(range(1, n + 1), 2))))
print(n, m)
for a, b in sorted(edges):
    print(a, b, random.randint(1, 100))
""",
            """
n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
edges += [(b, a, cost) for a, b, cost in edges]
best, queue = {1: 0}, [1]
for node in queue:
    for a, b, cost in edges:
        if a == node and (b not in best or %s):
            best[b] = best[a] + cost
            queue.append(b)
print(best.get(n, -1))
""",
            "best[a] + cost < best[b]",
            "False",
        ),
    ),
    # Any two places whose numbers add up to k, or -1. The mistake overlooks equal numbers.
    "many answers": Classic(
        2,
        _texts(
            """
import random, sys
random.seed(int(sys.argv[1]))
n = random.randint(2, 60)
print(n, random.randint(2, 200))
print(*random.choices(range(1, 101), k=n))
""",
            """
(n, k), a = map(int, input().split()), list(map(int, input().split()))
pairs = [(i + 1, j + 1) for i in range(n) for j in range(i) if a[i] + a[j] == k]
print(*%s or [-1])
""",
            "min(pairs, default=0)",
            "max(((i, j) for i, j in pairs if a[i - 1] != a[j - 1]), default=0)",
            check="""
import sys
(n, k, *a), got, answer = ([int(word) for word in open(p).read().split()] for p in sys.argv[1:])
if got == [-1] or answer == [-1]:
    sys.exit(got != answer)
sys.exit(not (len(set(got)) == 2 and a[got[0] - 1] + a[got[1] - 1] == k))
""",
        ),
    ),
}
