// Mistake: the search tests for the exit before it tests the bounds, so it sees the E of an
// earlier maze just outside S.
#include <cstdio>
#include <cstring>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
char grid[SIDE * SIDE];
int cells[SIDE * SIDE], queue[SIDE * SIDE], width, height;

bool is_open(int cell) {
    return cell / SIDE <= height && cell % SIDE <= width && grid[cell] != '#';
}

int walk(int cell, int hand) {
    int heading = 0, count = 1;
    for (; grid[cell] != 'E'; count++) {
        heading = (heading + hand) % 4;
        while (!is_open(cell + STEP[heading])) heading = (heading + 4 - hand) % 4;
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
        for (int d = 0; d < 4; d++) {
            int next = cell + STEP[d];
            if (grid[next] == 'E') return cells[cell] + 1;
            if (is_open(next) && !cells[next]) cells[queue[tail++] = next] = cells[cell] + 1;
        }
    }
    return 0;
}

int main() {
    int mazes, start = 0;
    std::scanf("%d", &mazes);
    std::memset(grid, '#', sizeof grid);
    while (mazes-- && std::scanf("%d %d", &width, &height) == 2) {
        for (int row = 1; row <= height; row++)
            for (int cell = row * SIDE + 1; cell <= row * SIDE + width; cell++) {
                std::scanf(" %c", &grid[cell]);
                if (grid[cell] == 'S') start = cell;
            }
        std::printf("%d %d %d\n", walk(start, 3), walk(start, 1), shortest(start));
    }
}
