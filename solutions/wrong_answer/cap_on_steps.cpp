// Mistake: takes it that no walk is longer than the 1,600 cells of the largest maze.
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];
int cells[SIDE * SIDE], queue[SIDE * SIDE];

int walk(int cell, int hand) {
    int heading = 0, count = 1;
    for (; grid[cell] != 'E' && count < 1600; count++) {
        heading = (heading + hand) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
        cell += STEP[heading];
    }
    return count;
}

int shortest(int start) {
    std::memset(cells, 0, sizeof cells);
    int head = 0, tail = 0;
    cells[queue[tail++] = start] = 1;
    while (head < tail) {
        int cell = queue[head++];
        if (grid[cell] == 'E') return cells[cell];
        for (int d = 0; d < 4; d++) {
            int next = cell + STEP[d];
            if (grid[next] != '#' && !cells[next]) cells[queue[tail++] = next] = cells[cell] + 1;
        }
    }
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
        std::printf("%d %d %d\n", walk(start, 3), walk(start, 1), shortest(start));
    }
}
