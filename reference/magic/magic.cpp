// Builds and shows odd magic squares until the user enters 0.

#include <iomanip>
#include <iostream>

const int LARGEST = 30;

// Analysis: fills the first n rows and columns of square with 1 to n * n.
// Design: start in the middle of the top row and move up and to the right,
// wrapping round the edges. When that cell is taken, move down instead.
void build(int square[][LARGEST], int n)
{
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++)
            square[row][column] = 0;

    int row = 0;
    int column = n / 2;
    for (int value = 1; value <= n * n; value++) {
        square[row][column] = value;
        int above = (row + n - 1) % n;
        int right = (column + 1) % n;
        if (square[above][right] == 0) {
            row = above;
            column = right;
        } else {
            row++;
        }
    }
}

// Analysis: shows the first n rows and columns of square.
// Design: a field of four leaves a gap before the largest value, 841.
void show(int square[][LARGEST], int n)
{
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++)
            std::cout << std::setw(4) << square[row][column];
        std::cout << '\n';
    }
}

// Analysis: asks for sizes, and answers each with a square or an error.
// Design: 0 is even too, so it is tested first.
int main()
{
    int square[LARGEST][LARGEST];
    int n;
    while (std::cout << "Size of the square (odd, or 0 to quit): " && std::cin >> n && n != 0) {
        if (n % 2 == 1 && n < LARGEST) {
            build(square, n);
            show(square, n);
        } else {
            std::cout << "The size must be an odd number from 1 to 29.\n";
        }
    }
}
