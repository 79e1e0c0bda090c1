"""Mistake: one call for each step of a walk, which passes Python's limit of 1,000."""

import sys


def walk(grid, steps, hand, cell=None, heading=0):
    cell = cell or grid.index("S")
    if grid[cell] == "E":
        return 1
    heading = (heading + hand) % 4
    while grid[cell + steps[heading]] == "#":
        heading = (heading - hand) % 4
    return 1 + walk(grid, steps, hand, cell + steps[heading], heading)


def shortest(grid, steps):
    queue = [grid.index("S")]
    cells = {queue[0]: 1}
    for cell in queue:
        for step in steps:
            if grid[cell + step] != "#" and cell + step not in cells:
                cells[cell + step] = cells[cell] + 1
                queue.append(cell + step)
    return cells[grid.index("E")]


words = iter(sys.stdin.read().split())
for _ in range(int(next(words))):
    width, height = int(next(words)), int(next(words))
    wall = "#" * width
    grid = "#".join([wall, *(next(words) for _ in range(height)), wall])
    steps = (-width - 1, 1, width + 1, -1)
    print(walk(grid, steps, -1), walk(grid, steps, 1), shortest(grid, steps))
