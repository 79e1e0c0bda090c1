// Recurses over a clockwise table of directions, in a grid padded with wall.
#include <iostream>
#include <string>
#include <vector>

const int SIDE = 42, STEP[4] = {-SIDE, 1, SIDE, -1};
std::string grid;

// `hand` is 3 for the left hand and 1 for the right: that many quarter turns clockwise.
int walk(int cell, int heading, int hand) {
    if (grid[cell] == 'E') return 1;
    heading = (heading + hand) % 4;
    while (grid[cell + STEP[heading]] == '#') heading = (heading + 4 - hand) % 4;
    return 1 + walk(cell + STEP[heading], heading, hand);
}

int shortest(const std::vector<int> &front) {
    std::vector<int> next;
    for (int cell : front)
        for (int step : STEP) {
            if (grid[cell + step] == 'E') return 2;
            if (grid[cell + step] == '.') grid[cell + step] = '#', next.push_back(cell + step);
        }
    return 1 + shortest(next);
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int mazes, width, height;
    for (std::cin >> mazes; mazes-- && std::cin >> width >> height;) {
        grid.assign(SIDE * SIDE, '#');
        std::string line;
        for (int row = 1; row <= height && std::cin >> line; row++)
            grid.replace(row * SIDE + 1, width, line);
        int start = grid.find('S'), left = walk(start, 0, 3), right = walk(start, 0, 1);
        std::cout << left << ' ' << right << ' ' << shortest({start}) << '\n';
    }
}
