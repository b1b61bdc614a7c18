#include <cstdio>
#include "board.h"

// Walks up and right, dropping a row when the cell is taken.
Board create(int n) {
    Board b(n, Row(n));
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; ++k) {
        b.at(r).at(c) = k;
        int r2 = (r + n - 1) % n, c2 = (c + 1) % n;
        if (b.at(r2).at(c2)) ++r;
        else r = r2, c = c2;
    }
    return b;
}

// One line for each row.
void display(const Board &b) {
    for (const Row &row : b) {
        for (size_t j = 0; j < row.size(); ++j) printf(j ? ", %3d" : "{%3d", row[j]);
        puts("}");
    }
}
