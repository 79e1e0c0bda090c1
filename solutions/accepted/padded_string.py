"""Keeps the maze in one string, padded with wall, so that a step is one addition."""

import sys


def walk(grid, steps, hand):
    cell, heading, cells = grid.index("S"), 0, 1
    while grid[cell] != "E":
        heading = (heading + hand) % 4
        while grid[cell + steps[heading]] == "#":
            heading = (heading - hand) % 4
        cell += steps[heading]
        cells += 1
    return cells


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
