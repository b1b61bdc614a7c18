#include <iostream>
#include <string>
#include <vector>
using Line = std::vector<int>;

class Board {
    std::vector<Line> cells;
public:
    void make(int n);
    std::string text() const;
};

// Reads sizes until 0.
auto main() -> int {
    std::string in;
    std::cout << "Type an odd size and hit enter. 0 exits.\n";
    while (std::getline(std::cin, in)) {
        if (in.empty()) continue;
        int n = std::stoi(in);
        if (n == 0) break;
        if (n % 2) {
            Board *b = new Board;
            b->make(n);
            std::cout << b->text();
            delete b;
        } else std::cout << "That one's even.\n";
        std::cout << "Next one?\n";
    }
}

// Walks up and right, dropping down when blocked.
void Board::make(int n) {
    cells.assign(n, Line(n));
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; ++k) {
        cells.at(r).at(c) = k;
        if (k % n) { r = (r + n - 1) % n; c = (c + 1) % n; }
        else ++r;
    }
}

// Turns the board into text, each cell in its own brackets.
std::string Board::text() const {
    std::string out;
    for (const Line &line : cells) {
        for (int v : line) {
            std::string s = std::to_string(v);
            out += "[" + std::string(3 - s.size(), '_') + s + "]";
        }
        out += "\n";
    }
    return out;
}
