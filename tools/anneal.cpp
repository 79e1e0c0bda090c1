// Searches for the 40x40 record mazes in generators/records/ by simulated annealing.
//
//   g++ -O2 -o anneal tools/anneal.cpp
//   ./anneal path  1 20000000 > generators/records/path.txt     longest shortest path
//   ./anneal walk  1 10000000 > generators/records/walk.txt     longest left-hand walk
//   ./anneal queue 1 20000000 > generators/records/queue.txt    widest breadth-first level
//
// The numbers are the seed and the count of steps.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

const int N = 40, STEP[4] = {-N, 1, N, -1};
using Grid = std::string;

struct Search {
    int path = 0, widest = 0;
    double crowding = 0;  // A smooth stand-in for `widest`, which gives the annealer a slope.
};

Search breadth_first(Grid grid, int start) {
    static int queue[N * N];
    Search found;
    int head = 0, tail = 0;
    queue[tail++] = start + N;  // S is always in the top wall.
    grid[start] = grid[start + N] = '#';
    for (int cells = 2; head < tail; cells++) {
        int end = tail, width = tail - head;
        if (!found.path) {
            found.widest = std::max(found.widest, width);
            double square = 1.0 * width * width, fourth = square * square;
            found.crowding += fourth * fourth;
        }
        for (; head < end; head++)
            for (int step : STEP) {
                int next = queue[head] + step;
                if (grid[next] == 'E') found.path = cells + 1;
                if (grid[next] == '.') grid[queue[tail++] = next] = '#';
            }
    }
    found.crowding = std::pow(found.crowding, 1.0 / 8);
    return found;
}

int left_walk(const Grid &grid, int start) {
    int cell = start + N, heading = 2, cells = 2;
    for (; grid[cell] != 'E'; cells++) {
        if (grid[cell] == 'S') return 0;
        heading = (heading + 3) % 4;
        while (grid[cell + STEP[heading]] == '#') heading = (heading + 1) % 4;
        cell += STEP[heading];
    }
    return cells;
}

// Diagonal staircases fill two cells in three, where straight corridors fill one in two.
bool staircase_wall(int row, int column) {
    int diagonal = row + column;
    if (diagonal % 3 != 1) return false;
    int along = diagonal / 3 % 2 ? row : column, other = diagonal - along;
    return !(along == 1 || other == N - 2);
}

int main(int argc, char **argv) {
    if (argc != 4) return std::fputs("usage: anneal path|walk|queue SEED STEPS\n", stderr), 2;
    std::string goal = argv[1];
    std::mt19937 random(std::atoi(argv[2]));
    long steps = std::atol(argv[3]);

    Grid grid(N * N, '#');
    for (int row = 1; row < N - 1; row++)
        for (int column = 1; column < N - 1; column++)
            if (goal == "queue" || !staircase_wall(row, column)) grid[row * N + column] = '.';
    int start = goal == "queue" ? N / 2 : goal == "walk" ? 3 : 1;
    int exit = goal == "walk" ? 1 : N * N - 2;
    grid[start] = 'S', grid[exit] = 'E';
    grid[start + N] = grid[exit < N ? exit + N : exit - N] = '.';

    auto score = [&](const Grid &maze) -> double {
        if (maze[start + N] != '.') return 0;
        if (goal == "walk") return left_walk(maze, start);
        Search found = breadth_first(maze, start);
        return goal == "path" || !found.path ? found.path : found.crowding;
    };

    Grid best = grid;
    double current = score(grid), record = current, heat = goal == "queue" ? 0.25 : 0.7;
    for (long step = 0; step < steps; step++) {
        Grid changed = grid;
        int row = 1 + random() % (N - 2), column = 1 + random() % (N - 2);
        for (int flips = 1 + random() % 4; flips--;) {
            char &cell = changed[row * N + column];
            cell = cell == '#' ? '.' : '#';
            row = std::clamp<int>(row + random() % 3 - 1, 1, N - 2);
            column = std::clamp<int>(column + random() % 3 - 1, 1, N - 2);
        }
        double tried = score(changed), temperature = heat * (1.0 - 0.9 * step / steps);
        if (tried > 0 && tried >= current + temperature * std::log((random() + 1.0) / 4294967296.0))
            grid = changed, current = tried;
        if (current > record) best = grid, record = current;
    }
    Search found = breadth_first(best, start);
    std::fprintf(stderr, "path %d, left walk %d, widest level %d\n", found.path,
                 left_walk(best, start), found.widest);
    for (int row = 0; row < N; row++) std::puts(best.substr(row * N, N).c_str());
}
