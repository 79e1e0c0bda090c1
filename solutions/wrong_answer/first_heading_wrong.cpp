// Mistake: a walker who enters from the right is set facing out of the maze, not into it.
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];
int cells[SIDE * SIDE], queue[SIDE * SIDE];

int walk(int start, int heading, int hand) {
    int cell = start + STEP[heading], count = 2;
    grid[cell] = '.';  // The cell ahead of S is always open.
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
        int row = start / SIDE, heading = row == 1 ? 2 : row == height ? 0 : 1;
        int path = shortest(start);
        std::printf("%d %d %d\n", walk(start, heading, 3), walk(start, heading, 1), path);
    }
}
