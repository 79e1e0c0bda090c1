// Mistake: a backtracking search tries every path, and an open field has too many.
#include <algorithm>
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];
bool on_path[SIDE * SIDE];

int walk(int cell, int hand) {
    int heading = 0, count = 1;
    for (; grid[cell] != 'E'; count++) {
        heading = (heading + hand) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
        cell += STEP[heading];
    }
    return count;
}

int shortest(int cell) {
    if (grid[cell] == 'E') return 1;
    int best = SIDE * SIDE;
    on_path[cell] = true;
    for (int step : STEP)
        if (grid[cell + step] != '#' && !on_path[cell + step])
            best = std::min(best, 1 + shortest(cell + step));
    on_path[cell] = false;
    return best;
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
        std::printf("%d %d %d\n", walk(start, 3), walk(start, 1), shortest(start));
    }
}
