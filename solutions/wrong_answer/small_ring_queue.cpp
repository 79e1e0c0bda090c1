// Mistake: the queue is a ring of 50 slots, which the search overruns as it queues cells twice.
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];
int cells[SIDE * SIDE], queue[50];

int walk(int cell, int hand) {
    int heading = 0, count = 1;
    for (; grid[cell] != 'E'; count++) {
        heading = (heading + hand) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
        cell += STEP[heading];
    }
    return count;
}

int shortest(int start) {
    std::memset(cells, 0, sizeof cells);
    int head = 0, tail = 0;
    queue[tail++] = start;
    cells[start] = 1;
    while (head != tail) {
        int cell = queue[head];
        head = (head + 1) % 50;
        if (grid[cell] == 'E') return cells[cell];
        grid[cell] = '#';
        for (int step : STEP)
            if (grid[cell + step] != '#') {
                cells[queue[tail] = cell + step] = cells[cell] + 1;
                tail = (tail + 1) % 50;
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
        int left = walk(start, 3), right = walk(start, 1);
        std::printf("%d %d %d\n", left, right, shortest(start));
    }
}
