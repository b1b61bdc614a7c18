#include <iostream>
#include <iomanip>
#include <vector>
using std::vector;

class Magic {
    vector< vector<double> > cell;
public:
    /* Builds the square: after every n numbers the way is blocked. */
    Magic(int n) : cell(n, vector<double>(n)) {
        int r = 0, c = n / 2;
        for (int k = 1; k <= n * n; ++k) {
            cell.at(r).at(c) = k;
            if (k % n == 0) ++r;
            else { r = r ? r - 1 : n - 1; c = (c + 1) % n; }
        }
    }
    /* Shows the square. */
    friend std::ostream& operator<<(std::ostream& out, const Magic& m) {
        for (const auto& row : m.cell) {
            for (double x : row)
                out << std::fixed << std::setprecision(1) << std::setw(7) << x;
            out << '\n';
        }
        return out;
    }
};

/* Reads orders until 0. */
int main() {
    for (int n; std::cout << "Order: ", std::cin >> n and n != 0; ) {
        if (n & 1) {
            Magic m(n);
            std::cout << m;
        }
        else std::cout << "Order must be odd.\n";
    }
}
