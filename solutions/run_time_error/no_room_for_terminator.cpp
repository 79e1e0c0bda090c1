// Mistake: a row has no room for its terminator. The next row mends that, except in a 40x40 maze.
#include <cstdio>

struct {
    char grid[40][40];
    int height, width;
} maze;
const int DOWN[4] = {-1, 0, 1, 0}, ACROSS[4] = {0, 1, 0, -1};

struct Cell {
    int row, column, cells;
} queue[1600];

bool is_open(int row, int column) {
    return row >= 0 && row < maze.height && column >= 0 && column < maze.width &&
           maze.grid[row][column] != '#';
}

int walk(Cell at, int hand) {
    for (int d = 0; maze.grid[at.row][at.column] != 'E';) {
        d = (d + hand) % 4;
        while (!is_open(at.row + DOWN[d], at.column + ACROSS[d])) d = (d + 4 - hand) % 4;
        at = {at.row + DOWN[d], at.column + ACROSS[d], at.cells + 1};
    }
    return at.cells;
}

int shortest(Cell start) {
    Cell *head = queue, *tail = queue;
    for (*tail++ = start;; head++)
        for (int d = 0; d < 4; d++) {
            Cell next = {head->row + DOWN[d], head->column + ACROSS[d], head->cells + 1};
            if (!is_open(next.row, next.column)) continue;
            if (maze.grid[next.row][next.column] == 'E') return next.cells;
            maze.grid[next.row][next.column] = '#';
            *tail++ = next;
        }
}

int main() {
    int mazes;
    std::scanf("%d", &mazes);
    while (mazes-- && std::scanf("%d %d", &maze.width, &maze.height) == 2) {
        for (int row = 0; row < maze.height; row++) {
            for (int i = 0; i < maze.width; i++) std::scanf(" %c", &maze.grid[row][i]);
            maze.grid[row][maze.width] = '\0';
        }
        char *found = nullptr;
        for (int row = 0; row < maze.height; row++)
            for (int i = 0; i < maze.width; i++)
                if (maze.grid[row][i] == 'S') found = &maze.grid[row][i];
        *found = '.';
        int offset = found - maze.grid[0];
        Cell start = {offset / 40, offset % 40, 1};
        int left = walk(start, 3), right = walk(start, 1);
        std::printf("%d %d %d\n", left, right, shortest(start));
    }
}
