// Mistake: a backtracking search stops at the first path that it finds.
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];

int walk(int cell, int hand) {
    int heading = 0, count = 1;
    for (; grid[cell] != 'E'; count++) {
        heading = (heading + hand) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
        cell += STEP[heading];
    }
    return count;
}

int search(int cell) {
    if (grid[cell] == 'E') return 1;
    grid[cell] = '#';
    for (int step : STEP)
        if (grid[cell + step] != '#')
            if (int rest = search(cell + step)) return 1 + rest;
    return 0;
}

int main() {
    int mazes, width, height, start = 0;
    std::scanf("%d", &mazes);
    while (mazes-- && std::scanf("%d %d", &width, &height) == 2) {
        std::memset(grid, '#', sizeof grid);
        for (int row = 1; row <= height; row++)
            for (int cell = row * SIDE + 1; cell <= row * SIDE + width; cell++) {
                std::scanf(" %c", &grid[cell]);
                if (grid[cell] == 'S') start = cell;
            }
        int left = walk(start, 3), right = walk(start, 1);
        std::printf("%d %d %d\n", left, right, search(start));
    }
}
