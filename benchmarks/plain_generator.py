"""A generator such as a contestant writes for a peer tool: `plain_generator.py [SEED [COUNT]]`."""

import random
import sys


def main(seed: str | None = None, count: str = "1") -> None:
    random.seed(seed)
    print(count)
    for _ in range(int(count)):
        width, height = random.randint(3, 40), random.randint(3, 40)
        way = random.randint(1, width - 2)
        rows = [["#", *random.choices("#..", k=width - 2), "#"] for _ in range(height - 2)]
        rows = [["#"] * width, *rows, ["#"] * width]
        for row, cell in zip(rows, "S" + "." * (height - 2) + "E", strict=True):
            row[way] = cell
        print(width, height)
        print("\n".join(map("".join, rows)))


if __name__ == "__main__":
    main(*sys.argv[1:])
