/* Plain C: a flat grid padded with wall, a loop for the walks and an array for the queue. */
#include <stdio.h>
#include <string.h>

enum { SIDE = 42 };
static const int STEP[4] = {-SIDE, 1, SIDE, -1};
static char grid[SIDE * SIDE];

static int walk(int cell, int hand) {
    int heading = 0, cells = 1;
    for (; grid[cell] != 'E'; cells++) {
        heading = (heading + hand) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
        cell += STEP[heading];
    }
    return cells;
}

static int shortest(int start) {
    static int queue[SIDE * SIDE], cells[SIDE * SIDE];
    int head = 0, tail = 0;
    memset(cells, 0, sizeof cells);
    cells[queue[tail++] = start] = 1;
    while (grid[queue[head]] != 'E') {
        int cell = queue[head++];
        for (int d = 0; d < 4; d++) {
            int next = cell + STEP[d];
            if (grid[next] != '#' && !cells[next]) cells[queue[tail++] = next] = cells[cell] + 1;
        }
    }
    return cells[queue[head]];
}

int main(void) {
    int mazes, width, height;
    char line[SIDE];
    if (scanf("%d", &mazes) != 1) return 1;
    while (mazes-- && scanf("%d %d", &width, &height) == 2) {
        memset(grid, '#', sizeof grid);
        for (int row = 1; row <= height && scanf("%40s", line) == 1; row++)
            memcpy(grid + row * SIDE + 1, line, width);
        int start = (char *)memchr(grid, 'S', sizeof grid) - grid;
        printf("%d %d %d\n", walk(start, 3), walk(start, 1), shortest(start));
    }
    return 0;
}
