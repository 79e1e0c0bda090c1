"""Mistake: the walker shuns visited cells and backs up, as a depth-first search does."""

import sys


def walk(grid, steps, hand):
    trail, visited, cells = [(grid.index("S"), 0)], {grid.index("S")}, 1
    while grid[trail[-1][0]] != "E":
        cell, heading = trail[-1]
        for turn in hand, 0, -hand, 2:
            ahead = cell + steps[(heading + turn) % 4]
            if grid[ahead] != "#" and ahead not in visited:
                visited.add(ahead)
                trail.append((ahead, (heading + turn) % 4))
                break
        else:
            trail.pop()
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
