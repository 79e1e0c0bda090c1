// Turns a heading vector. The right-hand walk is the left-hand walk from E back to S.
#include <cstdio>
#include <queue>

struct Point {
    int row, column;
};

int width, height;
char grid[40][41];

bool is_open(Point p) {
    return p.row >= 0 && p.row < height && p.column >= 0 && p.column < width &&
           grid[p.row][p.column] != '#';
}

Point add(Point a, Point b) { return {a.row + b.row, a.column + b.column}; }
Point turn_left(Point h) { return {-h.column, h.row}; }
Point turn_right(Point h) { return {h.column, -h.row}; }

int left_hand_walk(Point here, char goal) {
    Point heading = {1, 0};  // A door has one open neighbour, so any first heading will do.
    int cells = 1;
    while (grid[here.row][here.column] != goal) {
        heading = turn_left(heading);
        while (!is_open(add(here, heading))) heading = turn_right(heading);
        here = add(here, heading);
        cells++;
    }
    return cells;
}

int shortest(Point start, Point exit) {
    int cells[40][40] = {};
    std::queue<Point> queue;
    queue.push(start);
    cells[start.row][start.column] = 1;
    for (; !queue.empty(); queue.pop()) {
        Point here = queue.front(), heading = {1, 0};
        for (int turn = 0; turn < 4; turn++, heading = turn_right(heading)) {
            Point next = add(here, heading);
            if (is_open(next) && cells[next.row][next.column] == 0) {
                cells[next.row][next.column] = cells[here.row][here.column] + 1;
                queue.push(next);
            }
        }
    }
    return cells[exit.row][exit.column];
}

int main() {
    int mazes;
    if (std::scanf("%d", &mazes) != 1) return 1;
    while (mazes-- > 0 && std::scanf("%d %d", &width, &height) == 2) {
        Point start = {}, exit = {};
        for (int row = 0; row < height && std::scanf("%40s", grid[row]) == 1; row++)
            for (int column = 0; column < width; column++) {
                if (grid[row][column] == 'S') start = {row, column};
                if (grid[row][column] == 'E') exit = {row, column};
            }
        std::printf("%d %d %d\n", left_hand_walk(start, 'E'), left_hand_walk(exit, 'S'),
                    shortest(start, exit));
    }
}
